"""node2vec, trained afresh on each snapshot."""

from bench import method

from .blocks import BiasedWalks, SkipGram
from .blocks.citations import NODE2VEC
from .blocks.signature import Answers, Rng, Snapshots
from .blocks.walks.static import BIAS_SEARCH


@method(citation=NODE2VEC, cost=1, search=BIAS_SEARCH)
def node2vec(
    snapshots: Snapshots, rng: Rng, *, skipgram: SkipGram = SkipGram(), walks: BiasedWalks = BiasedWalks()
) -> Answers:
    """Skip-gram on second-order random walks."""
    for graph in snapshots:
        yield skipgram.train(walks.draw(graph, rng), rng)
