"""Ranking metrics from the scores of positives and of negatives. Ties favour neither."""

import numpy as np

from bench.core.arrays import Array


def _labelled(positive: Array, negative: Array) -> tuple[Array, Array]:
    return np.arange(len(positive) + len(negative)) < len(positive), np.concatenate([positive, negative])


def auc(positive: Array, negative: Array) -> float:
    from sklearn.metrics import roc_auc_score

    return float(roc_auc_score(*_labelled(positive, negative)))


def average_precision(positive: Array, negative: Array) -> float:
    from sklearn.metrics import average_precision_score

    return float(average_precision_score(*_labelled(positive, negative)))


def ranks(positive: Array, rivals: Array) -> Array:
    """Each positive's rank against its own row of rivals, from 1. Ties take the middle."""
    higher, as_high = (rivals > positive[:, None]).sum(axis=1), (rivals >= positive[:, None]).sum(axis=1)
    return 1 + (higher + as_high) / 2


def rank_metrics(found: Array) -> dict[str, Array]:
    """Each metric's value for each of these ranks."""
    return {"mrr": 1 / found} | {f"hits_{k}": found <= k for k in (1, 3, 10)}
