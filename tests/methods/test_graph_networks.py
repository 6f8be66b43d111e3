"""DySAT, ROLAND and EvolveGCN, and what holds for all neural methods."""

import pickle
import random
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bench
from bench.core.block_model import block_model
from bench.core.events import NodeFeatures
from bench.methods.blocks.neural.settings import Forecasting
from support import stream, vectors

GRAPH = block_model(nodes=30, snapshots=3, degree=5)
FORECASTERS = ["roland", "evolvegcn"]


def with_node_features(values, graph=GRAPH):
    nodes = np.arange(len(values), dtype=np.int32)
    return replace(graph, node_features=NodeFeatures(nodes, np.full(len(nodes), -np.inf), values.astype(np.float32)))


def with_event_features(values):
    return replace(GRAPH, events=replace(GRAPH.events, features=values.astype(np.float32)))


@pytest.mark.parametrize("method", [*FORECASTERS, "dysat", "lstm-node2vec", "dyngraph2vec-aernn[hidden=[4],dim=2]"])
def test_the_seed_decides_and_the_global_generators_are_left_alone(method):
    import keras  # noqa: F401 (importing it may draw)
    import torch

    def states():
        return pickle.dumps([random.getstate(), np.random.get_state(), torch.get_rng_state().numpy()])

    before = states()
    first = vectors(method, GRAPH)[-1]
    assert states() == before
    torch.rand(1)
    assert np.array_equal(vectors(method, GRAPH)[-1], first)
    assert not np.array_equal(vectors(method, GRAPH, seed=1)[-1], first)


@given(st.integers(0, 2**32), st.sampled_from([1, 1000]))
def test_attention_is_a_softmax_over_each_listeners_entries(seed, scale):
    import torch
    from scipy.special import softmax

    from bench.methods.blocks.neural.self_attention import attend

    rng = np.random.default_rng(seed)
    listeners = np.append(np.arange(4), rng.integers(4, size=8))
    logits, values = scale * rng.normal(size=(12, 2)), rng.normal(size=(12, 6))
    heard = attend(*map(torch.from_numpy, (logits, values, listeners)), 4).numpy()
    for listener in range(4):
        own = listeners == listener
        assert heard[listener] == pytest.approx((softmax(logits[own], 0).repeat(3, 1) * values[own]).sum(0))


def test_dysat_looks_back_as_far_as_its_history():
    def last(history, *snapshots):
        return vectors(f"dysat[steps=0,history={history}]", stream("a-b c-d", *snapshots, "a-b c-d"))[-1]

    for history, sees in [(1, False), (2, False), (3, True)]:
        same = np.array_equal(last(history, "a-b c-d", "a-b c-d"), last(history, "a-c b-d", "a-b c-d"))
        assert same != sees


@given(st.integers(0, 2**32), st.booleans(), st.sampled_from([1e-6, 1, 1e6]))
def test_a_convolution_is_the_normalised_adjacency_in_any_unit_of_weight(seed, directed, unit):
    import torch

    from bench.methods.blocks.neural.frames import Framer

    rng, graph = np.random.default_rng(seed), nx.gnm_random_graph(8, 12, seed, directed)
    nx.set_edge_attributes(graph, {edge: unit * rng.uniform(1, 9) for edge in graph.edges}, "weight")
    snapshot = bench.load([graph], directed=directed, weighted=True).snapshot(0)
    frame, eye = Framer("cpu")(snapshot), torch.eye(len(snapshot.active))
    matrix = snapshot.adjacency.toarray() / snapshot.adjacency.data.mean() + eye.numpy()
    matrix /= np.sqrt(np.outer(matrix.sum(1), matrix.sum(0)))
    assert frame.convolve(eye).numpy() == pytest.approx(matrix, abs=1e-5)
    assert frame.convolve(eye, backwards=True).numpy() == pytest.approx(matrix.T, abs=1e-5)


