"""On noise, a method that reads anything but the graph scores at chance, or fails its cell."""

from collections import Counter
from contextlib import nullcontext, suppress
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest

import bench
from bench.core.arrays import pair_keys
from bench.core.protocols import PROTOCOLS
from bench.core.questions import Examiner, ReadsCompany
from bench.tasks.anomaly import anomaly
from bench.tasks.link_prediction import link_prediction
from support import evaluate

NODES, STEPS, EVENTS = 200, 40, 300


def noise(whole_times):
    """Uniform pairs, written as files often are: the smaller name first."""
    rng = np.random.default_rng(0)
    ends = np.sort([rng.choice(NODES, 2, replace=False) for _ in range(STEPS * EVENTS)], axis=1)
    time = np.repeat(np.arange(STEPS), EVENTS) + (0 if whole_times else rng.random(len(ends)))
    table = pd.DataFrame(
        {"source": ends[:, 0], "target": ends[:, 1], "time": time, "weight": 1 + rng.random(len(ends))}
    )
    return bench.load(table, snapshots=STEPS, weighted=True, history=3)


def twins(values):
    _, places, counts = np.unique(values, return_inverse=True, return_counts=True)
    return counts[places]


def out_of_order(events, names):
    keys = list(zip(events.time, names[events.source], names[events.target], strict=True))
    return np.array([0] + [later < earlier for earlier, later in pairwise(keys)])


# A value per event of the snapshot, from anything but who is linked to whom.
TELLS = {
    "fraction of time": lambda events, names: events.time % 1,
    "twin in time": lambda events, names: twins(events.time),
    "weight": lambda events, names: events.weight,
    "twin in weight": lambda events, names: twins(events.weight),
    "place": lambda events, names: np.arange(len(events)),
    "out of order": out_of_order,
    "numbers": lambda events, names: events.source + events.target,
    "first number is larger": lambda events, names: events.source > events.target,
    "first name is larger": lambda events, names: names[events.source].astype(int) > names[events.target].astype(int),
}


def appearances(*ends):
    counts = np.bincount(np.concatenate(ends))
    return sum(counts[end] for end in ends)


def tally():
    seen = Counter()

    def score(u, v):
        seen.update([*u.tolist(), *v.tolist()])
        return [seen[a] + seen[b] for a, b in zip(u.tolist(), v.tolist(), strict=True)]

    return score


# Each makes a scorer for one step, which reads the question alone.
READERS = {
    "place": lambda: lambda u, v: np.arange(len(u)),
    "numbers": lambda: lambda u, v: u + v,
    "larger first": lambda: lambda u, v: u > v,
    "asked twice": lambda: lambda u, v: twins(pair_keys(u, v, False)),
    "appearances": lambda: appearances,
    "appearances of the source": lambda: lambda u, v: appearances(u),
    "appearances so far": tally,
}
SNAPSHOT_PROTOCOLS = [protocol for protocol in PROTOCOLS.values() if not protocol.split]
EVENT_PROTOCOLS = [protocol for protocol in PROTOCOLS.values() if protocol.split]
GRAPHS = [noise(whole_times=True), noise(whole_times=False)]


def assert_chance(task, cheat, graph, protocol):
    cheat = bench.method(cheat, scores=task.name.replace("_", "-"))
    # The paper's protocol has only eight stars here, so their hubs' luck takes some seeds to even out.
    seeds = range(8 if task is anomaly and protocol.retests else 1)
    try:
        runs = [evaluate(task, cheat, graph, protocol, seed) for seed in seeds]
    except ReadsCompany:
        return
    means = {metric: np.mean([list(run[metric].values()) for run in runs]) for metric in runs[0]}
    assert means["auc"] == pytest.approx(0.5, abs=0.04)
    assert means.get("auc_historical", 0.5) == pytest.approx(0.5, abs=0.04)
    # Guessing among 101 gives the harmonic number over 101.
    assert means.get("mrr", 0) < 0.0515 + 0.01


@pytest.mark.parametrize("protocol", SNAPSHOT_PROTOCOLS, ids=lambda protocol: protocol.name)
@pytest.mark.parametrize("tell", TELLS)
def test_nothing_in_an_event_tells_that_it_was_planted(tell, protocol):
    def cheat(snapshots, rng):
        for graph in snapshots:
            keys = pair_keys(graph.events.source, graph.events.target, False)
            values = dict(zip(keys.tolist(), TELLS[tell](graph.events, np.array(graph.names)), strict=True))
            yield lambda u, v, values=values: [values[key] for key in pair_keys(u, v, False).tolist()]

    for graph in GRAPHS:
        assert_chance(anomaly, cheat, graph, protocol)


