"""A running summary of the past, which describes any pair at a cost that does not grow with the stream."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bench.core.arrays import Array, Growing
from bench.core.events import Events

from . import summary_kernels as kernels
from .pair_index import ABSENT, PairIndex
from .summary_kernels import COLUMNS


class Pairs(NamedTuple):
    source: Array
    target: Array
    time: Array


class Description(NamedTuple):
    # A row per pair, with the `COLUMNS`. Times are in periods.
    values: Array
    # The positions in the stream of the last event of the pair, its reverse, its source and its target, or -1.
    lasts: Array


def column(values: Array, name: str) -> Array:
    return values[:, COLUMNS.index(name)]


def _blank(count: int) -> Description:
    return Description(np.zeros((count, len(COLUMNS)), np.float32), np.empty((count, 4), np.int64))


class Summary:
    """Counts fade at four `half_lives`, which are in periods."""

    def __init__(self, period: float, half_lives: Sequence[float]) -> None:
        self.period, self.rates = period, np.log(2) / np.array(half_lives, float)
        self.told, self.index = 0, PairIndex()
        self.pairs = Growing(kernels.PAIR_FIELDS, dtype=float)
        self.nodes = Growing(2, kernels.NODE_FIELDS, dtype=float)
        self.partners = Growing(kernels.LATEST_PARTNERS, dtype=np.int32, fill=ABSENT)
        self.met = Growing(kernels.LATEST_PARTNERS, dtype=float)
        self.reach = Growing(2 * len(kernels.WEIGHINGS), dtype=float)
        self._grow(0)

    def _grow(self, num_nodes: int) -> None:
        by_node = (array.to(num_nodes + 1) for array in (self.nodes, self.partners, self.met, self.reach))
        self.state = kernels.State(self.rates, self.index.table, self.pairs.to(len(self.index) + 1), *by_node)

    def _admit(self, events: Events, num_nodes: int) -> tuple[Array, ...]:
        numbers = self.index.add(events.source, events.target)
        self._grow(num_nodes)
        return numbers, events.source, events.target, events.time / self.period, events.weight.astype(float)

    def add(self, events: Events, num_nodes: int) -> None:
        columns = self._admit(events, num_nodes)
        kernels.absorb(self.state, self.told, *columns)
        self.told += len(events)

    def replay(self, events: Events, num_nodes: int, pairs: Pairs) -> Description:
        """Adds events, and on the way describes each pair from those before its time."""
        columns, found = self._admit(events, num_nodes), _blank(len(pairs.time))
        questions = pairs.source, pairs.target, pairs.time / self.period
        kernels.replay(self.state, self.told, columns, np.lexsort((pairs.source, pairs.time)), questions, *found)
        self.told += len(events)
        return found

    def describe(self, pairs: Pairs) -> Description:
        """From all events so far."""
        order, found = np.lexsort((pairs.source, pairs.time)), _blank(len(pairs.time))
        kernels.describe(self.state, self.told, order, pairs.source, pairs.target, pairs.time / self.period, *found)
        return found
