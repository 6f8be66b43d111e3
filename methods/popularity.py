"""Preferential attachment, with degrees that fade."""

import numpy as np

from bench import method
from bench.parameters import Fraction

from .blocks.counts import grown
from .blocks.signature import Rng, Scorers, Snapshots


@method(scores="link-prediction", baseline=True, cost=0, search={"decay": (0.3, 1.0)})
def popularity(snapshots: Snapshots, rng: Rng, *, decay: Fraction = 0.8) -> Scorers:
    """The product of the ends' decayed degrees: out and in, if directed."""
    sent = received = np.empty(0)
    for graph in snapshots:
        sent = decay * grown(sent, graph) + graph.adjacency.sum(axis=1)
        received = decay * grown(received, graph) + graph.adjacency.sum(axis=0)
        yield lambda u, v, sent=sent, received=received: sent[u] * received[v]  # type: ignore[misc]
