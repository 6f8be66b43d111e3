"""Anomaly detection: tell the edges of planted stars from the real edges of the same snapshot."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from bench import Evaluation, Metric, NotApplicable, Score, TemporalGraph, task
from bench.core.arrays import Array, pair_keys
from bench.core.protocols import Protocol

from .edge_reader import EdgeReader, Trees
from .metrics import auc
from .stars import with_stars

AGES = ("auc_first", "auc_second", "auc_third")


def _edges(graph: TemporalGraph, index: int) -> tuple[Array, Array, Array, Array]:
    """A snapshot's edges, which of them are planted, and the rows of `truth.planted` for those."""
    source, target = graph.edges(index)
    stars = graph.truth.planted[graph.truth.planted[:, 0] == index]
    fake = np.isin(pair_keys(source, target, graph.directed), pair_keys(stars[:, 1], stars[:, 2], graph.directed))
    return source, target, fake, stars


def _examples(evaluation: Evaluation) -> Iterator[dict[str, Any]]:
    yield dict(zip(("snapshot", "source", "target", "age"), evaluation.graph.truth.planted.T, strict=True))


def _metrics(protocol: Protocol) -> list[Metric]:
    by_age = [Metric(name, name.replace("auc_", "AUC, "), "detail") for name in AGES]
    return [Metric("auc", "AUC"), *(by_age if protocol.retests else [])]


def _describe(protocol: Protocol, values: Mapping[str, Any]) -> str:
    if protocol.retests:
        stars = (
            "Stars of {share:.0%} of the active nodes ({min_leaves} to {max_leaves} leaves) are planted for "
            "{duration} snapshots, {gap} apart."
        )
    else:
        stars = "Each snapshot gets {stars} new stars, sized like its nodes from the median to the 95th percentile."
    forest = Trees(values["operator"], values["trees"], values["rows"], values["renewed"])
    return f"{stars.format(**values)} {forest.describe(protocol)}"


@task(
    title="Anomaly detection",
    metrics=_metrics,
    prepare=with_stars,
    refuses=["cumulative"],  # a star could never leave
    examples=_examples,
    describe=_describe,
)
def anomaly(evaluation: Evaluation, *, forest: Trees = Trees()) -> Iterator[Score]:
    """Find the edges of planted stars (AUC)."""
    retests, taught, scored = evaluation.protocol.retests, False, False
    reader = EdgeReader(evaluation, forest) if evaluation.kind.has_vectors else None
    for index, answer in enumerate(evaluation.answers()):
        source, target, fake, stars = _edges(evaluation.graph, index)
        if reader and retests and len(stars):  # the paper's stars point from their hub
            turned = fake & (target == stars[0, 1])
            source, target = np.where(turned, target, source), np.where(turned, source, target)
        if index in evaluation.steps and fake.any() and taught:
            scores = reader.score(index, answer, source, target) if reader else answer(source, target)
            scored, value, age = True, auc(scores[fake], scores[~fake]), stars[0, 3]
            for metric in ("auc", *(AGES[age : age + 1] if retests else ())):
                yield Score(index, metric, value)
        if reader:
            reader.learn(answer, source, target, fake)
        taught |= bool(fake.any())
    if not scored:
        raise NotApplicable("no scored step has a star to find and an earlier one to learn from")
