"""fading-trees: its summary against plain Python, its examples, and what it learns from planted streams."""

from dataclasses import replace

import networkx as nx
import numpy as np
import pytest

import bench
from bench.api.subjects import conversations
from bench.core.events import Events, NodeFeatures
from bench.core.plugins import Task
from bench.core.protocols import DYGLIB, STRICT, TGB
from bench.discovery.registry import choose_one
from methods.blocks.events.attributes import attributes
from methods.blocks.events.contrasts import among_events
from methods.blocks.events.summary import COLUMNS, Pairs, Summary
from support import evaluate

PERIOD, HALF_LIVES, NEVER = 2.0, [0.5, 2, 8, 32], 1e30
QUICK = "fading-trees[trees=20,learning_rate=0.3]"


def faded(times, now, scale):
    return sum(0.5 ** ((now - time) / HALF_LIVES[scale]) for time in times)


def record(past, now, rows):
    times = [past[row][2] for row in rows]
    moments = [-NEVER, -NEVER, *sorted(set(times))]
    return {
        "gap": now - moments[-1],
        "previous_gap": now - moments[-2],
        "events_since": len(past) - rows[-1] if rows else NEVER,
        "count": len(rows),
        "weight": sum(past[row][3] for row in rows),
        "last_weight": sum(past[row][3] for row in rows if past[row][2] == moments[-1]),
    } | {f"faded_{scale}": faded(times, now, scale) for scale in range(4)}


def end(past, now, node, role):
    rows = [row for row, event in enumerate(past) if event[role] == node]
    firsts = {past[row][1 - role]: past[row][2] for row in reversed(rows)}
    found = {"age": now - past[rows[0]][2] if rows else 0, "partners": len(firsts)}
    found["novelty"] = len(firsts) / max(len(rows), 1)
    found |= {f"faded_{scale}_partners": faded(firsts.values(), now, scale) for scale in range(4)}
    return record(past, now, rows) | found


def pair(past, now, u, v):
    rows = [row for row, event in enumerate(past) if event[:2] == (u, v)]
    found = dict.fromkeys(("source_moments_since", "target_moments_since", "source_lag"), NEVER)
    if rows:
        own = [past[row][2] for row in rows]
        for role, name in enumerate(("source", "target")):
            times = [event[2] for event in past if event[role] == (u, v)[role]]
            found[f"{name}_moments_since"] = sum(time > own[-1] for time in set(times))
            found[f"{name}_share"] = len(own) / len(times)
            found[f"faded_{name}_share"] = faded(own, now, 2) / faded(times, now, 2)
        sent = sorted({event[2] for event in past if event[0] == u}, reverse=True)
        found |= {"source_lag": sent[0] - own[-1], "habit": sum(0.8 ** sent.index(time) for time in set(own))}
    return record(past, now, rows) | found


def paths(past, now, u, v):
    def latest(node):
        met = {}
        for a, b, time, _ in reversed(past):
            if a != b and node in (a, b) and len(met) < 32:
                met.setdefault(a + b - node, np.array([1, 1 / (1 + now - time), 1 / (2 + len(met))]))
        return met

    near, far = latest(u), latest(v)
    two = sum((near[x] * far[x] for x in near if x in far), np.zeros(3))
    three = [near[x] * step * far[y] for x in near for y, step in latest(x).items() if y in far and y != u]
    names = [f"{steps}_{weighing}" for steps in ("two", "three") for weighing in ("count", "fresh", "walk")]
    found = dict(zip(names, [*two, *sum(three, np.zeros(3))], strict=True))
    return found | {
        "place": list(near).index(v) if v in near else 32,
        "back_place": list(far).index(u) if u in far else 32,
    }


def plainly(events, u, v, time):
    past, now = [(a, b, t / PERIOD, w) for a, b, t, w in zip(*events, strict=True) if t < time], time / PERIOD
    groups = {"pair": pair(past, now, u, v), "reverse": pair(past, now, v, u), "paths": paths(past, now, u, v)}
    for name, node in (("source", u), ("target", v)):
        groups |= {f"{name}_sent": end(past, now, node, 0), f"{name}_received": end(past, now, node, 1)}
    found = {f"{group}.{name}": value for group, values in groups.items() for name, value in values.items()}
    wanted = [{(u, v)}, {(v, u)}, *({event[:2] for event in past if node in event[:2]} for node in (u, v))]
    lasts = [max((row for row, event in enumerate(past) if event[:2] in some), default=-1) for some in wanted]
    found["loop"] = u == v and lasts[2] >= 0
    assert set(found) <= set(COLUMNS)
    return [found.get(name, 0) for name in COLUMNS], lasts


