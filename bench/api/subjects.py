"""A method under `bench check`, and the small streams that it is tried on."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from bench.core.arrays import Array
from bench.core.block_model import block_model
from bench.core.evaluation import Evaluation
from bench.core.events import Events
from bench.core.feed import Feed, matrices, snapshots_of
from bench.core.graph import Snapshot, TemporalGraph
from bench.core.plugins import Kind, Method
from bench.core.protocols import PAPER, TGB, Protocol
from bench.core.questions import Scorer
from bench.core.seeding import seeded_globals

# A scorer, and the columns of a question to put to it.
Turn = tuple[Scorer, tuple[Array, ...]]


def conversations(nodes: int, count: int) -> TemporalGraph:
    """Events among nodes that keep arriving. A few get most, and seven in ten repeat a recent pair."""
    rng, pairs = np.random.default_rng(0), list[tuple[int, int]]()
    for row in range(count):
        if row > 20 and rng.random() < 0.7:
            pairs.append(pairs[-rng.integers(1, 20)])
        else:
            arrived = nodes // 2 + row * nodes // (2 * count)
            source, target = rng.integers(arrived), int(arrived * rng.random() ** 3)
            pairs.append((int(source), target if target != source else (target + 1) % arrived))
    source, target = np.array(pairs, np.int32).T
    events = Events(source, target, 60.0 * np.arange(count), np.ones(count, np.float32))
    return TemporalGraph(events, np.linspace(0, count, 21).astype(int), list(map(str, range(nodes)))).renumbered()


@dataclass
class Subject:
    method: Method
    values: dict[str, Any]
    graph: TemporalGraph

    @staticmethod
    def stream_for(method: Method) -> TemporalGraph:
        if method.kind is Kind.EVENT_SCORER:
            return TGB.stream(conversations(24, 200))
        return block_model(nodes=40, snapshots=4, degree=12, churn=0)

    @property
    def protocol(self) -> Protocol:
        return TGB if self.method.kind is Kind.EVENT_SCORER else PAPER

    def evaluation(self, graph: TemporalGraph, seed: int = 0, protocol: Protocol | None = None) -> Evaluation:
        return Evaluation.of(self.method, self.values, graph, seed, protocol or self.protocol)

    def turns(self, snapshots: Iterable[Snapshot] | None = None, seed: int = 0) -> Iterator[Turn]:
        """A scorer's answers, each with a question on all pairs of the nodes so far."""
        if self.method.kind is Kind.SNAPSHOT_SCORER:
            given = list(snapshots_of(self.graph) if snapshots is None else snapshots)
            scorers = Feed(self.method, self.values, np.random.default_rng(seed)).scorers(given)
            yield from zip(scorers, (np.triu_indices(snapshot.num_nodes, 1) for snapshot in given), strict=True)
            return
        stops = list(range(self.graph.splits[1], len(self.graph.events), 10))
        for score, stop in zip(self.evaluation(self.graph, seed).event_scorers(stops), stops, strict=True):
            u, v = np.triu_indices(self.graph.nodes_after[stop], 1)
            yield score, (u, v, np.full(len(u), self.graph.events.time[stop]))

    def unseeded_answers(self, snapshots: Iterable[Snapshot] | None, seed: int) -> list[Array]:
        if not self.method.kind.has_vectors:
            return [score(*question) for score, question in self.turns(snapshots, seed)]
        feed = Feed(self.method, self.values, np.random.default_rng(seed))
        updates = feed.updates(snapshots_of(self.graph) if snapshots is None else snapshots)
        return [matrix.copy() for matrix in matrices(updates)]

    def answers(self, snapshots: Iterable[Snapshot] | None = None) -> list[Array]:
        """What it says on its small stream, or on these snapshots, with the global generators seeded as in a job."""
        with seeded_globals(0):
            return self.unseeded_answers(snapshots, 0)


def swelling_snapshots() -> Iterator[Snapshot]:
    """Few nodes, then many more, then the first few alone."""
    tiny = block_model(nodes=4, snapshots=1, communities=1, degree=3)
    larger = [block_model(nodes=size, snapshots=1, degree=4, seed=size) for size in (30, 70)]
    parts = [replace(one.events, time=one.events.time + index) for index, one in enumerate((tiny, *larger, tiny))]
    bounds = np.cumsum([0, *map(len, parts)])
    return snapshots_of(TemporalGraph(Events.joined(parts), bounds, list(map(str, range(70)))))
