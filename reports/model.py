"""What a report says, apart from any format. All strings here are plain text."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import groupby
from typing import Literal, NamedTuple

from .wording import slug

# Marks a score that the test cannot tell from the best.
TIED = "†"


@dataclass(frozen=True)
class Cell:
    text: str
    # What it sorts by. A cell with a value is set to the right.
    value: float | None = None
    deviation: float | None = None
    # The deviation as it is printed.
    margin: str = ""
    # Follows in brackets.
    aside: str = ""
    bold: bool = False
    underlined: bool = False
    italic: bool = False
    # Refers to the caption, or to a note under the table.
    mark: str = ""


class Band(StrEnum):
    METHODS = "Methods"
    BASELINES = "Baselines"
    PUBLISHED = "Published"


@dataclass(frozen=True)
class Row:
    cells: list[Cell]
    # The labels of the methods that it is about, by which the page filters.
    methods: tuple[str, ...] = ()
    band: Band = Band.METHODS


class Heading(NamedTuple):
    text: str
    meaning: str


@dataclass
class Table:
    title: str
    header: list[Heading]
    rows: list[Row]
    # How to read it.
    caption: str = ""
    notes: list[str] = field(default_factory=list)
    name: str = ""
    in_terminal: bool = False
    # Of a metric other than its task's main one.
    secondary: bool = False
    # Long and seldom read, so the page shows it on request.
    folded: bool = False
    # Whether its PDF is in the folder.
    drawn: bool = False

    def __post_init__(self) -> None:
        self.name = self.name or slug(self.title)

    def is_numeric(self, column: int) -> bool:
        return any(row.cells[column].value is not None or row.cells[column].text == "n/a" for row in self.rows)

    @property
    def bands(self) -> list[tuple[str, list[Row]]]:
        """The rows in groups, each with the label that it needs. Rows in a mixed order stay one group."""
        groups = [(band, list(rows)) for band, rows in groupby(self.rows, lambda row: row.band)]
        if len(groups) > len(dict(groups)):
            return [("", self.rows)]
        return [("" if band is Band.METHODS and not at else band.value, rows) for at, (band, rows) in enumerate(groups)]


def cells(*items: str | int | Cell) -> list[Cell]:
    def cell(item: str | int | Cell) -> Cell:
        if isinstance(item, int):
            return Cell(f"{item:,}", item)
        return Cell(item) if isinstance(item, str) else item

    return [cell(item) for item in items]


def plain_table(title: str, meanings: dict[str, str], rows: Iterable[Row]) -> Table:
    return Table(title, [Heading(*pair) for pair in meanings.items()], list(rows))


class Style(NamedTuple):
    colour: str
    marker: str
    dashes: str


@dataclass(frozen=True)
class Series:
    label: str
    style: Style
    x: list[float]
    y: list[float]
    # The label of the method that it shows.
    method: str = ""
    deviations: list[float] | None = None
    # On paper it is drawn thin and grey, and left out of the legend.
    faint: bool = False
    # The snapshot whose map it is on.
    frame: int | None = None


@dataclass
class Chart:
    """A figure one column wide. `drawing.py` draws it for paper, and `charts.js` in the page."""

    name: str
    caption: str
    kind: Literal["curves", "bars", "ranks", "scatter", "maps"]
    series: list[Series]
    x_label: str = ""
    y_label: str = ""
    # Named places on the x axis.
    ticks: list[tuple[float, str]] = field(default_factory=list)
    # For ranks: the first and last row of each group that cannot be told apart.
    groups: list[tuple[int, int]] = field(default_factory=list)
    # Whether its SVG and PDF are in the folder.
    drawn: bool = False


@dataclass
class Section:
    title: str
    paragraphs: list[str] = field(default_factory=list)
    bullets: list[str] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    charts: list[Chart] = field(default_factory=list)

    @property
    def has_content(self) -> bool:
        return bool(self.bullets or self.tables or self.charts)


@dataclass
class Document:
    title: str
    subtitle: str
    findings: Section
    body: list[Section]
    protocol: str
    bibliography: list[str]

    @property
    def sections(self) -> list[Section]:
        return [section for section in (self.findings, *self.body) if section.has_content]

    @property
    def tables(self) -> list[Table]:
        return [table for section in self.sections for table in section.tables]

    @property
    def charts(self) -> list[Chart]:
        return [chart for section in self.sections for chart in section.charts]
