"""What a task is given, and what it gives back."""

import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from .alignment import aligned
from .feed import Scorer, Update, matrices
from .graph import TemporalGraph


class Score(NamedTuple):
    """A metric's value at one snapshot, or for the whole stream if `snapshot` is None."""

    snapshot: int | None
    metric: str
    value: float


class Point(NamedTuple):
    """A labelled node on the report's 2-D map of one snapshot."""

    snapshot: int
    label: str
    x: float
    y: float


class Cost(NamedTuple):
    """What embedding a stream took: seconds per snapshot, and memory above the starting level."""

    seconds: list[float]
    peak_mib: float


def seeded(seed: int, purpose: str, step: int = 0) -> np.random.Generator:
    """Random numbers that depend on nothing else, so every method gets the same examples."""
    return np.random.default_rng([seed, zlib.crc32(purpose.encode()), step])


@dataclass(frozen=True)
class Evaluation:
    """One method's answers on one stream, ready to be scored."""

    graph: TemporalGraph
    seed: int = 0
    strict: bool = False
    updates: Callable[[], Iterator[Update]] | None = None
    scorers: Callable[[], Iterator[Scorer]] | None = None
    cost: Cost | None = None

    @property
    def steps(self) -> range:
        """The snapshots to score."""
        return self.graph.scored_steps

    def rng(self, purpose: str, step: int = 0) -> np.random.Generator:
        return seeded(self.seed, purpose, step)

    def answers(self) -> Iterator[Any]:
        """For each snapshot in turn, a row per node seen so far, or the method's `score(u, v)`.

        An answer is valid until the next is taken. The strict protocol aligns the vectors.
        """
        if self.scorers:
            return self.scorers()
        assert self.updates
        return matrices(aligned(self.updates()) if self.strict else self.updates())
