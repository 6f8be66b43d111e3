"""Link prediction snapshot by snapshot: tell the edges of G_t from non-edges, knowing G_0 to G_t-1."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from bench import Evaluation, NotApplicable, Score
from bench.core.arrays import Array, contains, pair_keys, union
from bench.core.outcomes import Rows
from bench.core.protocols import Protocol
from bench.core.questions import Scorer

from .link_reader import LinkReader
from .metrics import auc, average_precision, rank_metrics, ranks
from .pairs import PairSpace, historical_negatives, once_each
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

    @property
    def questions(self) -> list[dict[str, Array]]:
        """The pairs by kind. Rivals are asked apart: beside them, a source would stand out by its hundred pairs."""
        balanced = {"positive": self.positive, "negative": self.negative, "historical": self.historical}
        ranking = {"ranked": self.positive[self.ranked], "rival": self.rivals.ravel()}
        return [balanced, ranking] if len(self.ranked) else [balanced]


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


def _ask(step: Step, score: Scorer, question: dict[str, Array]) -> dict[str, Array]:
    scores = once_each(score, np.concatenate(list(question.values())), step.space.ends)
    return dict(zip(question, np.split(scores, np.cumsum([len(one) for one in question.values()])), strict=False))


def _metrics(step: Step, scores: dict[str, Array], protocol: Protocol) -> dict[str, float]:
    positive, negative = scores["positive"], scores["negative"]
    found = {"auc": auc(positive, negative), "negative_shortfall": 1 - len(negative) / len(positive)}
    if "historical" in protocol.negatives:
        found |= {"ap": average_precision(positive, negative), "auc_historical": auc(positive, scores["historical"])}
        found["historical_shortfall"] = step.topped_up / len(positive)
        for name, chosen in (("auc_new", ~step.repeated), ("auc_repeated", step.repeated)):
            found |= {name: auc(positive[chosen], negative)} if chosen.any() else {}
    if len(step.ranked):
        by_pair = rank_metrics(ranks(scores["ranked"], scores["rival"].reshape(-1, RIVALS)))
        found |= {metric: values.mean() for metric, values in by_pair.items()}
    return found


def reader_for(evaluation: Evaluation, operator: Operator, examples: int) -> LinkReader | None:
    """None for a method that scores pairs itself."""
    ordered = evaluation.graph.directed or evaluation.graph.bipartite
    return LinkReader(evaluation, operator, examples, ordered) if evaluation.kind.has_vectors else None


def scorers(evaluation: Evaluation, reader: LinkReader | None) -> Iterator[tuple[Step, Scorer | None]]:
    """Each step, with the method's `score(u, v)` for it once there has been a step to learn from."""
    answers, trained = iter(()) if reader else evaluation.answers(), False
    # The method has answered the snapshot before `step`, and has seen no later one.
    for step in steps(evaluation):
        if reader:
            reader.advance()
            yield step, reader.score if reader.is_trained else None
            if len(step.negative):
                keys = np.concatenate([step.positive, step.negative])
                reader.learn(*step.space.ends(keys), np.arange(len(keys)) < len(step.positive))
        else:
            # A method that needs no training skips the same steps, so that all means cover the same ones.
            score = next(answers)
            yield step, score if trained else None
        trained |= len(step.negative) > 0


def scores(evaluation: Evaluation, operator: Operator, examples: int) -> Iterator[Score | Rows]:
    protocol, reader, any_scored = evaluation.protocol, reader_for(evaluation, operator, examples), False
    for step, score in scorers(evaluation, reader):
        if step.index in evaluation.steps and not np.isnan(step.coverage):
            yield Score(step.index, "coverage", step.coverage)
        found: dict[str, Array] = {}
        if score and step.index in evaluation.steps and len(step.negative):
            for question in step.questions:
                found |= _ask(step, score, question)
            yield from (Score(step.index, *metric) for metric in _metrics(step, found, protocol).items())
            if reader and len(protocol.read_outs) > 1:
                for read_out in protocol.read_outs:
                    yield Score(step.index, f"read_out_{read_out.name}", read_out == reader.chosen)
            any_scored = True
        for kind, keys in (pair for question in step.questions for pair in question.items()):
            source, target = step.space.ends(keys)
            pairs = {"snapshot": step.index, "source": source, "target": target, "kind": kind}
            yield Rows(pairs | {"scored": bool(found), "score": found.get(kind, np.nan)})
    if not any_scored:
        among = "seen before" if protocol.candidates == "seen" else "active one snapshot earlier"
        raise NotApplicable(f"too few steps have both an edge and a non-edge among the nodes {among}")
