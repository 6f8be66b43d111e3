"""The errors that users are meant to read, and the wording that they share."""

import difflib
import errno
import os
import re
import site
import sysconfig
import traceback
from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path

PACKAGE = Path(__file__).parent.parent
_OWN_FOLDERS = [PACKAGE, *(PACKAGE.parent / name for name in ("methods", "datasets", "tasks", "reports"))]
_LIBRARY_FOLDERS = [
    Path(folder).resolve()
    for folder in (
        *map(sysconfig.get_path, ("stdlib", "platstdlib")),
        *site.getsitepackages(),
        site.getusersitepackages(),
    )
]
_ESCAPES = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)")
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]+")


class BenchError(Exception):
    """Bad usage or input. The command line prints the message and exits with status 2."""


class Unavailable(BenchError):
    """A dataset's files are not here and cannot be downloaded."""


class ContractError(Exception):
    """A method broke the rules of the adapter contract."""


class ReadAhead(ContractError):
    """A method asked for a snapshot before it had answered the last one."""


class NotApplicable(Exception):
    """Raised by a task or a method to say why a cell can have no score."""


def unknown(kind: str, name: str, known: Iterable[str]) -> BenchError:
    """An error that names a wrong word and suggests the nearest right one."""
    choices = sorted(known)
    nearest = difflib.get_close_matches(name.lower(), choices, n=1, cutoff=0.5)
    hint = f" Did you mean {nearest[0]!r}?" if nearest else ""
    return BenchError(f"Unknown {kind} {name!r}.{hint} Choices: {', '.join(choices) or 'none'}.")


def existing(path: str | Path) -> Path:
    """The path itself, or an error that suggests the nearest name in its folder."""
    path = Path(path).expanduser()
    if path.exists():
        return path
    siblings = [entry.name for entry in path.parent.glob("*")]
    nearest = difflib.get_close_matches(path.name, siblings, n=1)
    hint = f" Did you mean {str(path.parent / nearest[0])!r}?" if nearest else ""
    raise BenchError(f"No such file: {str(path)!r}.{hint}")


def is_disk_full(error: BaseException) -> bool:
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)


def is_own(path: Path) -> bool:
    """Whether a source file belongs to this package."""
    return any(path.is_relative_to(folder) for folder in _OWN_FOLDERS)


@cache
def _distributed_in(folder: Path) -> set[str]:
    """The files and folders that an installer has put here, by its own records."""
    lines = (line for record in folder.glob("*.dist-info/RECORD") for line in record.read_bytes().splitlines())
    return {re.split(rb"[/,]", line)[0].decode(errors="replace") for line in lines}


@lru_cache(maxsize=2**14)
def is_library(path: Path) -> bool:
    """Whether a file belongs to Python or to an installed package, wherever that was installed."""
    path = Path(os.path.realpath(path))
    if any(path.is_relative_to(folder) for folder in _LIBRARY_FOLDERS):
        return True
    return any(part.name in _distributed_in(part.parent) for part in (path, *path.parents[:-1]))


def printable(text: str, lines: bool = False) -> str:
    """Text that cannot steer a terminal or turn the words around it. With `lines` it keeps its line breaks."""
    if lines:
        return "\n".join(printable(line.expandtabs()) for line in text.split("\n"))
    return _CONTROLS.sub(" ", _ESCAPES.sub("", text))


def describe(error: BaseException) -> str:
    """An exception in one line, with the innermost place in the user's own code."""
    if isinstance(error, ContractError | BenchError):
        return printable(str(error))
    text = printable(f"{type(error).__name__}: {error}")
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        path = Path(frame.filename)
        if path.is_absolute() and not is_library(path) and not is_own(path):
            return f"{path.name}, line {frame.lineno}: {text}"
    return text
