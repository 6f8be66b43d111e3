"""Turns any method's vectors into each edge's chance of being in a rare class, by a forest on earlier edges."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from bench import Evaluation
from bench.core.arrays import Array
from bench.core.parameters import Count, Fraction
from bench.core.protocols import Protocol

from .classifiers.forest import Forest
from .read_outs import Operator, pair_features
from .reservoir import Reservoir

_KEPT_PER_CLASS = 200_000
_EDGES_AT_ONCE = 50_000


@dataclass(frozen=True)
class Trees:
    operator: Operator = "difference"
    trees: Count = 100
    # The rows that a tree draws, and the share of the trees that each step grows anew. None asks the protocol.
    rows: Count | None = None
    renewed: Fraction | None = None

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


class EdgeReader:
    def __init__(self, evaluation: Evaluation, settings: Trees) -> None:
        graph, protocol = evaluation.graph, evaluation.protocol
        self.evaluation, ordered = evaluation, graph.directed or graph.bipartite
        self.features = partial(pair_features, protocol.read_outs[0], settings.operator, ordered=ordered)
        self.common, self.rare = (Reservoir(_KEPT_PER_CLASS, evaluation.rng(kind)) for kind in ("normal", "stars"))
        self.forest = Forest(settings.trees, *settings.sizes(protocol))

    def score(self, index: int, vectors: Array, u: Array, v: Array) -> Array:
        self.forest.fit(self.rare.features, self.common.features, self.evaluation.rng("forest", index))
        parts = (slice(start, start + _EDGES_AT_ONCE) for start in range(0, len(u), _EDGES_AT_ONCE))
        return np.concatenate([self.forest.chances(self.features(vectors, u[part], v[part])) for part in parts])

    def learn(self, vectors: Array, u: Array, v: Array, is_rare: Array) -> None:
        for reservoir, rows in ((self.common, np.flatnonzero(~is_rare)), (self.rare, np.flatnonzero(is_rare))):
            reservoir.add(is_rare[rows], lambda kept, rows=rows: self.features(vectors, u[rows[kept]], v[rows[kept]]))  # type: ignore[misc]
