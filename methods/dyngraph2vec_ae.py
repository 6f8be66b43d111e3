"""dyngraph2vecAE: a dense autoencoder from a node's latest adjacency rows, side by side, to its next row."""

from bench import method

from .blocks.citations import DYNGRAPH2VEC
from .blocks.neural.dyngraph import FAMILY_SEARCH, dyngraph2vec, footprint
from .blocks.neural.settings import Dyngraph2vec
from .blocks.signature import Answers, Rng, Snapshots


@method(
    title="dyngraph2vecAE",
    cost=1.5,
    footprint=footprint(lambda values: values["lookback"] + 1),
    citation=DYNGRAPH2VEC,
    search=FAMILY_SEARCH,
)
def dyngraph2vec_ae(snapshots: Snapshots, rng: Rng, *, settings: Dyngraph2vec = Dyngraph2vec()) -> Answers:
    """A dense autoencoder that predicts each adjacency row from the ones before."""
    yield from dyngraph2vec(snapshots, rng, settings, encoder="dense")
