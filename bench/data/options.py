"""How to read a user's data and cut it into snapshots. Each option is a flag, a keyword and a setting in brackets."""

from dataclasses import dataclass, field
from typing import Any, Literal

from bench.core.parameters import Count


def _option(default: Any, meaning: str) -> Any:
    return field(default=default, metadata={"help": meaning})


@dataclass(frozen=True)
class Cut:
    """The options that a named dataset takes too."""

    snapshots: int | str | None = _option(
        None, "The cut: a count (10), a duration (7d), a calendar unit (month), or each."
    )
    equal_count: bool = _option(False, "With a count, give snapshots equal numbers of events, not equal durations.")
    drop_empty: bool = _option(False, "Leave out snapshots with no events.")
    directed: bool = _option(False, "Keep the direction of edges.")
    weighted: bool = _option(False, "Use the weight column or, if there is none, the number of events.")
    cumulative: bool = _option(False, "A snapshot holds all edges so far.")
    history: Count = field(default=10, metadata={"help": "L: the methods' history length and the first scored step."})


@dataclass(frozen=True)
class DataOptions(Cut):
    columns: str | None = _option(None, "The columns in order, as in time,source,target,_,weight. _ skips one.")
    date_order: Literal["day-first", "month-first", "year-first"] | None = _option(
        None, "day-first, month-first or year-first, for dates such as 03/04/20."
    )
    times: Literal["numbers", "serial-days", "roll-over"] | None = _option(
        None, "numbers (and no dates), serial-days (a spreadsheet's dates), or roll-over (July 32 is August 1)."
    )
    bipartite: bool | None = _option(None, "Whether sources and targets are two separate sets of nodes.")
    labels: str | None = _option(None, "A file of node, label and, if labels change, time.")
    node_features: str | None = _option(None, "A file of node, its features and, if they change, time.")
    event_features: str | None = _option(None, "Columns that describe each event, by heading or by number from 1.")
    event_labels: str | None = _option(None, "The column that labels events, or a rule such as 'rating<3'.")
