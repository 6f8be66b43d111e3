"""Draws the stars of a stream: hubs suddenly linked to many nodes that they never met."""

from dataclasses import dataclass, replace

import numpy as np

from bench import NotApplicable, TemporalGraph
from bench.core.arrays import Array, contains, distinct, pair_keys, union
from bench.core.evaluation import seeded
from bench.core.parameters import Count, Fraction, Natural
from bench.core.protocols import Protocol

from .planting import planted

SMALLEST_STAR = 3
Star = tuple[int, Array]


@dataclass(frozen=True)
class Lasting:
    """The paper's stars: one at a time, which stays for some snapshots."""

    duration: Count = 3
    gap: Natural = 2
    share: Fraction = 0.3
    min_leaves: Count = 5
    max_leaves: Count = 100


class _Acquaintances:
    """Who has met whom so far, in either direction."""

    def __init__(self, graph: TemporalGraph) -> None:
        self.graph, self.keys, self.counts = graph, np.empty(0, np.int64), np.zeros(len(graph.names), int)

    def meet(self, u: Array, v: Array) -> None:
        keys = distinct(np.concatenate([pair_keys(u, v, True), pair_keys(v, u, True)]))
        np.add.at(self.counts, keys[~contains(self.keys, keys)] >> 32, 1)
        self.keys = union(self.keys, keys)

    def star(self, index: int, hubs: Array, size: int, rng: np.random.Generator) -> Star | None:
        """One of `hubs` and its leaves, knowing the snapshots up to `index` only."""
        seen, side = int(self.graph.nodes_seen[index]), self.graph.target_side
        allowed = np.ones(seen, bool) if side is None else side[:seen].copy()
        hubs = hubs if side is None else hubs[~side[hubs]]
        hubs = hubs[allowed.sum() - allowed[hubs] - self.counts[hubs] >= size]
        if not len(hubs):
            return None
        hub = int(rng.choice(hubs))
        start, stop = np.searchsorted(self.keys, [hub << 32, (hub + 1) << 32])
        allowed[np.append(self.keys[start:stop] & 0xFFFFFFFF, hub)] = False
        leaves = rng.choice(np.flatnonzero(allowed), size, replace=False)
        self.meet(np.full(size, hub), leaves)
        return hub, leaves


def _ordinary_degrees(graph: TemporalGraph, index: int) -> Array:
    """The degrees of a snapshot from its median to its 95th percentile."""
    source, target = graph.edges(index)
    ends = source if graph.directed or graph.bipartite else np.concatenate([source, target])
    degrees = np.sort(np.unique(ends, return_counts=True)[1])
    return np.maximum(degrees[len(degrees) // 2 : int(0.95 * len(degrees)) + 1], SMALLEST_STAR)


def with_stars(
    graph: TemporalGraph,
    seed: int,
    protocol: Protocol,
    *,
    first_star: Natural = 2,
    stars: Count = 5,
    lasting: Lasting = Lasting(),
    spare_last: bool = False,
) -> TemporalGraph:
    """The stream with stars in it. `truth.planted` lists their edges, except where one also occurs for real.

    Where the protocol retests, a star lasts. Otherwise each snapshot gets `stars` new ones of its own.
    """
    if not protocol.retests and lasting != Lasting():
        raise NotApplicable(f"under {protocol.name}, a star has one snapshot and a real degree; try --protocol paper")
    met, rows, present = _Acquaintances(graph), [], list[Star | None]()
    # With `spare_last`, the last snapshot that has events stays as it is.
    end = int(np.searchsorted(graph.bounds, len(graph.events))) - 1 if spare_last else len(graph)
    for index in range(end):
        rng, active = seeded(seed, "star", index), graph.active(index)
        met.meet(*graph.edges(index))
        age = (index - first_star) % (lasting.duration + lasting.gap) if protocol.retests else 0
        if index < first_star or age >= lasting.duration:
            continue
        if age == 0 and protocol.retests:
            size = min(max(round(lasting.share * len(active)), lasting.min_leaves), lasting.max_leaves)
            present = [met.star(index, active, size, rng)]
        elif age == 0:
            present = []
            for size in rng.choice(_ordinary_degrees(graph, index), stars) if len(active) else []:
                hubs = np.setdiff1d(active, [star[0] for star in present if star], assume_unique=True)
                present.append(met.star(index, hubs, size, rng))
        # An empty snapshot stays empty: it has no span of time, and nothing normal to compare with.
        for hub, leaves in filter(None, present if len(active) else []):
            fake = ~contains(graph.edge_keys(index), pair_keys(np.full(len(leaves), hub), leaves, graph.directed))
            rows.append(np.column_stack(np.broadcast_arrays(index, hub, leaves[fake], age)))
    if not rows:
        least = lasting.min_leaves if protocol.retests else SMALLEST_STAR
        raise NotApplicable(f"no star fits: no hub has {least} nodes that it has not met, or the stream is too short")
    return planted(
        replace(graph, truth=replace(graph.truth, planted=np.concatenate(rows), event_labels=None)), seed, end
    )
