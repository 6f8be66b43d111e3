"""We touch only what we wrote. Whatever replaces or deletes a file asks here first.

A file is ours if a ledger has its hash, or if it has the very form that we write. An input of the
command in progress is never ours to replace, whoever wrote it.
"""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from bench.core.errors import BenchError

_inputs: ContextVar[frozenset[tuple[int, int]]] = ContextVar("inputs", default=frozenset())
_CACHE_NAME = re.compile(r"[0-9a-f]{32}(?:[0-9a-f]{32})?\.(?:npz|json)")
# How scores, graphs and vectors begin, in every release.
_CACHE_START = re.compile(rb'\["[0-9a-f]{32}", \{|PK\x03\x04.{26}(?:plain\.npy|num_nodes_0\.npy|record\.json)', re.S)


def _identity(path: str | Path) -> tuple[int, int] | None:
    """The same for every name of a file and every link to it."""
    try:
        status = Path(path).stat()
    except (OSError, ValueError):
        return None
    return status.st_dev, status.st_ino


@contextmanager
def sparing(inputs: Iterable[str | Path]) -> Iterator[None]:
    """Within the block these files are never replaced or deleted, and these folders get no new file."""
    token = _inputs.set(_inputs.get().union(filter(None, map(_identity, inputs))))
    try:
        yield
    finally:
        _inputs.reset(token)


def objection(path: Path, is_ours: Callable[[Path], bool]) -> str | None:
    """Why we may not write or delete this file, if we may not."""
    if _identity(path) in _inputs.get():
        return f"{path} is an input of this command, and would be lost."
    if _identity(path.parent) in _inputs.get():
        return f"{path} would lie among the files of {path.parent}, which is an input of this command."
    if os.path.lexists(path) and not (path.is_file() and is_ours(path)):
        return f"{path} is not ours, or was changed since we wrote it, and would be lost."
    return None


def claim(path: Path, is_ours: Callable[[Path], bool] = lambda path: False) -> None:
    """Refuse unless the path is free, or has a file of ours."""
    if reason := objection(path, is_ours):
        raise BenchError(f"{reason} Move it away, or choose another --out.")


def is_cache_name(name: str) -> bool:
    return bool(_CACHE_NAME.fullmatch(name))


def is_cache_entry(path: Path) -> bool:
    with path.open("rb") as file:
        return is_cache_name(path.name) and bool(_CACHE_START.match(file.read(64)))


def is_download(path: Path, folder: Path, names: Iterable[str]) -> bool:
    """Whether it is one of these files, the kept start of one, or one in the scratch folder of a killed download."""
    name = "|".join(map(re.escape, names))
    form = rf"(\.\w{{8}}/)?({name})(\.[0-9a-f]{{8}}\.begun)?"
    return path.is_file() and bool(re.fullmatch(form, path.relative_to(folder).as_posix()))
