"""Link prediction snapshot by snapshot: tell the edges of G_t from non-edges, knowing G_0 to G_t-1."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from bench import Evaluation, NotApplicable, Score
from bench.core.arrays import Array, contains, pair_keys, union
from bench.core.protocols import Protocol
from bench.core.questions import Scorer

from .link_reader import LinkReader
from .metrics import auc, average_precision, rank_metrics, ranks
from .pairs import PairSpace, historical_negatives
from .read_outs import Operator

RIVALS = 100
MOST_RANKED = 500


@dataclass
class Step:
    """The pairs of one snapshot, as keys. `space.ends(keys)` gives their two ends."""

    index: int
    space: PairSpace
    coverage: float
    positive: Array
    negative: Array
    # The rest is there for scored steps, where the protocol has such negatives.
    repeated: Array = field(default_factory=lambda: np.empty(0, bool))
    historical: Array = field(default_factory=lambda: np.empty(0, np.int64))
    topped_up: int = 0
    # Positions among the positives, and a row of rivals for each.
    ranked: Array = field(default_factory=lambda: np.empty(0, int))
    rivals: Array = field(default_factory=lambda: np.empty((0, RIVALS), np.int64))


def steps(evaluation: Evaluation) -> Iterator[Step]:
    """Steps 1 to the last. Their pairs depend on the seed and the data alone."""
    graph, protocol = evaluation.graph, evaluation.protocol
    # Under an event protocol, these pairs only train a read-out.
    negatives = () if protocol.split else protocol.negatives
    past = before = graph.edge_keys(0)
    for index in range(1, len(graph)):
        rng, now = evaluation.rng("pairs", index), graph.edge_keys(index)
        nodes = np.arange(graph.nodes_seen[index - 1]) if protocol.candidates == "seen" else graph.active(index - 1)
        space = PairSpace(graph, nodes)
        # Edges of a cumulative graph never leave, so only the new ones are a prediction.
        wanted = now[~contains(before, now)] if graph.cumulative else now
        positive = wanted[space.holds(wanted)]
        coverage = len(positive) / len(wanted) if len(wanted) else np.nan
        step = Step(index, space, coverage, positive, space.sample(len(positive), now, rng))
        scored = index in evaluation.steps and len(step.negative) > 0
        if "historical" in negatives:
            earlier, past = past, union(past, now)
            if scored:
                step.repeated = contains(earlier, positive)
                lapsed = historical_negatives(earlier, now, len(positive), rng)
                step.topped_up = len(positive) - len(lapsed)
                step.historical = np.concatenate([lapsed, space.sample(step.topped_up, past, rng)])
        if "ranked" in negatives and scored:
            source, target = graph.edges(index)
            sources = source[contains(positive, pair_keys(source, target, graph.directed))]
            sample = np.sort(rng.permutation(len(positive))[:MOST_RANKED])
            rows, step.rivals = space.rivals(sources[sample], RIVALS, now, rng)
            step.ranked = sample[rows]
        yield step
        before = now


def _ask(step: Step, score: Scorer, *groups: Array) -> list[Array]:
    """Each pair is asked once, so a repeat gives nothing away."""
    keys, places = np.unique(np.concatenate(groups), return_inverse=True)
    return np.split(score(*step.space.ends(keys))[places], np.cumsum([len(group) for group in groups[:-1]]))


def _metrics(step: Step, score: Scorer, protocol: Protocol) -> dict[str, float]:
    positive, negative, historical = _ask(step, score, step.positive, step.negative, step.historical)
    found = {"auc": auc(positive, negative), "negative_shortfall": 1 - len(negative) / len(positive)}
    if "historical" in protocol.negatives:
        found |= {"ap": average_precision(positive, negative), "auc_historical": auc(positive, historical)}
        found["historical_shortfall"] = step.topped_up / len(positive)
        for name, chosen in (("auc_new", ~step.repeated), ("auc_repeated", step.repeated)):
            found |= {name: auc(positive[chosen], negative)} if chosen.any() else {}
    # Rivals are asked apart: beside them, a source would stand out by its hundred appearances.
    if len(step.ranked):
        true, rivals = _ask(step, score, step.positive[step.ranked], step.rivals.ravel())
        by_pair = rank_metrics(ranks(true, rivals.reshape(-1, RIVALS)))
        found |= {metric: values.mean() for metric, values in by_pair.items()}
    return found


def scorers(evaluation: Evaluation, operator: Operator, examples: int) -> Iterator[tuple[Step, Scorer | None, str]]:
    """Each step, the method's `score(u, v)` for it once there was a step to learn from, and its read-out."""
    graph, trained = evaluation.graph, False
    reader = None
    if evaluation.kind.has_vectors:
        reader = LinkReader(evaluation, operator, examples, ordered=graph.directed or graph.bipartite)
    answers = iter(()) if reader else evaluation.answers()
    # The method has answered the snapshot before `step`, and has seen no later one.
    for step in steps(evaluation):
        defined = len(step.negative) > 0
        if reader:
            reader.advance()
            yield step, reader.score if reader.is_trained else None, reader.chosen.name
            if defined:
                keys = np.concatenate([step.positive, step.negative])
                reader.learn(*step.space.ends(keys), np.arange(len(keys)) < len(step.positive))
        else:
            # A method that needs no training skips the same steps, so that all means cover the same ones.
            score = next(answers)
            yield step, score if trained else None, ""
        trained |= defined


def scores(evaluation: Evaluation, operator: Operator, examples: int) -> Iterator[Score]:
    protocol, scored = evaluation.protocol, False
    for step, score, read_out in scorers(evaluation, operator, examples):
        if step.index not in evaluation.steps or np.isnan(step.coverage):
            continue
        yield Score(step.index, "coverage", step.coverage)
        if score and len(step.negative):
            scored = True
            yield from (Score(step.index, *metric) for metric in _metrics(step, score, protocol).items())
            if read_out and len(protocol.read_outs) > 1:
                yield from (
                    Score(step.index, f"read_out_{one.name}", one.name == read_out) for one in protocol.read_outs
                )
    if not scored:
        among = "seen before" if protocol.candidates == "seen" else "active one snapshot earlier"
        raise NotApplicable(f"too few steps have both an edge and a non-edge among the nodes {among}")


def examples(evaluation: Evaluation) -> Iterator[dict[str, Any]]:
    for step in steps(evaluation):
        kinds = {"positive": step.positive, "negative": step.negative, "historical": step.historical}
        for kind, keys in (kinds | {"rival": step.rivals.ravel()}).items():
            source, target = step.space.ends(keys)
            scored = step.index in evaluation.steps
            yield {"snapshot": step.index, "source": source, "target": target, "kind": kind, "scored": scored}
