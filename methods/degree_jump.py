"""An edge is suspect if one of its ends has far more edges than usual."""

from functools import partial

import numpy as np

from bench import method
from bench.core.arrays import Array, Growing

from .blocks.counts import degrees, jump
from .blocks.signature import Rng, Scorers, Snapshots


def _larger_end(jumps: Array, u: Array, v: Array) -> Array:
    return np.maximum(jumps[u], jumps[v])


@method(scores="anomaly", baseline=True, cost=0)
def degree_jump(snapshots: Snapshots, rng: Rng) -> Scorers:
    """The larger of the ends' (degree − mean past degree) / √(mean past degree + 1)."""
    totals = Growing(dtype=float)
    for graph in snapshots:
        total, degree = totals.to(graph.num_nodes), degrees(graph)
        yield partial(_larger_end, jump(degree, total / max(graph.index, 1)))
        total += degree
