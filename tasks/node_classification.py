"""Node classification: learn the classes from one snapshot's vectors, and tell them from the next one's."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from bench import Evaluation, Metric, NotApplicable, Score, task
from bench.core.alignment import align
from bench.core.arrays import Array
from bench.core.graph import UNLABELLED
from bench.core.outcomes import Point
from bench.core.protocols import Protocol

from .classifiers.logistic import Logistic

_MAP_FRAMES, _MAP_NODES = 4, 200


class _Map:
    """A few snapshots in two principal components, each turned to face the last."""

    def __init__(self, evaluation: Evaluation) -> None:
        graph, steps = evaluation.graph, evaluation.steps
        self.frames = (
            set(np.linspace(steps.start, steps.stop - 1, _MAP_FRAMES).round()) if not evaluation.seed else set()
        )
        self.priority = evaluation.rng("map").permutation(len(graph.names))
        self.classes, self.centres = graph.truth.classes, np.zeros((len(graph.truth.classes), 2))

    def points(self, index: int, nodes: Array, vectors: Array, labels: Array) -> Iterator[Point]:
        if index not in self.frames or len(nodes) < 3 or vectors.shape[1] < 2:
            return
        shown = np.argsort(self.priority[nodes])[:_MAP_NODES]
        rows, labels = vectors[shown].astype(float), labels[shown]
        places = np.linalg.svd(rows - rows.mean(axis=0), full_matrices=False)[0][:, :2] * np.sqrt(len(rows))
        places = align(places, self.centres[labels])
        for label in np.unique(labels):
            self.centres[label] = places[labels == label].mean(axis=0)
        for label, (x, y) in zip(labels, places.round(3).tolist(), strict=True):
            yield Point(index, self.classes[label], x, y)


_TRAINING = "A standardised logistic regression is trained on the labelled active nodes of one snapshot"


def _describe(protocol: Protocol, values: Mapping[str, Any]) -> str:
    folds = "" if protocol.retests else ", in two folds, so that no node is on both sides"
    return f"{_TRAINING} and tested on those of the next{folds}."


@task(
    title="Node classification",
    metrics=[Metric("macro_f1", "macro-F1"), Metric("micro_f1", "micro-F1")],
    needs_labels=True,
    describe=_describe,
)
def node_classification(evaluation: Evaluation) -> Iterator[Score | Point]:
    """Carry a classifier of nodes from one snapshot to the next (F1)."""
    from sklearn.metrics import f1_score

    graph, atlas, scored = evaluation.graph, _Map(evaluation), False
    fold = evaluation.rng("folds").integers(2, size=len(graph.names))
    previous = None
    for index, matrix in enumerate(evaluation.answers()):
        if index + 1 < evaluation.steps.start:
            continue
        labels, nodes = graph.labels_at(index), graph.active(index)
        nodes = nodes[labels[nodes] != UNLABELLED]
        current = nodes, matrix[nodes], labels[nodes]
        if previous and len(np.unique(labels[nodes])) > 1:
            old_nodes, old_vectors, old_labels = previous
            predicted = np.full(len(nodes), UNLABELLED)
            for half in (None,) if evaluation.protocol.retests else (0, 1):
                tested = np.ones(len(nodes), bool) if half is None else fold[nodes] == half
                trained = np.ones(len(old_nodes), bool) if half is None else ~np.isin(old_nodes, nodes[tested])
                if tested.any() and len(np.unique(old_labels[trained])) > 1:
                    model = Logistic(binary=False).fit(old_vectors[trained], old_labels[trained])
                    predicted[tested] = model.predict(matrix[nodes[tested]])
            if (predicted != UNLABELLED).all():
                scored = True
                for average in ("macro", "micro"):
                    yield Score(index, f"{average}_f1", f1_score(labels[nodes], predicted, average=average))
        yield from atlas.points(index, *current)
        previous = current
    if not scored:
        raise NotApplicable("no two snapshots in a row have labelled nodes of two classes")
