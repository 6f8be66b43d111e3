"""A text file as numbered rows of cells, in blocks."""

import csv
import io
import itertools
import tarfile
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePath
from typing import Any, NamedTuple

import charset_normalizer
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bench.core.arrays import Array
from bench.core.errors import BenchError

SPACES = " "
_BLOCK_CHARACTERS = 1 << 23
_BLOCK_ROWS = 100_000


class Block(NamedTuple):
    """Line numbers, and each line's list of cells."""

    lines: Array
    cells: Any


def _member(archive: zipfile.ZipFile) -> str:
    """The one data file among an archive's read-me and label files."""
    paths = [PurePath(name) for name in archive.namelist() if not name.endswith("/")]
    data = [path for path in paths if not path.name.lower().startswith(("readme", "licen", "."))]
    edges = [path for path in data if path.suffix == ".edges"] or [path for path in data if "label" not in path.name]
    if len(edges) != 1:
        names = ", ".join(map(str, edges[:5])) or "no data"
        raise BenchError(f"{archive.filename} holds {names}. Unzip it, and name the file that you mean.")
    return str(edges[0])


def read_bytes(path: Path, member: str | None = None) -> bytes:
    try:
        if path.suffix.lower() == ".zip":
            with zipfile.ZipFile(path) as archive:
                return archive.read(member or _member(archive))
        with pa.input_stream(str(path), compression="gzip" if path.suffix == ".GZ" else "detect") as stream:
            return stream.read()
    except (OSError, zipfile.BadZipFile, zlib.error) as error:
        raise BenchError(f"Cannot read {path}: {error}") from None


def tar_members(path: Path) -> Iterator[tuple[str, bytes]]:
    """The files of an archive, in order of name."""
    with tarfile.open(path, "r|*") as archive:
        files = {Path(member.name).name: file.read() for member in archive if (file := archive.extractfile(member))}
    yield from sorted((name, data) for name, data in files.items() if not name.startswith("."))


def decode(data: bytes, name: str) -> str:
    best = charset_normalizer.from_bytes(data, cp_isolation=["ascii", "utf_8", "utf_16", "cp1252"], threshold=1).best()
    if best is None or "\0" in str(best)[:4096]:
        raise BenchError(f"{name} is not a text file. Save it as CSV, in UTF-8.")
    return unicodedata.normalize("NFC", str(best).removeprefix("\ufeff"))  # é has two spellings


def split_line(line: str, separator: str) -> list[str]:
    if separator == SPACES and '"' not in line:
        return line.split()
    line = line.replace("\t", " ").strip() if separator == SPACES else line
    return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])]


def _plain_blocks(text: str, separator: str, start: int, line: int) -> Iterator[Block]:
    while start < len(text):
        stop = text.find("\n", start + _BLOCK_CHARACTERS) + 1 or len(text)
        lines = pc.split_pattern(pa.array([text[start:stop].removesuffix("\n")]), "\n").flatten()
        if separator == SPACES:
            cells = pc.utf8_split_whitespace(pc.utf8_trim_whitespace(lines))
        else:
            cells = pc.split_pattern(lines, separator)
        yield Block(line + np.arange(len(lines)), cells)
        start, line = stop, line + len(lines)


def _quoted_blocks(text: str, separator: str, start: int, line: int, name: str) -> Iterator[Block]:
    body: Iterator[str] = iter(io.StringIO(text[start:]))
    # A stray quote in a comment must not swallow the lines after it.
    body = (row.replace('"', "") if row.startswith(("# ", "% ")) else row for row in body)
    if separator == SPACES:
        body = (row.replace("\t", " ").strip() for row in body)
    reader = csv.reader(body, delimiter=separator, skipinitialspace=True)
    ends, first = [], line
    try:
        while True:
            rows = []
            for row in itertools.islice(reader, _BLOCK_ROWS):
                rows.append(row)
                ends.append(line + reader.line_num)
            if not rows:
                return
            yield Block(np.array([first, *ends[:-1]]), pa.array(rows, pa.list_(pa.string())))
            ends, first = [], ends[-1]
    except csv.Error as error:
        raise BenchError(f"{name}, line {ends[-1] if ends else first}: a quote is not closed ({error}).") from None


def blocks(text: str, separator: str, first_line: int, name: str) -> Iterator[Block]:
    """The rows from `first_line` on, where the file's first line is 1."""
    start = 0
    for _ in range(first_line - 1):
        start = text.find("\n", start) + 1 or len(text)
    if text.find('"', start) < 0:
        return _plain_blocks(text, separator, start, first_line)
    return _quoted_blocks(text, separator, start, first_line, name)
