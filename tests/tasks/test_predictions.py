"""`bench predict` says what the scored pipeline says."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import bench
from bench.core.block_model import block_model
from bench.core.outcomes import Wish, frame_of
from bench.core.plugins import Method
from bench.core.protocols import STRICT
from bench.discovery.registry import choose_one
from bench.tasks.links import scored_pairs
from bench.tasks.next_links import next_links
from support import cli, run


def evaluation(method, graph, protocol=STRICT):
    choice = choose_one(Method, method)
    return bench.Evaluation.of(choice.plugin, choice.values(), graph, 0, protocol)


def links(method, graph, protocol=STRICT, **wish):
    return frame_of(list(next_links(evaluation(method, graph, protocol), Wish(**wish))))


@pytest.mark.parametrize("method", ["fading-rp", "node2vec[dim=8]", "recency"])
def test_on_a_stream_cut_one_period_short_links_get_the_tasks_scores(method):
    graph = block_model(40, 7)
    *_, (index, scored) = scored_pairs(evaluation(method, graph))
    both = scored.merge(links(method, graph.head(6), top=40), on=["source", "target"])
    assert index == 6 and len(both) == len(scored) > 100
    assert both["score_x"].tolist() == pytest.approx(both["score_y"].tolist())


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("read_out", STRICT.read_outs, ids=lambda read_out: read_out.name)
def test_the_shortlist_finds_the_best_of_all_targets(read_out, directed):
    graph, protocol = replace(block_model(600, 3), directed=directed), replace(STRICT, read_outs=(read_out,))
    everything, best = (
        links("fading-rp[dim=16]", graph, protocol, top=top, sources=tuple(graph.names[:20])) for top in (600, 3)
    )
    assert len(everything) == 20 * (len(graph.names) - 1)
    pd.testing.assert_frame_equal(best, everything[everything["rank"] <= 3].reset_index(drop=True))


def test_new_leaves_out_every_earlier_pair():
    graph = block_model(30, 4)
    known = {frozenset(pair) for pair in zip(graph.events.source, graph.events.target, strict=True)}
    found = links("recency", graph, top=30, new=True)
    count = len(graph.names)
    assert not known & set(map(frozenset, found[["source", "target"]].to_numpy()))
    assert len(found) == count * (count - 1) - 2 * len(known)


@pytest.fixture
def ratings():
    rng, names = np.random.default_rng(0), np.array(["=1+1", "007", *(f"user {n}" for n in range(28))])
    source = rng.integers(30, size=1200)
    target = (source + rng.integers(1, 4, size=1200)) % 30
    days = pd.Timestamp("2024-01-01") + pd.to_timedelta(np.arange(1200) * 2, "h")
    table = pd.DataFrame({"from": names[source], "to": names[target], "date": days})
    table.assign(rating=np.where(target % 10 == 0, -5, 3)).to_csv("ratings.csv", index=False)
    return {"dataset": "ratings.csv", "snapshots": "10d", "event_labels": "rating", "history": 3}


def test_suspicious_events_have_the_tasks_scores_under_the_users_names_and_dates(ratings):
    options = {name: value for name, value in ratings.items() if name != "dataset"}
    run("fading-rp", "ratings.csv", "event-classification[trees=8]", export=True, **options)
    pd.read_csv("ratings.csv", dtype=str)[:1080].to_csv("shorter.csv", index=False)
    found = bench.predict("fading-rp", "shorter.csv", "event-classification[trees=8]", "suspects.csv", **options)
    assert list(found) == ["source", "target", "time", "score"] and found["score"].is_monotonic_decreasing
    assert (found["time"].min(), len(found)) == (pd.Timestamp("2024-03-21"), 120)
    assert set(found["target"][:5]) <= {"=1+1", "user 8", "user 18"} and "'=1+1" in Path("suspects.csv").read_text()
    scored = pd.read_csv(next(Path("results/examples").iterdir())).merge(pd.read_csv("results/snapshots.csv"))
    both = scored.merge(pd.read_csv("suspects.csv"), on=["source", "target", "time"])
    assert len(both) == 120 and both["score_x"].equals(both["score_y"])
    assert set(both["first_time"].str[:10]) == {"2024-03-21"}


def test_stars_train_the_search_and_only_real_events_come_out(ratings):
    found = bench.predict("new-edge", task="anomaly", **ratings)
    real = pd.read_csv("ratings.csv", dtype=str)[1080:]
    assert sorted(zip(found["source"], found["target"], strict=True)) == sorted(
        zip(real["from"], real["to"], strict=True)
    )


def test_an_event_method_predicts_and_embeds(ratings):
    @bench.method(takes="events")
    def counting(stream, rng):
        counts = np.zeros((stream.max_nodes,) * 2)
        for events in stream:
            np.add.at(counts, (events.source, events.target), 1)
            yield (lambda u, v, t: counts[u, v]), (lambda nodes, t: counts[nodes].sum(axis=1, keepdims=True))

    real = pd.read_csv("ratings.csv", dtype=str).query("`from` == '007'")
    found = bench.predict(counting, sources="007", top=2, **ratings)
    assert found["score"].tolist() == real["to"].value_counts()[:2].tolist() and found["rank"].tolist() == [1, 2]
    vectors = bench.embed(counting, **ratings)
    assert list(vectors) == ["snapshot", "node", "x0"] and set(vectors["snapshot"]) == {8, 9}
    assert vectors.query("node == '007'")["x0"].iloc[-1] == len(real)


def test_predictions_replace_only_earlier_predictions(ratings):
    for _ in range(2):
        assert cli("predict", "-m", "edgebank", "-d", "ratings.csv", "--top", 1, "--out", "next.csv").returncode == 0
    Path("mine.csv").write_text("source,target,score,rank\na,b,1,1\n")
    for settings, message in (
        ({"out": "mine.csv"}, "not ours"),
        ({"out": "ratings.csv"}, "is an input"),
        ({"sources": ["user7"]}, "Did you mean 'user 7'"),
        ({"task": "timing"}, "makes no predictions"),
    ):
        with pytest.raises(bench.BenchError, match=message):
            bench.predict("edgebank", "ratings.csv", **settings)
