"""node2vec, with each snapshot's vectors rotated onto the last ones.

This is the alignment stage of tNodeEmbed alone, solved exactly, without that method's task-specific LSTM.
"""

from bench import method

from .blocks import BiasedWalks, NodeVectors, SkipGram, align
from .blocks.citations import TNODEEMBED
from .blocks.signature import Answers, Rng, Snapshots
from .blocks.walks.static import BIAS_SEARCH


@method(citation=TNODEEMBED, cost=1, search=BIAS_SEARCH)
def node2vec_aligned(
    snapshots: Snapshots, rng: Rng, *, skipgram: SkipGram = SkipGram(), walks: BiasedWalks = BiasedWalks()
) -> Answers:
    """node2vec, aligned across snapshots by orthogonal Procrustes."""
    latest = NodeVectors(skipgram.dim)
    for graph in snapshots:
        vectors = latest.at(graph)
        vectors[graph.active] = align(skipgram.train(walks.draw(graph, rng), rng), vectors[graph.active])
        yield vectors[graph.active]
