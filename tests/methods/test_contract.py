"""What holds for every registered method. A new method is tested here without being named."""

from dataclasses import replace

import networkx as nx
import numpy as np
import pytest

import bench
from bench.core.feed import matrices, snapshots_of
from bench.core.plugins import Method
from bench.discovery.registry import registered
from support import EMBEDDERS, METHODS, feed, stream, vectors

STATIC = {"deepwalk", "node2vec", "random"}


def random_graphs(seeds, nodes=25):
    return [nx.gnm_random_graph(nodes, 3 * nodes, seed) for seed in seeds]


@pytest.mark.parametrize("method", [*METHODS, "lstm-node2vec[attention=true,history=auto,encoder_layers=2]"])
def test_passes_every_check(method):
    verdicts = bench.check(method)
    assert [verdict for verdict in verdicts if verdict.status == "failed"] == []
    assert sum(verdict.status == "passed" for verdict in verdicts) >= 7


@pytest.mark.parametrize("method", EMBEDDERS)
def test_later_snapshots_leave_earlier_vectors_alone(method):
    past = random_graphs(range(5))
    one = vectors(method, bench.load([*past, *random_graphs([5])]))
    other = vectors(method, bench.load([*past, *random_graphs([6, 7], nodes=40)]))
    assert all(np.array_equal(a, b) for a, b in zip(one[:5], other[:5], strict=True))
    assert one[5].shape != other[5].shape


@pytest.mark.parametrize("method", EMBEDDERS)
def test_nodes_arrive_and_leave(method):
    graph = stream("", "a-b", "a-b b-c", "b-c", "")
    answers = vectors(method, graph)
    assert [len(graph.active(index)) for index in range(5)] == [0, 2, 3, 2, 0]
    assert [len(matrix) for matrix in answers] == [0, 2, 3, 3, 3]
    assert np.array_equal(answers[3], answers[4])


@pytest.mark.parametrize("method", EMBEDDERS)
def test_temporal_methods_use_their_history_and_static_ones_do_not(method):
    def last_vectors(seeds):
        run = feed(method)

        def snapshots():
            for index, graph in enumerate(random_graphs([*seeds, 9])):
                graph.add_edges_from(nx.cycle_graph(25).edges)  # all nodes are active throughout
                if index == len(seeds):
                    run.rng.bit_generator.state = np.random.default_rng(1).bit_generator.state
                source, target = np.array(graph.edges, np.int32).T
                events = bench.Events(
                    source, target, np.full(len(source), float(index)), np.ones(len(source), np.float32)
                )
                yield replace(
                    bench.TemporalGraph(events, np.array([0, len(source)]), [""] * 25).snapshot(0), index=index
                )

        return list(matrices(run.updates(snapshots())))[-1]

    assert np.array_equal(last_vectors([0, 1]), last_vectors([2, 3])) == (method in STATIC)


@pytest.mark.parametrize("trait", ["directed", "weighted"])
@pytest.mark.parametrize(
    "method", [name for name in METHODS if name not in ("random", "edgebank", "adamic-adar", "new-edge")]
)
def test_directions_and_weights_are_honoured_or_refused(method, trait):
    if trait in registered(Method)[method].plugin.refuses:
        pytest.skip("refused by name")
    graphs = [nx.gnm_random_graph(20, 70, seed, directed=True) for seed in range(3)]
    for graph in graphs:
        nx.set_edge_attributes(graph, {edge: 1 + sum(edge) % 7 for edge in graph.edges}, "weight")

    def answer(**options):
        graph = bench.load(graphs, **options)
        if method in EMBEDDERS:
            return vectors(method, graph)[-1]
        return list(feed(method).scorers(snapshots_of(graph)))[-1](*np.triu_indices(20, 1))

    assert not np.array_equal(answer(), answer(**{trait: True}))
