import networkx as nx
import numpy as np
import pytest
from scipy.special import expit

import bench
from bench.core.block_model import block_model
from bench.methods.blocks import BiasedWalks, Corpus, SkipGram

GRAPH = block_model(nodes=200, snapshots=1, churn=0)


def corpus(walks=10):
    return BiasedWalks(walks).draw(GRAPH.snapshot(0), np.random.default_rng(0))


@pytest.mark.parametrize("trainer", ["fast", "gensim"])
def test_zero_epochs_return_the_start_and_one_moves_it(trainer):
    walks, rng = corpus(1), np.random.default_rng(0)
    start = rng.normal(size=(len(walks.nodes), 16)).astype(np.float32)
    assert np.array_equal(SkipGram(16, epochs=0, trainer=trainer).train(walks, rng, start), start)
    moved = SkipGram(16, trainer=trainer).train(walks, rng, start)
    assert (moved != start).any(axis=1).all()
    assert np.corrcoef(moved.ravel(), start.ravel())[0, 1] > 0.8  # from a random start, about 0


def test_one_pair_moves_as_the_gradient_says():
    """In the walk 0, 0 every negative is the centre itself and is skipped, which leaves two positive steps."""
    rng = np.random.default_rng(0)
    vector, output = rng.normal(size=(2, 1, 37)).astype(np.float32) / 2
    context = output.copy()
    trained = SkipGram(37, subsample=0).train(Corpus(np.arange(1), np.array([[0, 0]])), rng, vector, context)
    for _ in range(2):
        gradient = 0.025 * (1 - expit(np.vdot(vector, output)))
        vector, output = vector + gradient * output, output + gradient * vector
    assert trained == pytest.approx(vector, abs=1e-5)
    assert context == pytest.approx(output, abs=1e-5)


@pytest.mark.parametrize(("dim", "negatives", "window"), [(128, 5, 10), (7, 1, 3), (50, 13, 5)])
def test_the_vectors_have_gensims_geometry(dim, negatives, window):
    def geometry(trainer):
        vectors = SkipGram(dim, window, negatives, trainer=trainer).train(corpus(), np.random.default_rng(0))
        return (np.linalg.norm(vectors, axis=1).mean(), np.linalg.norm(vectors.mean(axis=0)), vectors @ vectors.T)

    ours, theirs = geometry("fast"), geometry("gensim")
    assert ours[:2] == pytest.approx(theirs[:2], rel=0.08)
    assert np.corrcoef(ours[2].ravel(), theirs[2].ravel())[0, 1] > 0.9


def test_warm_starts_on_a_graph_of_hubs_stay_bounded():
    """gensim's longest vector is about 12 after 40 rounds here."""
    tree, rng, vectors = bench.load([nx.barabasi_albert_graph(1000, 1, 0)]).snapshot(0), np.random.default_rng(0), None
    for _ in range(40):
        vectors = SkipGram().train(BiasedWalks(3).draw(tree, rng), rng, start=vectors)
    assert 10 < np.linalg.norm(vectors, axis=1).max() < 15


def test_tokens_out_of_range_are_refused_before_compiled_code_sees_them():
    with pytest.raises(ValueError, match="positions"):
        SkipGram().train(Corpus(np.arange(2), np.array([[0, 2]])), np.random.default_rng(0))


def test_threads_change_no_walk_and_keep_the_quality(monkeypatch):
    def trained():
        walks = corpus()
        vectors = SkipGram(32).train(walks, np.random.default_rng(0))
        return walks.tokens, (vectors @ vectors.T).ravel()

    alone = trained()
    monkeypatch.setenv("BENCH_THREADS", "2")
    together = trained()
    assert np.array_equal(alone[0], together[0])
    assert np.corrcoef(alone[1], together[1])[0, 1] > 0.9
