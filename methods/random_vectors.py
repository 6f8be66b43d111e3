"""One fixed random vector per node: what a classifier achieves by memorising identities alone."""

import numpy as np

from bench import method
from bench.core.parameters import Count

from .blocks import NodeVectors
from .blocks.signature import Answers, Rng, Snapshots


@method(baseline=True, cost=0)
def random(snapshots: Snapshots, rng: Rng, *, dim: Count = 128) -> Answers:
    """A fixed random vector per node."""
    vectors = NodeVectors(dim)
    for graph in snapshots:
        yield np.float32(dim) * vectors.at(graph, rng)[graph.active]
