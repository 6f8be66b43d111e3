"""Each node's latest vector, carried from one snapshot to the next."""

import numpy as np

from bench.feed import Rows
from bench.graph import Array, Snapshot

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
        self.dim, self.size, self.rows = dim, 0, Rows()

    def at(self, graph: Snapshot, rng: np.random.Generator | None = None) -> Array:
        """A writable row per node seen so far. New nodes get random rows from `rng`, else zeros."""
        matrix = self.rows.grown(graph.num_nodes, self.dim)
        if rng:
            matrix[self.size :] = fresh_rows(rng, graph.num_nodes - self.size, self.dim)
        self.size = graph.num_nodes
        return matrix
