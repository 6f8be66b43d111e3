"""Adds events for planted edges, so that nothing but the graph tells them from real ones."""

from dataclasses import replace

import numpy as np

from bench import Events, TemporalGraph
from bench.core.arrays import Array
from bench.core.evaluation import seeded


def _mixed(real: Events, source: Array, target: Array, rng: np.random.Generator) -> Events:
    """Real and planted events together. Each planted one has the time, weight and features of a real one.

    Were it simply a copy, having a twin would give it away. So there is one copy per planted event, the
    planted events draw from originals and copies alike, and a real event that loses its own takes a copy.
    """
    count, added = len(real), len(source)
    originals = np.concatenate([np.arange(count), rng.integers(count, size=added)])
    drawn = rng.choice(count + added, added, replace=False)
    slots = np.concatenate([np.arange(count), drawn])
    slots[drawn[drawn < count]] = np.setdiff1d(np.arange(count, count + added), drawn)
    source, target = (np.concatenate(ends).astype(np.int32) for ends in ((real.source, source), (real.target, target)))
    return replace(real.take(originals[slots]), source=source, target=target)


def planted(graph: TemporalGraph, seed: int, end: int) -> TemporalGraph:
    """The graph with an event for each row of `truth.planted`.

    A file's order within one time, which end it names first and the nodes' numbers follow habits that
    planted events would not share. So all three are drawn anew, in the snapshots before `end`.
    """
    periods, edges = [], graph.truth.planted
    starts = np.searchsorted(edges[:, 0], np.arange(len(graph) + 1))
    for index in range(len(graph)):
        rng, events = seeded(seed, "planted events", index), graph.events_at(index)
        if len(now := edges[starts[index] : starts[index + 1]]):
            events = _mixed(events, now[:, 1], now[:, 2], rng)
        if index < end and not graph.directed and not graph.bipartite:
            turned, (u, v, _, _) = rng.random(len(events)) < 0.5, events
            events = replace(events, source=np.where(turned, v, u), target=np.where(turned, u, v))
        periods.append(events.take(np.lexsort((rng.random(len(events)), events.time))) if index < end else events)
    bounds = np.cumsum([0, *map(len, periods)])
    return replace(graph, events=Events.joined(periods), bounds=bounds).renumbered()
