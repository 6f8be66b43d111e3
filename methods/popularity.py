"""Preferential attachment, with degrees that fade."""

import numpy as np

from bench import method
from bench.core.arrays import Growing
from bench.core.parameters import Fraction

from .blocks.signature import Rng, Scorers, Snapshots


@method(scores="link-prediction", baseline=True, cost=0, search={"decay": (0.3, 1.0)})
def popularity(snapshots: Snapshots, rng: Rng, *, decay: Fraction = 0.8) -> Scorers:
    """The product of the ends' decayed degrees: out and in, if directed."""
    degrees = Growing(2, dtype=float)
    for graph in snapshots:
        known = degrees.to(graph.num_nodes)
        known[:] = decay * known + np.column_stack([graph.adjacency.sum(axis=1), graph.adjacency.sum(axis=0)])
        yield lambda u, v: degrees.values[u, 0] * degrees.values[v, 1]
