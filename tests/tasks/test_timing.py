import time

import numpy as np
import pytest

import bench
from bench.core.protocols import DYGLIB, STRICT
from bench.tasks.timing import timing
from support import TINY, evaluate, run


@pytest.mark.parametrize("protocol", [STRICT, DYGLIB], ids=lambda protocol: protocol.name)
def test_a_scorers_time_has_its_reading_and_its_answers_to_every_edge(protocol, monkeypatch):
    clock, asked = [0.0], set()
    monkeypatch.setattr(time, "perf_counter", lambda: clock[0])

    @bench.method(scores="link-prediction")
    def lazy(snapshots, rng):
        def score(u, v):
            clock[0] += 1
            asked.add((graph.index, len(u)))
            return np.zeros(len(u))

        for graph in snapshots:  # noqa: B007
            clock[0] += 1000
            yield score

    data = bench.load(TINY)
    seconds = evaluate(timing, lazy, data, protocol)["seconds"][None]
    stream = protocol.stream(data)
    assert seconds == clock[0] > 1000 * len(stream)
    assert {(index, len(stream.edges(index)[0])) for index in range(len(stream))} <= asked


@pytest.mark.parametrize(
    ("tasks", "timed"),
    [
        ([], {"random"}),
        (["anomaly"], {"random", "degree-jump", "new-edge"}),
        (["link-prediction"], {"random", "adamic-adar", "edgebank", "popularity", "recency"}),
    ],
)
def test_a_baseline_is_timed_where_it_is_scored(tasks, timed):
    rows = run("uase", TINY, [*tasks, "timing"], baselines=True, dry_run=True)
    assert set(rows[rows["task"] == "timing"]["method"]) == {"uase", *timed}
