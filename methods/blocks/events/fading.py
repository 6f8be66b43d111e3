"""Counts that fade with time, at a constant cost per event."""

import numpy as np
from numba import njit

from bench.core.arrays import Array, Growing


@njit(cache=True, nogil=True)
def _add(state: Array, rows: Array, times: Array, amounts: Array, decay: float) -> None:
    for event, row in enumerate(rows):
        earlier = state[row, 0] * decay ** (times[event] - state[row, 1]) if state[row, 0] else 0.0
        state[row, 0], state[row, 1] = earlier + amounts[event], times[event]


@njit(cache=True, nogil=True)
def _read(state: Array, rows: Array, now: float, decay: float) -> Array:
    values = np.zeros(len(rows))
    for place, row in enumerate(rows):
        if 0 <= row < len(state) and state[row, 0]:
            values[place] = state[row, 0] * decay ** (now - state[row, 1])
    return values


class FadingCounts:
    """A count per row, which is multiplied by `decay` with each `period` that passes."""

    def __init__(self, decay: float, period: float) -> None:
        self.decay, self.period, self.now = float(decay), period, 0.0
        # Each row's count as of its last event, and that event's time in periods.
        self.state = Growing(2, dtype=float)

    def add(self, rows: Array, times: Array, amounts: Array) -> None:
        if len(rows):
            self.now = times[-1] / self.period
            _add(self.state.to(rows.max() + 1), rows, times / self.period, amounts, self.decay)

    def __getitem__(self, rows: Array) -> Array:
        """The counts as of the latest event. A row that never had one, such as -1, has 0."""
        return _read(self.state.values, rows, self.now, self.decay)
