"""Small tools for arrays: pairs of nodes as integers, sorted sets, and an array that grows."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

Array = NDArray[Any]


def pair_keys(source: Array, target: Array, directed: bool) -> Array:
    """One integer per node pair, the same for a-b and b-a unless the graph is directed."""
    if not directed:
        source, target = np.minimum(source, target), np.maximum(source, target)
    return source.astype(np.int64) << 32 | target


def pair_ends(keys: Array) -> tuple[Array, Array]:
    return keys >> 32, keys & 0xFFFFFFFF


def distinct(values: Array) -> Array:
    """The sorted distinct values. On integers, sorting is several times as fast as np.unique."""
    ordered = np.sort(values)
    return ordered[np.concatenate([[True], ordered[1:] != ordered[:-1]])[: len(ordered)]]


def contains(ordered: Array, values: Array) -> Array:
    """np.isin, for a sorted array."""
    if not len(ordered):
        return np.zeros(values.shape, bool)
    return ordered[np.minimum(np.searchsorted(ordered, values), len(ordered) - 1)] == values


def union(ordered: Array, more: Array) -> Array:
    """np.union1d, for two arrays that are sorted and distinct already."""
    new = more[~contains(ordered, more)]
    return np.insert(ordered, np.searchsorted(ordered, new), new)


class Growing:
    """An array that gains rows of `fill`, at a constant cost per row. `shape` is that of one row."""

    def __init__(self, *shape: int, dtype: DTypeLike = np.float32, fill: float = 0) -> None:
        self.fill = fill
        self.values = self._store = np.zeros((0, *shape), dtype)

    def __len__(self) -> int:
        return len(self.values)

    def to(self, size: int) -> Array:
        """`values`, with at least `size` rows. A view taken before it grew may be left behind."""
        before = len(self.values)
        if size > len(self._store):
            # Rows in reserve are never touched, so they take no memory.
            self._store = np.zeros((max(size, 2 * before), *self._store.shape[1:]), self._store.dtype)
            self._store[:before] = self.values
        if size > before:
            self.values = self._store[:size]
            if self.fill:
                self.values[before:] = self.fill
        return self.values

    def append(self, rows: Array) -> None:
        start = len(self.values)
        self.to(start + len(rows))[start:] = rows
