"""An edge is suspect if its two ends have never met."""

from functools import partial

import numpy as np

from bench import method
from bench.core.arrays import Array, contains, distinct, pair_keys, union

from .blocks.signature import Rng, Scorers, Snapshots


def _is_new(earlier: Array, directed: bool, u: Array, v: Array) -> Array:
    return ~contains(earlier, pair_keys(u, v, directed))


@method(scores="anomaly", baseline=True, cost=0)
def new_edge(snapshots: Snapshots, rng: Rng) -> Scorers:
    """1 for a pair that no earlier snapshot has."""
    earlier = np.empty(0, np.int64)
    for graph in snapshots:
        yield partial(_is_new, earlier, graph.directed)
        earlier = union(earlier, distinct(pair_keys(graph.events.source, graph.events.target, graph.directed)))
