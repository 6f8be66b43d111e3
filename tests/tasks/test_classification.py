from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import ortho_group

from bench.core.alignment import align
from bench.core.block_model import block_model
from bench.core.graph import Truth
from bench.core.protocols import DEFAULT, PAPER, STRICT
from bench.tasks.node_classification import node_classification
from support import evaluate, stream

GRAPH = block_model(120, 8, drift=0)


def mean_f1(method, protocol, graph=GRAPH):
    return np.mean(list(evaluate(node_classification, method, graph, protocol)["macro_f1"].values()))


@pytest.mark.parametrize("turns", [False, True])
def test_a_perfect_method_scores_1_under_strict_whether_or_not_it_turns(turns):
    graph = block_model(120, 8, drift=0.1)

    def perfect(snapshots, rng):
        for snapshot in snapshots:
            turn = ortho_group.rvs(8, random_state=rng) if turns else np.eye(8)
            yield np.eye(8)[graph.labels_at(snapshot.index)[snapshot.active]] @ turn

    assert mean_f1(perfect, STRICT, graph) == 1
    assert (mean_f1(perfect, PAPER, graph) < 0.7) == turns


@pytest.mark.parametrize("method", ["random", "fading-rp", "node2vec-warm"])
def test_coin_toss_labels_cannot_be_learned_by_default(method):
    tosses = np.random.default_rng(0).integers(2, size=len(GRAPH.names))
    labels = np.column_stack([np.zeros_like(tosses), np.arange(len(tosses)), tosses])
    assert mean_f1(method, DEFAULT, replace(GRAPH, truth=Truth(["heads", "tails"], labels))) < 0.6


def test_a_class_of_one_node_is_left_out():
    graph = stream(*["a-b b-c c-d d-e"] * 2, labels=dict(zip("abcde", "xxyyz", strict=True)))

    def perfect(snapshots, rng):
        for _ in snapshots:
            yield np.eye(3)[graph.labels_at(0)]

    assert mean_f1(perfect, STRICT, graph) == 1


def test_memorising_identities_pays_under_paper_only():
    assert mean_f1("random", protocol=PAPER) > 0.9
    assert mean_f1("random", protocol=STRICT) < 0.45


def test_alignment_undoes_a_rotation_and_leaves_unspanned_directions_alone():
    reference = np.random.default_rng(0).normal(size=(20, 5))
    assert np.allclose(align(reference @ ortho_group.rvs(5, random_state=1), reference), reference, atol=1e-5)
    few_shared = np.concatenate([reference[:2], np.zeros((18, 5))])
    assert np.allclose(align(reference, few_shared), reference, atol=1e-4)
