"""Plants stars in a stream: a hub suddenly linked to many nodes that it never met."""

from dataclasses import replace

import numpy as np

from bench import NotApplicable
from bench.core.arrays import Array, contains, distinct, pair_ends, pair_keys
from bench.core.evaluation import seeded
from bench.core.events import Events
from bench.core.graph import TemporalGraph
from bench.core.parameters import Count, Fraction, Natural


def _draw(
    graph: TemporalGraph, index: int, met: Array, size: int, rng: np.random.Generator
) -> tuple[int, Array] | None:
    """A hub and its leaves, knowing the snapshots up to `index` only. `met` has the pairs so far."""
    seen, active = int(graph.nodes_seen[index]), graph.active(index)
    u, v = pair_ends(met)
    allowed, pool = np.ones(seen, bool), seen - 1
    if graph.target_side is not None:
        allowed = graph.target_side[:seen].copy()
        active, pool = active[~allowed[active]], allowed.sum()
    hubs = active[pool - np.bincount(np.concatenate([u, v]), minlength=seen)[active] >= size]
    if not len(hubs):
        return None
    hub = int(rng.choice(hubs))
    allowed[np.concatenate([[hub], v[u == hub], u[v == hub]])] = False
    return hub, rng.choice(np.flatnonzero(allowed), size, replace=False)


def with_stars(
    graph: TemporalGraph,
    seed: int,
    *,
    first_star: Natural = 2,
    duration: Count = 3,
    gap: Natural = 2,
    share: Fraction = 0.3,
    min_leaves: Count = 5,
    max_leaves: Count = 100,
) -> TemporalGraph:
    """The stream with stars in it. `planted` lists their edges, except where one also occurs for real."""
    periods, planted, met, star = [], [np.empty((0, 4), int)], np.empty(0, np.int64), None
    for index in range(len(graph)):
        events = graph.events_at(index)
        met = np.concatenate([met, pair_keys(events.source, events.target, directed=False)])
        age = (index - first_star) % (duration + gap) if index >= first_star else duration
        if age == 0:
            met, size = (distinct(met), min(max(round(share * len(graph.active(index))), min_leaves), max_leaves))
            star = _draw(graph, index, met, size, seeded(seed, "star", index))
        # An empty snapshot stays empty: it has no span of time, and nothing normal to compare with.
        if star and age < duration and len(events.time):
            rng, leaves = seeded(seed, "star events", index), star[1].astype(np.int32)
            hubs = np.full(len(leaves), star[0], np.int32)
            fake = ~contains(graph.edge_keys(index), pair_keys(hubs, leaves, graph.directed))
            planted.append(np.column_stack(np.broadcast_arrays(index, hubs[fake], leaves[fake], age)))
            times = rng.uniform(events.time[0], events.time[-1], fake.sum())
            added = Events(hubs[fake], leaves[fake], times, rng.choice(events.weight, fake.sum()))
            events = Events.joined([events, added])
            # Among events of one time, a star's take random places; the real ones keep their order.
            real = len(events.time) - len(times)
            places = np.concatenate([np.arange(real), rng.uniform(-1, real, len(times))])
            events = events.take(np.lexsort((places, events.time)))
            met = np.concatenate([met, pair_keys(hubs, leaves, directed=False)])
        periods.append(events)
    if len(planted) == 1:
        raise NotApplicable(
            f"no star fits: no hub has {min_leaves} nodes that it has not met, or the stream is too short"
        )
    return replace(
        graph,
        events=Events.joined(periods),
        bounds=np.cumsum([0, *(len(events.time) for events in periods)]),
        truth=replace(graph.truth, planted=np.concatenate(planted)),
    )