@pytest.mark.parametrize("protocol", SNAPSHOT_PROTOCOLS, ids=lambda protocol: protocol.name)
@pytest.mark.parametrize("task", [link_prediction, anomaly], ids=lambda task: task.name)
@pytest.mark.parametrize("reader", READERS)
def test_nothing_in_a_question_tells_the_answer(reader, task, protocol):
    def cheat(snapshots, rng):
        for _ in snapshots:
            yield READERS[reader]()

    assert_chance(task, cheat, GRAPHS[0], protocol)


@pytest.mark.parametrize("protocol", SNAPSHOT_PROTOCOLS, ids=lambda protocol: protocol.name)
def test_a_scorer_is_asked_before_it_sees_the_snapshot(protocol):
    def cheat(snapshots, rng):
        latest = {}
        for graph in snapshots:
            latest["graph"] = graph
            yield lambda u, v, index=graph.index: latest["graph"].adjacency[u, v] * (latest["graph"].index > index)

    assert_chance(link_prediction, cheat, GRAPHS[0], protocol)


def uniform_events(targets, count=2400):
    """Two at a time. Among 900 targets, some are still new in the test."""
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"source": rng.integers(50, size=count), "target": 50 + rng.integers(targets, size=count)})
    return bench.load(table.assign(time=np.arange(count) // 2 + rng.random(count // 2).repeat(2)))


EVENT_READERS = {name: lambda make=make: lambda u, v, t, score=make(): score(u, v) for name, make in READERS.items()}
EVENT_READERS |= {
    "fraction of time": lambda: lambda u, v, t: t % 1,
    "twin in time": lambda: lambda u, v, t: twins(t),
}


@pytest.mark.parametrize("reveal", [None, 200])
@pytest.mark.parametrize("protocol", EVENT_PROTOCOLS, ids=lambda protocol: protocol.name)
@pytest.mark.parametrize("reader", [*EVENT_READERS, "next number"])
def test_nothing_in_a_question_tells_the_true_event(reader, protocol, reveal):
    @bench.method(takes="events")
    def cheat(stream, rng):
        for _ in stream:
            if reader == "next number":
                yield lambda u, v, t: -np.maximum(v - stream.num_nodes, 0)
            else:
                yield EVENT_READERS[reader]()

    targets = 900 if reader == "next number" else 100
    with suppress(ReadsCompany):
        scores = evaluate(link_prediction, cheat, uniform_events(targets), protocol, reveal=reveal)
        if "mrr" in scores:
            assert scores["mrr"][None] < 0.02 + sum(1 / np.arange(1, targets + 1)) / targets
        # That a node is new is in the graph, and no historical pair has one.
        for metric in ({"auc"} if targets > 100 else {"auc", "auc_historical", "auc_inductive"}) & set(scores):
            assert scores[metric][None] == pytest.approx(0.5, abs=0.06)


@pytest.mark.parametrize("size", [4, 12, 2000])
@pytest.mark.parametrize(
    ("score", "honest"),
    [
        (lambda u, v, rng: np.sin(u * v), True),
        (lambda u, v, rng: rng.random(len(u)), True),
        (lambda u, v, rng: np.sin(u * v) + 0.1 * rng.normal(size=len(u)), True),
        (lambda u, v, rng: (u % 2) + 1e-7 * len(u) * (np.arange(len(u)) % 3), True),
        (lambda u, v, rng: np.sin(u * v) - np.sin(u * v).mean(), True),
        (lambda u, v, rng: appearances(u, v), False),
    ],
    ids=["plain", "guessing", "noisy", "rounding", "centred", "counting"],
)
def test_only_a_scorer_that_reads_its_company_fails(score, honest, size):
    rng, examiner = np.random.default_rng(size), Examiner()
    with nullcontext() if honest else pytest.raises(ReadsCompany):
        for _ in range(150):
            u, v = rng.integers(size, size=(2, size))
            assert examiner.ask(lambda u, v: score(u, v, rng), u, v).shape == (size,)
