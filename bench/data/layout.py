"""Works out how an edge list or a label file is laid out: its separator, its header and its columns.

Where two readings are plausible it refuses, and says which option settles the matter.
"""

import re
from collections import Counter
from dataclasses import dataclass, field

from bench.core.errors import BenchError, unknown

from .rows import SPACES, split_line

SEPARATORS = {"\t": "tab", ";": "semicolon", ",": "comma", "|": "bar", SPACES: "spaces"}
MARKERS = ("#", "%", "//")
_SAMPLE_LINES, _SAMPLE_CHARACTERS = 2000, 1 << 20
_LONGEST_PREAMBLE = 30

_NAMES = {
    "source": "source src from sender u user userid head node1 nodea id1 origin author citing",
    "target": "target dst dest destination to receiver recipient v j item itemid tail node2 nodeb id2 cited genre",
    "time": "timestamp time ts datetime date t unixts unixtime epoch snapshot timestep step year month week day period",
    "weight": "weight w weights value count amount rating strength",
    "node": "node nodeid id vertex name user",
    "label": "label class community category group department y",
}
_NUMBER = re.compile(r"[-+]?(\d[\d,.' \xa0\u202f]*|\.\d+)(e[-+]?\d+)?", re.I)
_DATE = re.compile(
    r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}.*|\d{4}-\d\d|\d{8}T\d+.*|(?=.*\d)(.*[\W\d])?(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\W+\d.*",
    re.I,
)
_CLOCK = re.compile(r"\d\d?:\d\d[\d:.+Z-]*( ?[ap]m)?", re.I)


@dataclass(frozen=True)
class Form:
    """The columns that a kind of file must have, and may have."""

    required: tuple[str, ...]
    optional: tuple[str, ...]


EDGES = Form(("source", "target", "time"), ("weight",))
UNTIMED_EDGES = Form(("source", "target"), ("weight",))
LABELS = Form(("node", "label"), ("time",))


@dataclass
class Layout:
    separator: str
    first_line: int
    columns: dict[str, int]
    # The cells in an ordinary row.
    width: int
    header: list[str] = field(default_factory=list)
    bipartite: bool = False
    # Lines above the table that are neither comments nor its header.
    titles: int = 0

    def describe(self) -> str:
        roles = {place: role for role, place in self.columns.items()}
        return ",".join(roles.get(place, "_") for place in range(max(roles) + 1))


def _is_date(cell: str) -> bool:
    return bool(_DATE.fullmatch(cell))


def _is_time(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell)) or _is_date(cell)


def _trimmed(cells: list[str]) -> list[str]:
    while cells and not cells[-1]:
        cells = cells[:-1]
    return cells


def named_columns(header: list[str], form: Form) -> dict[str, int]:
    """The roles that a header's words give away. Of two words for a role, the more usual wins."""
    words = [re.sub(r"\(.*\)|[^a-z0-9]", "", cell.lower()) for cell in header]
    # `i` is the source beside `j`, and the item beside `u`.
    words = [("source" if "j" in words else "target") if word == "i" else word for word in words]
    found: dict[str, int] = {}
    for suffixes in ([""], ["node", "id", "nodeid", "name", "user", "at", "utc"]):
        for role in (*form.required, *form.optional):
            spellings = [name + suffix for name in _NAMES[role].split() for suffix in suffixes]
            places = [words.index(name) for name in spellings if name in words]
            if role not in found and (free := [place for place in places if place not in found.values()]):
                found[role] = free[0]
    return found


def given_columns(text: str, header: list[str], form: Form) -> dict[str, int]:
    """`--columns`: roles in the file's order, or the header's own words for source, target and time."""
    words, roles = [word.strip() for word in text.split(",")], (*form.required, *form.optional)
    if not {word.lower() for word in words} <= {*roles, "_"} and set(words) <= set(header):
        columns = {role: header.index(word) for role, word in zip(roles, words, strict=False)}
    else:
        for word in words:
            if word.lower() not in (*roles, "_"):
                raise unknown("column role", word, (*roles, "_"))
        columns = {word.lower(): place for place, word in enumerate(words) if word != "_"}
    if len(columns) < len(words) - words.count("_") or not set(form.required) <= set(columns):
        raise BenchError(f"--columns {text} must name each of {', '.join(form.required)} once.")
    return columns


