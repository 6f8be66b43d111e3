"""What holds for every registered event method. A new one is tested here without being named."""

from dataclasses import replace

import numpy as np
import pytest

import bench
from bench.api.subjects import conversations
from bench.core.plugins import Method
from bench.core.protocols import TGB
from bench.discovery.registry import choose_one
from support import EVENT_METHODS, METHODS


def briefly(name):
    """One epoch is enough to show a leak."""
    return f"{name}[epochs=1]" if "epochs" in choose_one(Method, name).values() else name


@pytest.mark.parametrize("method", [name for name in EVENT_METHODS if name not in METHODS])
def test_passes_every_check(method):
    verdicts = bench.check(method)
    assert [verdict for verdict in verdicts if verdict.status == "failed"] == []
    assert sum(verdict.status == "passed" for verdict in verdicts) >= 7


@pytest.mark.parametrize("method", EVENT_METHODS)
def test_changing_events_at_or_after_a_time_leaves_every_earlier_answer_alone(method):
    graph, choice, rng = conversations(30, 240), choose_one(Method, briefly(method)), np.random.default_rng(0)
    events = replace(graph.events, time=graph.events.time // 180, features=rng.normal(size=(240, 2)).astype(np.float32))
    graph = TGB.stream(replace(graph, events=events))
    stops = list(range(graph.splits[1], 240, 3))
    cut, (u, v) = stops[5], rng.integers(40, size=(2, 50))
    other = events.take(slice(None))
    other.source[cut:], other.target[cut:] = rng.integers(60, size=(2, 240 - cut))
    other.features[cut:], other.time[cut + 3 :] = 9, 2 * other.time[cut + 3 :]
    changed = replace(graph, events=other, names=[*graph.names, *(f"new {n}" for n in range(60))]).renumbered()

    def answers(stream):
        scorers = bench.Evaluation.of(choice.plugin, choice.values(), stream, 0, TGB).event_scorers(stops)
        return [score(u, v, np.full(50, events.time[stop])) for score, stop in zip(scorers, stops, strict=True)]

    before, after = answers(graph), answers(changed)
    assert all(np.array_equal(a, b) for a, b in zip(before[:6], after[:6], strict=True))
    assert not np.array_equal(before[-1], after[-1])
