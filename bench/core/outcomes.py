"""What tasks yield, and how a cell ends."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from .arrays import Array


class Score(NamedTuple):
    """A metric's value at one snapshot, or for the whole stream if `snapshot` is None."""

    snapshot: int | None
    metric: str
    value: float


class Point(NamedTuple):
    """A labelled node on the report's 2-D map of one snapshot."""

    snapshot: int
    label: str
    x: float
    y: float


class Remark(NamedTuple):
    """A caveat on a cell's scores. It goes into `detail`, and under each table that shows them."""

    text: str


class Rows(NamedTuple):
    """Part of a table of examples or predictions. A column is an array, or one value for all rows.

    `source` and `target` hold nodes' numbers and `time` the graph's times. Users get their own names and dates.
    """

    columns: dict[str, Any]


def frame_of(parts: Sequence[Rows]) -> Any:
    """A DataFrame of parts with the same columns."""
    import pandas as pd

    sizes, columns = [len(part.columns["target"]) for part in parts], {}
    for name in parts[0].columns:
        values = [part.columns[name] for part in parts]
        if isinstance(values[0], str):
            columns[name] = pd.Categorical(values).repeat(sizes)
        else:
            columns[name] = np.concatenate([np.broadcast_to(*pair) for pair in zip(values, sizes, strict=True)])
    return pd.DataFrame(columns, copy=False)


@dataclass(frozen=True)
class Wish:
    """What the user wants predicted."""

    top: int | None = None
    # The names of the nodes to predict for. None means all.
    sources: tuple[str, ...] | None = None
    # Only pairs that have never been linked.
    new: bool = False

    def nodes_in(self, names: list[str]) -> Array:
        wanted = set(self.sources or ())
        return np.array([node for node, name in enumerate(names) if name in wanted], int)


class Status(StrEnum):
    OK = "ok"
    NOT_APPLICABLE = "not-applicable"
    FAILED = "failed"
    TIMEOUT = "timeout"
    OUT_OF_MEMORY = "out-of-memory"
    # A stored score whose method or task has changed since.
    OUTDATED = "outdated"

    @property
    def is_final(self) -> bool:
        """Whether running the cell again would tell nothing new."""
        return self in (Status.OK, Status.NOT_APPLICABLE)


@dataclass(frozen=True)
class Hardware:
    processor: str
    cores: int
    memory_gib: float
    system: str


@dataclass(frozen=True)
class Usage:
    """What a plugin was seen to read while it ran, beyond the code that its key covers."""

    # A hash per file or folder, by absolute path. It is empty for one that was looked for in vain.
    files: dict[str, str] = field(default_factory=dict)
    # The version of each library that those files import, by import name.
    libraries: dict[str, str] = field(default_factory=dict)
    # The working folder and the plugin's own. Elsewhere the same code would read other files.
    place: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Outcome:
    """How one cell ended, from the worker that ran it to the results folder."""

    status: Status
    detail: str = ""
    scores: list[Score] = field(default_factory=list)
    points: list[Point] = field(default_factory=list)
    hardware: Hardware | None = None
    # What the job printed.
    log: str = ""
    # A DataFrame of the task's rows, where examples or predictions were asked for. It is never cached.
    table: Any = None
    # How many jobs shared the machine while the method ran.
    workers: int = 1
    method_used: Usage = Usage()
    task_used: Usage = Usage()
    # It lacked a library or a dataset, so it tells nothing of the method and is not cached.
    gap: bool = False

    def means(self) -> dict[str, float]:
        """Each metric's value for the whole stream if the task gave one, else its mean over the snapshots."""
        whole = {score.metric for score in self.scores if score.snapshot is None}
        values = defaultdict(list)
        for score in self.scores:
            if (score.snapshot is None) == (score.metric in whole):
                values[score.metric].append(score.value)
        return {metric: fmean(found) for metric, found in values.items()}
