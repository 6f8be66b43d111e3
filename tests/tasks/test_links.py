import itertools
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import ortho_group

import bench
from bench.core.arrays import pair_ends
from bench.core.block_model import block_model
from bench.core.protocols import PAPER, STRICT
from bench.tasks.link_prediction import link_prediction
from bench.tasks.metrics import auc, average_precision, rank_metrics, ranks
from bench.tasks.pairs import PairSpace, historical_negatives
from bench.tasks.reservoir import Reservoir
from bench.tasks.snapshot_links import steps
from support import evaluate, stream

RNG = np.random.default_rng(0)


def constant(snapshots, rng):
    for graph in snapshots:
        yield np.full((graph.num_nodes, 5), 0.3)


def named(graph, keys):
    return {"".join(sorted(graph.names[node] for node in pair)) for pair in zip(*pair_ends(keys), strict=True)}


def test_ties_favour_nobody():
    positive, negative = np.ones(1), np.ones(9)
    assert (auc(positive, negative), average_precision(positive, negative)) == (0.5, 0.1)
    assert rank_metrics(ranks(positive, negative[None])) == {
        "mrr": [2 / 11],
        "hits_1": [0],
        "hits_3": [0],
        "hits_10": [1],
    }


def test_mrr_does_not_depend_on_the_batch():
    positive, rivals = np.array([0.9, 0.3]), np.array([[0.1, 0.2], [0.5, 0.1]])
    apart = [1 / ranks(positive[[row]], rivals[[row]]) for row in range(2)]
    assert (1 / ranks(positive, rivals)).mean() == np.mean(apart) == 0.75


def test_historical_negatives_are_the_lapsed_edges():
    graph = stream("a-b c-d", "a-b")
    assert named(graph, historical_negatives(graph.edge_keys(0), graph.edge_keys(1), 5, RNG)) == {"cd"}


def test_a_crowded_graph_gives_what_negatives_it_has_and_reports_the_shortfall():
    graph = stream(*["a-b a-c a-d b-c b-d"] * 4)
    assert named(graph, PairSpace(graph, np.arange(4)).sample(5, graph.edge_keys(0), RNG)) == {"cd"}
    assert evaluate(link_prediction, "recency", graph)["negative_shortfall"] == {2: 0.8, 3: 0.8}


@given(
    st.integers(0, 999),
    st.integers(1, 40),
    st.sampled_from(["", "directed", "bipartite", "cumulative"]),
    st.sampled_from([PAPER, STRICT]),
)
def test_pairs_are_what_the_protocol_says(seed, edges, trait, protocol):
    graphs = [nx.gnm_random_graph(8 + 2 * index, edges, seed + index, directed=True) for index in range(4)]
    graph = bench.load(graphs, **{trait: True} if trait else {})
    for step in steps(bench.Evaluation(graph, seed, protocol)):
        now, before = set(graph.edge_keys(step.index)), set(graph.edge_keys(step.index - 1))
        eligible = set(
            itertools.chain(*map(graph.active, range(0 if protocol is STRICT else step.index - 1, step.index)))
        )
        wanted = now - before if graph.cumulative else now
        assert set(step.positive) == {key for key in wanted if set(pair_ends(key)) <= eligible}
        assert len(set(step.negative)) == len(step.negative) <= len(step.positive)
        for keys in (step.negative, step.historical, step.rivals.ravel()):
            u, v = step.space.ends(keys)
            assert not now & set(keys) and {*u, *v} <= eligible and (u != v).all()
            if trait == "bipartite":
                assert graph.target_side[v].all() and not graph.target_side[u].any()
        for positive, rivals in zip(step.positive[step.ranked], step.rivals, strict=True):
            assert set(pair_ends(positive)).intersection(*({*pair_ends(key)} for key in rivals))


@pytest.mark.parametrize("protocol", [PAPER, STRICT])
def test_a_constant_embedding_scores_one_half(protocol):
    scores = evaluate(link_prediction, constant, block_model(60, 6), protocol)
    assert scores["auc"] == {3: 0.5, 4: 0.5, 5: 0.5}


