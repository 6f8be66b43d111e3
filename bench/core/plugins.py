"""The three sorts of plugin. `decorators.py` declares them, and says what each option means."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from typing import Any, ClassVar, Literal

from .graph import TemporalGraph
from .parameters import REQUIRED, Parameter, arguments, declared
from .protocols import PROTOCOLS, Protocol

Function = Callable[..., Any]
Takes = Literal["snapshots", "events", "both"]


class Kind(Enum):
    """What a method is fed, and what it answers."""

    SNAPSHOT_VECTORS = "snapshots", "vectors"
    SNAPSHOT_SCORER = "snapshots", "scorer"
    EVENT_SCORER = "events", "scorer"

    @property
    def has_vectors(self) -> bool:
        return self.value[1] == "vectors"


@dataclass(frozen=True)
class Metric:
    """A number that a task yields, and how reports show it."""

    name: str
    title: str = ""
    # A `score` gets a table. A `detail` gets one where a suite asks. A `share` tells how much was scored.
    role: Literal["score", "detail", "share"] = "score"
    # None follows the task.
    lower_is_better: bool | None = None
    digits: int = 3
    # A sentence for readers who do not know it.
    meaning: str = ""


@dataclass(frozen=True, eq=False)
class Plugin:
    """A named function whose keyword defaults are its parameters."""

    noun: ClassVar[str]
    # How many leading arguments the harness passes.
    given: ClassVar[int]

    function: Function
    name: str
    title: str = ""
    citation: str = ""
    files: Sequence[str] = ()
    refuses: Sequence[str] = ()

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.function(*args, **kwargs)

    @property
    def summary(self) -> str:
        return (self.function.__doc__ or "").strip().partition("\n")[0]


@dataclass(frozen=True, eq=False)
class Method(Plugin):
    """A generator `(snapshots, rng, **parameters)` that answers each snapshot before it gets the next."""

    noun = "method"
    given = 2

    takes: Takes = "snapshots"
    scores: str | None = None
    baseline: bool = False
    # Vectors made outside the harness, which cannot vouch for them.
    precomputed: bool = False
    search: Mapping[str, list[Any] | tuple[float, float]] = field(default_factory=dict)
    # Rough time per active node, relative to node2vec. It only orders the jobs.
    cost: float = 0.1
    footprint: Callable[[int, Mapping[str, Any]], float] | None = None

    @property
    def kind(self) -> Kind:
        if self.takes == "events":
            return Kind.EVENT_SCORER
        return Kind.SNAPSHOT_SCORER if self.scores or self.takes == "both" else Kind.SNAPSHOT_VECTORS

    def under(self, protocol: Protocol) -> "Method":
        """The method as a protocol runs it: one that takes both gets events where there are some."""
        return replace(self, takes="events") if self.takes == "both" and protocol.split else self

    def mismatch(self, task: "Task", protocol: Protocol) -> str | None:
        """Why this method and task have no cell under a protocol, on any dataset."""
        if task.takes not in (protocol.feeds, "both"):
            return f"the task has no form under --protocol {protocol.name}"
        if self.takes == "events" and not protocol.split:
            by_event = " or ".join(name for name, other in PROTOCOLS.items() if other.split)
            return f"it takes events, so it needs --protocol {by_event}"
        fits = task.measures_cost or self.scores in (None, task.name, task.scorers)
        return None if fits else f"it scores {self.scores} only"


@dataclass(frozen=True, eq=False)
class Task(Plugin):
    """A generator `(evaluation, **parameters)` of scores."""

    noun = "task"
    given = 1

    metrics: Sequence[str | Metric] | Callable[[Protocol], Sequence[Metric]] = ("score",)
    lower_is_better: bool = False
    takes: Takes = "snapshots"
    prepare: Function | None = None
    needs_labels: bool = False
    measures_cost: bool = False
    needs_event_labels: bool = False
    scorers: str | None = None
    predict: Function | None = None
    # Parameters of `prepare` that differ when it predicts.
    predicting: Mapping[str, Any] = field(default_factory=dict)
    describe: Callable[[Protocol, Mapping[str, Any]], str] | None = None

    def metrics_under(self, protocol: Protocol) -> list[Metric]:
        """Its metrics with their titles and directions filled in, the main one first."""
        found = []
        for given in self.metrics(protocol) if callable(self.metrics) else self.metrics:
            metric = Metric(given) if isinstance(given, str) else given
            lower = self.lower_is_better if metric.lower_is_better is None else metric.lower_is_better
            found.append(replace(metric, title=metric.title or metric.name, lower_is_better=lower))
        return found

    @property
    def _given_to_prepare(self) -> int:
        assert self.prepare
        third = list(inspect.signature(self.prepare).parameters.values())[2:3]
        return 2 + any(one.name == "protocol" and one.default is REQUIRED for one in third)

    @property
    def stream_parameters(self) -> dict[str, Parameter]:
        return declared(self.prepare, self._given_to_prepare) if self.prepare else {}

    def stream(self, graph: TemporalGraph, seed: int, protocol: Protocol, values: Mapping[str, Any]) -> TemporalGraph:
        """The stream that methods get for this task."""
        if not self.prepare:
            return graph
        given = (graph, seed, protocol)[: self._given_to_prepare]
        return self.prepare(*given, **arguments(self.prepare, len(given), values))


@dataclass(frozen=True, eq=False)
class Dataset(Plugin):
    """A function `(**parameters)` that returns anything that `bench.load` takes."""

    noun = "dataset"
    given = 0

    licence: str = ""
    # For a dataset that needs downloads: `(parameters) -> files`, each with `.present` and `.fetch()`.
    downloads: Function | None = None
