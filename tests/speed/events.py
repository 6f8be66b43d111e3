"""What the event protocols themselves cost, and our ranking beside an EdgeBank under py-tgb's evaluator."""

from dataclasses import replace
from functools import partial

import numpy as np
from measuring import compare

import bench
from bench.core.plugins import Method
from bench.core.protocols import DYGLIB, TGB
from bench.discovery.registry import choose_one
from bench.tasks.link_prediction import link_prediction


def trivial(stream, rng):
    for _ in stream:
        yield lambda source, target, time: time


def repeated(graph, copies):
    """The stream so many times over."""
    graph = graph.recorded or graph
    span, count = np.ptp(graph.events.time) + 1, len(graph.events)
    parts = [replace(graph.events, time=graph.events.time + copy * span) for copy in range(copies)]
    bounds = np.concatenate([[0], *(graph.bounds[1:] + copy * count for copy in range(copies))])
    return bench.TemporalGraph(bench.Events.joined(parts), bounds, graph.names, target_side=graph.target_side)


def ours(method, protocol, dataset, copies=1, reveal=None):
    choice = choose_one(Method, bench.method(method, takes="events") if callable(method) else method)
    graph = repeated(bench.load(dataset), copies)

    def work(graph=graph):
        evaluation = bench.Evaluation.of(choice.plugin, choice.values(), protocol.stream(graph), 0, protocol)
        scores = (item for item in link_prediction(evaluation, reveal=reveal) if isinstance(item, bench.Score))
        return {score.metric: score.value for score in scores if score.snapshot is None}

    work(bench.load("sbm"))
    return work, lambda found: " ".join(f"{found[name]:.6f}" for name in ("ap", "mrr", "hits_10") if name in found)


def under_tgbs_evaluator(as_arrays):
    """py-tgb's wheel has no EdgeBank, so this one is a set of pairs, asked event by event.

    TGB's own, in its repository, loops over numpy arrays. Lists are quicker.
    """
    from tgb.linkproppred.evaluate import Evaluator

    graph, evaluator = TGB.stream(bench.load("wikipedia-bare")), Evaluator(name="tgbl-wiki")
    (source, target, time, _), start = graph.events, graph.splits[1]
    destinations, rows = np.unique(target), range(start, len(time))
    spans = zip(np.searchsorted(time, time[start:]), np.searchsorted(time, time[start:], "right"), strict=True)
    # TGB ships its negatives, so drawing them is off the clock.
    negatives = [
        np.setdiff1d(destinations, target[a:b][source[a:b] == source[row]]).tolist()
        for row, (a, b) in zip(rows, spans, strict=True)
    ]

    def work():
        pairs = list(zip(source.tolist(), target.tolist(), strict=True))
        bank, found = set(pairs[:start]), []
        for row, others in zip(rows, negatives, strict=True):
            if (row - start) % 200 == 0:
                bank.update(pairs[row - 200 : row])
            u, v = pairs[row]
            asked = [u] * (1 + len(others)), [v, *others]
            asked = map(np.array, asked) if as_arrays else asked
            scores = np.array([pair in bank for pair in zip(*asked, strict=True)], float)
            result = evaluator.eval({"y_pred_pos": scores[:1], "y_pred_neg": scores[1:], "eval_metric": ["mrr"]})
            found.append((result["mrr"], result["hits@10"]))
        return np.mean(found, axis=0, dtype=float)

    return work, lambda means: "{:.6f} {:.6f}".format(*means)


if __name__ == "__main__":
    for protocol, dataset in ((DYGLIB, "uci"), (TGB, "wikipedia-bare")):
        sizes = {f"{copies}x the events": partial(ours, trivial, protocol, dataset, copies) for copies in (1, 10)}
        compare(f"A trivial scorer under {protocol.name} on {dataset}", sizes, quality="scores")
    contenders = {
        "dyngraph-bench": partial(ours, "edgebank", TGB, "wikipedia-bare", reveal=200),
        "py-tgb, arrays": partial(under_tgbs_evaluator, True),
        "py-tgb, lists": partial(under_tgbs_evaluator, False),
    }
    compare("EdgeBank ranks Wikipedia's test events, in batches of 200", contenders, quality="MRR, Hits@10")
