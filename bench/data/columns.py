"""The columns that were pulled out of a file or a table, and where each row came from."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NoReturn

import numpy as np

from bench.core.arrays import Array
from bench.core.errors import BenchError

# Each role's column, counted from 0. A role that several columns have is followed by a title: "feature size".
Places = dict[str, int]
ROLES = ("source", "target", "time", "end", "weight", "change", "label", "feature")


def columns_flag(places: Places, width: int) -> str:
    """The option that asks for this reading."""
    roles = {place: role for role, place in places.items() if role in ROLES}
    return "--columns " + ",".join(roles.get(place, "_") for place in range(width))


@dataclass
class Columns:
    """Arrow columns by role."""

    name: str
    cells: dict[str, Any]
    # Where a row stands, such as "edges.csv, line 7".
    place: Callable[[int], str]
    places: Places = field(default_factory=dict)
    # Of all the table's columns. Without a header they are empty.
    headings: list[str] = field(default_factory=list)
    dropped: Counter[str] = field(default_factory=Counter)
    inferred: dict[str, str] = field(default_factory=dict)
    # What the data's format says of its sides, if anything.
    bipartite: bool | None = None
    # Features and labels that come as arrays, with a row per row.
    features: Array | None = None
    event_labels: Array | None = None

    def __len__(self) -> int:
        return len(next(iter(self.cells.values())))

    def heading(self, role: str) -> str:
        return self.headings[self.places[role]] if role in self.places else ""

    def title(self, role: str) -> str:
        return self.heading(role) or f"column {self.places[role] + 1}"

    def having(self, role: str) -> list[str]:
        return [name for name in self.cells if name.startswith(f"{role} ")]

    @property
    def indexed(self) -> bool:
        return self.heading("time").lower() == "snapshot"

    def quote(self, faulty: Any, role: str) -> tuple[str, str]:
        """The place of the first faulty row, and its cell in words."""
        row = int(np.argmax(faulty))
        return self.place(row), f"the {role} {self.cells[role][row].as_py()!r}"

    def refuse(self, faulty: Any, role: str, fault: str) -> NoReturn:
        place, cell = self.quote(faulty, role)
        raise BenchError(f"{place}: {cell} {fault}")
