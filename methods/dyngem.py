"""DynGEM: an autoencoder of one snapshot's adjacency rows, warm-started, that keeps neighbours close.

Departures: only the first and last layers grow, the proximity term samples one neighbour per
row, and training is the dyngraph2vec family's.
"""

from bench import method
from bench.core.parameters import NonNegative

from .blocks.citations import DYNGEM
from .blocks.neural.dyngraph import SEARCH, footprint
from .blocks.neural.settings import Autoencoder
from .blocks.signature import Answers, Rng, Snapshots


@method(
    title="DynGEM",
    citation=DYNGEM,
    cost=1.5,
    footprint=footprint(lambda values: 2),
    search=SEARCH | {"proximity": (1e-4, 1.0)},
)
def dyngem(
    snapshots: Snapshots, rng: Rng, *, proximity: NonNegative = 0.01, settings: Autoencoder = Autoencoder()
) -> Answers:
    """An autoencoder of each snapshot's rows, with a first-order proximity term."""
    from .blocks.neural.adjacency_autoencoder import AdjacencyAutoencoder

    model = AdjacencyAutoencoder(settings, "dense", 1, rng, proximity)
    for graph in snapshots:
        model.grow(graph.num_nodes)
        model.fit([([graph], graph)])
        yield model.encode([graph], graph.active)
