"""DeepWalk, trained afresh on each snapshot. As in the paper, it is node2vec with p = q = 1."""

from bench import method

from .blocks import SkipGram, Walks
from .blocks.citations import DEEPWALK
from .blocks.signature import Answers, Rng, Snapshots


@method(title="DeepWalk", citation=DEEPWALK, cost=1, search={"window": [2, 5, 10], "learning_rate": (0.01, 0.1)})
def deepwalk(snapshots: Snapshots, rng: Rng, *, skipgram: SkipGram = SkipGram(), walks: Walks = Walks()) -> Answers:
    """Skip-gram on uniform random walks."""
    for graph in snapshots:
        yield skipgram.train(walks.draw(graph, rng), rng)
