"""When `PairTrees` learn: once from a stream's past, or again and again as snapshots arrive."""

from collections import deque
from collections.abc import Iterator

import numpy as np

from bench.core.arrays import Array
from bench.core.events import Events
from bench.core.questions import Scorer

from .contrasts import AmongSnapshots, among_events
from .pair_index import ABSENT
from .pair_trees import PairTrees

# Fits on snapshots are many, so each gets this share of the examples, and at most a third from one snapshot.
_SNAPSHOT_SHARE, _LEAST_SNAPSHOTS = 0.1, 3
# The trees are grown anew when the examples so far have grown by this factor.
_REFIT_GROWTH = 2


def _learn(trees: PairTrees, past: Events, examples: int, rng: np.random.Generator) -> None:
    contrast = among_events(past, examples, rng)
    table = trees.add_with_examples(past, contrast, trees.stream.node_features)
    trees.learn(table, contrast.is_true, contrast.lift)


def from_the_past(trees: PairTrees, known: int, examples: int, rng: np.random.Generator) -> Iterator[Scorer]:
    """The trees learn from the first `known` events. After that, only the summary moves."""
    for events in trees.stream:
        if not trees.summary.told:
            _learn(trees, events.take(slice(known)), examples, rng)
            events = events.take(slice(known, None))
        trees.add(events)
        yield trees.score


def from_each_snapshot(trees: PairTrees, examples: int, rng: np.random.Generator) -> Iterator[Scorer]:
    """Each snapshot gives examples, described by those before it. The latest are kept, for half as many trees."""
    stream, contrasts, node_features = trees.stream, AmongSnapshots(), trees.stream.node_features
    classifier = trees.classifier
    classifier.set_params(max_iter=(classifier.max_iter + 1) // 2, learning_rate=1.5 * classifier.learning_rate)
    lessons: deque[tuple[Array, Array]] = deque()
    most, drawn, drawn_at_fit = _SNAPSHOT_SHARE * examples, 0, 0
    for events in stream:
        is_new = trees.summary.index.find(events.source, events.target) == ABSENT
        contrast = contrasts.draw(events, is_new, 1 + int(most / _LEAST_SNAPSHOTS), rng)
        contrasts.add(events, is_new, stream.num_nodes)
        if contrast.is_true.any():
            lessons.append((trees.add_with_examples(events, contrast, node_features), contrast.is_true))
            drawn += int(contrast.is_true.sum())
        else:
            trees.add(events)
        if drawn > _REFIT_GROWTH * drawn_at_fit:
            table, is_true = map(np.concatenate, zip(*lessons, strict=True))
            trees.learn(table, is_true, contrast.lift)
            drawn_at_fit = drawn
        while sum(np.count_nonzero(is_true) for _, is_true in lessons) > most:
            lessons.popleft()
        node_features = stream.node_features
        yield trees.score
