"""Numbers the pairs of a stream in order of first appearance, so that arrays can hold a row per pair."""

import numpy as np
from numba import njit

from bench.core.arrays import Array

ABSENT = -1
_compiled = njit(cache=True, nogil=True)


@njit(inline="always")
def _place(table: Array, key: int) -> int:
    """The row of an open-addressed table that holds a key, or else the free one for it."""
    mask = len(table) - 1
    place = np.int64((np.uint64(key) * np.uint64(0x9E3779B97F4A7C15)) >> np.uint64(32)) & mask
    while table[place, 0] != key and table[place, 1] != ABSENT:
        place = (place + 1) & mask
    return int(place)


@njit(inline="always")
def number_of(table: Array, u: int, v: int) -> int:
    """For compiled code: a pair's number, or ABSENT."""
    return table[_place(table, np.int64(u) << 32 | v), 1]


@_compiled
def _find(table: Array, u: Array, v: Array) -> Array:
    numbers = np.empty(len(u), np.int64)
    for row in range(len(u)):
        numbers[row] = number_of(table, u[row], v[row])
    return numbers


@_compiled
def _add(table: Array, count: int, u: Array, v: Array, numbers: Array) -> int:
    for row in range(len(u)):
        key = np.int64(u[row]) << 32 | v[row]
        place = _place(table, key)
        if table[place, 1] == ABSENT:
            table[place, 0], table[place, 1] = key, count
            count += 1
        numbers[row] = table[place, 1]
    return count


@_compiled
def _move(old: Array, new: Array) -> None:
    for row in range(len(old)):
        if old[row, 1] != ABSENT:
            new[_place(new, old[row, 0])] = old[row]


class PairIndex:
    """Pairs have a direction. Their ends are int64 arrays."""

    def __init__(self) -> None:
        self.table, self.count = np.full((16, 2), ABSENT), 0

    def __len__(self) -> int:
        return self.count

    def add(self, u: Array, v: Array) -> Array:
        """The numbers of these pairs. A new one gets the next."""
        if (needed := 3 * (self.count + len(u)) // 2) >= len(self.table):
            old, self.table = self.table, np.full((1 << needed.bit_length(), 2), ABSENT)
            _move(old, self.table)
        numbers = np.empty(len(u), np.int64)
        self.count = _add(self.table, self.count, u, v, numbers)
        return numbers

    def find(self, u: Array, v: Array) -> Array:
        """The numbers of these pairs, with -1 for one that was never added."""
        return _find(self.table, u, v)
