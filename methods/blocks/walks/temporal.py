"""LSTM-Node2vec's walks through each node's history."""

from collections import deque
from typing import Literal

import numpy as np

from bench.core.arrays import Array, pair_keys
from bench.core.graph import Snapshot

from .corpus import END, running_weights

LONGEST_AUTO_HISTORY = 20


class History:
    """The last L snapshots.

    With `auto`, L reaches back far enough to hold the previous sighting of nine in ten edges that
    have recurred so far, and is at least 2.
    """

    def __init__(self, length: int | Literal["auto"]) -> None:
        self.automatic = length == "auto"
        self.length = 2 if length == "auto" else length
        self.snapshots: deque[Snapshot] = deque(maxlen=LONGEST_AUTO_HISTORY if self.automatic else self.length)
        self.gaps = np.zeros(LONGEST_AUTO_HISTORY, int)

    def add(self, graph: Snapshot) -> None:
        self.snapshots.append(graph)
        if not self.automatic:
            return
        unmatched, *earlier = (
            np.unique(pair_keys(each.events.source, each.events.target, each.directed))
            for each in reversed(self.snapshots)
        )
        for gap, keys in enumerate(earlier, 1):
            found = np.isin(unmatched, keys)
            self.gaps[gap] += found.sum()
            unmatched = unmatched[~found]
        self.length = max(2, 1 + int(np.searchsorted(np.cumsum(self.gaps), 0.9 * self.gaps.sum())))

    def walks(self, count: int, rng: np.random.Generator) -> Array:
        """`count` walks per active node, padded with END: a neighbour from each snapshot, oldest first."""
        from .kernels import neighbours

        nodes = np.repeat(self.snapshots[-1].active, count)
        matrices = [graph.adjacency for graph in self.snapshots][-self.length :]
        seeds = rng.integers(2**63, size=len(matrices), dtype=np.uint64)
        steps = np.column_stack(
            [
                neighbours(matrix.indptr, matrix.indices, running_weights(matrix), nodes, seed)
                for matrix, seed in zip(matrices, seeds, strict=True)
            ]
        )
        steps = steps[(steps != END).sum(axis=1) >= 2]
        return np.take_along_axis(steps, np.argsort(steps == END, axis=1, kind="stable"), axis=1)
