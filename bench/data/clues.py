"""What a column's heading and its values say about its role, and how to ask where they do not settle it."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property

from bench.core.errors import BenchError

# Words that may head a count which starts over, such as the day of the month.
PERIODS = "snapshot timestep step year month week day period"
TIME_WORDS = "time date timestamp datetime ts epoch when at"
_NAMES = {
    "source": "source src from sender u user userid head node1 nodea id1 origin author citing",
    "target": "target dst dest destination to receiver recipient v j item itemid tail node2 nodeb id2 cited genre",
    "time": "timestamp time ts datetime date t unixts unixtime epoch " + PERIODS,
    "weight": "weight w weights value count amount rating strength",
    "node": "node nodeid id vertex name user",
    "label": "label class community category group department y",
}
# What users act on, and never are.
THINGS = (
    "item movie film product page subreddit token genre song track artist album book article venue business "
    "restaurant tag repo course video game app ad merchant sku asin forum"
)
_NUMBER = re.compile(r"[-+]?(\d[\d,.' \xa0\u202f]*|\.\d+)(e[-+]?\d+)?", re.I)
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATE = re.compile(
    rf"\d{{1,4}}[-/.]\d\d?[-/.]\d{{1,4}}.*|\d{{4}}-\d\d|\d{{8}}[T_-]\d+.*|(.*[\W\d])?{_MONTH}\W+\d.*", re.I
)
# Too much like a date to be a name, an address or a version.
_SURELY_DATE = re.compile(
    rf"(\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](\d{{4}}|\d\d))([-_ T,].*)?|(.*\W)?{_MONTH}\W.*\b\d{{4}}\b.*",
    re.I,
)
_DIGIT_DATE = re.compile(r"(19|20)\d\d(0\d|1[012])[0-3]\d( ?\d{4,6})?|[0-3]\d[0-3]\d(19|20)\d\d")
_CLOCK = re.compile(r"\d\d?:\d\d[\d:.+Z-]*( ?[ap]m)?", re.I)
_ADDRESS = re.compile(r"(?!\d(\.\d{3}){3}$)\d{1,3}(\.\d{1,3}){3}")  # and not a Unix time with dots
_SMALLEST_UNIX_TIME = 1e8


@dataclass(frozen=True)
class Form:
    """The columns that a kind of file must have, and may have."""

    required: tuple[str, ...]
    optional: tuple[str, ...]


EDGES = Form(("source", "target", "time"), ("weight",))
# One of several files, each of which may be a snapshot.
PART = Form(("source", "target"), ("weight", "time"))
LABELS = Form(("node", "label"), ("time",))
FEATURES = Form(("node",), ("time",))


def ask(where: str, cause: str, options: Mapping[str, str]) -> BenchError:
    """An error that offers options to paste, the likeliest first, each with what it would mean."""
    offers = [f"{option} ({meaning})" for option, meaning in options.items()]
    return BenchError(f"{where}: {cause}. Add {' or '.join(offers)}.")


def is_date(cell: str) -> bool:
    return bool(_DATE.fullmatch(cell))


def is_clock(cell: str) -> bool:
    return bool(_CLOCK.fullmatch(cell))


def is_time(cell: str) -> bool:
    """A number or a date."""
    return bool(_NUMBER.fullmatch(cell)) or is_date(cell)


def words_of(heading: str) -> list[str]:
    """`movieId` and `MOVIE_ID` are both movie, id."""
    return [word.lower() for word in re.findall(r"[A-Z]?[^\W\d_A-Z]+|[A-Z]+(?![a-z])|\d+", heading)]


def says(heading: str, vocabulary: str) -> bool:
    """Whether a heading has one of these words, perhaps in the plural or with `id` attached."""
    return any(re.fullmatch(rf"({vocabulary.replace(' ', '|')})(s|id)?", word) for word in words_of(heading))


def begins_as(heading: str, role: str) -> bool:
    return any(word in _NAMES[role].split() for word in words_of(heading)[:1])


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


@dataclass(frozen=True, eq=False)
class Sample:
    """One column's heading, and some of its filled cells in the file's order."""

    place: int
    heading: str
    cells: list[str]

    @property
    def title(self) -> str:
        return self.heading or f"column {self.place + 1}"

    def mostly(self, test: Callable[[str], object]) -> bool:
        cells = self.cells[:: len(self.cells) // 200 + 1]
        return sum(bool(test(cell)) for cell in cells) > len(cells) / 2

    @cached_property
    def values(self) -> set[str]:
        return set(self.cells)

    @cached_property
    def numbers(self) -> list[float]:
        return [float(cell) for cell in self.cells if re.fullmatch(r"-?\d+(\.\d*)?(e[-+]?\d+)?", cell, re.I)]

    @cached_property
    def could_be_time(self) -> bool:
        return self.mostly(is_time) and not self.mostly(_ADDRESS.fullmatch)

    @property
    def is_time_of_day(self) -> bool:
        return self.mostly(is_clock) or bool(self.cells and self.values <= {"AM", "PM", "am", "pm"})

    @cached_property
    def is_dates(self) -> bool:
        return self.mostly(_SURELY_DATE.fullmatch)

    @cached_property
    def is_numbers(self) -> bool:
        return self.mostly(_NUMBER.fullmatch) and not self.is_dates

    @cached_property
    def is_stamps(self) -> bool:
        """Dates, or numbers that look like dates or Unix times."""
        large = sum(number >= _SMALLEST_UNIX_TIME for number in self.numbers) > len(self.cells) / 2
        return self.could_be_time and (large or self.mostly(is_date) or self.mostly(_DIGIT_DATE.fullmatch))

    @property
    def is_years(self) -> bool:
        return self.mostly(re.compile(r"(19|20)\d\d(\.0)?").fullmatch)

    @property
    def is_rising(self) -> bool:
        return len(self.numbers) == len(self.cells) and self.numbers == sorted(self.numbers)

    @property
    def could_be_names(self) -> bool:
        is_time = self.is_dates or (self.is_stamps and says(self.heading, TIME_WORDS))
        return bool(self.cells) and not is_time and not any(number % 1 for number in self.numbers)

    def shares(self, other: "Sample") -> float:
        """The share of the two columns' values that both have. The two ends of a one-sided graph share many."""
        return len(self.values & other.values) / max(1, len(self.values | other.values))
