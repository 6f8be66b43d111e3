"""Unfolded adjacency spectral embedding, over a sliding window so that it never sees the future.

Departures: the original decomposes all snapshots at once. Here each refit is a randomised SVD,
aligned to the last one.
"""

from collections import deque
from typing import Any

import numpy as np

from bench import method
from bench.core.arrays import distinct
from bench.core.parameters import Count

from .blocks import NodeVectors
from .blocks.citations import UASE
from .blocks.signature import Answers, Rng, Snapshots


@method(
    title="UASE", citation=UASE, cost=0.5, refuses=["directed"], search={"history": (1, 20), "dim": [16, 32, 64, 128]}
)
def uase(snapshots: Snapshots, rng: Rng, *, dim: Count = 128, history: Count = 10) -> Answers:
    """A truncated SVD of the latest adjacency matrices, side by side."""
    from scipy import sparse
    from sklearn.utils.extmath import randomized_svd

    from bench.core.alignment import rotation

    window: deque[Any] = deque(maxlen=history)
    anchors = NodeVectors(dim)
    for graph in snapshots:
        window.append(graph.adjacency[graph.active])  # by symmetry, these rows are the non-empty columns
        nodes = distinct(np.concatenate([rows.indices for rows in window]))
        if not len(graph.active):
            yield np.empty((0, dim))
            continue
        blocks = [
            sparse.csr_array(
                (rows.data, np.searchsorted(nodes, rows.indices), rows.indptr), (rows.shape[0], len(nodes))
            )
            for rows in window
        ]
        seed = int(rng.integers(2**31))
        left, values, _ = randomized_svd(sparse.vstack(blocks).T, min(dim, len(nodes)), n_iter=4, random_state=seed)
        rank = int(np.count_nonzero(values > 1e-4 * values[0]))
        basis = np.pad(left[:, :rank], ((0, 0), (0, dim - rank)))
        roots = np.pad(np.sqrt(values[:rank]), (0, dim - rank), constant_values=1)
        previous = anchors.at(graph)
        turn = rotation(basis * roots, previous[nodes])
        previous[nodes] = basis * roots @ turn
        yield blocks[-1] @ (basis / roots) @ turn