def _separator(lines: list[str], least: int) -> str:
    """The first separator that gives most lines enough cells."""
    sample = lines[-200:]
    shares = {mark: sum(len(split_line(line, mark)) >= least for line in sample) for mark in SEPARATORS}
    mark = next(mark for mark, share in shares.items() if share >= 0.7 * max(shares.values()))
    # Tabs that leave only plain numbers with spaces between them are mixed with those spaces.
    mixed = mark == "\t" and all(
        re.fullmatch(r"[\d.\t ]+", line) and re.search(r"^\d+ \d+\t", line) for line in sample[-5:]
    )
    return SPACES if mixed else mark


def _overlap(first: list[str], second: list[str]) -> float:
    return len(set(first) & set(second)) / min(len(set(first)), len(set(second)))


def _numbers(cells: list[str]) -> list[float]:
    return [float(cell) for cell in cells if re.fullmatch(r"-?\d+(\.\d*)?(e[-+]?\d+)?", cell, re.I)]


def _is_stamp(cells: list[str]) -> bool:
    """Dates, or numbers too large to be anything but a Unix time."""
    return sum(_is_date(cell) for cell in cells) + sum(number >= 1e8 for number in _numbers(cells)) > len(cells) / 2


def _is_rising(cells: list[str]) -> bool:
    numbers = _numbers(cells)
    return len(numbers) == len(cells) and numbers == sorted(numbers)


def _time_comes_first(first: list[str], second: list[str], third: list[str]) -> bool:
    if _is_stamp(third):
        return False
    if _is_stamp(first) and not _is_stamp(second):
        return True
    if not all(map(_is_time, first)):
        return False
    if sum(map(_is_time, third)) < len(third) / 2:
        return True
    if not _is_rising(first) or _is_rising(third):
        return False
    # The two columns of nodes share their values. In a few rows, chance overlaps prove little.
    ends, later_ends = _overlap(first, second), _overlap(second, third)
    return later_ends > ends or ends == 0 if len(first) >= 20 else ends == 0 and later_ends > 0.5


def _guessed_columns(rows: list[list[str]], width: int, form: Form, name: str, konect: bool) -> dict[str, int]:
    """The columns of a file whose header, if any, says nothing."""
    columns = dict(zip(form.required, range(width), strict=False))
    cells = [[row[place] for row in rows if len(row) >= width] for place in range(width)]
    if not cells[0]:  # no whole row; reading the first will say what it lacks
        return columns
    if form is LABELS:
        if width == 3 and all(map(_is_time, cells[2])):
            raise BenchError(f"{name}: three columns and no header. Add one, such as node,label,time.")
        return columns
    if form is UNTIMED_EDGES:
        return columns | ({"weight": 2} if width == 3 else {})
    if _time_comes_first(*cells[:3]):
        raise BenchError(
            f"{name}: the first column looks like the time. If it is, add --columns time,source,target. "
            "If not, add --columns source,target,time."
        )
    extra = [place for place in range(3, width) if sum(map(_is_time, cells[place])) > len(cells[place]) / 2]
    stamps = [place for place in (2, *extra) if _is_stamp(cells[place])]
    if not extra:
        return columns
    if width == 4 and (konect or stamps == [3] or (not stamps and set(cells[2]) == {"1"} != set(cells[3]))):
        return columns | {"weight": 2, "time": 3}
    if stamps == [2]:
        return columns | ({"weight": 3} if width == 4 else {})
    raise BenchError(
        f"{name}: it has {width} columns and no header that says which is the time. "
        "Add --columns, such as source,target,weight,time or source,target,time,weight (_ skips a column)."
    )


def header_columns(header: list[str], rows: list[list[str]], width: int, form: Form, name: str) -> dict[str, int]:
    """The roles under a header. Those that it does not name go to the other columns, if just enough are left."""
    columns = named_columns(header, form)
    missing = [role for role in form.required if role not in columns]
    free = [
        place for place in range(width) if place not in columns.values() and (place >= len(header) or header[place])
    ]
    if not missing:
        return columns
    if not columns and len(free) == width:
        return _guessed_columns(rows, width, form, name, konect=False)
    # A leftover column may be a row number or a score, so only its values can make it the time.
    timed = "time" not in missing or (bool(free) and _is_stamp([row[free[-1]] for row in rows if len(row) > free[-1]]))
    if len(free) == len(missing) and timed:
        return columns | dict(zip(missing, free, strict=True))
    remedy = "Rename it." if form is LABELS else f"Add --columns, such as {','.join(form.required)} (_ skips a column)."
    raise BenchError(f"{name}: no column of {', '.join(header)} is clearly the {missing[0]}. {remedy}")


