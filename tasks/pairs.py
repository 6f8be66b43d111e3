"""Draws the node pairs that link prediction is scored on. A pair is one integer key."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bench.core.arrays import Array, contains, pair_ends, pair_keys
from bench.core.graph import TemporalGraph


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
        if self.size <= 4 * (count + len(avoid)):  # too crowded to draw and reject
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
        taken = np.bincount(u if directed else np.concatenate([u, v]), minlength=len(self.graph.names))
        rows = np.flatnonzero(taken[sources] + (self.graph.target_side is None) < len(targets))
        anchors = np.repeat(sources[rows], count)
        keys, open_ = np.empty(len(anchors), np.int64), np.arange(len(anchors))
        while len(open_):
            others = rng.choice(targets, len(open_))
            keys[open_] = pair_keys(anchors[open_], others, directed)
            open_ = open_[(others == anchors[open_]) | contains(edges, keys[open_])]
        return rows, keys.reshape(len(rows), count)


def historical_negatives(past: Array, now: Array, count: int, rng: np.random.Generator) -> Array:
    """Up to `count` pairs that were edges before and are not now."""
    lapsed = past[~contains(now, past)]
    return rng.choice(lapsed, min(count, len(lapsed)), replace=False)
