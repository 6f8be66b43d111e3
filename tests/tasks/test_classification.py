import numpy as np
from scipy.stats import ortho_group

from bench.core.alignment import align
from bench.core.block_model import block_model
from bench.core.protocols import PAPER, STRICT
from bench.tasks.node_classification import node_classification
from support import evaluate

GRAPH = block_model(120, 8, drift=0)


def mean_f1(method, protocol):
    return np.mean(list(evaluate(node_classification, method, GRAPH, protocol)["macro_f1"].values()))


def test_a_rotation_costs_nothing_under_strict_and_much_under_paper():
    def rotating(snapshots, rng):
        for graph in snapshots:
            yield np.eye(8)[GRAPH.labels_at(0)[graph.active]] @ ortho_group.rvs(8, random_state=rng)

    assert mean_f1(rotating, protocol=STRICT) == 1
    assert mean_f1(rotating, protocol=PAPER) < 0.7


def test_memorising_identities_pays_under_paper_only():
    assert mean_f1("random", protocol=PAPER) > 0.9
    assert mean_f1("random", protocol=STRICT) < 0.45


def test_alignment_undoes_a_rotation_and_leaves_unspanned_directions_alone():
    reference = np.random.default_rng(0).normal(size=(20, 5))
    assert np.allclose(align(reference @ ortho_group.rvs(5, random_state=1), reference), reference, atol=1e-5)
    few_shared = np.concatenate([reference[:2], np.zeros((18, 5))])
    assert np.allclose(align(reference, few_shared), reference, atol=1e-4)
