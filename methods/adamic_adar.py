"""Adamic and Adar's index, on the graph of all edges so far. A neighbour may be linked either way."""

from functools import partial
from typing import Any

import numpy as np

from bench import method
from bench.core.arrays import Array

from .blocks.citations import ADAMIC_ADAR
from .blocks.counts import faded, undirected
from .blocks.signature import Rng, Scorers, Snapshots

_PAIRS_AT_ONCE = 8192


def _shared_neighbours(linked: Any, u: Array, v: Array) -> Array:
    rarity = 1 / np.log(np.maximum(np.diff(linked.indptr), 2))
    parts = [slice(start, start + _PAIRS_AT_ONCE) for start in range(0, len(u), _PAIRS_AT_ONCE)]
    return np.concatenate([np.empty(0), *((linked[u[part]] * linked[v[part]]) @ rarity for part in parts)])


# The two sides of a bipartite graph have no neighbour in common, and the index knows no weights.
@method(
    title="Adamic-Adar",
    citation=ADAMIC_ADAR,
    scores="link-prediction",
    baseline=True,
    cost=0,
    refuses=["bipartite", "weighted"],
)
def adamic_adar(snapshots: Snapshots, rng: Rng) -> Scorers:
    """The sum of 1/ln(degree) over common neighbours in the history."""
    memory = None
    for graph in snapshots:
        memory = faded(memory, 1, undirected(graph))
        yield partial(_shared_neighbours, memory > 0)