def _with_clock(columns: dict[str, int], rows: list[list[str]], header: list[str]) -> dict[str, int]:
    """A date and its time of day may stand in two columns, or be split by the spaces that separate cells."""
    row = max(rows[:20], key=len)
    dates = [place for place, cell in enumerate(row) if _is_date(cell) and ":" not in cell]
    clocks = [place for place, cell in enumerate(row) if _CLOCK.fullmatch(cell)]
    time = columns.get("time")
    if time in clocks and len(dates) == 1:
        return columns | {"time": dates[0], "clock": time}
    if time in dates and time + 1 in clocks:
        shifted = 0 < len(header) < len(row)
        return {role: place + (shifted and place > time) for role, place in columns.items()} | {"clock": time + 1}
    return columns


def _recurs(row: list[str], later: list[list[str]]) -> bool:
    """Whether a row's first cells come up again below, as the names in a broken first row would."""
    return any(cell in other for other in later if other != row for cell in row[:2] if cell)


def _has_numeric_ids(rows: list[list[str]]) -> bool:
    return bool(rows) and all(_is_time(row[0]) for row in rows[-5:])


def _is_header(row: list[str], later: list[list[str]], form: Form, width: int) -> bool:
    if len(named_columns(row, form)) >= len(form.required):
        return form is EDGES or not _recurs(row, later)
    wordy = len(row) == width and sum(map(bool, row)) >= len(form.required) and not any(map(_is_time, row))
    return wordy and not _recurs(row, later) and (form is EDGES or _has_numeric_ids(later))


def _is_title(row: list[str], later: list[list[str]], form: Form, width: int) -> bool:
    if not later or (len(row) <= width and _recurs(row, later)) or _is_time(row[0]):
        return False
    misshapen = len(row) != width or sum(map(bool, row)) < len(form.required)
    return misshapen or (_has_numeric_ids(later) and not _is_time(row[1]))


def _preamble(
    filled: dict[int, str], rows: dict[int, list[str]], separator: str, form: Form, width: int
) -> tuple[int, list[str], int]:
    """The table's first line, its header and the number of title lines. A header may be a comment."""
    header, skipped, plain_header = list[str](), 0, False
    for number in sorted(filled):
        words = _trimmed(split_line(re.sub(r"^\s*(#|%|//)+ *", "", filled[number]), separator))
        words = words[0].split() if len(words) == 1 and number not in rows else words
        named = len(named_columns(words, form)) >= len(form.required)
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


def infer(text: str, form: Form, name: str, given: str | None = None) -> Layout:
    head = text[:_SAMPLE_CHARACTERS].split("\n")
    head = (head if len(text) <= _SAMPLE_CHARACTERS else head[:-1] or head)[:_SAMPLE_LINES]
    filled = {number: line for number, line in enumerate(head, 1) if line.strip(' \t,;|"')}
    plain = {number: line for number, line in filled.items() if not re.match(r"\s*(#|%|//)(\W|$)|sep=.$", line)}
    least = len(form.required)
    separator = _separator(list(plain.values()), least)
    rows = {number: row for number, line in plain.items() if (row := _trimmed(split_line(line, separator)))}
    if not rows:
        raise BenchError(f"{name} has no rows.")
    widths = Counter(map(len, list(rows.values())[-200:]))
    width = max(widths, key=lambda cells: (cells >= least, widths[cells], cells))
    if width < least:
        needs = ", ".join(form.required)
        raise BenchError(f"{name}, line {min(rows)}: a row needs {needs}, and this one has {width} cells.")
    first, header, titles = _preamble(filled, rows, separator, form, width)
    body = [row for number, row in rows.items() if number >= first]
    if not body:
        raise BenchError(f"{name} has a header and no rows.")

    konect = re.match(r"% *(sym|asym|bip)\b", head[0])
    if given:
        columns = given_columns(given, header, form)
    elif header:
        columns = header_columns(header, body, width, form, name)
    else:
        columns = _guessed_columns(body, width, form, name, bool(konect))
    # In KONECT's and JODIE's two-sided files, each side counts its ids from the start.
    sided = bool(konect and konect[1] == "bip") or [word.lower() for word in header[:2]] == ["user_id", "item_id"]
    return Layout(separator, first, _with_clock(columns, body, header), max(width, len(header)), header, sided, titles)
