"""Anomaly detection: tell the edges of planted stars from the real edges of the same snapshot."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from bench import Evaluation, Metric, NotApplicable, Score, TemporalGraph, task
from bench.core.arrays import Array, pair_keys
from bench.core.outcomes import Rows, Wish
from bench.core.protocols import Protocol
from bench.core.questions import Scorer

from .edge_reader import EdgeReader, Trees, by_pair, by_suspicion
from .glossary import metrics
from .metrics import auc
from .stars import with_stars

AGES = ("auc_first", "auc_second", "auc_third")


class Edges(NamedTuple):
    source: Array
    target: Array
    fake: Array
    # How many snapshots the stars have been there before.
    age: int


def _edges(graph: TemporalGraph, index: int, hub_first: bool) -> Edges:
    source, target = graph.edges(index)
    stars = graph.truth.planted[graph.truth.planted[:, 0] == index]
    fake = np.isin(pair_keys(source, target, graph.directed), pair_keys(stars[:, 1], stars[:, 2], graph.directed))
    if hub_first and len(stars):  # the paper's one star points from its hub
        turned = fake & (target == stars[0, 1])
        source, target = np.where(turned, target, source), np.where(turned, source, target)
    return Edges(source, target, fake, int(stars[0, 3]) if len(stars) else 0)


def _scorers(evaluation: Evaluation, forest: Trees) -> Iterator[tuple[int, Edges, Scorer | None]]:
    """Each snapshot's edges, and a scorer for them once an earlier one has had a star."""
    reader, taught = EdgeReader(evaluation, forest) if evaluation.kind.has_vectors else None, False
    for index, answer in enumerate(evaluation.answers()):
        edges = _edges(evaluation.graph, index, hub_first=bool(reader) and evaluation.protocol.retests)
        score = partial(reader.score, index, answer) if reader else answer
        yield index, edges, score if taught else None
        if reader:
            reader.learn(answer, edges.source, edges.target, edges.fake)
        taught |= bool(edges.fake.any())


def _suspicious(evaluation: Evaluation, wish: Wish, *, forest: Trees = Trees()) -> Iterator[Rows]:
    graph = evaluation.graph
    for index, _, score in _scorers(evaluation, forest):
        if score and graph.bounds[index + 1] == len(graph.events):
            events = graph.events_at(index)
            yield by_suspicion(graph, events, by_pair(score, events.source, events.target), wish)
            return
    raise NotApplicable("no snapshot before the last has a star to learn from")


def _metrics(protocol: Protocol) -> list[Metric]:
    return metrics("auc") + (metrics(*AGES, role="detail") if protocol.retests else [])


def _describe(protocol: Protocol, values: Mapping[str, Any]) -> str:
    if protocol.retests:
        stars = (
            "Stars of {share:.0%} of the active nodes ({min_leaves} to {max_leaves} leaves) are planted for "
            "{duration} snapshots, {gap} apart."
        )
    else:
        stars = "Each snapshot gets {stars} new stars, sized like its nodes from the median to the 95th percentile."
    return f"{stars.format(**values)} {Trees.of(values).describe(protocol)}"


@task(
    title="Anomaly detection",
    metrics=_metrics,
    prepare=with_stars,
    refuses=["cumulative"],  # a star could never leave
    predict=_suspicious,
    predicting={"spare_last": True},  # a star would cast suspicion on its hub's real events
    describe=_describe,
)
def anomaly(evaluation: Evaluation, *, forest: Trees = Trees()) -> Iterator[Score | Rows]:
    """Find the edges of planted stars (AUC)."""
    scored = False
    for index, (source, target, fake, age), score in _scorers(evaluation, forest):
        if score and index in evaluation.steps and fake.any():
            scores, scored = score(source, target), True
            for metric in ("auc", *(AGES[age : age + 1] if evaluation.protocol.retests else ())):
                yield Score(index, metric, auc(scores[fake], scores[~fake]))
            for kind, rows in (("star", fake), ("real", ~fake)):
                ends = {"source": source[rows], "target": target[rows]}
                yield Rows({"snapshot": index, **ends, "kind": kind, "age": age, "score": scores[rows]})
    if not scored:
        raise NotApplicable("no scored step has a star to find and an earlier one to learn from")
