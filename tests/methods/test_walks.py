import tracemalloc

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bench
from bench.methods.blocks import BiasedWalks, Walks
from bench.methods.blocks.walks.temporal import History
from bench.methods.ctdne import walks_in_time
from support import stream


def named_walks(graph, walks, index=0):
    corpus = walks.draw(graph.snapshot(index), np.random.default_rng(0))
    return np.array([*np.array(graph.names)[corpus.nodes], ""])[corpus.tokens]


def test_a_directed_step_is_near_only_if_the_last_node_points_at_it():
    walks = named_walks(stream("t-v t-x v-x v-y", directed=True), BiasedWalks(20_000, 4, p=1, q=2))
    after = walks[(walks[:, 0] == "t") & (walks[:, 1] == "v")]
    assert (after[:, 2] == "x").mean() == pytest.approx(2 / 3, abs=0.015)
    assert set(after[:, 3]) == {""}  # x and y are dead ends


def test_steps_follow_weights():
    events = pd.DataFrame({"source": "a", "target": list("bcd"), "time": 0, "weight": [0, 2, 6]})
    walks = named_walks(bench.load(events, weighted=True, snapshots=1), Walks(20_000, 2))
    second = walks[walks[:, 0] == "a", 1]
    assert [(second == node).mean() for node in "bcd"] == pytest.approx([0, 0.25, 0.75], abs=0.01)


@given(
    seed=st.integers(0, 99),
    p=st.sampled_from([0.001, 0.25, 1, 4, 1000]),
    q=st.sampled_from([0.001, 0.5, 1, 2, 1000]),
    directed=st.booleans(),
    weighted=st.booleans(),
)
def test_second_order_steps_match_the_definition(seed, p, q, directed, weighted):
    source = nx.gnm_random_graph(5, 12 if directed else 7, seed, directed)
    nx.set_edge_attributes(source, {edge: 1 + (seed + sum(edge)) % 4 for edge in source.edges}, "weight")
    snapshot = bench.load([source], directed=directed, weighted=weighted).snapshot(0)
    matrix = snapshot.adjacency.toarray()
    tokens = BiasedWalks(8000, 3, p, q).draw(snapshot, np.random.default_rng(seed)).tokens
    for last, node in zip(*matrix.nonzero(), strict=True):
        following = tokens[(tokens[:, 0] == last) & (tokens[:, 1] == node), 2]
        odds = matrix[node] * np.where(np.arange(len(matrix)) == last, 1 / p, np.where(matrix[last] > 0, 1, 1 / q))
        if not odds.any():
            assert (following == -1).all()
            continue
        seen = np.bincount(following, minlength=len(matrix)) / len(following)
        assert seen == pytest.approx(odds / odds.sum(), abs=2.5 / np.sqrt(len(following)))


def test_a_large_star_needs_no_second_order_tables():
    snapshot = bench.load([nx.star_graph(20_000)]).snapshot(0)
    tracemalloc.start()
    tokens = BiasedWalks(q=2).draw(snapshot, np.random.default_rng(0)).tokens
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert tokens.shape == (200_010, 81)
    assert peak < 2**28


def history_of(graph, length):
    past = History(length)
    for index in range(len(graph)):
        past.add(graph.snapshot(index))
    return past


def test_a_temporal_walk_takes_one_neighbour_per_snapshot_oldest_first():
    graph = stream("v-z", "v-a", "x-y", "v-b", "v-c")
    walks = history_of(graph, 4).walks(2, np.random.default_rng(0))
    # c has met one node only, so its walks are too short.
    assert np.array([*graph.names, ""])[walks].tolist() == [["a", "b", "c", ""]] * 2


def test_automatic_history_reaches_back_to_where_edges_recur():
    assert history_of(stream(*["a-b", "c-d", "e-f", "g-h"] * 3), "auto").length == 5
    assert history_of(stream(*["a-b"] * 6), "auto").length == 2


def test_ctdne_walks_only_forward_in_time():
    events = pd.DataFrame({"source": list("abcc"), "target": list("bcde"), "time": [1, 2, 2, 3]})
    graph = bench.load(events, snapshots=1, directed=True)
    tokens = walks_in_time(graph.events, 5, True, 80, 3000, np.random.default_rng(0))
    assert set("".join([*graph.names, " "][token] for token in tokens).split()) == {"abce", "bce", "cd", "ce"}
