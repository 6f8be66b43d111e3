"""Node classification: learn the classes from some nodes' vectors, and tell those of others."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from bench import Evaluation, NotApplicable, Score, TemporalGraph, task
from bench.core.arrays import Array
from bench.core.graph import UNLABELLED
from bench.core.outcomes import Point
from bench.core.protocols import Protocol

from .classifiers.logistic import Logistic
from .glossary import metrics
from .maps import Atlas
from .metrics import auc, average_precision


class Labelled(NamedTuple):
    vectors: Array
    labels: Array

    def take(self, rows: Array) -> "Labelled":
        return Labelled(self.vectors[rows], self.labels[rows])


Trial = tuple[Labelled, Labelled]


def _folds(nodes: Labelled, rng: np.random.Generator) -> list[Trial]:
    """Two halves with equal shares of each class, each to be tested on the other. A class of one is left out."""
    order = np.lexsort((rng.random(len(nodes.labels)), nodes.labels))
    order = order[np.bincount(nodes.labels)[nodes.labels[order]] > 1]
    first, second = nodes.take(order[::2]), nodes.take(order[1::2])
    return [(first, second), (second, first)]


def _metrics(trials: list[Trial], rare: int | None) -> dict[str, float]:
    from sklearn.metrics import f1_score

    if not trials or any(len(np.unique(part.labels)) < 2 for trial in trials for part in trial):
        return {}
    fitted = [(Logistic(binary=False).fit(*training), test) for training, test in trials]
    true = np.concatenate([test.labels for _, test in fitted])
    predicted = np.concatenate([model.predict(test.vectors) for model, test in fitted])
    found = {f"{average}_f1": f1_score(true, predicted, average=average) for average in ("macro", "micro")}
    if rare is not None:
        chances = np.concatenate([model.chances(test.vectors) for model, test in fitted]) * (1 if rare else -1)
        positive, negative = chances[true == rare], chances[true != rare]
        found |= {"auc": auc(positive, negative), "ap": average_precision(positive, negative)}
    return found


def _rarer_class(graph: TemporalGraph) -> int | None:
    """Of two classes, the one that AP is about."""
    labels = graph.truth.labels[:, 2]
    return int(np.bincount(labels[labels >= 0], minlength=2).argmin()) if len(graph.truth.classes) == 2 else None


def _describe(protocol: Protocol, values: Mapping[str, Any]) -> str:
    if protocol.retests:
        split = "the labelled active nodes of one snapshot and tested on those of the next"
    else:
        split = "half of a snapshot's labelled active nodes and tested on the other half, both ways"
    return f"A standardised logistic regression is trained on {split}."


@task(
    title="Node classification",
    metrics=metrics("macro_f1", "micro_f1", "auc", "ap"),
    needs_labels=True,
    describe=_describe,
)
def node_classification(evaluation: Evaluation) -> Iterator[Score | Point]:
    """Tell the classes of nodes from their vectors (F1)."""
    graph, atlas, scored = evaluation.graph, Atlas(evaluation), False
    previous, rare = None, _rarer_class(graph)
    for index, matrix in enumerate(evaluation.answers()):
        if index + 1 < evaluation.steps.start:
            continue
        labels, nodes = graph.labels_at(index), graph.active(index)
        nodes = nodes[labels[nodes] != UNLABELLED]
        current = Labelled(matrix[nodes], labels[nodes])
        if previous:
            retests = evaluation.protocol.retests
            trials = [(previous, current)] if retests else _folds(current, evaluation.rng("folds", index))
            for metric, value in _metrics(trials, rare).items():
                scored = True
                yield Score(index, metric, value)
        yield from atlas.points(index, nodes, *current)
        previous = current
    if not scored:
        raise NotApplicable("no scored snapshot has enough labelled nodes of two classes to learn from and to test")
