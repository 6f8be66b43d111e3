"""node2vec started from the last snapshot's vectors: LSTM-Node2vec without its LSTM."""

from bench import method

from .blocks import BiasedWalks, NodeVectors, SkipGram
from .blocks.citations import NODE2VEC
from .blocks.signature import Answers, Rng, Snapshots
from .blocks.walks.static import BIAS_SEARCH


@method(citation=NODE2VEC, cost=1, search=BIAS_SEARCH)
def node2vec_warm(
    snapshots: Snapshots, rng: Rng, *, skipgram: SkipGram = SkipGram(), walks: BiasedWalks = BiasedWalks()
) -> Answers:
    """node2vec, started from each node's last vector."""
    latest = NodeVectors(skipgram.dim)
    for graph in snapshots:
        vectors = latest.at(graph, rng)
        vectors[graph.active] = skipgram.train(walks.draw(graph, rng), rng, start=vectors[graph.active])
        yield vectors[graph.active]
