"""The compiled hop of fading-rp."""

from typing import Any

import numpy as np
from numba import njit

from bench.core.arrays import Array

_compiled = njit(cache=True, nogil=True, fastmath=True, error_model="numpy")


@njit(inline="always", fastmath=True)
def _inverse_norm(row: Array) -> np.float32:
    squares = np.float32(1e-30)
    for k in range(len(row)):
        squares += row[k] * row[k]
    return np.float32(1) / np.sqrt(squares)


@_compiled
def _hops(indptr: Array, indices: Array, weights: Array, vectors: Array, hops: int) -> Array:
    width = vectors.shape[1]
    following = np.empty_like(vectors)
    for _ in range(hops):
        for node in range(len(vectors)):
            own, heard = vectors[node], following[node]
            heard[:] = 0
            for edge in range(indptr[node], indptr[node + 1]):
                other, weight = vectors[indices[edge]], weights[edge]
                for k in range(width):
                    heard[k] += weight * other[k]
            scale = _inverse_norm(heard)
            for k in range(width):
                heard[k] = own[k] + scale * heard[k]
            scale = _inverse_norm(heard)
            for k in range(width):
                heard[k] *= scale
        vectors, following = following, vectors
    return vectors


@_compiled
def _start(own: Array, own_share: float, last: Array, last_share: float, nodes: Array, out: Array) -> None:
    for place, node in enumerate(nodes):
        row, own_row, last_row = out[place], own[node], last[node]
        for k in range(len(own_row)):
            row[k] = np.float32(own_share) * own_row[k] + np.float32(last_share) * last_row[k]


def smooth(
    adjacency: Any, nodes: Array, hops: int, own: Array, own_share: float, last: Array, last_share: float
) -> Array:
    """Repeat X ← unit(X + unit(adjacency @ X)), row by row, from a mix of `own[nodes]` and `last[nodes]`."""
    # Columns of zeros change nothing, and spare the vectorised loops their slow remainders.
    vectors = np.zeros((len(nodes), -(-own.shape[1] // 32) * 32), np.float32)
    _start(own, float(own_share), last, float(last_share), nodes, vectors)
    edges = (adjacency.indptr.astype(np.int32), adjacency.indices.astype(np.int32), adjacency.data.astype(np.float32))
    return _hops(*edges, vectors, hops)[:, : own.shape[1]]
