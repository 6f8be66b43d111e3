"""Writing files so that a crash leaves the old one or the new one, and text stays text."""

import fcntl
import hashlib
import json
import os
import re
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

# A spreadsheet runs a cell that starts with one of these. A plain negative number is harmless.
_FORMULA = r"^(['=+@\t\r]|-.*[^0-9.].*)"
_PARTIAL = re.compile(r"\..+\.[0-9a-f]{8}\.part")


def key(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=repr).encode()).hexdigest()[:32]


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:32]


def relative(path: Path, *folders: Path) -> str:
    """The way to a file from the first of these folders that names no private one on the way, or else its name."""
    for folder in (folder.resolve() for folder in folders):
        common = Path(os.path.commonpath([path, folder]))
        passes_home = path.is_relative_to(Path.home()) and not common.is_relative_to(Path.home())
        if not passes_home and common != common.parent:
            return os.path.relpath(path, folder)
    return path.name


def file_name(*parts: Any) -> str:
    """A name that is safe on any file system, and distinct for distinct parts."""
    text = "-".join(map(str, parts))
    safe = re.sub(r"[^a-z0-9_-]+", "_", text.lower())
    return safe if safe == text else f"{safe[:80]}-{key(text)[:6]}"


def hold(file: IO[bytes]) -> None:
    """Mark a file as in use until it is closed or its process dies."""
    with suppress(OSError):  # some network file systems have no locks
        fcntl.flock(file, fcntl.LOCK_SH)


def is_held(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False


def clear_partials(folder: Path) -> None:
    """Delete what `replacing` had half written when its process was killed."""
    for path in folder.glob(".*.part"):
        with suppress(OSError):
            status = path.stat()
            just_made = not status.st_size and time.time() - status.st_mtime < 60  # and so not yet held
            if _PARTIAL.fullmatch(path.name) and not just_made and not is_held(path):
                path.unlink()


@contextmanager
def replacing(path: Path, before: Callable[[Path], None] | None = None) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` once it is whole, and once `before` has seen it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}.part")
    try:
        with partial.open("wb") as file:
            hold(file)
            yield file
            file.flush()
            if before:
                before(partial)
            partial.replace(path)
    except OSError as error:
        error.filename = error.filename or str(path)
        raise
    finally:
        partial.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with replacing(path) as file:
        file.write(text.encode())


def as_text(column: Any) -> Any:
    """Text that a spreadsheet would run, or that starts with `'`, gets a `'` in front."""
    return column.astype("str").str.replace(f"(?s){_FORMULA}", r"'\1", regex=True)


def csv_text(frame: Any, header: bool = True) -> str:
    escaped = {name: as_text(frame[name]) for name, dtype in frame.dtypes.items() if dtype.kind == "O"}
    return frame.assign(**escaped).to_csv(index=False, header=header, lineterminator="\n")


def read_csv(path: Path, text: list[str]) -> Any:
    """A table that `csv_text` wrote, with the named columns as text, exactly as they were."""
    import pandas as pd

    numbers = pd.read_csv(path, nrows=0).columns.difference(text)
    frame = pd.read_csv(
        path,
        dtype=dict.fromkeys(text, "str"),
        keep_default_na=False,
        na_values={name: [""] for name in numbers},
    )
    return frame.assign(**{name: frame[name].str.removeprefix("'") for name in text if name in frame})