@pytest.mark.parametrize(("nodes", "seed"), [(4, 0), (12, 1), (70, 2)])
def test_the_summary_is_that_of_earlier_events_in_plain_python(nodes, seed):
    """With ties, loops, negative times and weights, unseen nodes, and at 70 nodes a hub of over 32 partners."""
    rng = np.random.default_rng(seed)
    source, target = (nodes * rng.random((2, 250)) ** [[6], [1]]).astype(np.int64)
    time = np.sort(rng.integers(-20, 40, 250)).astype(float)
    events = Events(source, target, time, rng.integers(-2, 5, 250).astype(np.float32))
    u, v = ((nodes + 1) * rng.random((2, 40)) ** 2).astype(np.int64)
    during, after = Pairs(u, v, rng.integers(-21, 42, 40).astype(float)), Pairs(v, u, np.full(40, 41.5))
    whole, pieces = Summary(PERIOD, HALF_LIVES), Summary(PERIOD, HALF_LIVES)
    for start in range(0, 250, 7):
        pieces.add(events.take(slice(start, start + 7)), nodes)
    for pairs, found in ((during, whole.replay(events, nodes, during)), (after, pieces.describe(after))):
        values, lasts = zip(*(plainly(events, *question) for question in zip(*pairs, strict=True)), strict=True)
        np.testing.assert_allclose(found.values, np.array(values, float), rtol=1e-5, atol=1e-8)
        assert found.lasts.tolist() == list(lasts)
    assert np.array_equal(whole.describe(after).values, pieces.describe(after).values)


def test_attributes_are_chosen_columns_their_differences_and_the_likeness_of_all():
    features = np.array([[3, 4], [4, 3], [0, 0]], np.float32)
    found = attributes(features, np.array([[0, 1], [0, 2], [-1, 1]]), np.array([1]))
    np.testing.assert_allclose(found, [[4, 3, 1, 24 / 25, 2], [4, 0, 4, 0, 7], [-NEVER, 3, -NEVER, -NEVER, -NEVER]])


def test_examples_are_bounded_and_the_lift_undoes_the_draw_of_old_partners():
    """Node 0 has met 2 of 10 targets, so each is drawn 2/10 + 1/2 times per event, and any other 2/10."""
    source = np.concatenate([np.ones(10, np.int64), np.zeros(40_000, np.int64)])
    target = np.concatenate([np.arange(2, 12), np.tile([2, 3], 20_000)])
    events = Events(source, target, np.arange(40_010.0), np.ones(40_010, np.float32))
    pairs, is_true, lift = among_events(events, 5000, np.random.default_rng(0))
    assert is_true.sum() == 5000
    drawn = np.bincount(pairs.target[~is_true & (pairs.source == 0)]) / 5000
    # A quarter of the events also get one of the 12 past pairs.
    np.testing.assert_allclose(drawn[2:], [0.7 + 0.25 / 12] * 2 + [0.2] * 8, atol=0.03)
    summary = Summary(1, HALF_LIVES)
    summary.add(events, 12)
    values = summary.describe(Pairs(np.array([0, 0]), np.array([2, 9]), np.full(2, 5e4))).values
    np.testing.assert_allclose(np.exp(lift(values)), [0.7 / 0.2, 1], rtol=1e-6)


def graph_of(source, target, time=None, weight=None, features=None, node_features=None):
    count, nodes = len(source), max(source.max(), target.max()) + 1
    time = np.arange(count) if time is None else time
    weight = np.ones(count) if weight is None else weight
    events = Events(source.astype(np.int32), target.astype(np.int32), time.astype(float), weight.astype(np.float32))
    if features is not None:
        events = replace(events, features=features.astype(np.float32))
    graph = bench.TemporalGraph(events, np.array([0, count]), list(map(str, range(nodes))))
    if node_features is not None:
        rows = NodeFeatures(np.arange(nodes), np.full(nodes, -np.inf), node_features.astype(np.float32))
        graph = replace(graph, node_features=rows)
    return graph.renumbered()


