"""From what the user asked for to cells, and from cells to the jobs that fill them."""

import itertools
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

from bench.core.errors import BenchError, Unavailable, unknown
from bench.core.graph import TemporalGraph
from bench.core.outcomes import Wish
from bench.core.parameters import underlying
from bench.core.plugins import Dataset, Method, Metric, Task
from bench.core.protocols import DEFAULT, Protocol
from bench.discovery.loading import Data, Request, at_hand, requests
from bench.discovery.registry import Choice, choose, registered
from bench.store.files import key
from bench.store.manifest import CellName, Trial

from .jobs import Job, Scoring
from .sizes import check_cells


class Grid(NamedTuple):
    """Methods × datasets × tasks, as the user gave them. None means all."""

    methods: list[Any] | None
    datasets: list[Any] | None
    tasks: list[Any] | None


@dataclass(frozen=True)
class Conditions:
    """What holds for every cell of a run."""

    protocol: Protocol = DEFAULT
    device: str = "cpu"
    memory_gib: float = float("inf")
    threads: int = 1
    export: bool = False


@dataclass(frozen=True, eq=False)
class Cell:
    method: Choice[Method]
    data: Data
    task: Choice[Task]
    seed: int
    conditions: Conditions
    tuned: Mapping[str, Any] = field(default_factory=dict)
    trials: list[Trial] = field(default_factory=list)
    wish: Wish | None = None

    @property
    def name(self) -> CellName:
        return self.method.label, self.data.label, self.task.label, self.seed

    @property
    def exports(self) -> bool:
        return self.conditions.export and not self.task.plugin.measures_cost

    @property
    def main_metric(self) -> Metric:
        return self.task.plugin.metrics_under(self.conditions.protocol)[0]

    @cached_property
    def values(self) -> dict[str, Any]:
        filled = {"history": self.data.graph.history, "device": self.conditions.device, **self.tuned}
        return self.method.values(**filled)

    @property
    def memory_gib(self) -> float:
        footprint = self.method.plugin.footprint
        return footprint(len(self.data.graph.names), self.values) / 2**30 if footprint else 0

    @cached_property
    def obstacle(self) -> str | None:
        """Why the cell does not apply, if that is known before it starts."""
        method, task, graph = self.method.plugin, self.task.plugin, self.data.graph
        if mismatch := method.mismatch(task, self.conditions.protocol):
            return mismatch
        if method.precomputed and (task.prepare or task.measures_cost):
            return "precomputed vectors cannot be timed, or made again for another stream"
        if task.needs_labels and not graph.truth.classes:
            return "the dataset has no labels"
        if task.needs_event_labels and graph.truth.event_labels is None:
            return "the dataset has no event labels (--event-labels)"
        for plugin in (method, task):
            if refused := graph.traits.intersection(plugin.refuses):
                return f"{plugin.name} does not take a {min(refused)} graph"
        if (needed := self.memory_gib) > self.conditions.memory_gib:
            return f"it needs about {needed:.1f} GiB, and a job has {self.conditions.memory_gib:.1f} (--memory)"
        return None

    @cached_property
    def stream_values(self) -> dict[str, Any] | None:
        task, values = self.task.plugin, self.task.values()
        values |= task.predicting if self.wish else {}
        return {name: values[name] for name in task.stream_parameters} if task.prepare else None

    @cached_property
    def vectors_key(self) -> str:
        graph = self.data.graph
        # Precomputed vectors go by node name, and a task's `prepare` may look at labels.
        whole = self.method.plugin.precomputed or self.stream_values is not None
        stream = (
            None
            if self.stream_values is None
            else (self.task.entry.version, self.stream_values, self.conditions.protocol)
        )
        content = graph.fingerprint if whole else graph.stream_fingerprint
        return key(self.method.entry.version, self.values, content, stream, self.seed, self.conditions.threads)

    @cached_property
    def scores_key(self) -> str:
        task = (self.task.entry.version, self.task.values(), self.conditions.protocol)
        return key(self.vectors_key, self.data.graph.fingerprint, task)

    def job(self) -> Job:
        """The job that makes this cell's vectors, with no task yet."""
        graph: TemporalGraph = self.data.graph
        stream = None if self.stream_values is None else (self.task.entry.parcel, self.stream_values)
        return Job(
            key=self.vectors_key,
            graph=graph.fingerprint,
            method=self.method.entry.parcel,
            values=self.values,
            seed=self.seed,
            protocol=self.conditions.protocol,
            cost=(self.method.plugin.cost + 0.1) * (len(graph.names) + 100 * len(graph) + len(graph.events.time) / 10),
            stream=stream,
            memory_gib=self.memory_gib,
            family=key(self.method.entry.version, self.values, graph.fingerprint),
        )


def jobs_for(cells: Iterable[Cell]) -> list[Job]:
    """One job per method, stream and seed, the cheapest first."""
    jobs: dict[str, Job] = {}
    # Timing comes last, so that it can use what another task's pass took.
    for cell in sorted(cells, key=lambda cell: cell.task.plugin.measures_cost):
        job = jobs.get(cell.vectors_key) or jobs.setdefault(cell.vectors_key, cell.job())
        task = cell.task
        job.scorings[cell.scores_key] = Scoring(
            cell.scores_key, task.entry.parcel, task.values(), cell.exports, cell.wish
        )
    return sorted(jobs.values(), key=lambda job: job.cost)


