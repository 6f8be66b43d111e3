"""Draws the false pairs that the test events of a stream have to beat. They depend on the seed and the data alone."""

from functools import cached_property

import numpy as np

from bench import Evaluation
from bench.core.arrays import Array, contains, distinct, pair_ends, pair_keys

BATCH = 200
# With up to this many destinations, an event is ranked among them all.
ALL_DESTINATIONS = 1000
_TRIES = 20


def batches(count: int) -> list[slice]:
    return [slice(start, min(start + BATCH, count)) for start in range(0, count, BATCH)]


class EventPairs:
    """Arrays that it gives have a row per test event."""

    def __init__(self, evaluation: Evaluation) -> None:
        self.evaluation, self.graph, self.events = evaluation, evaluation.graph, evaluation.graph.events
        self.training, self.start = self.graph.splits
        self.source, self.target, self.time = (column[self.start :] for column in tuple(self.events)[:3])
        self.keys = pair_keys(self.events.source, self.events.target, directed=True)
        self.destinations = distinct(self.events.target)
        self.snapshot = np.searchsorted(self.graph.bounds[1:], np.arange(self.start, len(self.events)), "right")

    def __len__(self) -> int:
        return len(self.time)

    @cached_property
    def _first_sightings(self) -> tuple[Array, Array, Array]:
        """The distinct pairs in order of first appearance, where each appeared, and each event's pair's place."""
        _, first, places = np.unique(self.keys, return_index=True, return_inverse=True)
        rows = np.sort(first)
        return self.keys[rows], rows, first[places]

    def _span(self, first: float, last: float) -> slice:
        return slice(np.searchsorted(self.events.time, first), np.searchsorted(self.events.time, last, "right"))

    @cached_property
    def repeated(self) -> Array:
        """Whether the same pair has had an event at an earlier time."""
        return self.events.time[self._first_sightings[2][self.start :]] < self.time

    @cached_property
    def unseen(self) -> Array:
        """The test events with an end that training lacks."""
        return np.flatnonzero(np.maximum(self.source, self.target) >= self.graph.nodes_after[self.training])

    def uniform(self) -> Array:
        return self.evaluation.rng("uniform").choice(self.destinations, len(self))

    def among_unseen(self) -> Array:
        """A destination for each of `unseen`, from those events' own."""
        return self.evaluation.rng("unseen").choice(distinct(self.target[self.unseen]), len(self.unseen))

    def are_true(self, targets: Array) -> Array:
        """Whether each source has an event with that target at that very time."""
        moments = np.searchsorted(self.time, self.time)
        _, numbers = np.unique(pair_keys(self.source, np.stack([self.target, targets]), True), return_inverse=True)
        true, drawn = (pair_keys(moments, row, True) for row in numbers.reshape(2, -1))
        return contains(distinct(true), drawn)

    def _topped_up(self, keys: Array, count: int, avoid: Array, rng: np.random.Generator) -> Array:
        for attempt in range(_TRIES):
            if len(keys) >= count:
                break
            drawn = pair_keys(rng.choice(self._sources, 2 * count), rng.choice(self.destinations, 2 * count), True)
            # Where nearly all pairs are true, a true one is better than none.
            keys = np.concatenate([keys, drawn[~contains(avoid, drawn)] if attempt < _TRIES - 1 else drawn])
        return keys[:count]

    @cached_property
    def _sources(self) -> Array:
        return distinct(self.events.source)

    def historical(self, since_test: bool) -> tuple[Array, Array, float]:
        """Pairs seen up to each batch's first time and absent from its span, and the share topped up at random."""
        rng = self.evaluation.rng("inductive" if since_test else "historical")
        pairs, rows, _ = self._first_sightings
        low, found, lacking = np.searchsorted(rows, self.start) if since_test else 0, [], 0
        for batch in batches(len(self)):
            first, last, count = self.time[batch][0], self.time[batch][-1], batch.stop - batch.start
            pool = pairs[low : np.searchsorted(rows, self._span(first, first).stop)]
            present = distinct(self.keys[self._span(first, last)])
            drawn = rng.choice(pool, min(len(pool), count + len(present)), replace=False)
            drawn = drawn[~contains(present, drawn)][:count]
            lacking += count - len(drawn)
            found.append(self._topped_up(drawn, count, present, rng))
        return *pair_ends(np.concatenate(found)), lacking / len(self)

    @cached_property
    def _training_pairs(self) -> Array:
        return distinct(self.keys[: self.training])

    def candidates(self, row: int, count: int) -> tuple[Array, Array]:
        """The destinations to ask about for one test event, its own first, and which of them it has to beat.

        No rival is true for the event's source at its time.
        """
        source, now = int(self.source[row]), self._span(self.time[row], self.time[row])
        true = self.events.target[now][self.events.source[now] == source]
        if len(self.destinations) <= ALL_DESTINATIONS:
            # The other true ones are asked too, since their absence would give them away.
            others, spared = self.destinations, 1 + np.searchsorted(self.destinations, true)
        else:
            others, spared = self._rivals(source, distinct(true), count, self.evaluation.rng("rivals", row)), true[:0]
        is_rival = np.ones(1 + len(others), bool)
        is_rival[0] = is_rival[spared] = False
        return np.concatenate([self.target[row : row + 1], others]), is_rival

    def _rivals(self, source: int, true: Array, count: int, rng: np.random.Generator) -> Array:
        """Up to half from the source's training partners, and the rest uniform."""
        start, stop = np.searchsorted(self._training_pairs, [source << 32, (source + 1) << 32])
        partners = self._training_pairs[start:stop]
        old = pair_ends(rng.choice(partners, min(len(partners), count // 2 + len(true)), replace=False))[1]
        old = old[~contains(true, old)][: count // 2]
        others = rng.choice(self.destinations, min(len(self.destinations), count + len(true)), replace=False)
        others = others[~contains(distinct(np.concatenate([true, old])), others)]
        return np.concatenate([old, others])[:count]
