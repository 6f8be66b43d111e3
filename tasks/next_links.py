"""Each source's likeliest next links, from the scorer that link prediction would judge at the next step."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from bench import Evaluation, NotApplicable, TemporalGraph
from bench.core.arrays import Array, distinct, pair_keys
from bench.core.outcomes import Rows, Wish
from bench.core.plugins import Kind
from bench.core.questions import Scorer
from bench.store.machine import cores

from . import snapshot_links
from .link_reader import LinkReader
from .pairs import PairSpace, once_each
from .read_outs import Operator

DEFAULT_TOP = 10
# The most pairs that are scored one by one, and the most that are kept.
MOST_PAIRS, MOST_KEPT = 500_000_000, 20_000_000
# A shortlist is this much longer than what is wanted, since it rounds otherwise.
_SPARE = 6
_PAIRS_AT_ONCE = 250_000


def _next_time(graph: TemporalGraph) -> float:
    """One usual gap after the last event."""
    gaps = np.diff(distinct(graph.events.time))
    return float(graph.events.time[-1] + (np.median(gaps) if len(gaps) else 1))


def _turned(score: Scorer, space: PairSpace, u: Array, v: Array) -> Array:
    """Pairs are asked the way round that the task asks them, and once each."""
    return once_each(score, pair_keys(u, v, space.graph.directed), space.ends)


def _last_scorer(evaluation: Evaluation, space: PairSpace, reader: LinkReader | None) -> Scorer:
    graph = evaluation.graph
    if evaluation.kind is Kind.EVENT_SCORER:
        score, time = next(evaluation.event_scorers([len(graph.events)])), _next_time(graph)
        return lambda u, v: score(u, v, np.full(len(u), time))
    if reader is None:
        answers = evaluation.answers()
        for _ in range(len(graph)):
            score = next(answers)
    else:
        for _ in snapshot_links.scorers(evaluation, reader):
            pass
        reader.advance()
        score = reader.score
        if not reader.is_trained:
            raise NotApplicable("no snapshot has both an edge and a non-edge among earlier nodes to learn from")
    return score if evaluation.protocol.split else partial(_turned, score, space)


def _known_pairs(graph: TemporalGraph) -> Array:
    u, v = graph.events.source, graph.events.target
    keys = pair_keys(u, v, directed=True)
    return distinct(keys if graph.directed else np.concatenate([keys, pair_keys(v, u, directed=True)]))


def next_links(
    evaluation: Evaluation, wish: Wish, *, operator: Operator = "hadamard", examples: int = 50_000
) -> Iterator[Rows]:
    from .ranking.best import best_targets

    graph = evaluation.graph
    space = PairSpace(graph, np.arange(len(graph.names)))
    sources, targets = space.sides
    sources = sources if wish.sources is None else np.intersect1d(sources, wish.nodes_in(graph.names))
    top = min(wish.top or DEFAULT_TOP, len(targets))
    linear = evaluation.kind.has_vectors and operator == "hadamard"
    if len(sources) * top > MOST_KEPT or (not linear and len(sources) * len(targets) > MOST_PAIRS):
        raise NotApplicable(
            f"the limits are {MOST_KEPT:,} links to write and, without vectors, {MOST_PAIRS:,} pairs to score; "
            "name some sources with --source"
        )
    if not len(sources):
        raise NotApplicable("the nodes that were named are on the target side")
    reader = snapshot_links.reader_for(evaluation, operator, examples)
    score = _last_scorer(evaluation, space, reader)

    def pair_by_pair(some: Array, run: slice) -> Array:
        u, v = np.repeat(some, len(targets[run])), np.tile(targets[run], len(some))
        scores, apart = np.zeros(len(u)), u != v
        if apart.any():
            scores[apart] = score(u[apart], v[apart])
        return scores.reshape(len(some), -1)

    # Edges of a cumulative graph never leave, so only new ones are a prediction.
    banned = _known_pairs(graph) if wish.new or graph.cumulative else np.empty(0, np.int64)
    tile = reader.tile(targets) if reader and linear else pair_by_pair
    step = max(1, _PAIRS_AT_ONCE // (top + _SPARE))
    for some in np.split(sources, range(step, len(sources), step)):
        shortlist = best_targets(tile, some, targets, top + _SPARE, banned, cores() if linear else 1)
        rows, columns = np.nonzero(shortlist >= 0)
        u, v = some[rows], shortlist[rows, columns]
        scores = score(u, v) if len(u) else np.empty(0)
        order = np.lexsort((v, -scores, u))
        kept = order[columns < top]
        yield Rows({"source": u[kept], "target": v[kept], "score": scores[kept], "rank": columns[columns < top] + 1})
