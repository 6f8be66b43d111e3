"""Puts pairs to a method's scorer so that neither their order nor their company tells which are true."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .arrays import Array
from .errors import ContractError

# Takes a column each of sources, targets and, for an event method, times.
Scorer = Callable[..., Array]
_PROBED_PAIRS = 48
# The first calls are all probed, and then this share of them.
_FIRST_CALLS, _LATER_SHARE = 100, 0.02
_LEAST_COMPARISONS = 200
# Scores this close, relative to the largest, are tied: batches of another size round differently.
_ROUNDING = 1e-5


class NotFinite(ContractError):
    """An answer holds NaN or infinity."""


class ReadsCompany(ContractError):
    """A pair's score depends on the pairs that are asked with it."""


def finite(answer: Any, what: str, dtype: type) -> Array:
    try:
        if answer is None or np.iscomplexobj(answer):
            raise TypeError("real numbers are needed")
        with np.errstate(over="ignore"):
            values: Array = np.asarray(answer, dtype)
    except (TypeError, ValueError, RuntimeError) as error:
        raise ContractError(f"{what} is a {type(answer).__name__}, not a float array: {error}") from None
    if not np.isfinite(values).all():
        raise NotFinite(f"{what} has NaN or infinite values. Look for a division by a zero degree or norm.")
    return values


def _order(scores: Array) -> Array:
    """For every two scores, -1, 0 or 1."""
    gaps = scores[:, None] - scores
    return np.sign(gaps) * (np.abs(gaps) > _ROUNDING * np.abs(scores).max())


class Examiner:
    """Asks one method all its questions.

    How often a node occurs in a question tells how busy it will be. So some pairs are first asked in
    other company, twice. If the real question reorders them far more than the repeat did, the cell fails.
    """

    def __init__(self) -> None:
        self.rng, self.calls = np.random.default_rng(0), 0
        self.compared = self.moved_by_company = self.moved_by_chance = 0

    def _shuffled(self, score: Scorer, columns: tuple[Array, ...], rows: Array) -> Array:
        order = self.rng.permutation(len(rows))
        asked = rows[order]
        answer = finite(score(*(column[asked] for column in columns)), "The result of score()", np.float64)
        if answer.shape != rows.shape:
            raise ContractError(f"score() gave shape {answer.shape} for {len(rows)} pairs.")
        scores = np.empty(len(rows))
        scores[order] = answer
        return scores

    def ask(self, score: Scorer, *columns: Array) -> Array:
        self.calls += 1
        count = len(columns[0])
        if count < 3 or (self.calls > _FIRST_CALLS and self.rng.random() > _LATER_SHARE):
            return self._shuffled(score, columns, np.arange(count))
        sample = self.rng.choice(count, min(_PROBED_PAIRS, count - max(1, count // 3)), replace=False)
        company = np.concatenate([sample, self.rng.choice(sample, len(sample))])
        first, second = (_order(self._shuffled(score, columns, company)[: len(sample)]) for _ in range(2))
        scores = self._shuffled(score, columns, np.arange(count))
        self.compared += len(sample) * (len(sample) - 1) // 2
        self.moved_by_chance += int((first != second).sum()) // 2
        self.moved_by_company += int((first != _order(scores[sample])).sum()) // 2
        allowed = 0.15 * self.compared + 2 * self.moved_by_chance
        if self.compared >= _LEAST_COMPARISONS and self.moved_by_company > allowed:
            raise ReadsCompany(
                "A pair's score depends on the pairs asked with it, which tell of the answers. Score each pair "
                "from the past alone: count nothing within a query, and put batch normalisation in eval mode."
            )
        return scores
