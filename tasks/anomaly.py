"""Anomaly detection: tell the edges of a planted star from the real edges of the same snapshot."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from bench import Evaluation, Metric, NotApplicable, Score, task
from bench.core.arrays import Array, pair_keys
from bench.core.graph import TemporalGraph
from bench.core.parameters import Count
from bench.core.protocols import Protocol

from .metrics import auc
from .operators import Operator, edge_features
from .reservoir import Reservoir
from .stars import with_stars

AGES = ("auc_first", "auc_second", "auc_third")
# Four times the normal rows that a default forest draws in all.
_NORMAL_ROWS = 200_000


def _edges(graph: TemporalGraph, index: int) -> tuple[Array, Array, Array, int]:
    """A snapshot's edges, which of them are a star's, and that star's age."""
    source, target = graph.edges(index)
    star = graph.truth.planted[graph.truth.planted[:, 0] == index]
    fake = np.isin(pair_keys(source, target, graph.directed), pair_keys(star[:, 1], star[:, 2], graph.directed))
    return source, target, fake, int(star[0, 3]) if len(star) else -1


def _examples(evaluation: Evaluation) -> Iterator[dict[str, Any]]:
    yield dict(zip(("snapshot", "source", "target", "age"), evaluation.graph.truth.planted.T, strict=True))


_STARS = (
    "Stars of {share:.0%} of the active nodes ({min_leaves} to {max_leaves} leaves) are planted for {duration} "
    "snapshots, {gap} apart. A random forest of {trees} trees, each on {rows:,} class-balanced edges of "
    "earlier snapshots, scores the {operator} of each edge's two vectors."
)


def _describe(protocol: Protocol, values: Mapping[str, Any]) -> str:
    return _STARS.format(**values) + ("" if protocol.retests else " Only a star's first snapshot is scored.")


@task(
    title="Anomaly detection",
    metrics=[Metric("auc", "AUC"), *(Metric(name, name.replace("auc_", "AUC, "), "detail") for name in AGES)],
    prepare=with_stars,
    refuses=["cumulative"],  # a star could never leave
    examples=_examples,
    describe=_describe,
)
def anomaly(
    evaluation: Evaluation, *, operator: Operator = "difference", trees: Count = 100, rows: Count = 1000
) -> Iterator[Score]:
    """Find the edges of planted stars (AUC)."""
    normal, stars = (Reservoir(_NORMAL_ROWS, evaluation.rng(kind)) for kind in ("normal", "stars"))
    scored = False
    for index, answer in enumerate(evaluation.answers()):
        source, target, fake, age = _edges(evaluation.graph, index)
        features = (
            np.zeros((len(source), 1))
            if not evaluation.kind.has_vectors
            else edge_features(operator, answer, source, target)
        )
        counts = age >= 0 if evaluation.protocol.retests else age == 0
        if index in evaluation.steps and counts and stars.seen and not fake.all():
            if not evaluation.kind.has_vectors:
                scores = answer(source, target)
            else:
                from .classifiers.forest import forest_votes

                scores = forest_votes(
                    stars.features, normal.features, features, trees, rows, evaluation.rng("forest", index)
                )
            scored, value = True, auc(scores[fake], scores[~fake])
            for metric in ("auc", *AGES[age : age + 1]):
                yield Score(index, metric, value)
        normal.add(features[~fake])
        stars.add(features[fake])
    if not scored:
        raise NotApplicable("no scored step has a star to find and an earlier one to learn from")
