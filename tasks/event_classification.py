"""Event classification: tell the events that carry a real label, by a classifier trained on earlier ones."""

from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any

import numpy as np

from bench import Evaluation, Metric, NotApplicable, Score, task
from bench.core.arrays import Array
from bench.core.graph import UNLABELLED
from bench.core.outcomes import Rows, Wish
from bench.core.protocols import Protocol

from .edge_reader import EdgeReader, Trees, by_pair, by_suspicion
from .glossary import metrics
from .metrics import auc, average_precision

# Steps are pooled until they have this many events of each class.
FEWEST = 10
_FOREST = Trees(operator="concatenation")


def _judged(evaluation: Evaluation, forest: Trees) -> Iterator[tuple[int, slice, Array]]:
    """Each snapshot's events and their scores, once earlier snapshots have had both classes."""
    graph, labels, met = evaluation.graph, evaluation.graph.truth.event_labels, set[int]()
    assert labels is not None
    reader = EdgeReader(evaluation, forest, kept=50_000) if evaluation.kind.has_vectors else None
    for index, answer in enumerate(evaluation.answers()):
        rows = slice(graph.bounds[index], graph.bounds[index + 1])
        events, known = graph.events.take(rows), labels[rows] != UNLABELLED
        if len(events) and len(met) == 2:
            if reader:
                yield index, rows, reader.score(index, answer, events.source, events.target, events.features)
            else:
                yield index, rows, by_pair(answer, events.source, events.target)
        if reader:
            taught = events.take(known)
            reader.learn(answer, taught.source, taught.target, labels[rows][known] == 1, taught.features)
        met.update(np.unique(labels[rows][known]).tolist())


def _pooled(steps: list[tuple[int, Array, Array]]) -> Iterator[tuple[int, Array, Array]]:
    """Runs of steps with enough of each class, under their last index. What is left over joins the last run."""
    ends, counts = [0], np.zeros(2, int)
    for place, (_, true, false) in enumerate(steps, 1):
        counts += len(true), len(false)
        if counts.min() >= FEWEST:
            ends.append(place)
            counts[:] = 0
    ends = [*(ends[:-1] or [0]), len(steps)]
    for start, stop in pairwise(ends) if steps else []:
        indices, positives, negatives = zip(*steps[start:stop], strict=True)
        yield indices[-1], np.concatenate(positives), np.concatenate(negatives)


def _suspicious(evaluation: Evaluation, wish: Wish, *, forest: Trees = _FOREST) -> Iterator[Rows]:
    graph = evaluation.graph
    for _, rows, scores in _judged(evaluation, forest):
        if rows.stop == len(graph.events):
            yield by_suspicion(graph, graph.events.take(rows), scores, wish)
            return
    raise NotApplicable("the snapshots before the last do not have events of both classes to learn from")


def _describe(protocol: Protocol, values: Mapping[str, Any]) -> str:
    return (
        f"Each snapshot's labelled events are scored, and steps are pooled until they have {FEWEST} of each class. "
        f"{Trees.of(values).describe(protocol)} It also gets each event's own features."
    )


@task(
    title="Event classification",
    metrics=[*metrics("auc", "ap"), Metric("positives", "events in the class", "share")],
    needs_event_labels=True,
    scorers="anomaly",
    predict=_suspicious,
    describe=_describe,
)
def event_classification(evaluation: Evaluation, *, forest: Trees = _FOREST) -> Iterator[Score | Rows]:
    """Find the events that carry a real label (AUC, AP)."""
    events, labels, steps = evaluation.graph.events, evaluation.graph.truth.event_labels, []
    assert labels is not None
    for index, rows, scores in _judged(evaluation, forest):
        if index in evaluation.steps:
            steps.append((index, scores[labels[rows] == 1], scores[labels[rows] == 0]))
            ends = {"source": events.source[rows], "target": events.target[rows], "time": events.time[rows]}
            yield Rows({"snapshot": index, **ends, "label": labels[rows], "score": scores})
    pools = [(index, true, false) for index, true, false in _pooled(steps) if len(true) and len(false)]
    if not pools:
        raise NotApplicable("it needs events of both classes in the scored steps, and in the steps before them")
    for index, true, false in pools:
        yield Score(index, "auc", auc(true, false))
        yield Score(index, "ap", average_precision(true, false))
        yield Score(index, "positives", len(true) / (len(true) + len(false)))
