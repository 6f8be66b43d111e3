"""run.json: what each number in a results folder was made from."""

from typing import Any

from pydantic import BaseModel, ConfigDict

from bench.core.outcomes import Hardware
from bench.core.plugins import Metric

from .suites import Suite

FORMAT = 2
CellName = tuple[str, str, str, int]


class PluginRecord(BaseModel):
    title: str
    name: str
    built_in: bool = False
    # A hash of its code and its parameters.
    version: str = ""
    citation: str = ""
    summary: str = ""


class MethodRecord(PluginRecord):
    baseline: bool = False
    precomputed: bool = False
    # The one task that it scores itself.
    scores: str | None = None


class TaskRecord(PluginRecord):
    # The main one comes first.
    metrics: list[Metric]
    measures_cost: bool = False
    parameters: dict[str, Any] = {}
    # How its scores come about, under the folder's protocol.
    description: str = ""


class DatasetRecord(BaseModel):
    """A dataset's profile, if it could be had. The readers' own notes are kept as they come."""

    model_config = ConfigDict(extra="allow")

    title: str
    # The catalogue's own entry, unchanged: only such data is compared with published figures.
    standard: bool = False
    citation: str = ""
    parameters: dict[str, Any] = {}
    fingerprint: str | None = None
    # By the rule of format 1, which is all that a folder of that format has.
    fingerprint_1: str | None = None
    nodes: int = 0
    events: int = 0
    snapshots: int = 0
    history: int = 0
    first_scored: int = 0
    cut: str = ""
    # One line on what was read and dropped.
    reading: str = ""
    traits: list[str] = []
    dropped: dict[str, int] = {}
    classes: int = 0
    class_names: list[str] = []
    edges_per_snapshot: list[int] = []
    active_per_snapshot: list[int] = []
    new_nodes_per_snapshot: list[int] = []
    repeated_edges_per_snapshot: list[int] = []

    @property
    def was_read(self) -> bool:
        return bool(self.fingerprint or self.fingerprint_1)

    def may_be(self, other: "DatasetRecord") -> bool:
        """Whether both are the same data, as far as their fingerprints tell."""
        if self.fingerprint and other.fingerprint:
            return self.fingerprint == other.fingerprint
        if self.was_read and other.was_read:
            return (self.fingerprint_1, self.first_scored) == (other.fingerprint_1, other.first_scored)
        return True


class Trial(BaseModel):
    """One try of `--tune`, and its main metric on the validation steps. A try that failed has none."""

    values: dict[str, Any]
    score: float | None = None


class CellRecord(BaseModel):
    method: str
    dataset: str
    task: str
    seed: int
    parameters: dict[str, Any] = {}
    tuned: list[str] = []
    # In the order tried, the defaults first. All seeds share them, so seed 0 alone has them.
    trials: list[Trial] = []
    # None stands for a score that holds under today's version too.
    method_version: str | None = None
    task_version: str | None = None
    machine: str | None = None
    log: str | None = None
    # Its dataset could not be had.
    gap: bool = False

    @property
    def name(self) -> CellName:
        return self.method, self.dataset, self.task, self.seed


class Manifest(BaseModel):
    format: int = FORMAT
    protocol: str
    # What all tasks had in common under that protocol, in words.
    protocol_summary: str = ""
    tune: int = 0
    # What was typed, once for each distinct run, without private folders.
    commands: list[str] = []
    suite: Suite | None = None
    hardware: Hardware
    versions: dict[str, str] = {}
    machines: dict[str, Hardware] = {}
    cells: list[CellRecord] = []
    methods: dict[str, MethodRecord] = {}
    tasks: dict[str, TaskRecord] = {}
    datasets: dict[str, DatasetRecord] = {}

    def is_current(self, cell: CellRecord) -> bool:
        """Whether a cell was made by the latest version of its method and task that this folder has seen."""
        same_method = cell.method_version in (None, self.methods[cell.method].version)
        return same_method and cell.task_version in (None, self.tasks[cell.task].version)
