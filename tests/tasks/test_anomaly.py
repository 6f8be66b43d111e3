from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bench
from bench.core.block_model import block_model
from bench.core.protocols import PAPER, STRICT
from bench.tasks.anomaly import anomaly
from bench.tasks.stars import with_stars
from support import evaluate, stream


def edges_by_name(graph, source, target):
    order = (lambda pair: pair) if graph.directed else sorted
    return {tuple(order((graph.names[u], graph.names[v]))) for u, v in zip(source, target, strict=True)}


@given(st.integers(0, 999), st.sampled_from(["", "directed", "bipartite"]), st.sampled_from([PAPER, STRICT]))
def test_stars_follow_the_protocol(seed, trait, protocol):
    graphs = [nx.gnm_random_graph(60, 90, seed + index, directed=True) for index in range(10)]
    graph = bench.load(graphs, **{trait: True} if trait else {})
    starred, met = with_stars(graph, seed, protocol), set()
    ages = [(2, 0), (3, 1), (4, 2), (7, 0), (8, 1), (9, 2)] if protocol is PAPER else [(t, 0) for t in range(2, 10)]
    assert sorted({(t, age) for t, _, _, age in starred.truth.planted}) == ages
    assert np.array_equal(starred.nodes_seen, graph.nodes_seen)
    assert (np.diff(starred.events.time) >= 0).all()
    for index in range(10):
        _, hubs, leaves, age = starred.truth.planted[starred.truth.planted[:, 0] == index].T
        real, fake = edges_by_name(graph, *graph.edges(index)), edges_by_name(starred, hubs, leaves)
        assert edges_by_name(starred, *starred.edges(index)) == real | fake and not real & fake
        met |= set(map(frozenset, real))
        if 0 in age:
            assert not met & set(map(frozenset, fake))
            sizes = np.unique(hubs, return_counts=True)[1]
            if protocol is PAPER:
                assert sizes.tolist() == [round(0.3 * len(graph.active(index)))]
            else:
                degrees = graph.snapshot(index).adjacency.sum(axis=1)[graph.active(index)]
                assert len(sizes) == 5 and 3 <= sizes.min() <= sizes.max() <= max(3, degrees.max())
        met |= set(map(frozenset, fake))
        if trait == "bipartite":
            assert starred.target_side[leaves].all() and not starred.target_side[hubs].any()


@pytest.mark.parametrize("protocol", [PAPER, STRICT])
def test_a_star_does_not_depend_on_later_snapshots(protocol):
    graph = block_model(80, 12)
    short, full = with_stars(graph.head(8), 3, protocol), with_stars(graph, 3, protocol)
    assert np.array_equal(short.truth.planted, full.truth.planted[full.truth.planted[:, 0] < 8])
    assert short.stream_fingerprint == full.head(8).stream_fingerprint


def test_every_event_has_the_time_weight_and_features_of_a_real_one_of_its_snapshot():
    graph = block_model(80, 6)
    time = graph.events.time
    events = replace(graph.events, weight=(time + 1).astype(np.float32), features=-time[:, None].astype(np.float32))
    starred = with_stars(replace(graph, events=events), 0, STRICT)
    for index in range(6):
        now = starred.events_at(index)
        assert set(now.time) == set(graph.events_at(index).time)
        assert now.weight == pytest.approx(now.time + 1) and now.features[:, 0] == pytest.approx(-now.time)


def test_a_graph_too_small_for_a_star_says_so():
    with pytest.raises(bench.NotApplicable, match="no star fits"):
        with_stars(stream(*["a-b b-c"] * 6), 0, STRICT)


def test_a_constant_embedding_scores_one_half_at_every_step_with_a_star():
    def constant(snapshots, rng):
        for graph in snapshots:
            yield np.ones((graph.num_nodes, 3))

    scores = evaluate(anomaly, constant, block_model(80, 12), trees=3)
    assert scores["auc"] == {7: 0.5, 8: 0.5, 9: 0.5}
    assert [list(scores[f"auc_{age}"]) for age in ("first", "second", "third")] == [[7], [8], [9]]
    assert evaluate(anomaly, constant, block_model(80, 12), STRICT, trees=3) == {
        "auc": dict.fromkeys(range(5, 12), 0.5)
    }


def test_a_stars_rows_in_a_turning_space_are_found_under_strict():
    graph = with_stars(block_model(80, 8), 0, STRICT)

    def knowing(snapshots, rng):
        for snapshot in snapshots:
            vectors = np.tile(rng.normal(size=16), (snapshot.num_nodes, 1))
            vectors[graph.truth.planted[graph.truth.planted[:, 0] == snapshot.index, 1]] *= 10
            yield vectors

    assert min(evaluate(anomaly, knowing, block_model(80, 8), STRICT, trees=10)["auc"].values()) > 0.9
