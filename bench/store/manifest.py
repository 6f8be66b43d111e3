"""run.json: what each number in a results folder was made from."""

import re
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict

from bench.core.outcomes import Hardware
from bench.core.plugins import Metric

from .files import key
from .suites import Suite

FORMAT = 2
CellName = tuple[str, str, str, int]


def is_log_name(name: Any) -> bool:
    return isinstance(name, str) and bool(re.fullmatch(r"logs/[\w-]+\.log", name))


def code_of(version: str) -> str:
    return version.partition("+")[0]


def version_with(version: str, files: dict[str, str]) -> str:
    return f"{code_of(version)}+{key(files)[:6]}" if files else code_of(version)


class PluginRecord(BaseModel):
    title: str
    name: str
    built_in: bool = False
    # A hash of its code and its parameters and then, after a plus, of `files`.
    version: str = ""
    # The latest hash of each file that it has been seen to read.
    files: dict[str, str] = {}
    citation: str = ""
    summary: str = ""

    def has_read(self, files: dict[str, str]) -> None:
        self.files = self.files | files
        self.version = version_with(self.version, self.files)

    def made(self, version: str | None, files: dict[str, str]) -> bool:
        """Whether it is still what made a cell. A cell need not have read all of its files."""
        same_files = all(self.files.get(name, digest) == digest for name, digest in files.items())
        return version is None or (code_of(version) == code_of(self.version) and same_files)


class MethodRecord(PluginRecord):
    baseline: bool = False
    precomputed: bool = False
    # The one task that it scores itself.
    scores: str | None = None
    takes_events: bool = False
    # The file that the user named. On disk it is a relative path.
    file: str | None = None

    def is_another(self, other: "MethodRecord") -> bool:
        """Whether the two are different methods, and not one that was edited or moved."""
        if code_of(self.version) == code_of(other.version):
            return False
        if self.built_in or other.built_in:
            return (self.built_in, self.name) != (other.built_in, other.name)
        if not (self.file and other.file):
            return False
        ours, theirs = Path(self.file), Path(other.file)
        return not ours.samefile(theirs) if ours.exists() and theirs.exists() else ours.name != theirs.name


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
    # The times of each snapshot's first and last event, as the user wrote them.
    snapshot_starts: list[Any] = []
    snapshot_ends: list[Any] = []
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
    # The files that each read for this cell, as in `PluginRecord.files`.
    method_files: dict[str, str] = {}
    task_files: dict[str, str] = {}
    machine: str | None = None
    # How many jobs shared that machine.
    workers: int = 1
    log: str | None = None
    # Its dataset, or a library, could not be had.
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
        same_method = self.methods[cell.method].made(cell.method_version, cell.method_files)
        return same_method and self.tasks[cell.task].made(cell.task_version, cell.task_files)
