"""Trainable matrices that grow with the node count, under an Adam of their own.

A step touches only the rows that had a gradient, so its cost does not depend on the table's size.
"""

import numpy as np
from numba import njit

from bench.core.arrays import Array, Growing

_compiled = njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
_real = np.float32
_BETA2, _EPSILON = 0.999, _real(1e-7)
# Keeps the moments clear of denormal numbers, which are slow.
_TINY = _real(1e-30)


@njit(inline="always", fastmath=True, error_model="numpy")
def _slope(gradient: np.float32, value: np.float32, penalty: np.float32) -> np.float32:
    return gradient + penalty * (_real(2) * value + _real(value > 0) - _real(value < 0))


@_compiled
def _adam_on_rows(
    values: Array,
    squares: Array,
    touched: Array,
    rows: Array,
    order: Array,
    origins: Array,
    factors: Array,
    repeats: Array,
    upstream: Array,
    step: int,
    rate: float,
    penalty: float,
) -> None:
    """Adam would spread a gradient's effect over the next steps, through its momentum. A row that
    is not visited again gets all of it at once, and its second moment decays for the steps it missed.
    """
    gradient, scale = np.zeros(values.shape[1], np.float32), _real(rate * np.sqrt(1 - _BETA2**step))
    merged, visits = 0, _real(0)
    for place, entry in enumerate(order):
        row, source, factor = rows[entry], upstream[origins[entry]], factors[entry]
        merged, visits = merged + 1, visits + repeats[entry]
        for k in range(len(gradient)):
            gradient[k] += factor * source[k]
        if place + 1 == len(order) or rows[order[place + 1]] != row:
            value, square, decay = values[row], squares[row], _real(_BETA2 ** (step - touched[row]))
            share, touched[row] = _real((1 - _BETA2) * merged / visits), step
            merged, visits = 0, _real(0)
            for k in range(len(gradient)):
                slope = _slope(gradient[k], value[k], _real(penalty))
                square[k] = decay * square[k] + (share * slope * slope + _TINY)
                value[k] -= scale * slope / (np.sqrt(square[k]) + _EPSILON)
                gradient[k] = 0


@_compiled
def _brake(values: Array, rows: Array, before: Array, gradient: Array, direction: Array, stiffness: Array) -> None:
    for entry, row in enumerate(rows):
        value, start, gain, shift = values[row], before[entry], _TINY, _real(0)
        for k in range(len(value)):
            gain -= gradient[entry, k] * (value[k] - start[k])
            shift += direction[k] * (value[k] - start[k])
        gain = max(gain, _TINY)
        share = gain / (gain + _real(2) * stiffness[entry] * shift * shift)
        for k in range(len(value)):
            value[k] = start[k] + share * (value[k] - start[k])


@_compiled
def _multiply(values: Array, rows: Array, origins: Array, factors: Array, out: Array) -> None:
    for entry in range(len(rows)):
        total, value, factor = out[origins[entry]], values[rows[entry]], factors[entry]
        for k in range(len(total)):
            total[k] += factor * value[k]


def glorot(rng: np.random.Generator, shape: tuple[int, ...], fans: int | None = None) -> Array:
    values = rng.random(shape, np.float32)
    values -= 0.5
    values *= 2 * np.sqrt(6 / (fans or sum(shape)))
    return values


class Table:
    """A row per node, with `penalty` times its L1 and squared L2 norms added to the loss."""

    def __init__(self, width: int, rate: float, penalty: float = 0.0) -> None:
        self._values, self._squares, self._touched = Growing(width), Growing(width), Growing(dtype=np.int64)
        self.steps = 0
        self.width, self.rate, self.penalty = width, float(rate), float(penalty)

    def __len__(self) -> int:
        return len(self._values)

    def __getitem__(self, rows: Array) -> Array:
        return self._values.values.take(rows, axis=0)

    def __setitem__(self, rows: Array | slice, values: Array) -> None:
        self._values.values[rows] = values

    def append(self, values: Array) -> None:
        self._values.append(values)
        self._squares.to(len(self))
        self._touched.to(len(self))

    def multiply(self, rows: Array, origins: Array, factors: Array, count: int) -> Array:
        """X @ table, for the sparse X of `count` rows that has X[origins, rows] = factors."""
        out = np.zeros((count, self.width), np.float32)
        _multiply(self._values.values, rows.astype(np.int64), origins.astype(np.int64), factors, out)
        return out

    def step(
        self,
        rows: Array,
        upstream: Array,
        origins: Array | None = None,
        factors: Array | None = None,
        repeats: Array | None = None,
    ) -> None:
        """Descend, given the gradient of `table[rows]`, or of `multiply(rows, origins, factors)`.

        `repeats` says how many separate visits each entry's gradient is the sum of. Adam would
        otherwise normalise their number away.
        """
        rows = rows.astype(np.int64).ravel()
        origins = np.arange(len(rows)) if origins is None else origins.astype(np.int64)
        factors, repeats = (np.ones(len(rows), np.float32) if each is None else each for each in (factors, repeats))
        upstream = np.ascontiguousarray(upstream).reshape(-1, self.width)
        entries = rows, np.argsort(rows, kind="stable"), origins, factors, repeats
        self.steps += 1
        arrays = self._values.values, self._squares.values, self._touched.values
        _adam_on_rows(*arrays, *entries, upstream, self.steps, self.rate, self.penalty)

    def brake(self, rows: Array, before: Array, gradient: Array, direction: Array, stiffness: Array) -> None:
        """Shorten the last step of these rows, so that it stops short of the minimum along its way.

        The loss is taken to bend as stiffness × (direction · step)². A step that stands for many
        would overshoot, where each of the many would have seen the gradient turn.
        """
        _brake(self._values.values, rows.astype(np.int64), before, gradient, direction, stiffness)
