"""The events that a model has been told of, with a compiled index of each node's latest."""

from typing import NamedTuple

import numpy as np
from numba import njit

from bench import EventStream
from bench.core.arrays import Array, Growing
from bench.core.events import Events

# Ages are in ticks, so that the data's unit of time does not matter. If training spans 4 months, a tick is a second.
TICKS_PER_PERIOD = 1e5
_START, _COUNT, _ROOM = 0, 1, 2


@njit(cache=True, nogil=True)
def _file(shelves: Array, pool: Array, used: int, ends: Array, event: int) -> tuple[int, int]:
    """Puts each event from `event` on on both its ends' shelves, until the pool is short of room.

    A full shelf moves to the pool's end and doubles. Gives the rows in use, and the first event not filed.
    """
    while event < len(ends):
        u, v = ends[event]
        if used + 2 * (shelves[u, _ROOM] + shelves[v, _ROOM]) + 8 > len(pool):
            break
        for side in range(1 if u == v else 2):
            shelf = shelves[ends[event, side]]
            start, count = shelf[_START], shelf[_COUNT]
            if count == shelf[_ROOM]:
                for place in range(count):
                    pool[used + place] = pool[start + place]
                shelf[_START], shelf[_ROOM] = used, max(4, 2 * count)
                used += shelf[_ROOM]
            pool[shelf[_START] + count] = event
            shelf[_COUNT] += 1
        event += 1
    return used, event


@njit(cache=True, nogil=True)
def _latest(
    index: tuple[Array, Array, Array, Array], nodes: Array, now: Array, count: int, spread: bool, tick: float
) -> tuple[Array, Array, Array]:
    shelves, pool, ends, times = index
    shape = (len(nodes), count)
    partners, events, ages = np.full(shape, -1), np.full(shape, -1), np.full(shape, -1.0)
    for row, node in enumerate(nodes):
        if node >= len(shelves):
            continue
        start, low, high = shelves[node, _START], 0, shelves[node, _COUNT]
        while low < high:
            middle = (low + high) // 2
            if times[pool[start + middle]] < now[row]:
                low = middle + 1
            else:
                high = middle
        for place in range(min(count, low)):
            back = place * max(count, low) // count if spread else place
            event = pool[start + low - 1 - back]
            partners[row, place] = ends[event, 0] + ends[event, 1] - node
            events[row, place], ages[row, place] = event, (now[row] - times[event]) / tick
    return partners, events, ages


class Recent(NamedTuple):
    """A row per node asked about, newest first. Where its events run out, all three have -1."""

    partners: Array
    events: Array
    ages: Array


class _Scale:
    """Standardises features, and softens their outliers."""

    def __init__(self, sample: Array) -> None:
        self.mean, spread = sample.mean(axis=0, dtype=float), sample.std(axis=0, dtype=float)
        self.spread = np.where(spread > 0, spread, 1)

    def __call__(self, values: Array) -> Array:
        return np.arcsinh((values - self.mean) / self.spread).astype(np.float32)


class History:
    """Events are numbered as they are added. A question about a time never sees events of that time or later.

    Attributes:
        ends, times: Each event's source and target, and its time, in `values`.
        event_width, node_width: How many features each has; 0 where the data has none.
        spread: Whether `latest` takes even strides through a node's whole past, from its newest event on.
    """

    def __init__(self, stream: EventStream, spread: bool = False) -> None:
        self.stream, self.spread, self.tick = stream, spread, stream.period / TICKS_PER_PERIOD
        self.event_width, self.node_width = stream.training.features.shape[1], stream.node_features.shape[1]
        self._event_scale, self._node_scale = _Scale(stream.training.features), _Scale(stream.node_features[:-1])
        self.clear()

    def clear(self) -> None:
        self.ends, self.times = Growing(2, dtype=np.int64), Growing(dtype=float)
        self._features = Growing(self.event_width)
        self._shelves, self._pool, self._used = Growing(3, dtype=np.int64), Growing(dtype=np.int64), 0

    def __len__(self) -> int:
        return len(self.times)

    def add(self, events: Events) -> None:
        """Adds events that are no earlier than those so far."""
        if not len(events):
            return
        filed, ends = len(self), np.column_stack([events.source, events.target])
        self.ends.append(ends)
        self.times.append(events.time)
        if self.event_width:
            self._features.append(self._event_scale(events.features))
        shelves = self._shelves.to(ends.max() + 1)
        while True:
            self._used, filed = _file(shelves, self._pool.values, self._used, self.ends.values, filed)
            if filed == len(self):
                return
            self._pool.to(2 * len(self._pool) + 64)

    def latest(self, nodes: Array, time: Array, count: int) -> Recent:
        """Each node's `count` latest events before its time, in either direction."""
        index = self._shelves.values, self._pool.values, self.ends.values, self.times.values
        return Recent(*_latest(index, nodes, time, count, self.spread, self.tick))

    def event_features(self, events: Array) -> Array:
        """Standardised features along a new last axis, with zeros for -1."""
        if not self.event_width:
            return np.empty((*events.shape, 0), np.float32)
        return self._features.values[events] * (events >= 0)[..., None]

    def node_features(self, nodes: Array) -> Array:
        """The same for nodes, as they are now."""
        if not self.node_width:
            return np.empty((*nodes.shape, 0), np.float32)
        distinct, places = np.unique(nodes, return_inverse=True)
        rows = self._node_scale(self.stream.node_features[distinct]) * (distinct >= 0)[:, None]
        return rows[places.reshape(nodes.shape)]


def known(nodes: Array, recent: Recent) -> Array:
    """The nodes, with -1 for those without a past: the test withholds their features, so training must too."""
    return np.where(recent.events[:, 0] >= 0, nodes, -1)


def distinct_ends(source: Array, target: Array, time: Array) -> tuple[Array, Array, Array]:
    """The distinct (node, time)s of some pairs, and their places: a row for the sources and one for the targets."""
    # A complex number holds both exactly, and sorts far faster than a row.
    ends, places = np.unique(np.append(source + 1j * time, target + 1j * time), return_inverse=True)
    return ends.real.astype(np.int64), ends.imag.copy(), places.reshape(2, -1)
