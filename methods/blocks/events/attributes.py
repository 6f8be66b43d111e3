"""Turns the features of nodes or events into a bounded number of columns about a pair."""

import numpy as np

from bench.core.arrays import Array

from .summary_kernels import NEVER

MOST_COLUMNS = 8
_SCREENED_ROWS, _BINS = 8000, 8
_CELLS_AT_ONCE = 2**20


def _views(features: Array, rows: Array) -> list[Array]:
    """The features at each column of `rows`, and how far apart the last two are. A row of -1 gives NaN."""
    views = [np.where(some[:, None] < 0, np.nan, features[some]) for some in rows.T]
    return [*views, np.abs(views[-1] - views[-2])]


def _dependence(values: Array, labels: Array) -> float:
    """Chi-squared between the labels and the values' quantiles, where there is a value."""
    present = ~np.isnan(values)
    values, labels = values[present], labels[present]
    if labels.all() or not labels.any():
        return 0.0
    bins = np.searchsorted(np.sort(values), values) * _BINS // len(values)
    sizes, share = np.bincount(bins), labels.mean()
    excess = np.bincount(bins, labels) - share * sizes
    return float((excess**2 / np.maximum(sizes, 1)).sum() / (share * (1 - share)))


def telling_columns(features: Array, rows: Array, labels: Array) -> Array:
    """The few columns of `features` that say most about the labels, each taken alone."""
    if features.shape[1] <= MOST_COLUMNS:
        return np.arange(features.shape[1])
    sample = slice(None, None, 1 + len(rows) // _SCREENED_ROWS)
    strengths = [
        max(_dependence(view[:, 0], labels[sample]) for view in _views(column[:, None], rows[sample]))
        for column in features.T
    ]
    return np.sort(np.argsort(strengths, kind="stable")[-MOST_COLUMNS:])


def _chunk(features: Array, rows: Array, columns: Array) -> Array:
    *raw, apart = _views(features, rows)
    source, target = raw[-2].astype(float), raw[-1].astype(float)
    lengths = np.linalg.norm(source, axis=1) * np.linalg.norm(target, axis=1)
    cosine = (source * target).sum(axis=1) / np.where(lengths == 0, 1, lengths)
    values = np.column_stack([*(view[:, columns] for view in (*raw, apart)), cosine, apart.sum(axis=1, dtype=float)])
    return np.nan_to_num(values.clip(-NEVER, NEVER), nan=-NEVER).astype(np.float32)


def attributes(features: Array, rows: Array, columns: Array) -> Array:
    """For each pair, the `columns` of its `rows` of `features`, of which the last two are its ends'.

    Then come the ends' differences in those columns, and their cosine and distance in all.
    """
    parts = np.array_split(rows, 1 + len(rows) * features.shape[1] // _CELLS_AT_ONCE)
    return np.concatenate([_chunk(features, part, columns) for part in parts])