def test_vectors_that_hold_their_own_snapshot_cannot_predict_an_unrelated_next_one():
    def memorise(snapshots, rng):
        for graph in snapshots:
            values, basis = np.linalg.eigh(graph.adjacency.toarray() + 20 * np.eye(graph.num_nodes))
            yield np.pad(basis * np.sqrt(values), ((0, 0), (0, 60 - graph.num_nodes)))

    unrelated = bench.load([nx.gnm_random_graph(60, 400, seed) for seed in range(10)])
    assert np.mean(list(evaluate(link_prediction, memorise, unrelated)["auc"].values())) == pytest.approx(0.5, abs=0.04)
    repeated = bench.load([nx.gnm_random_graph(60, 400, 0)] * 10)
    assert min(evaluate(link_prediction, memorise, repeated)["auc"].values()) > 0.95


def test_rivals_are_uniform_over_a_sources_non_edges_even_beside_a_hub():
    graph = stream(" ".join(f"hub-{leaf}" for leaf in "abcdef") + " a-b a-g")
    sources = np.array([graph.names.index(name) for name in ("hub", "a")])
    rows, rivals = PairSpace(graph, np.arange(8)).rivals(sources, 4000, graph.edge_keys(0), RNG)
    assert rows.tolist() == [0, 1]
    assert [named(graph, row) for row in rivals] == [{"ghub"}, {"ac", "ad", "ae", "af"}]
    assert np.unique(rivals[1], return_counts=True)[1] == pytest.approx(1000, abs=90)


@pytest.mark.parametrize("turns", [False, True])
def test_the_read_out_follows_the_method_and_a_turning_space_costs_nothing(turns):
    graph = block_model(150, 10, communities=5, mixing=0, drift=0.3, churn=0)

    def foreseeing(snapshots, rng):
        for snapshot in snapshots:
            turn = ortho_group.rvs(8, random_state=rng) if turns else np.eye(8)
            yield np.eye(8)[graph.labels_at(snapshot.index + 1)[: snapshot.num_nodes]] @ turn

    # All edges and about a seventh of the non-edges lie within a community, and those tie.
    assert np.mean(list(evaluate(link_prediction, foreseeing, graph, STRICT)["auc"].values())) > 0.9


def test_the_choice_of_read_out_owes_nothing_to_the_step_itself_or_to_later_ones():
    graph = block_model(80, 10)
    shorter = replace(graph.head(8), first_scored=graph.scored_steps.start)
    whole, part = (evaluate(link_prediction, "fading-rp", one, STRICT) for one in (graph, shorter))
    assert {"read_out_own", "read_out_aligned", "read_out_invariants"} <= set(part)
    assert all(part[metric].items() <= whole[metric].items() for metric in part)


def test_strict_scores_new_repeated_and_historical_apart():
    graph = stream("a-b c-d e-f g-h", "a-b c-d e-f g-h", "a-b a-c", history=2)
    scores = {
        name: by_step[2]
        for name, by_step in evaluate(link_prediction, "edgebank", graph.head(3), protocol=STRICT).items()
    }
    # Both historical negatives are in the bank: a-b ties with them, and a-c loses.
    assert scores["auc_historical"] == 0.25
    assert scores["auc_repeated"] == scores["auc_new"] + 0.5
    assert scores["historical_shortfall"] == 0


def test_empty_steps_have_no_score():
    edges = "a-b c-d e-f"
    assert list(
        evaluate(link_prediction, "recency", stream(edges, edges, edges, "", edges, edges, history=2))["auc"]
    ) == [2, 5]


def test_the_reservoir_is_uniform_over_time():
    reservoir = Reservoir(2000, np.random.default_rng(0))
    for step in range(10):
        reservoir.add(np.full(1500, step % 2 == 1), lambda kept, step=step: np.full((len(kept), 1), step))
    assert np.bincount(reservoir.features[:, 0].astype(int)) == pytest.approx(200, abs=45)
    assert np.array_equal(reservoir.labels, reservoir.features[:, 0] % 2 == 1)
