"""dynnode2vec: walks from the nodes that changed, into a skip-gram model that carries over whole.

Departures: p and q are fixed, not searched per dataset, and the learning rate starts anew at each snapshot.
"""

import numpy as np

from bench import method
from bench.core.arrays import pair_ends, pair_keys

from .blocks import BiasedWalks, NodeVectors, SkipGram
from .blocks.citations import DYNNODE2VEC
from .blocks.signature import Answers, Rng, Snapshots
from .blocks.walks.static import BIAS_SEARCH


@method(citation=DYNNODE2VEC, cost=1, search=BIAS_SEARCH)
def dynnode2vec(
    snapshots: Snapshots, rng: Rng, *, skipgram: SkipGram = SkipGram(), walks: BiasedWalks = BiasedWalks()
) -> Answers:
    """Incremental node2vec, walking only from the ends of added or removed edges."""
    inputs, outputs, edges = NodeVectors(skipgram.dim), NodeVectors(skipgram.dim), np.empty(0, np.int64)
    for graph in snapshots:
        before, edges = edges, pair_keys(graph.events.source, graph.events.target, graph.directed)
        changed = np.intersect1d(pair_ends(np.setxor1d(before, edges)), graph.active)
        vectors, contexts = inputs.at(graph, rng), outputs.at(graph)
        context = contexts[graph.active]
        corpus = walks.draw(graph, rng, starts=changed)
        vectors[graph.active] = skipgram.train(corpus, rng, start=vectors[graph.active], context=context)
        contexts[graph.active] = context
        yield vectors[graph.active]
