"""What a report says, apart from any format. All strings here are plain text."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Cell:
    text: str
    # What it sorts by. A cell with a value is set to the right.
    value: float | None = None
    margin: str = ""
    bold: bool = False
    underlined: bool = False
    # Refers to a note under the table.
    mark: str = ""


@dataclass
class Table:
    name: str
    title: str
    header: list[str]
    # Groups of rows, with a rule between them. The second is the baselines'.
    bands: list[list[list[Cell]]]
    notes: list[str] = field(default_factory=list)

    def is_numeric(self, column: int) -> bool:
        return any(row[column].value is not None or row[column].text == "n/a" for band in self.bands for row in band)


@dataclass(frozen=True)
class Series:
    label: str
    # Colour, marker and dashes.
    style: tuple[str, str, str]
    x: list[float]
    y: list[float]
    margins: list[float] | None = None
    # Drawn thin and grey, and left out of the legend.
    faint: bool = False


@dataclass
class Chart:
    """A figure one column wide. `kind` names the function that draws it."""

    name: str
    caption: str
    kind: str
    series: list[Series]
    x_label: str = ""
    y_label: str = ""
    details: dict[str, Any] = field(default_factory=dict)
    # Once drawn: the SVG, and (x, y, text) for hovering, with x and y as shares of its size.
    svg: bytes = b""
    points: list[tuple[float, float, str]] = field(default_factory=list)


@dataclass
class Section:
    title: str
    paragraphs: list[str] = field(default_factory=list)
    bullets: list[str] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    charts: list[Chart] = field(default_factory=list)
    in_terminal: bool = False

    @property
    def has_content(self) -> bool:
        return bool(self.bullets or self.tables or self.charts)


@dataclass
class Document:
    title: str
    subtitle: str
    sections: list[Section]
    protocol: str
    bibliography: list[str]
