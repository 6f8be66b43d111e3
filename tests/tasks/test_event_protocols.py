"""The dyglib and tgb protocols, against the rules themselves and against independent and published figures."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bench
from bench.core.outcomes import Remark
from bench.core.protocols import DYGLIB, PROTOCOLS, TGB
from bench.core.splitting import Split
from bench.tasks import event_pairs
from bench.tasks.link_prediction import link_prediction
from bench.tasks.links import scored_pairs
from support import evaluate, leads_to_a_graph, run

WITHOUT_HOLD_OUT = replace(DYGLIB, split=Split())


def random_events(seed, nodes=30, count=400, times=100, **columns):
    rng = np.random.default_rng(seed)
    ends = {end: rng.integers(nodes, size=count) for end in ("source", "target")}
    return pd.DataFrame(ends | {"time": np.sort(rng.integers(times, size=count))} | columns)


def event_method(function):
    return bench.method(function, takes="events")


def evaluation_of(function, table, protocol, **options):
    return bench.Evaluation.of(event_method(function), {}, protocol.stream(bench.load(table, **options)), 0, protocol)


def constant(stream, rng):
    for _ in stream:
        yield lambda u, v, t: 0 * t


def test_the_splits_keep_loops_repeats_directions_and_the_files_order():
    table = random_events(0)
    graph, (a, b) = TGB.stream(bench.load(table)), np.quantile(table["time"], [0.7, 0.85])
    names = np.array(graph.names, int)
    assert names[graph.events.source].tolist() == table["source"].tolist()
    assert names[graph.events.target].tolist() == table["target"].tolist()
    assert graph.splits == ((table["time"] <= a).sum(), (table["time"] <= b).sum())


def test_the_hold_out_deletes_the_training_events_of_a_tenth_of_the_nodes():
    whole, reduced = (protocol.stream(bench.load(random_events(0, count=2000))) for protocol in (TGB, DYGLIB))

    def rows(graph, part):
        return [(graph.names[u], graph.names[v], t) for u, v, t, _ in zip(*graph.events.take(part), strict=True)]

    before, after = (rows(graph, slice(graph.splits[0])) for graph in (whole, reduced))
    held = set(whole.names) - {name for row in after for name in row[:2]}
    assert len(held) == 3
    assert after == [row for row in before if not held & set(row[:2])]
    assert rows(whole, slice(whole.splits[0], None)) == rows(reduced, slice(reduced.splits[0], None))


@pytest.mark.parametrize("reveal", [None, 7])
@pytest.mark.parametrize("protocol", [WITHOUT_HOLD_OUT, TGB], ids=["dyglib", "tgb"])
def test_a_method_has_seen_what_the_rule_says_and_no_way_to_more(protocol, reveal):
    table, asked = random_events(1, nodes=300, count=300), []

    def watching(stream, rng):
        told = []
        for events in stream:
            told += events.time.tolist()
            assert not leads_to_a_graph(stream, events) and all(array.base is None for array in events.arrays)
            assert stream.num_nodes == len(stream.names) == len(stream.node_features) - 1 < stream.max_nodes

            def score(u, v, t):
                assert max(u.max(), v.max()) <= stream.num_nodes
                asked.extend((len(told), time) for time in t)  # noqa: B023
                return 0 * t

            yield score

    evaluation = evaluation_of(watching, table, protocol)
    remarks = [item for item in link_prediction(evaluation, reveal=reveal) if isinstance(item, Remark)]
    start, times = evaluation.graph.splits[1], table["time"].to_numpy()
    assert {time for _, time in asked} == set(times[start:])
    for told, time in set(asked):
        assert (told - start) % 7 == 0 and time in times[told : told + 7] if reveal else told == (times < time).sum()
    assert len(remarks) == bool(reveal)


@given(st.integers(0, 999), st.integers(3, 40), st.sampled_from([20, 2000]))
def test_dyglibs_negatives_are_what_it_says(seed, nodes, times):
    table = random_events(seed, nodes, 1600, times)
    pairs = event_pairs.EventPairs(evaluation_of(constant, table, WITHOUT_HOLD_OUT))
    rows = list(zip(*(column.tolist() for column in tuple(pairs.events)[:3]), strict=True))
    assert set(pairs.uniform()) <= {v for _, v, _ in rows}
    for since_test in (False, True):
        source, target, lacking = pairs.historical(since_test)
        old, short = {row[:2] for row in rows[: pairs.start]} if since_test else set(), 0
        for batch in event_pairs.batches(len(pairs)):
            first, last = pairs.time[batch][[0, -1]]
            pool = {row[:2] for row in rows if row[2] <= first} - {row[:2] for row in rows if first <= row[2] <= last}
            drawn = list(zip(source[batch].tolist(), target[batch].tolist(), strict=True))
            count = min(len(drawn), len(pool - old))
            assert len(set(drawn[:count])) == count and set(drawn[:count]) <= pool - old
            short += len(drawn) - count
        assert lacking == short / len(pairs)


@pytest.mark.parametrize("all_destinations", [1000, 10])
def test_ranks_are_those_of_the_definition_ties_included(all_destinations, monkeypatch):
    from scipy.stats import rankdata

    monkeypatch.setattr(event_pairs, "ALL_DESTINATIONS", all_destinations)

    def coarse(stream, rng):
        for _ in stream:
            yield lambda u, v, t: (u * 7 + v * 3) % 5

    table = random_events(2, nodes=150, count=3000, times=40)
    evaluation = evaluation_of(coarse, table, TGB)
    pairs, events, found = pd.concat(part for _, part in scored_pairs(evaluation)), evaluation.graph.events, []
    for _, rows in pairs.groupby("event"):
        source, time = rows[["source", "time"]].iloc[0]
        true, rivals = set(events.target[(events.source == source) & (events.time == time)]), rows["target"][1:]
        assert not true & set(rivals) and rivals.is_unique
        assert len(rivals) == (len(set(events.target) - true) if all_destinations == 1000 else 100)
        found.append(rankdata(-rows["score"])[0])
    scores = evaluate(link_prediction, event_method(coarse), bench.load(table), TGB)
    assert scores["mrr"][None] == pytest.approx(np.mean(1 / np.array(found)))
    assert scores["hits_10"][None] == pytest.approx(np.mean(np.array(found) <= 10))


@pytest.mark.parametrize("protocol", PROTOCOLS.values(), ids=PROTOCOLS)
def test_a_planted_feature_is_found_and_no_later_value_is_seen(protocol):
    # At each time, four of the nodes get all events. A node's feature says so one time before.
    rng, rows, features = np.random.default_rng(0), [], []
    for time in range(30):
        chosen = rng.choice(20, 4, replace=False)
        rows += [(source, target, time) for source in range(20, 40) for target in rng.choice(chosen, 2)]
        rows += [(node + 20, node, time) for node in range(20)] if time == 0 else []
        features += [(node, time - 1, time * (1 if node in chosen else -1)) for node in range(20)]
    features = pd.DataFrame(features, columns=["node", "time", "next"])
    table = pd.DataFrame(rows, columns=["source", "target", "time"])
    graph = bench.load(table, snapshots="each", bipartite=True, node_features=features)

    @bench.method(takes="both", scores="link-prediction")
    def reading(stream, rng):
        if len(stream.training):
            assert stream.feature_history.time.max() == stream.validation.time[-1]
            assert np.abs(stream.feature_history.at(3, stream.num_nodes)).max() == 4
        for events in stream:
            assert np.abs(stream.node_features).max() == events.time[-1] + 1
            yield lambda u, v, t: stream.node_features[v, 0]

    scores = evaluate(link_prediction, reading, graph, protocol)
    # Under `paper`, only the few nodes that were just active are candidates.
    least = {"paper": 0.7, "tgb": 0.38}.get(protocol.name, 0.85)
    assert np.mean(list(scores["mrr" if protocol is TGB else "auc"].values())) > least


def test_a_snapshot_method_answers_from_the_last_closed_snapshot():
    @bench.method(scores="link-prediction")
    def clock(snapshots, rng):
        for graph in snapshots:
            assert (graph.events.source != graph.events.target).all()
            yield lambda u, v, index=graph.index: np.full(len(u), index)

    evaluation = bench.Evaluation.of(clock, {}, TGB.stream(bench.load(random_events(3), snapshots=25)), 0, TGB)
    assert [(index, set(pairs["score"])) for index, pairs in scored_pairs(evaluation)] == [
        (index, {index - 1}) for index in range(20, 25)
    ]


@pytest.mark.parametrize("protocol", ["dyglib", "tgb"])
def test_a_users_task_gets_every_test_event_in_a_run_without_export(protocol):
    @bench.task(scorers="link-prediction", takes="both")
    def count(evaluation):
        yield bench.Score(
            None, "score", sum((pairs["kind"] == "positive").sum() for _, pairs in scored_pairs(evaluation))
        )

    table = random_events(5)
    rows = run("edgebank", {"events": table}, count, protocol=protocol, debug=True)
    assert rows["value"].tolist() == [(table["time"] > table["time"].quantile(0.85)).sum()]


def test_event_methods_are_cached_timed_and_tuned_and_apply_under_event_protocols_only():
    @bench.method(takes="events", search={"sign": [-1, 1]})
    def mine(stream, rng, *, sign: int = -1):
        counts = np.zeros(stream.max_nodes)
        for events in stream:
            np.add.at(counts, events.target, 1)
            yield lambda u, v, t: sign * counts[v]

    table = random_events(4)
    data, tasks = {"skewed": table.assign(target=table["target"] ** 3 // 900)}, None
    rows = run(mine, data, tasks, protocol="dyglib", tune=4).set_index("metric")
    assert set(rows["task"]) == {"link-prediction", "timing"} and set(rows["detail"]) == {""}
    assert rows.loc["auc", "value"] > 0.6 and rows.loc["seconds", "value"] > 0
    assert run(mine, data, "timing", tune=4, dry_run=True)["status"].tolist() == ["cached"]
    (row,) = run(mine, data, "link-prediction", out="other", dry_run=True).itertuples()
    assert row.detail == "it takes events, so it needs --protocol dyglib or tgb"


@pytest.mark.parametrize(
    ("dataset", "protocol", "reveal", "expected"),
    [
        ("uci", WITHOUT_HOLD_OUT, 200, (76.5, 42.5, 43.6)),
        ("uci", WITHOUT_HOLD_OUT, None, (83.1, 44.2, 45.5)),
        ("wikipedia-bare", WITHOUT_HOLD_OUT, 200, (91.0, 46.4, 47.9)),
        ("wikipedia-bare", WITHOUT_HOLD_OUT, None, (93.7, 47.5, 49.1)),
        ("dgb-enron", WITHOUT_HOLD_OUT, 200, (80.3, 47.9, 54.1)),
        ("dgb-enron", WITHOUT_HOLD_OUT, None, (80.8, 48.0, 54.3)),
        # Published by Yu et al. (2023).
        ("uci", DYGLIB, 200, (76.20,)),
        ("wikipedia-bare", DYGLIB, 200, (90.37,)),
    ],
)
def test_edgebanks_ap(mirror, dataset, protocol, reveal, expected):
    scores = evaluate(link_prediction, "edgebank", bench.load(dataset), protocol, reveal=reveal)
    for metric, value, within in zip(("ap", "ap_historical", "ap_inductive"), expected, (0.5, 1, 1), strict=False):
        assert 100 * scores[metric][None] == pytest.approx(value, abs=within)


def last_times(stream, rng):
    """The pair's last time, then the destination's."""
    of_pair, of_target = np.zeros((10_000, 10_000), np.int32), np.zeros(10_000)
    for events in stream:
        of_pair[events.source, events.target] = of_target[events.target] = events.time + 1
        yield lambda u, v, t: np.where(of_pair[u, v], 1e7 + of_pair[u, v], of_target[v])


# 0.495, 0.571 and 0.821 are published.
@pytest.mark.parametrize(
    ("method", "reveal", "expected"),
    [
        ("edgebank", 200, 0.495),
        ("edgebank", None, 0.525),
        ("edgebank[window=15]", 200, 0.571),
        ("edgebank[window=15]", None, 0.644),
        (event_method(last_times), 200, 0.729),
        (event_method(last_times), None, 0.821),
    ],
)
def test_mrr_on_wikipedia(mirror, method, reveal, expected):
    scores = evaluate(link_prediction, method, bench.load("wikipedia-bare"), TGB, reveal=reveal)
    assert scores["mrr"][None] == pytest.approx(expected, abs=0.003)
