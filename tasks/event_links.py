"""Link prediction event by event: each test event is scored before the method is told of it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from bench import Evaluation, NotApplicable, Score
from bench.core.arrays import Array, pair_keys
from bench.core.outcomes import Remark, Rows
from bench.core.plugins import Kind
from bench.core.questions import Scorer

from . import snapshot_links
from .event_pairs import BATCH, EventPairs, batches
from .metrics import auc, average_precision, rank_metrics, ranks
from .pairs import once_each
from .read_outs import Operator

# What a snapshot method scores where it can say nothing.
_LOWEST = -1e30


@dataclass(frozen=True)
class Rules:
    operator: Operator = "hadamard"
    examples: int = 50_000
    # Events are told in batches of this many. None tells all that precede a question's time.
    reveal: int | None = None


class Group(NamedTuple):
    """Pairs to be scored, each at the time of the test event in `rows`."""

    rows: Any
    source: Any
    target: Array


def _from_snapshot(score: Scorer | None, known: int, u: Array, v: Array, time: Array) -> Array:
    scores, inside = np.full(len(u), _LOWEST), np.maximum(u, v) < known
    if score and inside.any():
        scores[inside] = once_each(score, pair_keys(u[inside], v[inside], directed=True))
    return scores


def _snapshot_scorers(evaluation: Evaluation, stops: Array, rules: Rules) -> Iterator[Scorer]:
    """A snapshot method answers from the last snapshot that has closed."""
    graph, index, score, answered = evaluation.graph, 0, None, False
    steps = snapshot_links.scorers(evaluation, snapshot_links.reader_for(evaluation, rules.operator, rules.examples))
    for wanted in np.searchsorted(graph.bounds[1:], stops, "right"):
        while index < wanted:
            index, (_, score) = index + 1, next(steps)
        answered |= score is not None
        yield partial(_from_snapshot, score, int(graph.nodes_seen[index - 1]) if index else 0)
    if not answered:
        raise NotApplicable("too few snapshots close before the test ends; cut more with --snapshots")


def stops_of(evaluation: Evaluation, rules: Rules) -> Array:
    """How many events have been told at each turn."""
    time, start = evaluation.graph.events.time, evaluation.graph.splits[1]
    if rules.reveal:
        return np.arange(start, len(time), rules.reveal)
    return start + np.flatnonzero(np.diff(time[start:], prepend=-np.inf))


def turns(evaluation: Evaluation, rules: Rules) -> Iterator[tuple[slice, Scorer]]:
    """Runs of test events, counted from the first, each with a `score(u, v, time)` that knows none of them."""
    time, start, stops = evaluation.graph.events.time, evaluation.graph.splits[1], stops_of(evaluation, rules)
    if evaluation.kind is Kind.EVENT_SCORER:
        scorers = evaluation.event_scorers(stops.tolist())
    else:
        scorers = _snapshot_scorers(evaluation, stops, rules)
    ends = [*(stops[1:] - start).tolist(), len(time) - start]
    for score, first, last in zip(scorers, (stops - start).tolist(), ends, strict=True):
        for part in range(first, last, BATCH):
            yield slice(part, min(part + BATCH, last)), score


def _scored(evaluation: Evaluation, pairs: EventPairs, groups: dict[str, Group], rules: Rules) -> dict[str, Array]:
    rows, source, target = map(np.concatenate, zip(*groups.values(), strict=True))
    order = np.argsort(rows, kind="stable")
    source, target, time = source[order], target[order], pairs.time[rows[order]]
    starts, scores = np.searchsorted(rows[order], np.arange(len(pairs) + 1)), np.empty(len(rows))
    for run, score in turns(evaluation, rules):
        asked = slice(starts[run.start], starts[run.stop])
        scores[order[asked]] = score(source[asked], target[asked], time[asked])
    return dict(zip(groups, np.split(scores, np.cumsum([len(one.rows) for one in groups.values()])), strict=False))


def _by_snapshot(pairs: EventPairs, metric: str, rows: Array, values: Array) -> Iterator[Score]:
    """The mean of all values, and of those of each snapshot. `rows` has a test event for each."""
    counts, sums = np.bincount(pairs.snapshot[rows]), np.bincount(pairs.snapshot[rows], values)
    yield Score(None, metric, float(np.mean(values)))
    yield from (Score(int(index), metric, sums[index] / counts[index]) for index in np.flatnonzero(counts))


def _decoys(groups: dict[str, Group], pairs: EventPairs) -> dict[str, Group]:
    """A true pair's source is asked about again with its random negatives. So must a historical pair's be."""
    decoys, rng = dict[str, Group](), pairs.evaluation.rng("decoys")
    for kind in (kind for kind in ("historical", "inductive") if kind in groups):
        for like in (groups[name] for name in ("negative", "unseen") if name in groups):
            decoys[f"decoy {len(decoys)}"] = Group(
                like.rows, groups[kind].source[like.rows], rng.permutation(like.target)
            )
    return decoys


def _rows(index: int, group: Group, pairs: EventPairs, kind: str, scores: Array) -> Rows:
    ends = {"source": group.source, "target": group.target, "time": pairs.time[group.rows]}
    return Rows({"snapshot": index, "event": group.rows, **ends, "kind": kind, "scored": True, "score": scores})


def _against_one(evaluation: Evaluation, pairs: EventPairs, rules: Rules) -> Iterator[Score | Rows]:
    """AP and AUC against one false pair per event, as unweighted means over batches."""
    negatives, everything = evaluation.protocol.negatives, np.arange(len(pairs))
    groups = {"positive": Group(everything, pairs.source, pairs.target)}
    groups["negative"] = Group(everything, pairs.source, pairs.uniform())
    yield Score(None, "true_negatives", pairs.are_true(groups["negative"].target).mean())
    for kind in ("historical", "inductive"):
        if kind in negatives:
            source, target, lacking = pairs.historical(since_test=kind == "inductive")
            groups[kind] = Group(everything, source, target)
            yield Score(None, f"{kind}_shortfall", lacking)
    if "unseen" in negatives and len(pairs.unseen):
        groups["unseen"] = Group(pairs.unseen, pairs.source[pairs.unseen], pairs.among_unseen())
    scores = _scored(evaluation, pairs, groups | _decoys(groups, pairs), rules)
    for index in np.unique(pairs.snapshot).tolist():
        for kind, group in groups.items():
            now = slice(*np.searchsorted(pairs.snapshot[group.rows], [index, index + 1]))
            yield _rows(index, Group(*(column[now] for column in group)), pairs, kind, scores[kind][now])
    for kind, group in list(groups.items())[1:]:
        true, parts = scores["positive"][group.rows], batches(len(group.rows))
        firsts = group.rows[[part.start for part in parts]]
        for name, measure in (("ap", average_precision), ("auc", auc)):
            values = np.array([measure(true[part], scores[kind][part]) for part in parts])
            yield from _by_snapshot(pairs, name if kind == "negative" else f"{name}_{kind}", firsts, values)


def _ranked(evaluation: Evaluation, pairs: EventPairs, rules: Rules) -> Iterator[Score | Rows]:
    found = np.empty(len(pairs))
    for run, score in turns(evaluation, rules):
        lists = [pairs.candidates(row, snapshot_links.RIVALS) for row in range(run.start, run.stop)]
        sizes = [len(targets) for targets, _ in lists]
        asked = np.concatenate([targets for targets, _ in lists])
        scores = score(np.repeat(pairs.source[run], sizes), asked, np.repeat(pairs.time[run], sizes))
        start = 0
        for row, (targets, is_rival) in enumerate(lists, run.start):
            own, start = scores[start : start + len(targets)], start + len(targets)
            found[row] = ranks(own[:1], own[None, is_rival])[0]
            for kind, chosen in (("positive", slice(1)), ("rival", is_rival)) if evaluation.exporting else ():
                group = Group(np.int32(row), pairs.source[row], targets[chosen])
                yield _rows(int(pairs.snapshot[row]), group, pairs, kind, own[chosen])
    everything = np.arange(len(pairs))
    for metric, values in rank_metrics(found).items():
        yield from _by_snapshot(pairs, metric, everything, values)
    for metric, chosen in (("mrr_new", ~pairs.repeated), ("mrr_repeated", pairs.repeated)):
        if chosen.any():
            yield from _by_snapshot(pairs, metric, everything[chosen], 1 / found[chosen])


def scores(evaluation: Evaluation, rules: Rules) -> Iterator[Score | Rows | Remark]:
    pairs = EventPairs(evaluation)
    if not len(pairs):
        raise NotApplicable("no event comes after the validation split, since too many share the last time")
    if rules.reveal and evaluation.kind is Kind.EVENT_SCORER:
        firsts = np.arange(rules.reveal, len(pairs), rules.reveal)
        if split := np.count_nonzero(pairs.time[firsts] == pairs.time[firsts - 1]):
            yield Remark(
                f"With reveal={rules.reveal}, {split} of {len(firsts) + 1} batches begin within one time, "
                "so the method had seen events of the time that it was asked about."
            )
    yield from (_ranked if "ranked" in evaluation.protocol.negatives else _against_one)(evaluation, pairs, rules)
