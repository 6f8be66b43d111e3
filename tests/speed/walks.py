"""node2vec, walks and training, against gensim's training alone, fastnode2vec and ensmallen."""

import sys

import numpy as np
import pandas as pd
from measuring import compare

from bench.core.block_model import block_model
from bench.methods.blocks import BiasedWalks, SkipGram


def problem(nodes):
    """A graph of ten communities, and a judge of vectors by how well they tell them apart."""
    graph = block_model(nodes, snapshots=1, communities=10, mixing=0.3, churn=0, seed=7)
    snapshot = graph.snapshot(0)

    def judge(vectors):
        from sklearn.linear_model import LogisticRegression
        from sklearn.model_selection import cross_val_score
        from sklearn.preprocessing import scale

        some = np.random.default_rng(0).permutation(len(vectors))[:20_000]
        features, labels = scale(vectors[some].astype(float)), graph.labels_at(0)[some]
        return f"{cross_val_score(LogisticRegression(C=0.01, max_iter=500), features, labels).mean():.3f}"

    return snapshot, judge


def ours(nodes, walks, length):
    def embed(graph):
        rng = np.random.default_rng(0)
        return SkipGram().train(BiasedWalks(walks, length).draw(graph, rng), rng)

    embed(problem(50)[0])
    graph, judge = problem(nodes)
    return lambda: embed(graph), judge


def gensim(nodes, walks, length):
    graph, judge = problem(nodes)
    corpus = BiasedWalks(walks, length).draw(graph, np.random.default_rng(0))
    model, sentences = SkipGram().gensim_model(corpus.tokens.ravel(), seed=0)
    words = [str(node) for node in graph.active]
    return lambda: model.train(sentences, total_examples=len(sentences), epochs=1), lambda _: judge(model.wv[words])


def fastnode2vec(nodes, walks, length):
    from fastnode2vec import Graph, Node2Vec

    def prepare(graph):
        edges = Graph(zip(*list(graph.events)[:2], strict=True), directed=False, weighted=False, verbose=False)
        return Node2Vec(edges, dim=128, walk_length=length, window=10, p=0.25, q=1, workers=1)

    prepare(problem(50)[0]).train(1, verbose=False)
    graph, judge = problem(nodes)
    model = prepare(graph)
    rows = [model.wv.key_to_index[node] for node in graph.active]
    return lambda: model.train(walks, verbose=False), lambda _: judge(model.wv.vectors[rows])


def ensmallen(nodes, walks, length):
    import ensmallen

    graph, judge = problem(nodes)
    table = pd.DataFrame({"source": graph.events.source, "target": graph.events.target}).astype(str).astype(object)
    edges = ensmallen.Graph.from_pd(False, table, edge_src_column="source", edge_dst_column="target")
    # Its window is fixed, and ours is drawn from 1 to 10. At 5 it trains slightly fewer pairs than we do.
    model = ensmallen.models.SkipGram(
        embedding_size=128,
        window_size=5,
        number_of_negative_samples=5,
        walk_length=length,
        iterations=walks,
        return_weight=4.0,
        explore_weight=1.0,
        epochs=1,
        learning_rate=0.025,
        verbose=False,
    )
    rows = np.argsort(np.array(edges.get_node_names(), int))
    return lambda: model.fit_transform(edges), lambda result: judge(result[0][rows])


def main(peers=(gensim, fastnode2vec, ensmallen)):
    contenders = {"dyngraph-bench": ours} | {peer.__name__: peer for peer in peers}
    # Two walks are enough to learn the large graph. With ten, the peers would take over an hour.
    for nodes, walks, length in ((2_000, 10, 80), (200_000, 2, 80)):
        title = f"node2vec on {nodes:,} nodes, {walks} x {length} steps from each"
        compare(title, contenders, nodes, walks, length, quality="accuracy on communities")


if __name__ == "__main__":
    main([globals()[name] for name in sys.argv[1:]] or (gensim, fastnode2vec, ensmallen))
