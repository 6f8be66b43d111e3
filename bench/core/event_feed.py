"""Feeds an event method the past, run by run, and puts questions to it in between."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from .arrays import Array, Growing
from .errors import ContractError, NotApplicable
from .event_stream import EventStream, parts_of
from .events import Events
from .feed import Update
from .gate import Conversation, timed
from .graph import TemporalGraph
from .parameters import arguments
from .plugins import Method
from .questions import Examiner, Scorer, finite

_PERIODS_IN_TRAINING = 100


class _Teller:
    """Keeps a method's stream up to date with the first so many events, and with nothing later."""

    def __init__(self, graph: TemporalGraph) -> None:
        self.graph, self.told, self.features_told = graph, 0, 0
        training, validation = graph.splits
        if not 0 < training <= validation:
            raise NotApplicable("no event is left to train on")
        span = float(graph.events.time[training - 1] - graph.events.time[0])
        # The true count of nodes would tell how many are still to come.
        most = int(graph.nodes_after[validation]) + 2 * (len(graph.events) - validation) + 1
        splits = self.events(0, training), self.events(training, validation)
        self.stream = EventStream(*splits, most, span / _PERIODS_IN_TRAINING or 1.0)
        known = graph.node_features.take(np.arange(self._features_before(validation)))
        self.stream.feature_history = known.take(known.node < graph.nodes_after[validation])
        width = graph.node_features.values.shape[1]
        self.latest, self.shown = np.zeros((len(graph.names), width), np.float32), Growing(width)

    def events(self, start: int, stop: int) -> Events:
        events = self.graph.events.take(slice(start, stop))
        return replace(events, source=events.source.astype(np.int64), target=events.target.astype(np.int64))

    def _features_before(self, stop: int) -> int:
        """How many rows of node features precede the first event that has not been told."""
        rows, times = self.graph.node_features.time, self.graph.events.time
        return int(np.searchsorted(rows, times[stop])) if stop < len(times) else len(rows)

    def _show_features(self, stop: int, before: int, now: int) -> None:
        shown, rows = self.shown.to(now + 1), self.graph.node_features
        self.stream.node_features = shown
        if shown.shape[1]:
            known = self._features_before(stop)
            fresh, self.features_told = rows.take(slice(self.features_told, known)), known
            self.latest[fresh.node] = fresh.values
            changed = np.concatenate([np.arange(before, now), fresh.node[fresh.node < before]])
            shown[changed] = self.latest[changed]

    def tell(self, stop: int) -> Events:
        before, now = int(self.graph.nodes_after[self.told]), int(self.graph.nodes_after[stop])
        self.stream.num_nodes = now
        self.stream.names += self.graph.names[before:now]
        self._show_features(stop, before, now)
        start, self.told = self.told, stop
        return self.events(start, stop)


class EventFeed:
    """One run of an event method. `seconds` has the time spent in it, per turn."""

    def __init__(self, method: Method, values: Mapping[str, Any], rng: np.random.Generator) -> None:
        self.method, self.values, self.rng = method, values, rng
        self.seconds: list[float] = []
        self.examiner = Examiner()

    def _answers(self, graph: TemporalGraph, stops: Iterable[int]) -> Iterator[tuple[int, Scorer, Scorer | None]]:
        teller, keywords = _Teller(graph), arguments(self.method.function, Method.given, self.values)
        start = partial(self.method, teller.stream, self.rng, **keywords)
        conversation = Conversation(teller.stream, start, "turn", self.seconds)
        for index, stop in enumerate(stops):
            if stop < max(teller.told, graph.splits[1]):
                raise ContractError("A task can ask only after the validation split, and never go back in time.")
            yield int(graph.nodes_after[stop]), *parts_of(conversation.answer(teller.tell(stop), index))

    def _ask(self, score: Scorer, known: int, source: Array, target: Array, when: Array) -> Array:
        # A new node's own number would tell how soon it appears, and a repeat that a pair is the true one.
        source, target = np.minimum(source, known, dtype=np.int64), np.minimum(target, known, dtype=np.int64)
        moment = np.cumsum(np.diff(when, prepend=when[0]) != 0) if (when != when[0]).any() else 0
        keys = (moment * (known + 1) + source) * (known + 1) + target
        # Asking for positions gets a merging sort, which is quick on keys that mostly rise already.
        _, first, places = np.unique(keys, return_index=True, return_inverse=True)
        columns = source[first], target[first], when[first]
        return self.examiner.ask(partial(timed, self.seconds, score), *columns)[places]

    def scorers(self, graph: TemporalGraph, stops: Iterable[int]) -> Iterator[Scorer]:
        """For each of the rising `stops`, `score(source, target, time)` once that many events have been told."""
        for known, score, _ in self._answers(graph, stops):
            yield partial(self._ask, score, known)

    def updates(self, graph: TemporalGraph) -> Iterator[Update]:
        """The vectors of each snapshot's active nodes at its end. There are none before training has ended."""
        first = first_with_vectors(graph)
        stops = graph.bounds[first + 1 :].tolist()
        for index in range(first):
            self.seconds.append(0.0)
            yield Update(int(graph.nodes_seen[index]), np.empty(0, int), np.empty((0, 0), np.float32))
        for index, (known, _, vectors) in enumerate(self._answers(graph, stops), first):
            if vectors is None:
                raise NotApplicable("it scores pairs and has no vectors")
            nodes, last = graph.active(index).astype(np.int64), graph.events.time[graph.bounds[index + 1] - 1]
            asked = nodes if len(nodes) else np.zeros(1, np.int64)  # an empty snapshot keeps the width
            rows = finite(vectors(asked, np.full(len(asked), np.nextafter(last, np.inf))), "vectors()", np.float32)
            if rows.ndim != 2 or len(rows) != len(asked):
                raise ContractError(f"vectors() gave shape {rows.shape} for {len(asked)} nodes.")
            yield Update(known, nodes, rows[: len(nodes)])


def first_with_vectors(graph: TemporalGraph) -> int:
    """The first snapshot that does not end before the validation split does."""
    return int(np.searchsorted(graph.bounds[1:], graph.splits[1]))
