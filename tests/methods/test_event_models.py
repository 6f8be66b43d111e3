"""The four neural event models, on streams whose answer is planted."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from bench.api.subjects import conversations
from bench.core.event_feed import EventFeed
from bench.core.events import Events, NodeFeatures
from bench.core.graph import TemporalGraph
from bench.core.plugins import Method
from bench.core.protocols import TGB
from bench.discovery.registry import choose_one
from bench.tasks.metrics import auc

SMALL = {
    "tgn": "tgn[dim=16,neighbours=2,{}]",
    "graphmixer": "graphmixer[dim=16,neighbours=4,{}]",
    "dygformer": "dygformer[channel=8,patches=4,patch=1,{}]",
    "tpnet": "tpnet[dim=16,neighbours=4,{}]",
}


def feed(name, settings):
    choice = choose_one(Method, SMALL[name].format(settings))
    return EventFeed(choice.plugin, choice.values(), np.random.default_rng(0))


@pytest.mark.parametrize(("name", "where"), [*product(SMALL, ["event", "node"]), ("dygformer", "nowhere")])
def test_a_planted_feature_is_used_whatever_its_scale(name, where):
    """In each round, node 0 writes to 80 new nodes at one time, and then again to the half that a feature marks."""
    rounds, nodes = 6, np.arange(481)
    marked = np.random.default_rng(0).random(len(nodes)) < 0.5
    rows = []
    for time, new in enumerate(nodes[1:].reshape(rounds, -1)):
        rows += [(0, node, 2 * time) for node in new] + [(0, node, 2 * time + 1) for node in new[marked[new]]]
    source, target, time = np.array(rows).T
    marks = (1e6 + 5e3 * marked[:, None]).astype(np.float32)
    events = Events(source, target, time.astype(float), np.ones(len(rows), np.float32))
    graph = TemporalGraph(events, np.array([0, len(rows)]), list(map(str, nodes)))
    if where == "event":
        graph = replace(graph, events=replace(events, features=marks[target]))
    if where == "node":
        graph = replace(graph, node_features=NodeFeatures(nodes, np.full(len(nodes), -np.inf), marks))
    asked, now = nodes[-80:], 2.0 * rounds - 1
    # Walks through the hub are noise here, so TPNet's fade at once.
    schedule = "epochs=5,learning_rate=0.005" + ",fading=5" * (name == "tpnet")
    score = next(feed(name, schedule).scorers(TGB.stream(graph), [np.searchsorted(time, now)]))
    scores = score(0 * asked, asked, np.full(80, now))
    found = auc(scores[marked[asked]], scores[~marked[asked]])
    low, high = (0.3, 0.7) if where == "nowhere" else (0.9, 1)
    assert low <= found <= high


@pytest.mark.parametrize("name", SMALL)
def test_the_unit_and_origin_of_time_change_no_score(name):
    graph = conversations(24, 120)

    def scores(time):
        stream = TGB.stream(replace(graph, events=replace(graph.events, time=time)))
        score = next(feed(name, "epochs=1,precision=float32").scorers(stream, [110]))
        return score(np.arange(12), np.arange(12)[::-1], time[[110] * 12])

    assert scores(graph.events.time) == pytest.approx(scores(graph.events.time * 1024 + 2**40), abs=1e-3)


@pytest.mark.parametrize("name", ["tgn", "graphmixer"])
def test_vectors_have_a_row_per_active_node_and_tell_them_apart(name):
    graph = TGB.stream(conversations(24, 200))
    *_, before, after = (update[-1] for update in feed(name, "epochs=1").updates(graph))
    assert (before.shape, after.shape) == ((len(graph.active(18)), 16), (len(graph.active(19)), 16))
    assert len(np.unique(after, axis=0)) > len(after) / 2
