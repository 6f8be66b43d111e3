"""Each node's latest vector, carried from one snapshot to the next."""

import numpy as np

from bench.core.arrays import Array, Growing
from bench.core.graph import Snapshot

CACHE_LINE = 16  # floats


def aligned_zeros(shape: tuple[int, ...]) -> Array:
    """A float32 array that starts on a cache line."""
    size = int(np.prod(shape))
    memory = np.zeros(size + CACHE_LINE, np.float32)
    return memory[-memory.ctypes.data // 4 % CACHE_LINE :][:size].reshape(shape)


def fresh_rows(rng: np.random.Generator, count: int, dim: int) -> Array:
    """Word2vec's starting rows: uniform in ±1/dim."""
    return (2 * rng.random((count, dim), np.float32) - 1) / dim


class NodeVectors:
    def __init__(self, dim: int) -> None:
        self.dim, self.rows = dim, Growing(dim)

    def at(self, graph: Snapshot, rng: np.random.Generator | None = None) -> Array:
        """A writable row per node seen so far. New nodes get random rows from `rng`, else zeros."""
        known, matrix = len(self.rows), self.rows.to(graph.num_nodes)
        if rng:
            matrix[known:] = fresh_rows(rng, graph.num_nodes - known, self.dim)
        return matrix
