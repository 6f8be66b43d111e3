"""How to read a user's data and cut it into snapshots."""

from dataclasses import dataclass
from typing import Literal

from bench.core.parameters import Count


@dataclass(frozen=True)
class Cut:
    # A count, a duration such as 7d, a calendar unit such as month, or `each` distinct time.
    snapshots: int | str | None = None
    equal_count: bool = False
    drop_empty: bool = False
    directed: bool = False
    weighted: bool = False
    cumulative: bool = False
    # L: the default `history` of methods, and the first scored step.
    history: Count = 10


@dataclass(frozen=True)
class DataOptions(Cut):
    columns: str | None = None
    labels: str | None = None
    bipartite: bool = False
    date_order: Literal["day-first", "month-first"] | None = None
