"""dyngraph2vecRNN: LSTMs on the adjacency rows themselves. Departure: it decodes as its two siblings do."""

from bench import method

from .blocks.citations import DYNGRAPH2VEC
from .blocks.neural.dyngraph import FAMILY_SEARCH, dyngraph2vec, footprint
from .blocks.neural.settings import RECURRENT, Dyngraph2vec
from .blocks.signature import Answers, Rng, Snapshots


@method(
    title="dyngraph2vecRNN", cost=4, footprint=footprint(lambda values: 5), citation=DYNGRAPH2VEC, search=FAMILY_SEARCH
)
def dyngraph2vec_rnn(snapshots: Snapshots, rng: Rng, *, settings: Dyngraph2vec = RECURRENT) -> Answers:
    """LSTMs that predict each adjacency row from the ones before."""
    yield from dyngraph2vec(snapshots, rng, settings, encoder="rnn")
