"""LSTM-Node2vec: an LSTM autoencoder of each node's history gives node2vec its starting vectors."""

from typing import Literal

from bench import method
from bench.core.parameters import Count

from .blocks import BiasedWalks, NodeVectors, SkipGram
from .blocks.citations import LSTM_NODE2VEC
from .blocks.neural.settings import Lstm
from .blocks.signature import Answers, Rng, Snapshots
from .blocks.walks.static import BIAS_SEARCH
from .blocks.walks.temporal import History


@method(title="LSTM-Node2vec", citation=LSTM_NODE2VEC, cost=2, search=BIAS_SEARCH | {"lstm_rate": (1e-4, 1e-2)})
def lstm_node2vec(
    snapshots: Snapshots,
    rng: Rng,
    *,
    history: Count | Literal["auto"] = 10,
    temporal_walks: Count = 5,
    skipgram: SkipGram = SkipGram(),
    walks: BiasedWalks = BiasedWalks(),
    lstm: Lstm = Lstm(),
) -> Answers:
    """node2vec, started from the input layer of an LSTM autoencoder of temporal walks."""
    from .blocks.neural.walk_autoencoder import WalkAutoencoder

    past, latest = History(history), NodeVectors(skipgram.dim)
    autoencoder = WalkAutoencoder(skipgram.dim, lstm, rng)
    for graph in snapshots:
        past.add(graph)
        vectors = latest.at(graph, rng)
        autoencoder.fit(past.walks(temporal_walks, rng), vectors, graph.active)
        start = autoencoder.inputs[graph.active]
        vectors[graph.active] = skipgram.train(walks.draw(graph, rng), rng, start=start)
        yield vectors[graph.active]
