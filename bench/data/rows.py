"""A text file as numbered rows of cells, in blocks."""

import csv
import io
import itertools
import unicodedata
from collections.abc import Iterator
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


def decode(data: bytes, name: str) -> str:
    best = charset_normalizer.from_bytes(data, cp_isolation=["ascii", "utf_8", "utf_16", "cp1252"], threshold=1).best()
    if best is None or "\0" in str(best)[:4096]:
        raise BenchError(f"{name} is not a text file. Save it as CSV, in UTF-8.")
    text = unicodedata.normalize("NFC", str(best).removeprefix("\ufeff"))  # é has two spellings
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def split_line(line: str, separator: str) -> list[str]:
    if separator == SPACES and '"' not in line:
        return line.split()
    if len(separator) > 1:
        return [cell.strip() for cell in line.split(separator)]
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
    if len(separator) > 1 or text.find('"', start) < 0:
        return _plain_blocks(text, separator, start, first_line)
    return _quoted_blocks(text, separator, start, first_line, name)
