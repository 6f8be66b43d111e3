"""The points of the report's 2-D maps of labelled nodes."""

from collections.abc import Iterator

import numpy as np

from bench import Evaluation
from bench.core.alignment import align
from bench.core.arrays import Array
from bench.core.outcomes import Point

_MAP_FRAMES, _MAP_NODES = 4, 200


class Atlas:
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