class Gap(NamedTuple):
    """A suite's cell whose dataset cannot be had."""

    method: Choice[Method]
    request: Request
    task: Choice[Task]
    reason: str


@dataclass
class Plan:
    cells: list[Cell]
    gaps: list[Gap]
    requests: list[Request]
    # The methods that the user named.
    named: set[str]


class _Named:
    """One axis of a run. A label may be asked for twice, but must mean one thing."""

    def __init__(self, kind: str) -> None:
        self.kind = kind
        self.by_label: dict[str, tuple[Any, Any]] = {}

    def add(self, item: Any, identity: Any) -> Any:
        known, known_identity = self.by_label.setdefault(item.label, (item, identity))
        if known_identity != identity:
            raise BenchError(
                f"Two different {self.kind}s are both named {item.label!r}. "
                "Give one a name of its own, as in 'Other=...' or, from Python, through a dict."
            )
        return known

    def chosen(self, kind: Any, wanted: Iterable[Any]) -> list[Any]:
        return [
            self.add(choice, (choice.entry.version, choice.settings)) for one in wanted for choice in choose(kind, one)
        ]


def _identity(request: Request) -> Any:
    if isinstance(request.source, Choice):
        return underlying(request.source.plugin.function).__code__
    return request.source.resolve() if hasattr(request.source, "is_dir") else id(request.source)


def plan(
    grids: Iterable[Grid],
    options: Mapping[str, Any],
    seeds: int,
    conditions: Conditions,
    *,
    baselines: bool,
    allow_gaps: bool,
) -> Plan:
    """Check every name first, then read the data."""
    methods, datasets, tasks = _Named("method"), _Named("dataset"), _Named("task")
    standard = [name for name, entry in registered(Method).items() if entry.plugin.baseline]
    protocol = conditions.protocol
    every_task = [name for name, entry in registered(Task).items() if entry.plugin.takes in (protocol.feeds, "both")]
    runnable = [name for name, entry in registered(Method).items() if protocol.split or entry.plugin.takes != "events"]
    others = [name for name in runnable if name not in standard]
    triples: dict[tuple[str, str, str], tuple[Choice[Method], Request, Choice[Task]]] = {}
    named: set[str] = set()
    named_tasks: set[str] = set()
    for grid in grids:
        asked = methods.chosen(Method, grid.methods or others)
        named.update(_labels(asked) if grid.methods else ())
        grid_tasks = tasks.chosen(Task, grid.tasks or every_task)
        named_tasks.update(task.label for task in grid_tasks if grid.tasks)
        wanted = grid.datasets or [name for name in registered(Dataset) if at_hand(name)]
        grid_data = [datasets.add(one, _identity(one)) for one in requests(wanted, options)]
        added = methods.chosen(Method, [name for name in standard if baselines and name not in _labels(asked)])
        check_cells(len(asked) * len(grid_data) * len(grid_tasks))
        for method, request, task in itertools.product(asked + added, grid_data, grid_tasks):
            if (grid.methods and method in asked) or not method.plugin.mismatch(task.plugin, protocol):
                triples.setdefault((method.label, request.label, task.label), (method, request, task))

    # A baseline that scores one task is timed only where it runs for that task.
    scored = {name[:2] for name, (_, _, task) in triples.items() if not task.plugin.measures_cost}
    for name, (method, _, _) in list(triples.items()):
        if method.plugin.baseline and method.plugin.scores and method.label not in named and name[:2] not in scored:
            del triples[name]

    check_cells(len(triples) * seeds)
    known = {*registered(Task), *(task.plugin.name for task, _ in tasks.by_label.values())}
    for method, _ in methods.by_label.values():
        if method.plugin.scores not in (None, *known):
            raise unknown(f"task in {method.label}'s `scores`:", method.plugin.scores, known)

    loaded: dict[str, Data | Unavailable] = {}
    for request, _ in datasets.by_label.values():
        try:
            data = request.load()
            loaded[request.label] = replace(data, graph=protocol.stream(data.graph))
        except Unavailable as error:
            if not allow_gaps:
                raise
            loaded[request.label] = error

    made = Plan([], [], [request for request, _ in datasets.by_label.values()], named)
    for method, request, task in triples.values():
        found = loaded[request.label]
        # Few datasets have event labels, and a task that nobody asked for should not fill reports with gaps.
        lacks_them = isinstance(found, Unavailable) or found.graph.truth.event_labels is None
        if task.plugin.needs_event_labels and lacks_them and task.label not in named_tasks:
            continue
        if isinstance(found, Unavailable):
            made.gaps.append(Gap(method, request, task, f"the dataset is not available: {found}"))
        else:
            made.cells += [Cell(method, found, task, seed, conditions) for seed in range(seeds)]
    return made


def _labels(choices: list[Choice[Method]]) -> set[str]:
    return {choice.label for choice in choices}
