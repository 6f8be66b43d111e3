"""A random forest for two classes, on scikit-learn's rules: Gini splits among √features, grown to pure leaves.

A tree sorts each feature once. A node then gets its rows in order by marking their ranks in a bitmap.
"""

import numpy as np
from numba import njit
from numba.cpython.unsafe.numbers import trailing_zeros

from bench.core.arrays import Array

_compiled = njit(cache=True, nogil=True, error_model="numpy")
_LEAF = -1
_LARGEST = np.finfo(np.float32).max
_ROW_BITS = 32
_ROW_MASK = 2**_ROW_BITS - 1


@_compiled
def _keys(features: Array) -> Array:
    """For each feature, integers that sort like its values, with the row in their low half."""
    bits = (features + np.float32(0)).view(np.int32)  # the sum turns -0.0 into 0.0
    keys = np.empty(bits.shape[::-1], np.int64)
    for column in range(bits.shape[1]):
        for row in range(len(bits)):
            value = np.int64(bits[row, column])
            keys[column, row] = (value ^ (value >> 31 & 0x7FFFFFFF)) << _ROW_BITS | row
    return keys


@njit(inline="always", error_model="numpy")
def _best_cut(
    rows: Array, keys: Array, ranks: Array, masses: Array, rare: float, total: float, marks: Array
) -> tuple[float, int, int]:
    """One feature's best cut: its purity, and the rows on each side of it. The purity of a constant is 0."""
    for row in rows:
        marks[ranks[row] >> 6] |= 1 << (ranks[row] & 63)
    best, below, above, last = 0.0, 0, 0, 0
    rare_left = left = 0.0
    for word in range(len(marks)):
        bits, marks[word] = marks[word], 0
        while bits:
            key = keys[64 * word + trailing_zeros(bits)]
            bits &= bits - 1
            if left and key >> _ROW_BITS != last >> _ROW_BITS:
                # The Gini impurity falls as this rises.
                purity = (rare_left**2 * (total - left) + (rare - rare_left) ** 2 * left) / (left * (total - left))
                if purity > best:
                    best, below, above = purity, last, key
            last = key
            rare_left, left = rare_left + masses[key & _ROW_MASK, 0], left + masses[key & _ROW_MASK, 1]
    return best, below & _ROW_MASK, above & _ROW_MASK


@_compiled
def _grow(features: Array, keys: Array, masses: Array, tried: int, rng: np.random.Generator) -> tuple[Array, ...]:
    """Each node's feature, its threshold or a leaf's rare share, and its left child. The right one follows it."""
    count, width = features.shape
    ranks = np.empty((width, count), np.int32)
    for column in range(width):
        for rank in range(count):
            ranks[column, keys[column, rank] & _ROW_MASK] = rank
    rows, columns, marks = np.arange(count), np.arange(width), np.zeros(count // 64 + 1, np.int64)
    feature, value, child = np.full(2 * count, _LEAF), np.zeros(2 * count), np.zeros(2 * count, np.int64)
    spans = [(0, count)]
    for node, (start, stop) in enumerate(spans):
        rare = total = best = 0.0
        for row in rows[start:stop]:
            rare, total = rare + masses[row, 0], total + masses[row, 1]
        value[node] = rare / total
        for drawn in range(width if 0 < rare < total else 0):
            if drawn >= tried and best:
                break
            other = drawn + int(rng.random() * (width - drawn))
            column, columns[other] = columns[other], columns[drawn]
            columns[drawn] = column
            purity, below, above = _best_cut(rows[start:stop], keys[column], ranks[column], masses, rare, total, marks)
            if purity > best:
                best, feature[node] = purity, column
                value[node] = (np.float64(features[below, column]) + features[above, column]) / 2
        if best:
            middle = start
            for place in range(start, stop):
                row, rows[place] = rows[place], rows[middle]
                rows[middle] = row
                middle += features[row, feature[node]] <= value[node]
            child[node] = len(spans)
            spans.append((start, middle))
            spans.append((middle, stop))
    return feature, value, child


@_compiled
def _leaves(feature: Array, value: Array, child: Array, queries: Array) -> Array:
    shares = np.empty(len(queries))
    for query in range(len(queries)):
        node = 0
        while feature[node] != _LEAF:
            node = child[node] + (queries[query, feature[node]] > value[node])
        shares[query] = value[node]
    return shares


def tree_votes(
    features: Array, is_rare: Array, weights: Array, queries: Array, tried: int, rng: np.random.Generator
) -> Array:
    """One tree's chance that each query is rare. A split chooses among `tried` random features."""
    # No threshold lies halfway to a feature that has overflowed.
    features = np.clip(features, -_LARGEST, _LARGEST, dtype=np.float32, order="C")
    keys = _keys(features)
    keys.sort()  # numpy's sort is vectorised, and numba's is not
    masses = np.column_stack([weights * is_rare, weights]).astype(float)
    return _leaves(*_grow(features, keys, masses, tried, rng), queries)


def forest_votes(rare: Array, common: Array, queries: Array, trees: int, rows: int, rng: np.random.Generator) -> Array:
    """The forest's chance that each query is rare. Each tree draws `rows` class-balanced rows."""
    votes, tried = np.zeros(len(queries)), int(np.sqrt(queries.shape[1]))
    for _ in range(trees):
        (common_rows, common_counts), (rare_rows, rare_counts) = (
            np.unique(rng.integers(len(group), size=-(-rows // 2)), return_counts=True) for group in (common, rare)
        )
        features = np.concatenate([common[common_rows], rare[rare_rows]])
        is_rare = np.arange(len(features)) >= len(common_rows)
        votes += tree_votes(features, is_rare, np.concatenate([common_counts, rare_counts]), queries, tried, rng)
    return votes / trees
