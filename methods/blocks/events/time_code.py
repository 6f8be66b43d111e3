"""The time code: cos(w·age), for frequencies w from 1 down to 10⁻⁹, or through fewer decades."""

import math
from functools import cache

import numpy as np
from numba import njit

from bench.core.arrays import Array

WIDTH = 100
# The Taylor series of cos(2πx) in x², highest power first. Within half a turn it is off by 10⁻⁶ at most.
_SERIES = tuple(np.float32((-4 * np.pi**2) ** n / math.factorial(2 * n)) for n in range(8, -1, -1))


@njit(cache=True, nogil=True, fastmath={"contract"})
def _fill(code: Array, ages: Array, rates: Array) -> None:
    for row, age in enumerate(ages):
        if age < 0:
            code[row] = 0
            continue
        for column in range(len(rates)):
            # Whole turns go in double precision: a float32 age of a year has lost its seconds.
            turns = age * rates[column]
            square, value = np.float32(turns - np.rint(turns)) ** 2, np.float32(0)
            for coefficient in _SERIES:
                value = value * square + coefficient
            code[row, column] = value


@cache
def _turns_per_tick(decades: int) -> Array:
    return np.logspace(0, -decades, WIDTH) / (2 * np.pi)


def time_code(ages: Array, decades: int = 9) -> Array:
    """`WIDTH` numbers per age, along a new last axis. A negative age is padding, and gets zeros."""
    code = np.empty((ages.size, WIDTH), np.float32)
    _fill(code, ages.ravel(), _turns_per_tick(decades))
    return code.reshape(*ages.shape, WIDTH)
