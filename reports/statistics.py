"""Tests on scores by seed. The snapshots are the dataset and no sample of it, so they are never tested."""

import math
from collections.abc import Callable, Sequence

LEVEL = 0.05
FEWEST_SEEDS = 3
# Numbers this close differ by rounding alone.
ROUNDING = 1e-12


def mean(values: Sequence[float]) -> float:
    return math.fsum(values) / len(values)


def deviation(values: Sequence[float]) -> float | None:
    """The standard deviation between seeds, if there are enough of them."""
    if len(values) < FEWEST_SEEDS:
        return None
    centre = mean(values)
    return math.hypot(*(value - centre for value in values)) / math.sqrt(len(values) - 1)


def p_value(differences: Sequence[float]) -> float | None:
    """Student's two-sided test against a mean of zero. A gap that no seed moves is certain."""
    spread = deviation(differences)
    if spread is None:
        return None
    gap = abs(mean(differences))
    if gap <= ROUNDING:
        return 1.0
    if spread <= ROUNDING:
        return 0.0
    from scipy.special import stdtr

    return float(2 * stdtr(len(differences) - 1, -gap / spread * math.sqrt(len(differences))))


def holm(p_values: dict[str, float]) -> set[str]:
    """The names whose difference stands after Holm's correction."""
    ordered = sorted(p_values, key=p_values.__getitem__)
    holds = [p_values[name] * (len(ordered) - rank) <= LEVEL for rank, name in enumerate(ordered)]
    return set(ordered[: [*holds, False].index(False)])


def beaten(ranked: Sequence[str], p_of_lead: Callable[[str, str], float]) -> set[str]:
    """The methods that can be told from the first. `p_of_lead(a, b)` is 1 unless a is ahead of b.

    The best is picked after the fact, so Holm's steps count every pair that is still in the running, and
    not only the best's own. Counting those alone finds a false gap among 20 equal methods in 16% of tables.
    """
    running = list(ranked)
    while len(running) > 1:
        level = LEVEL / math.comb(len(running), 2)
        out = {low for low in running[1:] if any(p_of_lead(high, low) <= level for high in running if high != low)}
        if not out:
            break
        running = [method for method in running if method not in out]
    return {method for method in ranked if method not in running and p_of_lead(ranked[0], method) <= LEVEL}


def critical_difference(methods: int, datasets: int) -> float:
    """Nemenyi's least difference of mean ranks."""
    from scipy.stats import studentized_range

    quantile = float(studentized_range.ppf(1 - LEVEL, methods, math.inf))
    return quantile * math.sqrt(methods * (methods + 1) / (12 * datasets))
