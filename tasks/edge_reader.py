"""Turns any method's vectors into each edge's chance of being in a rare class, by a forest on earlier edges."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import partial
from typing import Any

import numpy as np

from bench import Evaluation, Events, TemporalGraph
from bench.core.arrays import Array, pair_keys
from bench.core.outcomes import Rows, Wish
from bench.core.parameters import Count, Fraction
from bench.core.protocols import Protocol
from bench.core.questions import Scorer

from .classifiers.forest import Forest
from .pairs import once_each
from .read_outs import Operator, pair_features
from .reservoir import Reservoir

_EDGES_AT_ONCE = 50_000


@dataclass(frozen=True)
class Trees:
    operator: Operator = "difference"
    trees: Count = 100
    # The rows that a tree draws, and the share of the trees that each step grows anew. None asks the protocol.
    rows: Count | None = None
    renewed: Fraction | None = None

    @classmethod
    def of(cls, values: Mapping[str, Any]) -> "Trees":
        return cls(**{one.name: values[one.name] for one in fields(cls)})

    def sizes(self, protocol: Protocol) -> tuple[int, int]:
        """A protocol that retests depends on what the last step taught, so there all trees are new each time."""
        rows, renewed = (1000, 1.0) if protocol.retests else (500, 0.25)
        return self.rows or rows, max(1, round(self.trees * (renewed if self.renewed is None else self.renewed)))

    def describe(self, protocol: Protocol) -> str:
        rows, renewed = self.sizes(protocol)
        invariants = " and their rotation invariants" if protocol.read_outs[0].invariants else ""
        return (
            f"For a method that gives vectors, scikit-learn's random forest scores the {self.operator} of each edge's "
            f"two vectors{invariants}. It has {self.trees} trees, of which each step grows {renewed} anew, each on "
            f"{rows:,} class-balanced edges of earlier snapshots."
        )


def by_pair(score: Scorer, u: Array, v: Array) -> Array:
    """Scores each distinct pair once."""
    return once_each(score, pair_keys(u, v, directed=True))


def by_suspicion(graph: TemporalGraph, events: Events, scores: Array, wish: Wish) -> Rows:
    order = np.argsort(-scores, kind="stable")
    if wish.sources is not None:
        order = order[np.isin(events.source[order], wish.nodes_in(graph.names))]
    source, target, time, _ = events.take(order[: wish.top])
    return Rows({"source": source, "target": target, "time": time, "score": scores[order[: wish.top]]})


class EdgeReader:
    """It trains on a sample of at most `kept` edges per class. `own` has further features, a row per edge."""

    def __init__(self, evaluation: Evaluation, settings: Trees, kept: int = 200_000) -> None:
        graph, protocol = evaluation.graph, evaluation.protocol
        self.evaluation, ordered = evaluation, graph.directed or graph.bipartite
        self.of_pairs = partial(pair_features, protocol.read_outs[0], settings.operator, ordered=ordered)
        self.common, self.rare = (Reservoir(kept, evaluation.rng(kind)) for kind in ("normal", "stars"))
        self.forest = Forest(settings.trees, *settings.sizes(protocol))

    def _features(self, vectors: Array, u: Array, v: Array, own: Array | None, rows: Array | slice) -> Array:
        features = self.of_pairs(vectors, u[rows], v[rows])
        if own is None or not own.shape[1]:
            return features
        # A split tries a few columns at random, so copies keep a handful of features from drowning in coordinates.
        return np.hstack([features, np.tile(own[rows], max(1, features.shape[1] // (4 * own.shape[1])))])

    def _chances(self, vectors: Array, u: Array, v: Array, own: Array | None = None) -> Array:
        parts = (slice(start, start + _EDGES_AT_ONCE) for start in range(0, len(u), _EDGES_AT_ONCE))
        return np.concatenate([self.forest.chances(self._features(vectors, u, v, own, part)) for part in parts])

    def score(self, index: int, vectors: Array, u: Array, v: Array, own: Array | None = None) -> Array:
        self.forest.fit(self.rare.features, self.common.features, self.evaluation.rng("forest", index))
        if own is not None and own.size:
            return self._chances(vectors, u, v, own)
        return by_pair(partial(self._chances, vectors), u, v)

    def learn(self, vectors: Array, u: Array, v: Array, is_rare: Array, own: Array | None = None) -> None:
        for reservoir, rows in ((self.common, ~is_rare), (self.rare, is_rare)):
            features = partial(self._features, vectors, u[rows], v[rows], None if own is None else own[rows])
            reservoir.add(is_rare[rows], features)
