"""Link prediction: tell the edges of G_t from non-edges, knowing the stream up to t - 1 only."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from bench import Evaluation, Metric, NotApplicable, Score, task
from bench.core.arrays import Array, contains, distinct, pair_keys
from bench.core.parameters import Count
from bench.core.protocols import Protocol

from .classifiers.logistic import Logistic
from .metrics import auc, average_precision, reciprocal_ranks
from .operators import Operator, edge_features
from .pairs import PairSpace, historical_negatives
from .reservoir import Reservoir

RIVALS = 100
_PAIRS_AT_ONCE = 2048


@dataclass
class Step:
    """The pairs of one snapshot."""

    index: int
    space: PairSpace
    coverage: float
    positive: Array
    negative: Array
    # The rest belongs to the strict protocol.
    repeated: Array = field(default_factory=lambda: np.empty(0, bool))
    historical: Array = field(default_factory=lambda: np.empty(0, np.int64))
    topped_up: int = 0
    ranked: Array = field(default_factory=lambda: np.empty(0, int))
    rivals: Array = field(default_factory=lambda: np.empty((0, RIVALS), np.int64))


def steps(evaluation: Evaluation) -> Iterator[Step]:
    """Steps 1 to the last. Their pairs depend on the seed and the data alone."""
    graph, hard = evaluation.graph, "historical" in evaluation.protocol.negatives
    past = before = graph.edge_keys(0)
    for index in range(1, len(graph)):
        rng, now = evaluation.rng("pairs", index), graph.edge_keys(index)
        space = PairSpace(
            graph,
            np.arange(graph.nodes_seen[index - 1])
            if evaluation.protocol.candidates == "seen"
            else graph.active(index - 1),
        )
        # Edges of a cumulative graph never leave, so only the new ones are a prediction.
        wanted = now[~contains(before, now)] if graph.cumulative else now
        positive = wanted[space.holds(wanted)]
        step = Step(
            index,
            space,
            len(positive) / len(wanted) if len(wanted) else np.nan,
            positive,
            space.sample(len(positive), now, rng),
        )
        if hard and index in evaluation.steps and len(step.negative):
            step.repeated = contains(past, positive)
            lapsed = historical_negatives(past, now, len(positive), rng)
            extra = space.sample(len(positive) - len(lapsed), distinct(np.concatenate([past, now])), rng)
            step.historical, step.topped_up = np.concatenate([lapsed, extra]), len(positive) - len(lapsed)
            source, target = graph.edges(index)
            sources = source[contains(positive, pair_keys(source, target, graph.directed))]
            step.ranked, step.rivals = space.rivals(sources, RIVALS, now, rng)
        yield step
        past, before = distinct(np.concatenate([past, now])) if hard else past, now


def _metrics(step: Step, score: Callable[[Array, Array], Array], protocol: Protocol) -> dict[str, float]:
    groups = (step.positive, step.negative, step.historical, step.rivals.ravel())
    keys, places = np.unique(np.concatenate(groups), return_inverse=True)
    scores = np.split(score(*step.space.ends(keys))[places], np.cumsum([len(group) for group in groups[:-1]]))
    positive, negative, historical, rivals = scores
    found = {"auc": auc(positive, negative), "negative_shortfall": 1 - len(negative) / len(positive)}
    if "historical" in protocol.negatives:
        found |= {"ap": average_precision(positive, negative), "auc_historical": auc(positive, historical)}
        found["historical_shortfall"] = step.topped_up / len(positive)
        for name, chosen in (("auc_new", ~step.repeated), ("auc_repeated", step.repeated)):
            found |= {name: auc(positive[chosen], negative)} if chosen.any() else {}
        if len(step.ranked):
            found["mrr"] = reciprocal_ranks(positive[step.ranked], rivals.reshape(-1, RIVALS)).mean()
    return found


def _examples(evaluation: Evaluation) -> Iterator[dict[str, Any]]:
    for step in steps(evaluation):
        kinds = {"positive": step.positive, "negative": step.negative, "historical": step.historical}
        for kind, keys in (kinds | {"rival": step.rivals.ravel()}).items():
            source, target = step.space.ends(keys)
            scored = step.index in evaluation.steps
            yield {"snapshot": step.index, "source": source, "target": target, "kind": kind, "scored": scored}


_CLASSIFIER = (
    "A standardised logistic regression on the {operator} features of the previous snapshot's vectors is "
    "trained on up to {examples:,} such pairs from earlier steps."
)


def _describe(protocol: Protocol, values: Mapping[str, Any]) -> str:
    if protocol.candidates == "active":
        pairs = "whose ends were active one snapshot earlier, against as many uniform non-edges among those nodes"
    else:
        pairs = (
            "among all nodes seen before, against as many uniform and as many historical non-edges; "
            f"MRR ranks each against {RIVALS} non-edges of its source"
        )
    return f"Positives are the edges {pairs}. {_CLASSIFIER.format(**values)}"


@task(
    title="Link prediction",
    metrics=[
        Metric("auc", "AUC"),
        Metric("auc_historical", "AUC against historical negatives"),
        Metric("auc_new", "AUC on new links"),
        Metric("auc_repeated", "AUC on repeated links"),
        Metric("ap", "AP"),
        Metric("mrr", "MRR"),
        Metric("coverage", "edges covered", "share"),
        Metric("historical_shortfall", "historical negatives topped up", "share"),
    ],
    examples=_examples,
    describe=_describe,
)
def link_prediction(
    evaluation: Evaluation, *, operator: Operator = "hadamard", examples: Count = 50_000
) -> Iterator[Score]:
    """Predict the next snapshot's edges (AUC)."""
    earlier, scored = Reservoir(examples, evaluation.rng("examples")), False
    classifier = Logistic(binary=True)
    # `answer` belongs to the snapshot before `step`, and the method has seen no later one.
    for step, answer in zip(steps(evaluation), evaluation.answers(), strict=False):

        def learned(u: Array, v: Array, vectors: Array = answer) -> Array:
            classifier.fit(earlier.features, earlier.labels)
            parts = (slice(start, start + _PAIRS_AT_ONCE) for start in range(0, len(u), _PAIRS_AT_ONCE))
            return np.concatenate(
                [classifier.margin(edge_features(operator, vectors, u[part], v[part])) for part in parts]
            )

        defined = len(step.negative) > 0
        if step.index in evaluation.steps and not np.isnan(step.coverage):
            yield Score(step.index, "coverage", step.coverage)
            # Methods that need no training skip the same steps, so that all means cover the same ones.
            if defined and 0 < earlier.labels.sum() < len(earlier.labels):
                scored = True
                for metric, value in _metrics(
                    step, answer if not evaluation.kind.has_vectors else learned, evaluation.protocol
                ).items():
                    yield Score(step.index, metric, value)
        if defined:
            keys = np.concatenate([step.positive, step.negative])
            features = (
                np.zeros((len(keys), 1))
                if not evaluation.kind.has_vectors
                else edge_features(operator, answer, *step.space.ends(keys))
            )
            earlier.add(features, np.arange(len(keys)) < len(step.positive))
    if not scored:
        among = "seen before" if evaluation.protocol.candidates == "seen" else "active one snapshot earlier"
        raise NotApplicable(f"too few steps have both an edge and a non-edge among the nodes {among}")
