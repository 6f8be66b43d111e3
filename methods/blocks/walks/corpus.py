"""Walks as an array of tokens, and a snapshot's edges as the walkers read them."""

from typing import Any, NamedTuple

import numpy as np

from bench.core.arrays import Array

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
