"""Random walks on one snapshot, as DeepWalk and node2vec draw them."""

from dataclasses import dataclass

import numpy as np

from bench.core.arrays import Array
from bench.core.graph import Snapshot
from bench.core.parameters import Count, Positive

from ..parallel import in_slices
from .corpus import Corpus, among, running_weights


@dataclass(frozen=True)
class Walks:
    """First-order walks: each step follows an edge in proportion to its weight."""

    walks: Count = 10
    walk_length: Count = 80

    def bias(self) -> tuple[float, float]:
        return 1.0, 1.0

    def draw(self, graph: Snapshot, rng: np.random.Generator, starts: Array | None = None) -> Corpus:
        """`walks` walks from each active node, or from each of the active nodes `starts`."""
        from .kernels import walk

        local = among(graph.adjacency, graph.active)
        first = np.arange(len(graph.active)) if starts is None else np.searchsorted(graph.active, starts)
        tokens = np.empty((self.walks * len(first), self.walk_length + 1), np.int32)
        tokens[:, 0] = np.concatenate([rng.permutation(first) for _ in range(self.walks)])
        seeds = rng.integers(2**63, size=len(tokens), dtype=np.uint64)
        edges = (local.indptr.astype(np.int32), local.indices.astype(np.int32), running_weights(local))
        p, q = map(float, self.bias())
        in_slices(lambda rows: walk(*edges, graph.directed, p, q, seeds[rows], tokens[rows]), len(tokens))
        return Corpus(graph.active, tokens)


@dataclass(frozen=True)
class BiasedWalks(Walks):
    """node2vec's walks: a step back weighs 1/p, and one away from the last node's neighbours 1/q."""

    p: Positive = 0.25
    q: Positive = 1.0

    def bias(self) -> tuple[float, float]:
        return self.p, self.q


BIAS_SEARCH = {"p": (0.25, 4.0), "q": (0.25, 4.0), "window": [2, 5, 10]}
