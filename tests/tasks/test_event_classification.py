from dataclasses import replace

import numpy as np
import pytest

from bench.core.block_model import block_model
from bench.core.graph import Truth
from bench.core.protocols import STRICT
from bench.tasks.event_classification import FEWEST, _pooled, event_classification
from bench.tasks.node_classification import node_classification
from support import evaluate

GRAPH = block_model(120, 10)
COUNT = len(GRAPH.events)


def labelled(labels, features=None):
    events = GRAPH.events if features is None else replace(GRAPH.events, features=features.astype(np.float32))
    return replace(GRAPH, events=events, truth=Truth(event_labels=labels.astype(np.int8)))


def mean_of(method, graph, metric="auc"):
    return np.mean(list(evaluate(event_classification, method, graph, STRICT, trees=40)[metric].values()))


@pytest.mark.parametrize("method", ["random", "fading-rp", "node2vec", "degree-jump", "new-edge"])
def test_coin_toss_labels_score_at_chance(method):
    tosses = np.random.default_rng(0).random(COUNT) < 0.3
    assert mean_of(method, labelled(tosses)) == pytest.approx(0.5, abs=0.04)


def test_a_rare_label_that_one_feature_gives_away_is_found_with_that_feature_only():
    features = np.random.default_rng(0).normal(size=(COUNT, 3))
    labels = np.abs(features[:, 1]) > 2
    assert mean_of("random", labelled(labels, features)) > 0.9
    assert mean_of("random", labelled(labels, features[:, [0, 2]])) < 0.6


def test_a_method_cannot_tell_which_labels_a_stream_has():
    assert labelled(np.zeros(COUNT)).stream_fingerprint == labelled(np.arange(COUNT) % 2).stream_fingerprint


def test_unlabelled_events_are_left_out():
    labels = np.where(np.arange(COUNT) % 2, -1, np.arange(COUNT) % 8 == 0)
    assert mean_of("new-edge", labelled(labels), "positives") == pytest.approx(0.25, abs=0.01)


@pytest.mark.parametrize(
    ("positives", "expected"),
    [([FEWEST, 4, 0, 6, FEWEST, 1], [(0, FEWEST), (3, 10), (5, FEWEST + 1)]), ([1, 0, 2], [(2, 3)])],
)
def test_steps_with_too_few_of_a_class_are_pooled(positives, expected):
    steps = [(index, np.ones(count), np.zeros(50)) for index, count in enumerate(positives)]
    assert [(index, len(true)) for index, true, _ in _pooled(steps)] == expected


@pytest.mark.parametrize("rare", [0, 1])
def test_two_classes_of_nodes_get_auc_and_the_rarer_ones_ap(rare):
    nodes = np.arange(len(GRAPH.names))
    classes = np.where(nodes % 5 == 0, rare, 1 - rare)
    graph = replace(GRAPH, truth=Truth(["a", "b"], np.column_stack([0 * nodes, nodes, classes])))

    def giving(values):
        def method(snapshots, rng):
            for snapshot in snapshots:
                yield values[: snapshot.num_nodes, None]

        scores = evaluate(node_classification, method, graph, STRICT)
        return [np.mean(list(scores[metric].values())) for metric in ("auc", "ap")]

    assert giving(classes) == [1, 1]
    assert giving(0 * classes) == pytest.approx([0.5, 0.2], abs=0.03)
    assert "auc" not in evaluate(node_classification, "random", GRAPH, STRICT)
