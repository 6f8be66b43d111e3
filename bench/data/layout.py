"""Finds the table in a text: its separator, its header and its first line. `roles.py` says what the columns are."""

import re
from collections import Counter
from dataclasses import dataclass

from bench.core.errors import BenchError

from .clues import EDGES, FEATURES, LABELS, PART, Form, is_time, named_columns
from .rows import SPACES, split_line

SEPARATORS = {"\t": "tab", ";": "semicolon", ",": "comma", "|": "bar", SPACES: "spaces", "::": "double colon"}
MARKERS = ("#", "%", "//")
SAMPLE_ROWS = 2000
_SAMPLE_CHARACTERS = 1 << 20
_LONGEST_PREAMBLE = 30


class NoRows(BenchError):
    """A fault in a file of its own, and an empty snapshot among several."""


@dataclass
class Layout:
    separator: str
    first_line: int
    # The cells in an ordinary row.
    width: int
    header: list[str]
    # Lines above the table that are neither comments nor its header.
    titles: int
    # The first rows, and some from all over the rest.
    sample: list[list[str]]


def _trimmed(cells: list[str]) -> list[str]:
    while cells and not cells[-1]:
        cells = cells[:-1]
    return cells


def _separator(lines: list[str], least: int) -> str:
    """The first separator that gives most lines enough cells."""
    # What stands within quotes, or within a date such as May 7, 2020, separates nothing.
    sample = [re.sub(r'"[^"]*"|\b[A-Z][a-z]{2,8}\.? \d\d?, \d{4}\b', "x", line) for line in lines[-200:]]
    shares = {mark: sum(len(split_line(line, mark)) >= least for line in sample) for mark in SEPARATORS}
    if least > 2 and not any(shares.values()):  # so that the error can count the cells
        return _separator(lines, 2)
    mark = next(mark for mark, share in shares.items() if share >= 0.7 * max(shares.values()))
    # Tabs that leave only plain numbers with spaces between them are mixed with those spaces.
    mixed = mark == "\t" and all(
        re.fullmatch(r"[\d.\t ]+", line) and re.match(r"(?!\d{8} \d{4})\d+ \d+\t", line) for line in sample[-5:]
    )
    return SPACES if mixed else mark


def _recurs(row: list[str], later: list[list[str]]) -> bool:
    """Whether a row's first cells come up again below, as the names in a broken first row would."""
    return any(cell in other for other in later if other != row for cell in row[:2] if cell)


def _has_numeric_ids(rows: list[list[str]]) -> bool:
    return bool(rows) and all(is_time(row[0]) for row in rows[-5:])


def _names_roles(row: list[str], form: Form) -> bool:
    named = named_columns(row, form)
    if form is PART:  # or the edge `t u` would be a header
        named.pop("time", None)
    return len(named) >= len(form.required) and len(row) > 1


def _is_header(row: list[str], later: list[list[str]], form: Form, width: int) -> bool:
    if _names_roles(row, form) or (form is FEATURES and len(row) == width and not row[0]):
        return form is EDGES or form is FEATURES or not _recurs(row, later)
    wordy = len(row) == width and sum(map(bool, row)) >= len(form.required) and not any(map(is_time, row))
    if not wordy or _recurs(row, later):
        return False
    # Words stand out above numbers or dates. A label may be a word among numbers.
    below = zip(*(other[: 1 if form is LABELS else width] for other in later[-5:]), strict=False)
    return form is EDGES or any(all(map(is_time, cells)) for cells in below)


def _is_title(row: list[str], later: list[list[str]], form: Form, width: int) -> bool:
    if not later or (len(row) <= width and _recurs(row, later)) or is_time(row[0]):
        return False
    misshapen = len(row) != width or sum(map(bool, row)) < len(form.required)
    return misshapen or (_has_numeric_ids(later) and not is_time(row[1]))


def _preamble(
    filled: dict[int, str], rows: dict[int, list[str]], separator: str, form: Form, width: int
) -> tuple[int, list[str], int]:
    """The table's first line, its header and the number of title lines. A header may be a comment."""
    header, skipped, plain_header = list[str](), 0, False
    for number in sorted(filled):
        words = _trimmed(split_line(re.sub(r"^\s*(#|%|//)+ *", "", filled[number]), separator))
        words = words[0].split() if len(words) == 1 and number not in rows else words
        named = _names_roles(words, form)
        if number not in rows:
            header = words if named and len(words) == width else header
            continue
        later = [row for other, row in rows.items() if other > number][:200]
        if skipped == _LONGEST_PREAMBLE:
            break
        if _is_header(words, later, form, width) and (named or not header):
            header, plain_header = words, True
            if named:
                return number + 1, header, skipped
        elif header or not _is_title(rows[number], later, form, width):
            break
        skipped += 1
    else:
        number += 1
    return number, header, skipped - plain_header


def _further_rows(text: str, start: int, separator: str, width: int) -> list[list[str]]:
    """Whole rows at even steps from `start` on. A file's first rows often have one time, or one source."""
    rows, stop = [], start
    for place in range(start, len(text), max(1000, (len(text) - start) // 200)):
        if place >= stop and (begin := text.find("\n", place) + 1):
            stop = text.find("\n", begin) + 1 or len(text)
            rows.append(_trimmed(split_line(text[begin:stop].rstrip("\n"), separator)))
    return [row for row in rows if len(row) == width and not row[0].startswith(MARKERS)]


def infer(text: str, form: Form, name: str) -> Layout:
    head = text[:_SAMPLE_CHARACTERS].split("\n")
    head = (head if len(text) <= _SAMPLE_CHARACTERS else head[:-1] or head)[:SAMPLE_ROWS]
    filled = {number: line for number, line in enumerate(head, 1) if line.strip(' \t,;|"')}
    plain = {number: line for number, line in filled.items() if not re.match(r"\s*(#|%|//)(\W|$)|sep=.$", line)}
    least = max(2, len(form.required))
    separator = _separator(list(plain.values()), least)
    rows = {number: row for number, line in plain.items() if (row := _trimmed(split_line(line, separator)))}
    # `#Nodes 0` is a comment, and `#a #b` is an edge.
    comments = (
        row[0].startswith(MARKERS) and not any(cell.startswith(MARKERS) for cell in row[1:]) for row in rows.values()
    )
    if not rows or (form is PART and separator == SPACES and all(comments)):
        raise NoRows(f"{name} has no rows.")
    widths = Counter(map(len, list(rows.values())[-200:]))
    width = max(widths, key=lambda cells: (cells >= least, widths[cells], cells))
    if width < least:
        needs = ", ".join(form.required) + ", a value" * (form is FEATURES)
        raise BenchError(f"{name}, line {min(rows)}: a row needs {needs}, and this one has {width} cells.")
    first, header, titles = _preamble(filled, rows, separator, form, width)
    body = [row for number, row in rows.items() if number >= first]
    if not body:
        raise NoRows(f"{name} has a header and no rows.")
    body += _further_rows(text, sum(map(len, head)) + len(head), separator, width)
    return Layout(separator, first, max(width, len(header)), header, titles, body)
