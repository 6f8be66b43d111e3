"""An edge is suspect if one of its ends has far more edges than usual."""

from functools import partial

import numpy as np

from bench import method
from bench.graph import Array

from .blocks.counts import degrees, grown, jump
from .blocks.signature import Rng, Scorers, Snapshots


def _larger_end(jumps: Array, u: Array, v: Array) -> Array:
    return np.maximum(jumps[u], jumps[v])


@method(scores="anomaly", baseline=True, cost=0)
def degree_jump(snapshots: Snapshots, rng: Rng) -> Scorers:
    """The larger of the ends' (degree − mean past degree) / √(mean past degree + 1)."""
    total = np.empty(0)
    for graph in snapshots:
        total, degree = grown(total, graph), degrees(graph)
        yield partial(_larger_end, jump(degree, total / max(graph.index, 1)))
        total = total + degree
