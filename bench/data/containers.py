"""The files inside a path, be it a folder, an archive or one packed file. Nothing unpacks past a limit."""

import bz2
import gzip
import io
import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

import pyarrow as pa

from bench.core.errors import BenchError

MAX_UNPACKED, MAX_RATIO, ALWAYS_ALLOWED = 2 << 30, 200, 256 << 20
_UNPACKERS: dict[bytes, Callable[[Any], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"\xfd7zXZ": lzma.open,
    b"\x28\xb5\x2f\xfd": lambda file: pa.CompressedInputStream(file, "zstd"),
    b"\x04\x22\x4d\x18": lambda file: pa.CompressedInputStream(file, "lz4"),
    **{f"BZh{level}".encode(): bz2.open for level in range(1, 10)},
}
_DAMAGE = (OSError, EOFError, RuntimeError, zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError)
_Opener = Callable[[], Any]


class Member(NamedTuple):
    """A file, by its path within its folder or archive and by its name in messages. `read` unpacks it."""

    path: PurePosixPath
    name: str
    read: Callable[[], bytes]


class Allowance:
    """How many more bytes a packed file may unpack to."""

    def __init__(self, name: str, size: int) -> None:
        self.name = name
        self.limit = self.left = min(MAX_UNPACKED, max(ALWAYS_ALLOWED, MAX_RATIO * size))

    def spend(self, size: int) -> None:
        self.left -= size
        if self.left < 0:
            raise BenchError(
                f"{self.name} unpacks to more than {self.limit >> 20:,} MiB. The limit is {MAX_RATIO} times a file's "
                f"size, and {MAX_UNPACKED >> 30} GiB in all. If you do mean it, unpack it first."
            )


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except NotImplementedError as error:
        raise BenchError(f"Cannot read {name}: {error}. Unpack it, and name its folder.") from None
    except _DAMAGE as error:
        raise BenchError(f"Cannot read {name}: {error}") from None


def _unpacker(opener: _Opener) -> Callable[[Any], Any] | None:
    with opener() as file:
        head = file.read(8)
    return next((unpack for mark, unpack in _UNPACKERS.items() if head.startswith(mark)), None)


def _unpacked(opener: _Opener, name: str, allowance: Allowance, size: int = 0) -> bytes:
    """`size` is what an archive declares for this member."""
    allowance.spend(size)
    with _reading(name):
        unpack = _unpacker(opener)
        if unpack:
            with opener() as file, unpack(file) as stream:
                data = stream.read(ALWAYS_ALLOWED)
                allowance.spend(len(data))
                if len(data) < ALWAYS_ALLOWED:
                    return data
                del data  # the rest is measured before any of it is kept
                while chunk := stream.read(1 << 20):
                    allowance.spend(len(chunk))
        with opener() as file:
            return (unpack(file) if unpack else file).read()


def _is_tar(path: Path) -> bool:
    unpack = _unpacker(partial(path.open, "rb"))
    with path.open("rb") as file:
        head = (unpack(file) if unpack else file).read(512)
    return head[257:262] == b"ustar"


def _zipped(path: Path, inner: str) -> Any:
    with zipfile.ZipFile(path) as archive:
        return archive.open(inner)


def _archived(path: Path, allowance: Allowance) -> list[tuple[str, _Opener, int]] | None:
    """The name, opener and size of each file, if this is an archive."""
    if _is_tar(path):
        whole = _unpacked(partial(path.open, "rb"), str(path), allowance)
        allowance.left += len(whole)  # its files are counted as they are read
        archive = tarfile.TarFile(fileobj=io.BytesIO(whole))
        return [(one.name, partial(archive.extractfile, one), one.size) for one in archive if one.isfile()]
    with path.open("rb") as file:
        if file.read(4) != b"PK\3\4":
            return None
    with zipfile.ZipFile(path) as zipped:
        if "xl/workbook.xml" in zipped.namelist():
            return None
        files = [one for one in zipped.infolist() if not one.is_dir()]
    return [(one.filename, partial(_zipped, path, one.filename), one.file_size) for one in files]


def _is_hidden(path: PurePosixPath) -> bool:
    return any(part.startswith((".", "__MACOSX")) and part != ".." for part in path.parts)


def _in_folder(folder: Path, pattern: str) -> list[Member]:
    files = {PurePosixPath(file.relative_to(folder)): file for file in folder.glob(pattern) if file.is_file()}
    return [Member(path, str(file), partial(read_bytes, file)) for path, file in files.items() if not _is_hidden(path)]


def members(path: Path) -> list[Member]:
    """In order of path. A folder's subfolders count where it has no data files of its own."""
    if path.is_dir():
        found = _in_folder(path, "*")
        return sorted(_in_folder(path, "**/*") if all(map(_is_aside, found)) else found, key=lambda member: member.path)
    with _reading(str(path)):
        allowance = Allowance(str(path), path.stat().st_size)
        files = _archived(path, allowance)
    if files is None:
        read = partial(_unpacked, partial(path.open, "rb"), str(path), allowance)
        return [Member(PurePosixPath(path.name), str(path), read)]
    found = []
    for inner, opener, size in sorted(files, key=lambda file: file[0]):
        name = f"{path}/{PurePosixPath(inner)}"
        found.append(Member(PurePosixPath(inner), name, partial(_unpacked, opener, name, allowance, size)))
    return [member for member in found if not _is_hidden(member.path)]


def _is_aside(member: Member) -> bool:
    name = member.path.name.lower()
    return name.startswith(("readme", "licen")) or bool(re.search("(?<!un)labels?(?!l?ed)", name))


def data_files(found: list[Member]) -> list[Member]:
    """Without the files that come beside an edge list: read-me files, and those on its nodes."""
    marked = [member for member in found if member.path.suffix == ".edges" or member.path.name.startswith("out.")]
    return marked or [member for member in found if not _is_aside(member)] or found


def only_file(path: Path) -> Member:
    found = data_files(members(path))
    if len(found) != 1:
        names = ", ".join(str(member.path) for member in found[:5]) or "no data"
        raise BenchError(f"{path} holds {names}. Name the one file that you mean, unpacked.")
    return found[0]


def read_bytes(path: Path) -> bytes:
    return only_file(path).read()