def test_small_degrees_have_a_column_each_and_large_ones_share():
    from bench.methods.blocks.neural.frames import degree_code

    code = degree_code(np.array([0, 1, 15, 16, 19, 20, 32, 4096, 10**7]))
    assert code.argmax(1).tolist() == [0, 1, 15, 16, 16, 17, 20, 48, 48]
    assert (code.sum(1) == 1).all()


@pytest.mark.parametrize("width", [1, 200])
@pytest.mark.parametrize("method", FORECASTERS)
def test_node_features_count_in_any_unit(method, width):
    one, other = np.random.default_rng(0).normal(size=(2, len(GRAPH.names), width))
    usual, rescaled, changed = (
        vectors(f"{method}[steps=0]", with_node_features(values))[-1] for values in (one, 1e6 * one + 1e7, other)
    )
    assert rescaled == pytest.approx(usual, abs=1e-3)
    assert changed != pytest.approx(usual, abs=1e-3)


@pytest.mark.parametrize("method", FORECASTERS)
def test_training_draws_the_vectors_of_a_community_together(method):
    graph = block_model(nodes=90, snapshots=6, degree=8, mixing=0.1, drift=0, churn=0)
    graph = with_node_features(np.random.default_rng(0).normal(size=(90, 32)), graph)
    together = np.equal.outer(*[graph.labels_at(5)] * 2) & ~np.eye(90, dtype=bool)

    def likeness(method):
        last = vectors(method, graph)[-1]
        return np.corrcoef(last - last.mean(0))[together].mean()

    assert likeness(method) > likeness(f"{method}[steps=0]") + 0.2


def test_evolving_weights_do_not_collapse_the_vectors_onto_a_line():
    last = vectors("evolvegcn[lookback=10]", block_model(nodes=60, snapshots=12, degree=6))[-1]
    spreads = np.linalg.svd(last - last.mean(0), compute_uv=False)
    assert spreads[4] > spreads[0] / 20


def test_roland_reads_event_features_in_any_unit():
    one, other = np.random.default_rng(0).normal(size=(2, len(GRAPH.events), 2))
    usual, rescaled, changed = (
        vectors("roland[steps=0]", with_event_features(values))[-1] for values in (one, 1e6 * one + 1e7, other)
    )
    assert rescaled == pytest.approx(usual, abs=1e-3)
    assert changed != pytest.approx(usual, abs=1e-3)


def test_roland_remembers_all_snapshots_and_evolvegcn_its_window():
    def differ(method):
        pasts = (["a-b b-c c-d"], ["a-b a-c a-d"])
        return not np.array_equal(*(vectors(method, stream(*past, *["a-b c-d b-d"] * 2))[-1] for past in pasts))

    assert differ("roland[steps=0]")
    assert differ("evolvegcn[steps=0,lookback=3]")
    assert not differ("evolvegcn[steps=0,lookback=2]")


def fit_free_vectors(graph, **settings):
    """The held-out losses and the final vectors, when the network is a vector per node, started from its class."""
    import torch

    from bench.methods.blocks.neural.next_links import LinkTrainer

    snapshot, rng = graph.snapshot(0), np.random.default_rng(0)
    table = torch.nn.Embedding.from_pretrained(torch.eye(8)[graph.labels_at(0)], freeze=False)
    trainer = LinkTrainer(table, Forecasting(dim=8, learning_rate=0.01, **settings), rng)
    latest = np.zeros((snapshot.num_nodes, 8), np.float32)
    return trainer.fit(lambda: table.weight, snapshot.active, latest, snapshot), table.weight.detach().numpy()


def test_training_learns_links_stops_when_patience_ends_and_keeps_the_best_weights():
    graph = block_model(nodes=90, snapshots=1, degree=20, mixing=0)
    losses, kept = fit_free_vectors(graph, steps=500, patience=15)
    best = int(np.argmin(losses))
    assert losses[0] == pytest.approx(2 * np.log(2), abs=0.2)
    # Knowing three communities gives ln(4/3) + ln(4)/3 = 0.75.
    assert 0.6 < losses[best] < 1
    assert len(losses) == best + 16
    assert np.array_equal(kept, fit_free_vectors(graph, steps=best, patience=15)[1])
