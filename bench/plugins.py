"""The three kinds of plugin, and the decorators that declare them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, overload

Function = Callable[..., Any]


@dataclass(frozen=True, eq=False)
class Plugin:
    """A named function whose keyword defaults are its parameters."""

    kind: ClassVar[str]
    # How many leading arguments the harness passes.
    given: ClassVar[int]

    function: Function
    name: str
    title: str = ""
    # A BibTeX entry.
    citation: str = ""
    # Files that the function reads, relative to its source file. Their content enters the cache key.
    files: Sequence[str] = ()
    # Any of "directed", "weighted", "bipartite" and "cumulative".
    refuses: Sequence[str] = ()

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.function(*args, **kwargs)

    @property
    def summary(self) -> str:
        return (self.function.__doc__ or "").strip().partition("\n")[0]


@dataclass(frozen=True, eq=False)
class Method(Plugin):
    """A generator `(snapshots, rng, **parameters)` that answers each snapshot before it gets the next."""

    kind = "method"
    given = 2

    # The one task for which it yields a function `score(u, v)` instead of vectors.
    scores: str | None = None
    baseline: bool = False
    # Vectors made outside the harness, which cannot vouch for them.
    precomputed: bool = False
    # For --tune: a list of choices or a (low, high) range per parameter.
    search: Mapping[str, list[Any] | tuple[float, float]] = field(default_factory=dict)
    # Rough time per active node, relative to node2vec. It only orders the jobs.
    cost: float = 0.1
    # Bytes needed, given the node count and the parameters.
    footprint: Callable[[int, Mapping[str, Any]], float] | None = None


@dataclass(frozen=True, eq=False)
class Task(Plugin):
    """A generator `(evaluation, **parameters)` of scores."""

    kind = "task"
    given = 1

    # The metrics that get a table, the main one first.
    metrics: Sequence[str] = ("score",)
    lower_is_better: bool = False
    # Makes the stream that methods embed: `(graph, seed, **parameters) -> graph`.
    prepare: Function | None = None
    needs_labels: bool = False
    # Whether the method has to run here, which rules out precomputed vectors.
    needs_method: bool = False
    # For --export: yields a table of columns per step, given an evaluation.
    examples: Function | None = None
    # Per protocol, a sentence on how scores come about, with {parameter} fields.
    protocols: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Dataset(Plugin):
    """A function `(**parameters)` that returns anything that `bench.load` takes."""

    kind = "dataset"
    given = 0

    licence: str = ""
    # For a dataset that needs downloads: `(**parameters) -> files`, each with `.present` and `.fetch()`.
    downloads: Function | None = None


class Decorator:
    """Declares a plugin, bare (`@method`) or with options (`@method(baseline=True)`)."""

    def __init__(self, kind: type[Plugin]) -> None:
        self.kind = kind

    @overload
    def __call__(self, function: Function, /, **options: Any) -> Any: ...
    @overload
    def __call__(self, /, **options: Any) -> Callable[[Function], Any]: ...
    def __call__(self, function: Function | None = None, /, **options: Any) -> Any:
        if function is None:
            return lambda function: self(function, **options)
        return self.kind(function, **{"name": function.__name__, **options})


method = Decorator(Method)
task = Decorator(Task)
dataset = Decorator(Dataset)
