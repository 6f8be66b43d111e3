"""Whether the files that a plugin read are still what they were."""

import hashlib
import os
from functools import lru_cache
from pathlib import Path

from bench.core.outcomes import Usage
from bench.discovery import code, sources
from bench.discovery.registry import Parcel
from bench.store.files import key

ABSENT = ""
# A larger file goes by its size and time.
_HASHED_BYTES = 2**26


@lru_cache(maxsize=2**14)
def _content(path: Path, size: int, modified: int, changed: int) -> str:
    if size > _HASHED_BYTES:
        return key(size, modified)
    text = path.read_bytes()
    return code.read(text, "").digest if path.suffix == ".py" else hashlib.sha256(text).hexdigest()


def digest(path: Path) -> str:
    """A hash of a file's content, or of the names of a folder's files."""
    try:
        if path.is_dir():
            return key(sorted(item.name for item in os.scandir(path) if item.is_file()))[:16]
        status = path.stat()
        return _content(path, status.st_size, status.st_mtime_ns, status.st_ctime_ns)[:16]
    except (OSError, ValueError):
        return ABSENT


def place(parcel: Parcel, working_folder: str) -> list[str]:
    return [working_folder, parcel.sources.folder or working_folder]


def still_holds(used: Usage, parcel: Parcel, working_folder: str) -> bool:
    if used.files and used.place != place(parcel, working_folder):
        return False
    same_files = all(digest(Path(path)) == then for path, then in used.files.items())
    return same_files and all(sources.version(name) == then for name, then in used.libraries.items())
