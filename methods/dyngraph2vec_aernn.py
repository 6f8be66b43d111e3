"""dyngraph2vecAERNN: a dense stack per adjacency row of the window, then LSTMs across the window."""

from bench import method

from .blocks.citations import DYNGRAPH2VEC
from .blocks.neural.dyngraph import FAMILY_SEARCH, dyngraph2vec, footprint
from .blocks.neural.settings import RECURRENT, Dyngraph2vec
from .blocks.signature import Answers, Rng, Snapshots


@method(
    title="dyngraph2vecAERNN",
    cost=3,
    footprint=footprint(lambda values: values["lookback"] + 1),
    citation=DYNGRAPH2VEC,
    search=FAMILY_SEARCH,
)
def dyngraph2vec_aernn(snapshots: Snapshots, rng: Rng, *, settings: Dyngraph2vec = RECURRENT) -> Answers:
    """Dense stacks and LSTMs that predict each adjacency row from the ones before."""
    yield from dyngraph2vec(snapshots, rng, settings, encoder="aernn")
