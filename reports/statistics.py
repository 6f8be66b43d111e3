"""Intervals and paired tests for scores whose steps depend on each other."""

from typing import NamedTuple

import numpy as np
from scipy.special import stdtr, stdtrit

from bench.core.arrays import Array

LEVEL = 0.05
FEWEST_STEPS = 3


class Estimate(NamedTuple):
    mean: float
    error: float
    freedom: float

    @property
    def margin(self) -> float:
        """Half the width of the 95% interval."""
        return float(self.error * stdtrit(self.freedom, 1 - LEVEL / 2))

    @property
    def p_value(self) -> float:
        """Two-sided, against a true mean of zero."""
        if self.error < 1e-12:
            return float(abs(self.mean) < 1e-12)
        return float(2 * stdtr(self.freedom, -abs(self.mean) / self.error))


def _variance_of_mean(length: int, correlation: float) -> float:
    lags = np.arange(1, length)
    return float(1 + 2 * ((1 - lags / length) * correlation**lags).sum()) / length


def _block_variance(series: Array) -> tuple[float, float]:
    """The variance of the mean under a moving-block bootstrap, and its degrees of freedom.

    That variance follows exactly from the spread of the block means, so nothing is drawn. Blocks
    of a short series miss the dependence that outlasts them; it is put back as an AR(1) process
    with the series' own autocorrelation would have it.
    """
    count, centred = len(series), series - series.mean()
    block = max(1, min(round(count**0.5), count // 2))
    spread = np.mean(np.convolve(centred, np.full(block, 1 / block), "valid") ** 2)
    measured = centred[1:] @ centred[:-1] / (centred @ centred or 1)
    # Kendall's bias correction, up to the strongest dependence that so few steps can tell from a trend.
    correlation = float(np.clip(measured + (1 + 3 * measured) / count, 0, np.clip(1 - 5 / count, 0.6, 0.9)))
    whole, part = (_variance_of_mean(length, correlation) for length in (count, block))
    return float(spread * whole / (part - whole)), max(2, count / block - 1)


def estimate(values: Array) -> Estimate | None:
    """The mean of a (seed, step) array, in which NaN is a step left out. None if there is too little."""
    values = values[:, ~np.isnan(values).all(axis=0)]
    values = values[~np.isnan(values).all(axis=1)]
    seeds, steps = values.shape
    if steps < FEWEST_STEPS and seeds < 2:
        return None
    by_seed = np.nanmean(values, axis=1)
    parts = [_block_variance(np.nanmean(values, axis=0))] if steps >= FEWEST_STEPS else []
    parts += [(by_seed.var(ddof=1) / seeds, seeds - 1)] if seeds > 1 else []
    variance = sum(part for part, _ in parts)
    freedom = variance**2 / sum(part**2 / freedom for part, freedom in parts) if variance > 1e-30 else 1  # Welch
    return Estimate(float(by_seed.mean()), float(np.sqrt(variance)), freedom)


def holm(p_values: dict[str, float]) -> set[str]:
    """The names whose difference stands after Holm's correction."""
    ordered = sorted(p_values, key=p_values.__getitem__)
    holds = [p_values[name] * (len(ordered) - rank) <= LEVEL for rank, name in enumerate(ordered)]
    return set(ordered[: [*holds, False].index(False)])


def critical_difference(methods: int, datasets: int) -> float:
    """Nemenyi's least difference of mean ranks."""
    from scipy.stats import studentized_range

    return float(studentized_range.ppf(1 - LEVEL, methods, np.inf) * np.sqrt(methods * (methods + 1) / (12 * datasets)))
