"""A small random number generator for compiled loops (SplitMix64)."""

import numpy as np
from numba import njit

_HALF = np.uint64(32)


@njit(inline="always")
def advance(state: np.uint64) -> tuple[np.uint64, np.uint64]:
    """The next state, and 64 random bits."""
    state = state + np.uint64(0x9E3779B97F4A7C15)
    bits = state ^ state >> np.uint64(30)
    bits *= np.uint64(0xBF58476D1CE4E5B9)
    bits ^= bits >> np.uint64(27)
    bits *= np.uint64(0x94D049BB133111EB)
    return state, bits ^ bits >> np.uint64(31)


@njit(inline="always")
def index_below(bits: np.uint64, count: int) -> np.int64:
    """A uniform index, from the high half of the bits."""
    return np.int64((bits >> _HALF) * np.uint64(count) >> _HALF)


@njit(inline="always")
def fraction(bits: np.uint64) -> float:
    """A uniform number in [0, 1), from the low half of the bits."""
    return float(np.int64(bits & np.uint64(0xFFFFFFFF))) / 2.0**32
