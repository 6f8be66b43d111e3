"""Draws the node pairs that link prediction is scored on. A pair is one integer key."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bench.core.arrays import Array, contains, distinct, pair_ends, pair_keys
from bench.core.graph import TemporalGraph
from bench.core.questions import Scorer


@dataclass(frozen=True)
class PairSpace:
    """All the pairs that could be an edge among some sorted nodes."""

    graph: TemporalGraph
    nodes: Array

    @cached_property
    def sides(self) -> tuple[Array, Array]:
        side = self.graph.target_side
        return (
            (self.nodes, self.nodes) if side is None else (self.nodes[~side[self.nodes]], self.nodes[side[self.nodes]])
        )

    @property
    def size(self) -> int:
        sources, targets = map(len, self.sides)
        if self.graph.target_side is not None:
            return sources * targets
        return sources * (sources - 1) // (1 if self.graph.directed else 2)

    def holds(self, keys: Array) -> Array:
        u, v = pair_ends(keys)
        return contains(self.nodes, u) & contains(self.nodes, v)

    def ends(self, keys: Array) -> tuple[Array, Array]:
        """Edges and non-edges are turned by one rule, so a pair's order cannot give it away."""
        u, v = pair_ends(keys)
        if self.graph.target_side is None:
            return u, v
        turned = self.graph.target_side[u]
        return np.where(turned, v, u), np.where(turned, u, v)

    def _keys(self, u: Array, v: Array) -> Array:
        return pair_keys(u, v, self.graph.directed)[u != v]

    def sample(self, count: int, avoid: Array, rng: np.random.Generator) -> Array:
        """Up to `count` distinct uniform pairs, none of them among the sorted keys `avoid`."""
        sources, targets = self.sides
        if count and self.size <= 4 * (count + len(avoid)):  # too crowded to draw and reject
            every = np.unique(self._keys(np.repeat(sources, len(targets)), np.tile(targets, len(sources))))
            return rng.permutation(every[~contains(avoid, every)])[:count]
        found = np.empty(0, np.int64)
        while len(found) < count:
            drawn = self._keys(rng.choice(sources, 2 * count), rng.choice(targets, 2 * count))
            found = np.concatenate([found, drawn[~contains(avoid, drawn)]])
            found = found[np.sort(np.unique(found, return_index=True)[1])]
        return found[:count]

    def rivals(self, sources: Array, count: int, edges: Array, rng: np.random.Generator) -> tuple[Array, Array]:
        """For the sources that have a non-edge: their positions, and `count` such pairs each.

        They are drawn with replacement, so a small graph gives as many as a large one.
        """
        targets, directed = self.sides[1], self.graph.directed
        u, v = self.ends(edges[self.holds(edges)])
        if self.graph.target_side is None:
            if not directed:
                u, v = np.concatenate([u, v]), np.concatenate([v, u])
            u, v = np.concatenate([u, sources]), np.concatenate([v, sources])
        wanted = contains(distinct(sources), u)
        # Per source, the places among `targets` that it cannot have, less their own count so far. The
        # r-th free place is then r plus the number of these that are at most r.
        taken = distinct(pair_keys(u[wanted], np.searchsorted(targets, v[wanted]), True))
        gaps = taken - (np.arange(len(taken)) - np.searchsorted(taken, taken >> 32 << 32))
        first = sources.astype(np.int64) << 32
        starts = np.searchsorted(taken, first)
        free = len(targets) - (np.searchsorted(taken, first + (1 << 32)) - starts)
        rows = np.flatnonzero(free)
        drawn = rng.integers(free[rows, None], size=(len(rows), count))
        places = drawn + np.searchsorted(gaps, first[rows, None] | drawn, "right") - starts[rows, None]
        return rows, pair_keys(np.broadcast_to(sources[rows, None], places.shape), targets[places], directed)


def once_each(score: Scorer, keys: Array, ends: Callable[[Array], tuple[Array, Array]] = pair_ends) -> Array:
    """A score per key. Each distinct pair is asked once, so a repeat costs nothing and gives nothing away."""
    asked, places = np.unique(keys, return_inverse=True)
    return score(*ends(asked))[places]


def historical_negatives(past: Array, now: Array, count: int, rng: np.random.Generator) -> Array:
    """Up to `count` pairs that were edges before and are not now."""
    drawn = rng.choice(past, min(len(past), count + len(now)), replace=False)
    return drawn[~contains(now, drawn)][:count]
