"""Keeps the cache within its bound."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from .files import clear_partials, is_held
from .ownership import is_cache_entry, is_cache_name, objection


class Entry(NamedTuple):
    last_used: int
    size: int
    path: str


def entries(folder: Path) -> list[Entry]:
    """The least recently used first."""
    found = []
    for item in os.scandir(folder) if folder.is_dir() else ():
        with suppress(OSError):  # another run may be deleting
            if is_cache_name(item.name):
                found.append(Entry(item.stat().st_mtime_ns, item.stat().st_size, item.path))
    return sorted(found)


def touch(path: Path) -> None:
    """Note a use. Access times cannot be trusted, so the time of change stands in."""
    with suppress(OSError):
        os.utime(path)


def _drop(path: Path) -> bool:
    with suppress(OSError):
        if not objection(path, is_cache_entry) and not is_held(path):
            path.unlink()
    return not path.exists()


def shrink(folders: Iterable[Path], size: float) -> None:
    """Delete entries, one folder before the next, until the rest fit in `size` bytes. Those in use stay."""
    candidates = []
    for folder in folders:
        clear_partials(folder)
        candidates += entries(folder)
    total = sum(entry.size for entry in candidates)
    for entry in candidates:
        if total <= size:
            break
        if _drop(Path(entry.path)):
            total -= entry.size
