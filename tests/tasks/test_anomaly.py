import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bench
from bench.core.arrays import pair_keys
from bench.core.block_model import block_model
from bench.core.protocols import STRICT
from bench.tasks.anomaly import anomaly
from bench.tasks.stars import with_stars
from support import evaluate, stream


@given(st.integers(0, 999), st.sampled_from(["", "directed", "bipartite"]))
def test_stars_follow_the_protocol(seed, trait):
    graphs = [nx.gnm_random_graph(60, 60, seed + index, directed=True) for index in range(10)]
    graph = bench.load(graphs, **{trait: True} if trait else {})
    starred = with_stars(graph, seed)
    assert sorted({(t, age) for t, _, _, age in starred.truth.planted}) == [
        (2, 0),
        (3, 1),
        (4, 2),
        (7, 0),
        (8, 1),
        (9, 2),
    ]
    assert np.array_equal(starred.nodes_seen, graph.nodes_seen)
    assert (np.diff(starred.events.time) >= 0).all()
    for index in range(10):
        _, hubs, leaves, _ = starred.truth.planted[starred.truth.planted[:, 0] == index].T
        real, fake = set(graph.edge_keys(index)), set(pair_keys(hubs, leaves, graph.directed))
        assert set(starred.edge_keys(index)) == real | fake and not real & fake
        if index in (2, 7):
            past = graph.head(index + 1).events
            assert len(leaves) == round(0.3 * len(graph.active(index))) and len(set(hubs)) == 1
            assert not set(pair_keys(hubs, leaves, False)) & set(pair_keys(past.source, past.target, False))
        if trait == "bipartite":
            assert graph.target_side[leaves].all() and not graph.target_side[hubs].any()


def test_a_star_does_not_depend_on_later_snapshots():
    graph = block_model(80, 12)
    short, full = with_stars(graph.head(8), 3), with_stars(graph, 3)
    assert np.array_equal(short.truth.planted, full.truth.planted[full.truth.planted[:, 0] < 8])
    assert short.stream_fingerprint == full.head(8).stream_fingerprint


def test_a_graph_too_small_for_a_star_says_so():
    with pytest.raises(bench.NotApplicable, match="no star fits"):
        with_stars(stream(*["a-b b-c"] * 6), 0)


def test_a_constant_embedding_scores_one_half_and_strict_counts_first_sightings_only():
    def constant(snapshots, rng):
        for graph in snapshots:
            yield np.ones((graph.num_nodes, 3))

    scores = evaluate(anomaly, constant, block_model(80, 12), trees=3)
    assert scores["auc"] == {7: 0.5, 8: 0.5, 9: 0.5}
    assert [list(scores[f"auc_{age}"]) for age in ("first", "second", "third")] == [[7], [8], [9]]
    assert evaluate(anomaly, constant, block_model(80, 12), protocol=STRICT, trees=3)["auc"] == {7: 0.5}
