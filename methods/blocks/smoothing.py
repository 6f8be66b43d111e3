"""The compiled hop of fading-rp."""

from typing import Any

import numpy as np
from numba import njit

from bench.graph import Array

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


def smooth(adjacency: Any, vectors: Array, hops: int) -> Array:
    """Repeat X ← unit(X + unit(adjacency @ X)), row by row, from X = vectors."""
    edges = (adjacency.indptr.astype(np.int32), adjacency.indices.astype(np.int32), adjacency.data.astype(np.float32))
    return _hops(*edges, vectors.astype(np.float32), hops)
