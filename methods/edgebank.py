"""EdgeBank: a pair will be linked if it has been before. Departure: the window counts snapshots."""

from collections import deque
from functools import partial

import numpy as np

from bench import method
from bench.core.arrays import Array, distinct, pair_keys
from bench.core.parameters import Count

from .blocks.citations import EDGEBANK
from .blocks.signature import Rng, Scorers, Snapshots


def _seen(bank: Array, directed: bool, u: Array, v: Array) -> Array:
    return np.isin(pair_keys(u, v, directed), bank)


@method(
    title="EdgeBank",
    citation=EDGEBANK,
    scores="link-prediction",
    baseline=True,
    cost=0,
    search={"window": [1, 2, 5, 10, 20]},
)
def edgebank(snapshots: Snapshots, rng: Rng, *, window: Count | None = None) -> Scorers:
    """1 for a pair seen before, in all history or in the last `window` snapshots."""
    recent: deque[Array] = deque(maxlen=window)
    for graph in snapshots:
        recent.append(distinct(pair_keys(graph.events.source, graph.events.target, graph.directed)))
        yield partial(_seen, np.concatenate(recent), graph.directed)
