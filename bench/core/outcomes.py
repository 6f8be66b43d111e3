"""What tasks yield, and how a cell ends."""

from collections import defaultdict
from dataclasses import dataclass, field
from enum import StrEnum
from statistics import fmean
from typing import NamedTuple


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
