"""Random walks on one snapshot, as DeepWalk and node2vec draw them."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from bench.graph import Array, Snapshot
from bench.parameters import Count, Positive

from .parallel import in_slices

END = -1


class Corpus(NamedTuple):
    """Walks over `nodes`. Tokens are positions in `nodes`, and -1 ends a walk.

    `tokens` is flat, or has a walk per row, padded with -1.
    """

    nodes: Array
    tokens: Array


def among(adjacency: Any, nodes: Array) -> Any:
    """The adjacency renumbered by position in `nodes`, which must be sorted and hold every edge's ends."""
    indptr = np.append(adjacency.indptr[nodes], adjacency.nnz)
    position = np.empty(adjacency.shape[0], np.int32)
    position[nodes] = np.arange(len(nodes))
    parts = (adjacency.data.copy(), position[adjacency.indices], indptr)
    return type(adjacency)(parts, shape=(len(nodes), len(nodes)))


def running_weights(adjacency: Any) -> Array:
    """The sum of weights before each edge, and in all. It is empty if all weights are 1."""
    if (adjacency.data == 1).all():
        return np.empty(0)
    return np.concatenate([[0], np.cumsum(adjacency.data, dtype=np.float64)])


@dataclass(frozen=True)
class Walks:
    """First-order walks: each step follows an edge in proportion to its weight."""

    walks: Count = 10
    walk_length: Count = 80

    def bias(self) -> tuple[float, float]:
        return 1.0, 1.0

    def draw(self, graph: Snapshot, rng: np.random.Generator, starts: Array | None = None) -> Corpus:
        """`walks` walks from each active node, or from each of the active nodes `starts`."""
        from .walk_kernels import walk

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
