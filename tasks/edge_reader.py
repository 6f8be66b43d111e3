"""Turns any method's vectors into each edge's chance of being in a rare class, by a forest on earlier edges."""

from functools import partial

import numpy as np

from bench import Evaluation
from bench.core.arrays import Array

from .classifiers.forest import Forest
from .read_outs import Operator, pair_features
from .reservoir import Reservoir

_KEPT_PER_CLASS = 200_000
_EDGES_AT_ONCE = 50_000
# Where no edge is tested twice, the last step teaches little that others did not, and most trees can stay.
_RENEWED_SHARE = 0.2


class EdgeReader:
    def __init__(self, evaluation: Evaluation, operator: Operator, trees: int, rows: int) -> None:
        graph, protocol = evaluation.graph, evaluation.protocol
        self.evaluation, ordered = evaluation, graph.directed or graph.bipartite
        self.features = partial(pair_features, protocol.read_outs[0], operator, ordered=ordered)
        self.common, self.rare = (Reservoir(_KEPT_PER_CLASS, evaluation.rng(kind)) for kind in ("normal", "stars"))
        self.forest = Forest(trees, rows, trees if protocol.retests else int(np.ceil(_RENEWED_SHARE * trees)))

    def score(self, index: int, vectors: Array, u: Array, v: Array) -> Array:
        self.forest.fit(self.rare.features, self.common.features, self.evaluation.rng("forest", index))
        parts = (slice(start, start + _EDGES_AT_ONCE) for start in range(0, len(u), _EDGES_AT_ONCE))
        return np.concatenate([self.forest.chances(self.features(vectors, u[part], v[part])) for part in parts])

    def learn(self, vectors: Array, u: Array, v: Array, is_rare: Array) -> None:
        for reservoir, rows in ((self.common, np.flatnonzero(~is_rare)), (self.rare, np.flatnonzero(is_rare))):
            reservoir.add(is_rare[rows], lambda kept, rows=rows: self.features(vectors, u[rows[kept]], v[rows[kept]]))  # type: ignore[misc]
