"""A column of scores: one task, dataset and metric, with an entry per method, and how those compare."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from bench.core.plugins import Metric

from . import statistics
from .statistics import ROUNDING


@dataclass
class Entry:
    """One method's scores."""

    by_seed: dict[int, float] = field(default_factory=dict)
    by_seed_and_snapshot: dict[tuple[int, int], float] = field(default_factory=dict)
    _curves: dict[frozenset[int], dict[int, float]] = field(default_factory=dict)

    @cached_property
    def mean(self) -> float:
        return statistics.mean(list(self.by_seed.values()))

    @property
    def deviation(self) -> float | None:
        return statistics.deviation(list(self.by_seed.values()))

    def curve(self, seeds: Iterable[int] = ()) -> dict[int, float]:
        """Each snapshot's mean over these seeds, or else over all."""
        wanted = frozenset(seeds or self.by_seed)
        if wanted not in self._curves:
            values = defaultdict(list)
            for (seed, snapshot), value in self.by_seed_and_snapshot.items():
                if seed in wanted:
                    values[snapshot].append(value)
            self._curves[wanted] = {snapshot: statistics.mean(values[snapshot]) for snapshot in sorted(values)}
        return self._curves[wanted]


@dataclass(frozen=True)
class Comparison:
    """One method against another, over the seeds and snapshots that both have."""

    # The first one's score minus the other's.
    difference: float
    deviation: float | None
    p_value: float | None
    steps_won: int
    steps_lost: int
    steps: int


class Column(dict[str, Entry]):
    def __init__(self, metric: Metric) -> None:
        super().__init__()
        self.metric = metric
        self.sign = -1 if metric.lower_is_better else 1
        self._comparisons: dict[tuple[str, str], Comparison] = {}

    def ranked(self, among: Iterable[str]) -> list[str]:
        """Those of the methods that have a score, the best first."""
        return sorted((method for method in among if method in self), key=lambda one: -self.sign * self[one].mean)

    def compare(self, method: str, other: str) -> Comparison:
        if (method, other) not in self._comparisons:
            self._comparisons[method, other] = self._compare(self[method], self[other])
        return self._comparisons[method, other]

    def _compare(self, ours: Entry, theirs: Entry) -> Comparison:
        seeds = [seed for seed in ours.by_seed if seed in theirs.by_seed]
        differences = [ours.by_seed[seed] - theirs.by_seed[seed] for seed in seeds]
        their_curve = theirs.curve(seeds)
        leads = [self.sign * (value - their_curve[at]) for at, value in ours.curve(seeds).items() if at in their_curve]
        return Comparison(
            difference=statistics.mean(differences) if seeds else ours.mean - theirs.mean,
            deviation=statistics.deviation(differences),
            p_value=statistics.p_value(differences),
            steps_won=sum(lead > ROUNDING for lead in leads),
            steps_lost=sum(lead < -ROUNDING for lead in leads),
            steps=len(leads),
        )

    def told_from_best(self, among: Iterable[str]) -> dict[str, bool]:
        """For each method that shares enough seeds with the best: whether the test tells the two apart."""
        ranked = self.ranked(among)
        tested = [other for other in ranked[1:] if self.compare(ranked[0], other).p_value is not None]
        beaten = statistics.beaten([*ranked[:1], *tested], self._p_of_lead)
        return {method: method in beaten for method in tested}

    def _p_of_lead(self, method: str, other: str) -> float:
        if self.sign * (self[method].mean - self[other].mean) < 0:
            return 1.0
        found = self.compare(method, other)
        return found.p_value if found.p_value is not None and self.sign * found.difference > 0 else 1.0
