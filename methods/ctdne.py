"""CTDNE: skip-gram on walks along events of strictly increasing time, over all events so far.

It is the unbiased variant: the first event and each next one are drawn by weight alone.
Departures: a model is trained afresh at each snapshot, on as many tokens as node2vec would draw
there, and walks shorter than the window are kept, since a sparse stream has few longer ones.
"""

import numpy as np

from bench import method
from bench.core.arrays import Array
from bench.core.events import Events

from .blocks import Corpus, SkipGram, Walks
from .blocks.citations import CTDNE
from .blocks.signature import Answers, Rng, Snapshots


def walks_in_time(events: Events, size: int, directed: bool, length: int, tokens: int, rng: Rng) -> Array:
    from .blocks.walks.kernels import walk_in_time

    source, target, time, weight = events
    if not directed:
        source, target = np.concatenate([source, target]), np.concatenate([target, source])
        time, weight = np.tile(time, 2), np.tile(weight, 2)
    rank = np.searchsorted(events.time, time)
    keys = source.astype(np.int64) << 32 | rank
    order = np.argsort(keys, kind="stable")
    source, target = source[order], target[order]
    later = np.searchsorted(keys[order], target.astype(np.int64) << 32 | rank[order], side="right")
    stop = np.cumsum(np.bincount(source, minlength=size))[target]
    running = np.empty(0) if (weight == 1).all() else np.cumsum(np.append(0.0, weight[order]))
    out, seed = np.empty(tokens, np.int32), rng.integers(2**63, dtype=np.uint64)
    return out[: walk_in_time(source, target, later, stop, running, max(length, 2), seed, out)]


@method(title="CTDNE", citation=CTDNE, cost=1, search={"window": [2, 5, 10], "learning_rate": (0.01, 0.1)})
def ctdne(snapshots: Snapshots, rng: Rng, *, skipgram: SkipGram = SkipGram(), walks: Walks = Walks()) -> Answers:
    """Skip-gram on time-respecting walks over all events so far."""
    past = None
    for graph in snapshots:
        if past is None or not len(past.time):
            past = graph.events
        else:  # a cumulative snapshot repeats the earlier events
            fresh = graph.events.take(graph.events.time > past.time[-1])
            past = Events.joined([past, fresh])
        if not len(graph.active):
            yield np.empty((0, skipgram.dim))
            continue
        budget = walks.walks * (walks.walk_length + 1) * len(graph.active)
        tokens = walks_in_time(past, graph.num_nodes, graph.directed, walks.walk_length, budget, rng)
        yield skipgram.train(Corpus(np.arange(graph.num_nodes), tokens), rng)
