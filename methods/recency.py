"""A pair's score is the count of its past edges, the older the lighter."""

from functools import partial

from bench import method
from bench.core.parameters import Fraction

from .blocks.counts import faded, lookup
from .blocks.signature import Rng, Scorers, Snapshots


@method(scores="link-prediction", baseline=True, cost=0, search={"decay": (0.3, 1.0)})
def recency(snapshots: Snapshots, rng: Rng, *, decay: Fraction = 0.8) -> Scorers:
    """The sum of decay^age over a pair's past edges."""
    memory = None
    for graph in snapshots:
        memory = faded(memory, decay, graph.adjacency)
        yield partial(lookup, memory)
