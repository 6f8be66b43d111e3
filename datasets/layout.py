"""Works out how an edge list or a label file is laid out: its separator, its header and its columns.

Where two readings are plausible it refuses, and says which option settles the matter.
"""

import re
from collections import Counter
from dataclasses import dataclass, field

from bench.errors import BenchError, unknown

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
    return _overlap(second, third) > _overlap(first, second) or _overlap(first, second) == 0


def _guessed_columns(rows: list[list[str]], width: int, form: Form, name: str, konect: bool) -> dict[str, int]:
    """The columns of a file whose header, if any, says nothing."""
    columns = dict(zip(form.required, range(width), strict=False))
    cells = [[row[place] for row in rows if len(row) >= width] for place in range(width)]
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


def _is_header(row: list[str], later: list[list[str]], form: Form) -> bool:
    named = len(named_columns(row, form))
    if any(map(_is_time, row)):
        return named >= len(form.required)
    if form is EDGES:  # an event has a time
        return True
    repeated = any(cell in other for other in later for cell in row)
    numbers_follow = bool(later) and all(any(map(_is_time, other)) for other in later)
    return not repeated and (named >= len(form.required) or (numbers_follow and (form is LABELS or named > 0)))


def infer(text: str, form: Form, name: str, given: str | None = None) -> Layout:
    head = text[:_SAMPLE_CHARACTERS].split("\n")
    head = (head if len(text) <= _SAMPLE_CHARACTERS else head[:-1] or head)[:_SAMPLE_LINES]
    filled = {number: line for number, line in enumerate(head, 1) if line.strip(' \t,;|"')}
    plain = {number: line for number, line in filled.items() if not re.match(r"\s*(#|%|//)(\W|$)|sep=.$", line)}
    if not plain:
        raise BenchError(f"{name} has no rows.")
    least = len(form.required)
    separator = _separator(list(plain.values()), least)
    rows = {number: _trimmed(split_line(line, separator)) for number, line in plain.items()}
    width = max(
        Counter(map(len, list(rows.values())[-200:])).items(), key=lambda pair: (pair[0] >= least, pair[1], pair[0])
    )[0]
    if width < least:
        raise BenchError(
            f"{name}, line {min(rows)}: a row needs {', '.join(form.required)}, and this one has {width} cells."
        )

    # A header may have a title above it, and may be written as a comment.
    first, header = min(rows), list[str]()
    for number in sorted(filled)[:_LONGEST_PREAMBLE]:
        words = _trimmed(split_line(re.sub(r"^\s*(#|%|//)+ *", "", filled[number]), separator))
        words = words if len(words) > 1 or number in rows else words[0].split() if words else []
        later = [row for other, row in rows.items() if other > number][:200]
        full = len(named_columns(words, form)) >= least
        if number not in rows:
            header = words if full and len(words) == width else header
        elif sum(map(bool, words)) >= least and _is_header(words, later, form) and (full or len(words) == width):
            first, header = number + 1, words
            if full:
                break
        elif _is_title(rows[number], later, width, least) and not header:
            first = number + 1
        else:
            first = number
            break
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
    return Layout(separator, first, _with_clock(columns, body, header), max(width, len(header)), header, sided)


def _is_title(row: list[str], later: list[list[str]], width: int, least: int) -> bool:
    """Words above the table, unlike a first row that is merely broken: none of them comes up again."""
    if not later or any(cell in other for other in later for cell in row[:2] if cell and len(row) <= width):
        return False
    wordy = not _is_time(row[0]) and any(character.isalpha() for character in row[0])
    numeric_ids = all(_is_time(other[0]) for other in later[-5:])
    return wordy and (len(row) != width or sum(map(bool, row)) < least or (numeric_ids and not _is_time(row[1])))
