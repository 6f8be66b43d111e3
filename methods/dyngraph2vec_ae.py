"""dyngraph2vecAE: a dense autoencoder from a node's latest adjacency rows, side by side, to its next row."""

from bench import method

from .blocks.dyngraph import FAMILY, Dyngraph2vec, dyngraph2vec, footprint
from .blocks.signature import Answers, Rng, Snapshots


@method(title="dyngraph2vecAE", cost=1.5, footprint=footprint(lambda values: values["lookback"] + 1), **FAMILY)
def dyngraph2vec_ae(snapshots: Snapshots, rng: Rng, *, settings: Dyngraph2vec = Dyngraph2vec()) -> Answers:
    """A dense autoencoder that predicts each adjacency row from the ones before."""
    yield from dyngraph2vec(snapshots, rng, settings, encoder="dense")
