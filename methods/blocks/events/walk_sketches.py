"""Random projections of each node's temporal walks of 0 to 3 steps, which fade with time."""

import numpy as np
from numba import njit

from bench.core.arrays import Array, Growing

from .history import History

LEVELS = 4
# Two nodes' 8×8 Gram matrix is symmetric. Its distinct entries are each node's own 10, and 16 between them.
_OWN = LEVELS * (LEVELS + 1) // 2
ENTRIES = 2 * _OWN + LEVELS**2
_STEPS = np.add.outer(np.arange(LEVELS), np.arange(LEVELS))
# How many steps the two walks of each entry have between them.
ENTRY_STEPS = np.concatenate([*[_STEPS[np.triu_indices(LEVELS)]] * 2, _STEPS.ravel()])
# Rows are padded with zeros to whole vector registers.
_LANES = 32
_compiled = njit(cache=True, nogil=True, fastmath={"reassoc", "contract"})


@_compiled
def _products(first: Array, second: Array, out: Array) -> None:
    for level in range(LEVELS):
        a = b = c = d = np.float32(0)
        for column in range(first.shape[1]):
            value = first[level, column]
            a += value * second[0, column]
            b += value * second[1, column]
            c += value * second[2, column]
            d += value * second[3, column]
        out[level, 0], out[level, 1], out[level, 2], out[level, 3] = a, b, c, d


@_compiled
def _absorb(state: tuple[Array, Array, Array], ends: Array, times: Array, start: int, stop: int, rate: float) -> None:
    sketches, grams, as_of = state
    while start < stop:
        now, end = times[start], start
        while end < stop and times[end] == now:
            end += 1
        for node in ends[start:end].ravel():
            kept, as_of[node] = np.exp(-rate * (now - as_of[node])), now
            for level in range(1, LEVELS):
                sketches[node, level] *= np.float32(kept**level)
        # From the top down, so that no walk takes two steps at one time.
        for level in range(LEVELS - 1, 0, -1):
            for event in range(start, end):
                u, v = ends[event]
                for column in range(sketches.shape[2]):
                    sketches[u, level, column] += sketches[v, level - 1, column]
                    sketches[v, level, column] += sketches[u, level - 1, column]
        for node in ends[start:end].ravel():
            _products(sketches[node], sketches[node], grams[node])
        start = end


@_compiled
def _grams(
    state: tuple[Array, Array, Array],
    ends: Array,
    times: Array,
    absorbed: int,
    rate: float,
    nodes: Array,
    others: Array,
    now: Array,
    out: Array,
) -> int:
    sketches, grams, as_of = state
    between = np.empty((LEVELS, LEVELS), np.float32)
    fade, other_fades = np.ones(LEVELS, np.float32), np.ones((others.shape[1], LEVELS), np.float32)
    for row in np.argsort(now):
        stop = absorbed
        while stop < len(times) and times[stop] < now[row]:
            stop += 1
        _absorb(state, ends, times, absorbed, stop, rate)
        absorbed = stop
        for side in range(others.shape[1]):
            kept = np.exp(-rate * (now[row] - as_of[others[row, side]]))
            for level in range(1, LEVELS):
                other_fades[side, level] = other_fades[side, level - 1] * kept
        for place in range(nodes.shape[1]):
            node = nodes[row, place]
            if node < 0:
                continue
            kept = np.exp(-rate * (now[row] - as_of[node]))
            for level in range(1, LEVELS):
                fade[level] = fade[level - 1] * kept
            for side in range(others.shape[1]):
                other, entry = others[row, side], 0
                _products(sketches[node], sketches[other], between)
                for i in range(LEVELS):
                    for j in range(LEVELS):
                        out[place, row, side, 2 * _OWN + i * LEVELS + j] = (
                            between[i, j] * fade[i] * other_fades[side, j]
                        )
                    for j in range(i, LEVELS):
                        out[place, row, side, entry] = grams[node, i, j] * fade[i] * fade[j]
                        own = grams[other, i, j] * other_fades[side, i] * other_fades[side, j]
                        out[place, row, side, _OWN + entry] = own
                        entry += 1
    return absorbed


class WalkSketches:
    """Level 0 is Gaussian. An event adds each end's level k-1 to the other's level k, which fades at k·rate."""

    def __init__(self, history: History, width: int, rate: float, rng: np.random.Generator) -> None:
        self.history, self.width, self.rate, self.rng, self.absorbed = history, width, rate, rng, 0
        self.sketches, self.own_grams = Growing(LEVELS, -(-width // _LANES) * _LANES), Growing(LEVELS, LEVELS)
        self.as_of = Growing(dtype=float, fill=-np.inf)

    def _state(self) -> tuple[Array, Array, Array]:
        before, size = len(self.sketches), self.history.stream.num_nodes + 1
        if size > before:
            drawn = self.rng.standard_normal((size - before, self.width), np.float32) / self.width**0.5
            self.sketches.to(size)[before:, 0, : self.width] = drawn
            self.own_grams.to(size)[before:, 0, 0] = (drawn**2).sum(axis=1)
        return self.sketches.values, self.own_grams.values, self.as_of.to(size)

    def catch_up(self, stop: int) -> None:
        _absorb(self._state(), self.history.ends.values, self.history.times.values, self.absorbed, stop, self.rate)
        self.absorbed = max(self.absorbed, stop)

    def grams(self, nodes: Array, others: Array, time: Array) -> Array:
        """The Gram entries of each of a row's `nodes` with each of its `others`, with zeros for a node -1.

        The shape is (nodes per row, rows, others per row, ENTRIES). The history's events before each time
        are absorbed on the way, so a later call cannot go back before them.
        """
        out = np.zeros((nodes.shape[1], len(time), others.shape[1], ENTRIES), np.float32)
        events = self.history.ends.values, self.history.times.values
        self.absorbed = _grams(self._state(), *events, self.absorbed, self.rate, nodes, others, time, out)
        return out
