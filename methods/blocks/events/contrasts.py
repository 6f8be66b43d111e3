"""Draws true pairs from a stream, and false ones for a classifier to tell them from.

Uniform false pairs are nearly all easy, so some are drawn from pairs that have occurred. That lowers the
odds which a classifier learns for such pairs by a known factor, and `lift` gives it back.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from bench.core.arrays import Array, Growing, pair_ends, pair_keys
from bench.core.events import Events

from .summary import Pairs, column

# False pairs per true one: with a uniform target, with one of the source's past targets, and any past pair.
UNIFORM, OWN, PAST = 2, 1, 0.25
# A uniform target may be one that first appears within this share of the stream, as it may in a test.
_HORIZON = 0.15


class Contrast(NamedTuple):
    pairs: Pairs
    is_true: Array
    # From a summary's values, what to add to the log odds.
    lift: Callable[[Array], Array]


def _contrast(groups: list[tuple[Array, Array, Array]], lift: Callable[[Array], Array]) -> Contrast:
    """The first group is the true one."""
    pairs = Pairs(*map(np.concatenate, zip(*groups, strict=True)))
    return Contrast(pairs, np.arange(len(pairs.time)) < len(groups[0][0]), lift)


def _first_rows(values: Array) -> Array:
    return np.sort(np.unique(values, return_index=True)[1])


def _mostly_late(count: int, most: int, rng: np.random.Generator) -> Array:
    """Late events have a past as long as the test's, and habits most like it."""
    return np.sort(np.argsort(rng.exponential(size=count) / np.arange(1.0, count + 1) ** 2)[:most])


def among_events(events: Events, most: int, rng: np.random.Generator) -> Contrast:
    """Up to `most` events, against other targets for the same source at the same time."""
    source, target, time, _ = events
    rows = _mostly_late(len(events), most, rng)
    u, now = source[rows], time[rows]
    groups, earlier = [(u, target[rows], now)], np.searchsorted(time, now)

    arrivals = _first_rows(target)
    within_horizon = np.searchsorted(arrivals, rows + _HORIZON * len(events), "right")
    groups += [(u, target[arrivals[rng.integers(within_horizon)]], now) for _ in range(UNIFORM)]

    firsts = _first_rows(pair_keys(source, target, directed=True))
    by_source = np.sort(pair_keys(source[firsts], firsts, directed=True))
    start, stop = (np.searchsorted(by_source, pair_keys(u, row, directed=True)) for row in (0 * earlier, earlier))
    some = np.repeat(np.flatnonzero(stop > start), OWN)
    _, drawn = pair_ends(by_source[rng.integers(start[some], stop[some])])
    groups.append((u[some], target[drawn], now[some]))

    # These are not lifted: they teach that a source which has gone quiet is unlikely to act.
    some = np.flatnonzero((earlier > 0) & (rng.random(len(rows)) < PAST))
    drawn = firsts[rng.integers(np.searchsorted(firsts, earlier[some]))]
    groups.append((source[drawn], target[drawn], now[some]))

    def lift(values: Array) -> Array:
        own = OWN * (column(values, "pair.count") > 0) / np.maximum(column(values, "source_sent.partners"), 1)
        return np.log1p(own * len(arrivals) / UNIFORM)

    return _contrast(groups, lift)


class AmongSnapshots:
    """Each snapshot's edges between nodes seen before, against pairs with two uniform ends and past edges."""

    def __init__(self) -> None:
        self.num_nodes, self.edges = 0, Growing(2, dtype=np.int64)

    def draw(self, events: Events, is_new: Array, most: int, rng: np.random.Generator) -> Contrast:
        wanted = np.maximum(events.source, events.target) < self.num_nodes
        # Where no edge ever leaves, only the new ones are a prediction.
        if np.count_nonzero(~is_new) == len(self.edges):
            wanted &= is_new
        rows = rng.permutation(np.flatnonzero(wanted))[:most]
        now = events.time[rows]
        groups = [(events.source[rows], events.target[rows], now)]
        for _ in range(UNIFORM):
            u, v = rng.integers(self.num_nodes, size=(2, len(rows)))
            groups.append((u, v, now))
        if len(self.edges):
            u, v = rng.choice(self.edges.values, len(rows)).T
            groups.append((u, v, now))
        boost = np.log1p(self.num_nodes**2 / (UNIFORM * max(len(self.edges), 1)))
        return _contrast(groups, lambda values: boost * (column(values, "pair.count") > 0))

    def add(self, events: Events, is_new: Array, num_nodes: int) -> None:
        self.num_nodes = num_nodes
        self.edges.append(np.column_stack([events.source[is_new], events.target[is_new]]))
