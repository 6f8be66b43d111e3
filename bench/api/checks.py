"""Conformance checks for any method, each named for the property that it tests."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from bench.core.arrays import Array
from bench.core.block_model import block_model
from bench.core.errors import ContractError, ReadAhead, describe
from bench.core.evaluation import Evaluation
from bench.core.feed import Feed, matrices, snapshots_of
from bench.core.graph import Snapshot, TemporalGraph
from bench.core.plugins import Method, Task
from bench.core.protocols import PAPER
from bench.core.questions import NotFinite
from bench.discovery.registry import choose_one


class Verdict(NamedTuple):
    check: str
    # "passed", "failed" or "skipped"
    status: str
    detail: str = ""


class Skipped(Exception):
    pass


@dataclass
class Subject:
    """A method under test, and its answers on a small stream."""

    method: Method
    values: dict[str, Any]
    graph: TemporalGraph

    def answers(self, snapshots: Iterable[Snapshot]) -> list[Array]:
        feed = Feed(self.method, self.values, np.random.default_rng(0))
        if self.method.kind.has_vectors:
            return [matrix.copy() for matrix in matrices(feed.updates(snapshots))]
        snapshots = list(snapshots)
        pairs = (np.triu_indices(snapshot.num_nodes, 1) for snapshot in snapshots)
        return [score(u, v) for score, (u, v) in zip(feed.scorers(snapshots), pairs, strict=True)]


def _require(holds: Any, remedy: str) -> None:
    if not holds:
        raise ContractError(remedy)


def _same(first: list[Array], second: list[Array]) -> bool:
    return all(np.array_equal(a, b) for a, b in zip(first, second, strict=False))


def _is_write(error: Exception) -> bool:
    return isinstance(error, ValueError) and "read-only" in str(error)


def same_seed_same_answer(subject: Subject) -> None:
    _require(
        _same(*(subject.answers(snapshots_of(subject.graph)) for _ in range(2))),
        "Two runs with one seed differ. Draw all randomness from `rng`, seed libraries with "
        "int(rng.integers(2**31)), and keep no state outside the function.",
    )


def input_untouched(subject: Subject) -> None:
    given = list(snapshots_of(subject.graph))
    subject.answers(given)
    for used, fresh in zip(given, snapshots_of(subject.graph), strict=True):
        arrays = [[each.adjacency.toarray(), each.active, *each.events] for each in (used, fresh)]
        _require(_same(*arrays), f"Snapshot {used.index} was changed. Work on graph.adjacency.copy().")


def empty_snapshots(subject: Subject) -> None:
    bounds = subject.graph.bounds
    try:
        subject.answers(snapshots_of(replace(subject.graph, bounds=bounds[[0, 1, 1, 1, 2, 3, 3]])))
    except Exception as error:
        raise ContractError(
            f"{describe(error)} A snapshot may have no edges: yield the last vectors, or an array with no rows."
        ) from error


def new_nodes(subject: Subject) -> None:
    tiny = block_model(nodes=4, snapshots=1, communities=1, degree=3)
    larger = [block_model(nodes=size, snapshots=1, degree=4, seed=size) for size in (30, 70)]
    sizes = np.maximum.accumulate([len(graph.names) for graph in (tiny, *larger, tiny)])
    stream = [
        replace(graph, events=replace(graph.events, time=graph.events.time + index)).snapshot(0)
        for index, graph in enumerate((tiny, *larger, tiny))
    ]
    for snapshot, size in zip(stream, sizes, strict=True):
        snapshot.adjacency.resize((size, size))
    try:
        subject.answers(replace(each, index=t, num_nodes=int(sizes[t])) for t, each in enumerate(stream))
    except Exception as error:
        raise ContractError(
            f"{describe(error)} Nodes arrive and leave: grow your arrays to graph.num_nodes at each snapshot."
        ) from error


def better_than_chance(subject: Subject) -> str:
    if subject.method.baseline:
        raise Skipped("a baseline may be at chance")
    graph = block_model(nodes=150, snapshots=6, degree=16, mixing=0.05, drift=0)
    feed = Feed(subject.method, subject.values, np.random.default_rng(0))
    remedy = "Check that row i belongs to graph.active[i], or to node i, and that training runs."
    if subject.method.scores:
        task = choose_one(Task, subject.method.scores).plugin
        graph = task.stream(graph, 0, PAPER, {})
        scores = task(
            Evaluation(graph, 0, PAPER, subject.method.kind, scorers=lambda: feed.scorers(snapshots_of(graph)))
        )
        main = task.metrics_under(PAPER)[0].name
        mean = np.mean([value for _, metric, value in scores if metric == main])
        _require(mean > 0.6, f"It scores {mean:.2f}, and chance is 0.5. Likelier pairs need higher scores.")
        return f"{main} {mean:.2f}, chance 0.50"

    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import cross_val_score
    from sklearn.preprocessing import scale

    *_, last = matrices(feed.updates(snapshots_of(graph)))
    nodes = graph.active(len(graph) - 1)
    features, classes = scale(last[nodes].astype(float)), graph.labels_at(len(graph) - 1)[nodes]
    mean = cross_val_score(LogisticRegression(max_iter=1000), features, classes, scoring="balanced_accuracy").mean()
    _require(mean > 0.6, f"It finds planted communities with accuracy {mean:.2f}; chance is 0.33. {remedy}")
    return f"accuracy {mean:.2f} on planted communities, chance 0.33"


# The harness enforces three properties on every stream, so one ordinary run tests them.
CHECKS: dict[str, Callable[[Subject], str | None] | None] = {
    "shape": None,
    "finite values": None,
    "same seed, same answer": same_seed_same_answer,
    "input untouched": input_untouched,
    "no reading ahead": None,
    "empty snapshots": empty_snapshots,
    "new nodes": new_nodes,
    "better than chance": better_than_chance,
}


def _broken_property(error: Exception) -> str:
    if isinstance(error, ReadAhead):
        return "no reading ahead"
    return "finite values" if isinstance(error, NotFinite) else "input untouched" if _is_write(error) else "shape"


def verdicts(method: Any) -> Iterator[Verdict]:
    choice = choose_one(Method, method)
    graph = block_model(nodes=40, snapshots=4, degree=12, churn=0)
    subject = Subject(choice.plugin, choice.values(history=graph.history), graph)
    with choice.entry.sources.importable():
        fault = None
        try:
            subject.answers(snapshots_of(graph))
        except Exception as error:
            fault = error
        for name, test in CHECKS.items():
            try:
                if fault:
                    raise fault if name == _broken_property(fault) else Skipped("mend the failure first")
                yield Verdict(name, "passed", (test and test(subject)) or "")
            except Skipped as reason:
                yield Verdict(name, "skipped", str(reason))
            except Exception as error:
                remedy = " Snapshots are read-only: work on a .copy()." if _is_write(error) else ""
                yield Verdict(name, "failed", describe(error) + remedy)


def check(method: Any) -> list[Verdict]:
    """Test a method, given by name, path or function. It runs in this process."""
    return list(verdicts(method))
