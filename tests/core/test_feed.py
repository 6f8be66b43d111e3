import numpy as np
import pytest

import bench
from bench.core.errors import ContractError
from bench.core.feed import snapshots_of
from support import feed, leads_to_a_graph, stream, vectors

GRAPH = stream("a-b", "b-c", "c-d")


def collects(snapshots, rng):
    for graph in list(snapshots):
        yield np.ones((graph.num_nodes, 2))


def swallows(snapshots, rng):
    for graph in snapshots:
        try:
            next(snapshots)
        except Exception:
            yield np.ones((graph.num_nodes, 2))


def stops(snapshots, rng):
    yield np.ones((next(snapshots).num_nodes, 2))


def returns(snapshots, rng):
    return np.ones((2, 2))


def answering(make):
    def method(snapshots, rng):
        yield from map(make, snapshots)

    return method


def fixes_torch(graph):
    import torch

    torch.manual_seed(42)
    return torch.rand(graph.num_nodes, 2)


def scoring(score):
    return bench.method(answering(lambda graph: score), scores="link-prediction")


def event_method(score):
    return bench.method(answering(lambda events: score), takes="events")


def writes(snapshots, rng):
    for graph in snapshots:
        graph.adjacency.data[:] = 2
        yield graph.adjacency @ np.ones((graph.num_nodes, 1))


def fixed_nodes(snapshots, rng):
    basis = None
    for graph in snapshots:
        basis = rng.normal(size=(graph.num_nodes, 8)) if basis is None else basis
        yield graph.adjacency @ basis


@pytest.mark.parametrize(
    ("method", "message"),
    [
        (collects, "read ahead"),
        (swallows, "read ahead"),
        (stops, "stopped before answering snapshot 1"),
        (returns, "Use `yield`"),
        (answering(lambda graph: np.ones((7, 2))), r"shape \(7, 2\)"),
        (answering(lambda graph: np.ones((2, 1 + graph.index))), "Keep one width"),
        (answering(lambda graph: np.full((2, 2), np.nan)), "NaN"),
        (answering(lambda graph: None), "not a float array"),
    ],
)
def test_a_broken_contract_is_named(method, message):
    with pytest.raises(ContractError, match=message):
        vectors(method, GRAPH)


def test_a_node_left_out_keeps_its_last_vector_and_only_changes_are_stored():
    last = vectors(answering(lambda graph: np.full((2, 1), graph.index + 1)), GRAPH)[-1]
    assert last.ravel().tolist() == [1, 2, 3, 3]
    updates = feed(answering(lambda graph: np.ones((graph.num_nodes, 1)))).updates(snapshots_of(GRAPH))
    assert [update.nodes.tolist() for update in updates] == [[0, 1], [2], [3]]


def test_nothing_that_a_method_is_given_leads_to_the_future():
    def inspects(snapshots, rng):
        for graph in snapshots:
            assert all(array.base is None for array in graph.events)
            assert graph.adjacency.shape == (graph.index + 2,) * 2
            assert not leads_to_a_graph(snapshots, graph)
            yield np.ones((graph.num_nodes, 1))

    assert len(vectors(inspects, GRAPH)) == 3


@pytest.mark.parametrize(
    "hold", [lambda graph: graph, lambda graph: [graph], snapshots_of, lambda graph: lambda: graph]
)
def test_a_graph_held_on_the_gate_itself_would_be_seen(hold):
    def inspects(snapshots, rng):
        for graph in snapshots:
            snapshots.held = hold(GRAPH)
            yield np.full((graph.num_nodes, 1), leads_to_a_graph(snapshots))

    assert vectors(inspects, GRAPH)[-1].all()


@pytest.mark.parametrize(
    ("method", "check", "remedy"),
    [
        (answering(lambda graph: np.ones((3, 2))), "shape", "Yield a row for each"),
        (answering(lambda graph: np.full((graph.num_nodes, 2), np.inf)), "finite values", "division"),
        (
            answering(lambda graph: np.random.default_rng().random((graph.num_nodes, 2))),
            "same seed, same answer",
            "from `rng`",
        ),
        (answering(lambda graph: np.random.seed(42) or np.random.rand(graph.num_nodes, 2)), "seed is heeded", "numpy"),
        (answering(fixes_torch), "seed is heeded", "torch"),
        (writes, "input untouched", "copy()"),
        (collects, "no reading ahead", "Yield once per snapshot"),
        (scoring(lambda u, v: np.bincount(u)[u]), "scores stand alone", "pairs asked with it"),
        (scoring(lambda u, v: (u + v) / (u + v).max()), "scores stand alone", "normalise nothing"),
        (event_method(lambda u, v, t: u - u.mean()), "scores stand alone", "normalise nothing"),
        (event_method(lambda u, v, t: np.ones(3)), "shape", "gave shape (3,)"),
        (event_method(None), "shape", "must yield a function"),
        (event_method(lambda u, v, t: np.arange(30)[u]), "new nodes", "max_nodes"),
        (event_method(lambda u, v, t: 0 * t), "better than chance", "higher scores"),
        (answering(lambda graph: np.full((graph.num_nodes, 2), graph.active.max())), "empty snapshots", "no edges"),
        (fixed_nodes, "new nodes", "grow your arrays"),
        (answering(lambda graph: np.ones((graph.num_nodes, 2))), "better than chance", "row i belongs"),
    ],
)
def test_each_check_catches_its_fault_and_says_how_to_mend_it(method, check, remedy):
    first = next(verdict for verdict in bench.check(method) if verdict.status == "failed")
    assert first.check == check
    assert remedy in first.detail