def links(graph, protocol=DYGLIB, method=QUICK):
    return evaluate(choose_one(Task, "link-prediction").plugin, method, graph, protocol)


def auc(graph):
    return links(graph, replace(DYGLIB, negatives=("uniform",), split=TGB.split))["auc"][None]


@pytest.mark.parametrize("width", [1, 30])
def test_a_planted_node_feature_is_found_among_noise(width):
    rng = np.random.default_rng(0)
    features = rng.normal(size=(3000, width))
    features[:, width // 2] = np.arange(3000) % 10
    source = rng.integers(3000, size=6000)
    target = 10 * rng.integers(300, size=6000) + source % 10
    time = np.arange(6000) // 100
    assert auc(graph_of(source, target, time, node_features=features)) > 0.9
    assert auc(graph_of(source, target, time)) < 0.8


@pytest.mark.parametrize("carrier", ["weight", "features"])
def test_a_planted_sign_of_who_is_next_is_found(carrier):
    """A step's targets are those whose events were marked in the step before, if only by one column of 30."""
    rng, targets, marks, marked = np.random.default_rng(0), [], [], np.arange(10)
    for _ in range(30):
        targets += [rng.choice(marked, 50), 50 + np.zeros(50, int)]
        marked = rng.choice(50, 5, replace=False)
        marks += [np.zeros(50), np.isin(np.arange(50), marked)]
    source = np.concatenate([51 + rng.integers(20, size=50) if part % 2 == 0 else np.arange(50) for part in range(60)])
    target, time, mark = np.concatenate(targets), np.arange(3000) // 100, np.concatenate(marks)
    features = rng.normal(size=(3000, 30))
    features[:, 17] = mark
    planted = {"weight": 1 + mark} if carrier == "weight" else {"features": features}
    assert auc(graph_of(source, target, time, **planted)) > 0.94
    assert auc(graph_of(source, target, time)) < 0.9


def test_the_unit_of_time_changes_nothing():
    graph = conversations(40, 600)
    slower = replace(graph, events=replace(graph.events, time=graph.events.time * 2.0**40))
    assert links(graph, TGB) == links(slower, TGB)


@pytest.mark.parametrize("seed", range(8))
def test_any_small_stream_gets_scores_and_a_habit_beats_chance(seed):
    """Few events, few times, two sides or loops alone: each source keeps to one target."""
    rng = np.random.default_rng(seed)
    count, times = [30, 60, 150, 900][seed % 4], rng.choice([8, 1000])
    source = rng.integers(6, size=count)
    target = source + rng.choice([0, 1, 6])
    assert auc(graph_of(source, target, np.arange(count) * times // count - 5)) > 0.75


def test_on_snapshots_it_learns_what_no_count_of_the_past_would_say():
    """Two sets of edges take turns, so the latest edges are the ones that will not come."""
    turns = [nx.gnm_random_graph(40, 100, seed) for seed in (0, 1)]
    graph = bench.load([turns[index % 2] for index in range(10)])
    found, recency = (links(graph, STRICT, method)["auc_historical"] for method in (QUICK, "recency"))
    assert min(found.values()) > 0.95
    assert max(recency.values()) < 0.3


def test_on_a_cumulative_graph_it_learns_from_the_new_edges():
    """Each new edge joins two nodes that have just had their first, which the old edges would drown out."""
    rng, graph, snapshots = np.random.default_rng(0), nx.gnm_random_graph(100, 3000, 0), []
    for start in range(100, 900, 100):
        if start > 100:
            graph.add_edges_from(rng.integers(start - 100, start, size=(150, 2)).tolist())
        graph.add_edges_from((node, node % 100) for node in range(start, start + 100))
        snapshots.append(graph.copy())
    assert min(links(bench.load(snapshots, cumulative=True), STRICT)["auc"].values()) > 0.95


@pytest.mark.parametrize("use_validation", [True, False])
def test_validation_teaches_only_if_it_is_used(use_validation):
    """Each source keeps to one target, and from the validation split on, goes round the others."""
    step, source = np.divmod(np.arange(3000), 30)
    target = 30 + (source + np.maximum(step - 69, 0)) % 10
    graph = graph_of(source, target, step)
    found = links(graph, TGB, f"fading-trees[trees=20,use_validation={use_validation}]")["mrr"][None]
    assert (found > 0.6) == use_validation
