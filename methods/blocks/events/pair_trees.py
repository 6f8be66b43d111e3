"""Boosted trees on what is known of a pair: the stream's summary, and the features of nodes and events."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier

from bench.core.arrays import Array, Growing, distinct
from bench.core.event_stream import EventStream
from bench.core.events import Events

from .attributes import attributes, telling_columns
from .contrasts import Contrast
from .summary import Description, Pairs, Summary, column
from .summary_kernels import SCALES

# With fewer true pairs than this, a rule of thumb scores.
LEAST_EXAMPLES = 100
_ROWS_AT_ONCE = 4096


def half_lives(stream: EventStream) -> Array:
    """In periods: from a moment to much of the training split, and never far below the clock's own step."""
    steps = np.diff(distinct(stream.training.time))
    step = np.median(steps) / stream.period if len(steps) else 1.0
    return np.geomspace(max(0.005, step / 2), max(40, 8 * step), SCALES)


def rule_of_thumb(values: Array) -> Array:
    """The pair's own events, then common partners, then busy ends."""
    weights = {"pair.faded_2": 1, "reverse.faded_2": 0.5, "paths.two_walk": 0.1, "target_received.faded_2": 0.01}
    return np.sum([weight * np.log1p(column(values, name), dtype=float) for name, weight in weights.items()], axis=0)


@dataclass
class PairTrees:
    """Scores by `rule_of_thumb` until it has enough examples."""

    stream: EventStream
    classifier: HistGradientBoostingClassifier

    def __post_init__(self) -> None:
        self.summary = Summary(self.stream.period, half_lives(self.stream).tolist())
        self.event_features = Growing(self.stream.training.features.shape[1])
        self.kept_features: list[Array] = []
        self.unlearned: tuple[Array, Array] | None = None
        self.varying: Array = np.empty(0, int)
        self.lift: Callable[[Array], Array] | None = None

    def _features(self, pairs: Pairs, lasts: Array, node_features: Array) -> list[tuple[Array, Array]]:
        """Each table of features that the data has, and the rows of it that bear on each pair."""
        tables = [(self.event_features.values, lasts)] if self.event_features.values.shape[1] else []
        if node_features.shape[1]:
            # A question does not say which node an unseen one is, so neither does an example.
            tables.append((node_features, np.where(lasts[:, 2:] < 0, -1, np.column_stack(pairs[:2]))))
        return tables

    def _table(self, pairs: Pairs, found: Description, node_features: Array) -> Array:
        tables = zip(self._features(pairs, found.lasts, node_features), self.kept_features, strict=True)
        extra = [attributes(features, rows, columns) for (features, rows), columns in tables]
        return np.hstack([found.values, *extra]) if extra else found.values

    def add(self, events: Events) -> None:
        self.event_features.append(events.features)
        self.summary.add(events, self.stream.num_nodes)

    def add_with_examples(self, events: Events, contrast: Contrast, node_features: Array) -> Array:
        """Adds events, and gives a row for each of the contrast's pairs, made from earlier times alone."""
        self.event_features.append(events.features)
        found = self.summary.replay(events, self.stream.num_nodes, contrast.pairs)
        if not self.kept_features:
            tables = self._features(contrast.pairs, found.lasts, node_features)
            self.kept_features = [telling_columns(*table, contrast.is_true) for table in tables]
        return self._table(contrast.pairs, found, node_features)

    def learn(self, table: Array, is_true: Array, lift: Callable[[Array], Array]) -> None:
        """Replaces the trees. They grow at the next question, since many turns bring none."""
        varying = np.flatnonzero(table.min(axis=0) < table.max(axis=0))
        if np.count_nonzero(is_true) >= LEAST_EXAMPLES and len(varying):
            self.unlearned, self.varying, self.lift = (table[:, varying], is_true), varying, lift

    def _scores(self, pairs: Pairs) -> Array:
        found = self.summary.describe(pairs)
        if not self.lift:
            return rule_of_thumb(found.values)
        if self.unlearned:
            self.classifier.fit(*self.unlearned)
            self.unlearned = None
        table = self._table(pairs, found, self.stream.node_features)
        return self.classifier.decision_function(table[:, self.varying]) + self.lift(found.values)

    def score(self, source: Array, target: Array, time: Array) -> Array:
        scores, order = np.empty(len(time)), np.argsort(source, kind="stable")
        for start in range(0, len(order), _ROWS_AT_ONCE):
            rows = order[start : start + _ROWS_AT_ONCE]
            scores[rows] = self._scores(Pairs(source[rows], target[rows], time[rows]))
        return scores
