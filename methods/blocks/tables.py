"""Trainable matrices that grow with the node count, and the Adam step that all neural methods share.

A step touches only the rows that had a gradient, so its cost does not depend on the table's size.
"""

import numpy as np
from numba import njit

from bench.graph import Array

_compiled = njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
_BETA1, _BETA2, _EPSILON = 0.9, 0.999, 1e-7


@_compiled
def _adam(
    value: Array, mean: Array, square: Array, gradient: Array, step: int, rate: float, penalty: float
) -> None:
    real = np.float32
    scale, shrink = real(rate * np.sqrt(1 - _BETA2**step) / (1 - _BETA1**step)), real(penalty)
    for k in range(len(value)):
        slope = gradient[k] + shrink * (real(2) * value[k] + real(value[k] > 0) - real(value[k] < 0))
        # The tiny terms keep the moments clear of denormal numbers, which are slow.
        mean[k] = real(_BETA1) * mean[k] + (real(1 - _BETA1) * slope + real(1e-30))
        square[k] = real(_BETA2) * square[k] + (real(1 - _BETA2) * slope * slope + real(1e-30))
        value[k] -= scale * mean[k] / (np.sqrt(square[k]) + real(_EPSILON))


@_compiled
def _step_rows(
    values: Array,
    means: Array,
    squares: Array,
    steps: Array,
    rows: Array,
    order: Array,
    origins: Array,
    factors: Array,
    upstream: Array,
    rate: float,
    penalty: float,
) -> None:
    gradient = np.zeros(values.shape[1], np.float32)
    for place, entry in enumerate(order):
        row, source, factor = rows[entry], upstream[origins[entry]], factors[entry]
        for k in range(len(gradient)):
            gradient[k] += factor * source[k]
        if place + 1 == len(order) or rows[order[place + 1]] != row:
            steps[row] += 1
            _adam(values[row], means[row], squares[row], gradient, steps[row], rate, penalty)
            gradient[:] = 0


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


class Weights:
    """A dense array under Adam, with `penalty` times its L1 and squared L2 norms added to the loss."""

    def __init__(self, initial: Array, rate: float, penalty: float = 0.0) -> None:
        # The frameworks use an array in place only if it starts on a cache line.
        memory = np.empty(initial.size + 16, np.float32)
        self.values = memory[-memory.ctypes.data // 4 % 16 :][: initial.size].reshape(initial.shape)
        self.values[...] = initial
        self.moments, self.steps = np.zeros((2, initial.size), np.float32), 0
        self.rate, self.penalty = float(rate), float(penalty)

    def step(self, gradient: Array) -> None:
        self.steps += 1
        _adam(self.values.ravel(), *self.moments, gradient.ravel(), self.steps, self.rate, self.penalty)


class Table:
    """Like `Weights`, with a row per node."""

    def __init__(self, width: int, rate: float, penalty: float = 0.0) -> None:
        self._arrays = [np.zeros((0, width), np.float32) for _ in range(3)] + [np.zeros(0, np.int64)]
        self.width, self.rate, self.penalty = width, float(rate), float(penalty)

    def __len__(self) -> int:
        return len(self._arrays[0])

    def __getitem__(self, rows: Array) -> Array:
        return self._arrays[0].take(rows, axis=0)

    def __setitem__(self, rows: Array | slice, values: Array) -> None:
        self._arrays[0][rows] = values

    def append(self, values: Array) -> None:
        # Resizing in place spares a second copy of the largest arrays. No view of them ever leaves.
        start = len(self)
        for array in self._arrays:
            array.resize((start + len(values), *array.shape[1:]), refcheck=False)
        self[start:] = values

    def multiply(self, rows: Array, origins: Array, factors: Array, count: int) -> Array:
        """X @ table, for the sparse X of `count` rows that has X[origins, rows] = factors."""
        out = np.zeros((count, self.width), np.float32)
        _multiply(self._arrays[0], rows.astype(np.int64), origins.astype(np.int64), factors, out)
        return out

    def step(
        self, rows: Array, upstream: Array, origins: Array | None = None, factors: Array | None = None
    ) -> None:
        """Descend, given the gradient of `table[rows]`, or of `multiply(rows, origins, factors)`."""
        rows = rows.astype(np.int64).ravel()
        origins = np.arange(len(rows)) if origins is None else origins.astype(np.int64)
        factors = np.ones(len(rows), np.float32) if factors is None else factors
        upstream = np.ascontiguousarray(upstream).reshape(-1, self.width)
        order = np.argsort(rows, kind="stable")
        _step_rows(*self._arrays, rows, order, origins, factors, upstream, self.rate, self.penalty)
