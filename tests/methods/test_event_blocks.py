"""The blocks of the neural event models, against plain versions of the same sums."""

from collections import Counter

import numpy as np
import pytest
import torch
from torch import nn
from torch.nn.functional import gelu, layer_norm

from bench import EventStream
from bench.core.events import Events
from bench.methods.blocks.events.event_model import EventModel
from bench.methods.blocks.events.fitting import answers, batches, fit
from bench.methods.blocks.events.history import History, distinct_ends
from bench.methods.blocks.events.memory_network import MemoryNetwork, NeighbourAttention
from bench.methods.blocks.events.mixer import Mixer
from bench.methods.blocks.events.pair_transformer import PairTransformer, SelfAttention, occurrences
from bench.methods.blocks.events.sampling import samplings_to_try
from bench.methods.blocks.events.time_code import time_code
from bench.methods.blocks.events.training_settings import Training
from bench.methods.blocks.events.walk_sketches import WalkSketches

NODES, EXACT = 12, Training(precision="float32", batch_size=16)


@pytest.fixture(autouse=True)
def _seeded_weights():
    torch.manual_seed(0)


def random_events(seed, count=150):
    """With shared times, repeats and self-loops."""
    rng = np.random.default_rng(seed)
    source, target = (NODES * rng.random((2, count)) ** 2).astype(int)
    return Events(source, target, np.sort(rng.integers(count // 4, size=count)).astype(float), np.ones(count))


def history_of(events, told=True, spread=False):
    """A tick is one unit of time."""
    stream = EventStream(events, max_nodes=NODES + 1, period=1e5)
    stream.num_nodes, stream.node_features = NODES, np.zeros((NODES + 1, 0), np.float32)
    history = History(stream, spread)
    for start in range(0, len(events) * told, 7):
        history.add(events.take(slice(start, start + 7)))
    return history


@pytest.mark.parametrize("spread", [False, True])
@pytest.mark.parametrize("seed", range(5))
def test_latest_events_are_those_of_a_scan_before_the_time(seed, spread):
    events, rng = random_events(seed), np.random.default_rng(seed)
    nodes, times = rng.integers(NODES + 1, size=60), rng.integers(45, size=60).astype(float)
    found = np.stack(history_of(events, spread=spread).latest(nodes, times, 6), axis=2)
    for node, now, row in zip(nodes, times, found, strict=True):
        wanted = [
            [v if u == node else u, number, now - time]
            for number, (u, v, time, _) in enumerate(zip(*events, strict=True))
            if node in (u, v) and time < now
        ]
        wanted.reverse()
        if spread and len(wanted) > 6:
            wanted = [wanted[int(sixth * len(wanted) / 6)] for sixth in range(6)]
        assert row.tolist() == (wanted + [[-1, -1, -1]] * 6)[:6]


@pytest.mark.parametrize(
    ("sampling", "neighbours", "validation", "tried"),
    [
        ("auto", 3, 4, ["latest", "spread"]),
        ("auto", 4, 4, ["latest"]),
        ("auto", 3, 0, ["latest"]),
        ("latest", 3, 4, ["latest"]),
        ("spread", 4, 0, ["spread"]),
    ],
)
def test_both_samplings_are_tried_where_one_time_overfills_a_list(sampling, neighbours, validation, tried):
    """At each of three times, four nodes write to four others, so every node has four events."""
    time, source, target = np.indices((3, 4, 4)).reshape(3, -1)
    events = Events(source, 4 + target, time.astype(float), np.ones(48))
    stream = EventStream(events.take(slice(32)), events.take(slice(32, 32 + validation)))
    assert samplings_to_try(sampling, stream, neighbours) == tried


@pytest.mark.parametrize("knowing", [False, True])
def test_the_sampling_that_validates_best_answers(knowing):
    class Scripted(EventModel):
        """It knows the true pairs under one sampling alone."""

        def __init__(self, history):
            super().__init__(history, Training(epochs=1, learning_rate=1e-9, precision="float32"))
            self.weight = nn.Parameter(torch.ones(()))

        def forward(self, source, target, time):
            return self.weight * torch.from_numpy(source == target) * (self.history.spread == knowing)

    class Told(EventStream):
        def __iter__(self):
            yield self.training

    nodes = np.arange(60) % NODES
    events = Events(nodes, nodes, np.arange(60.0), np.ones(60))
    stream = Told(events.take(slice(40)), events.take(slice(40, 60)))
    stream.node_features = np.zeros((NODES + 1, 0), np.float32)
    score = next(answers(stream, np.random.default_rng(0), Scripted, ["latest", "spread"]))
    assert score(np.array([1, 1]), np.array([1, 2]), np.full(2, 60.0)) == pytest.approx([1, 0])


def test_each_node_and_time_is_embedded_once():
    source, target, time = np.array([3, 3, 3]), np.array([1, 3, 1]), np.array([1e18, 1e18, -0.5])
    nodes, times, places = distinct_ends(source, target, time)
    assert len(nodes) == 4
    assert nodes[places].tolist() == [[3, 3, 3], [1, 3, 1]]
    assert (times[places] == time).all()


def test_the_time_code_is_the_cosine_even_of_great_ages_and_zero_for_padding():
    ages = np.array([[0, 0.3, 17], [86_400.5, 3e8 + 1, -1]])
    wanted = np.cos(ages[..., None] / 10 ** np.linspace(0, 9, 100))
    wanted[1, 2] = 0
    assert time_code(ages) == pytest.approx(wanted, abs=1e-5)


def test_occurrences_count_each_node_in_both_lists():
    lists, places = np.random.default_rng(0).integers(-1, 5, size=(4, 8)), np.array([[0, 1, 2], [3, 1, 0]])
    counts = occurrences(lists, places, np.zeros((5, 2), int))
    for pair, both in enumerate(lists[places.T]):
        wanted = [[[list(one).count(node) * (node >= 0) for one in both] for node in own] for own in both]
        assert counts[pair].tolist() == wanted


@pytest.mark.parametrize("seed", range(3))
def test_sketches_are_projections_of_the_fading_walks_back_in_time(seed):
    events, rate = random_events(seed, 40), 0.2
    sketches = WalkSketches(history_of(events), 5, rate, np.random.default_rng(0))
    u, v, times = np.array([0, 1, 0, 2]), np.array([1, 4, 0, NODES]), np.array([11.0, 4.0, 7.5, 7.0])
    found = sketches.grams(u[:, None], v[:, None], times)[0, :, 0]
    steps = [step for a, b, time, _ in zip(*events, strict=True) for step in ((a, b, time), (b, a, time))]

    def walks(node, length, before, now):
        if not length:
            return sketches.sketches.values[node, 0, :5].astype(float)
        onward = [(b, time) for a, b, time in steps if a == node and time < before]
        return sum((np.exp(rate * (time - now)) * walks(b, length - 1, time, now) for b, time in onward), np.zeros(5))

    for *pair, now, entries in zip(u, v, times, found, strict=True):
        first, second = (np.array([walks(node, length, now, now) for length in range(4)]) for node in pair)
        own = [(rows @ rows.T)[np.triu_indices(4)] for rows in (first, second)]
        assert entries == pytest.approx(np.concatenate([*own, (first @ second.T).ravel()]), rel=1e-3, abs=1e-4)


def test_the_mixer_is_the_usual_one():
    mixer, tokens = Mixer(6, 8, 2), torch.randn(6, 5, 8)
    parts, plain = [*mixer.earlier, mixer.last], tokens.transpose(0, 1)
    for across, within in (parts[:2], parts[2:]):
        plain = plain + across.widen(gelu(across.narrow(layer_norm(plain.mT, (6,))))).mT
        plain = plain + within.narrow(gelu(within.widen(layer_norm(plain, (8,)))))
    torch.testing.assert_close(mixer(tokens), plain.mean(1))


def test_self_attention_is_torchs():
    ours, theirs, tokens = SelfAttention(8, 2), nn.MultiheadAttention(8, 2, batch_first=True), torch.randn(3, 5, 8)
    theirs.in_proj_weight, theirs.in_proj_bias, theirs.out_proj = ours.inputs.weight, ours.inputs.bias, ours.output
    padding, normal = torch.arange(5) >= torch.tensor([[5], [2], [1]]), layer_norm(tokens, (8,))
    hidden = -1e4 * padding.repeat_interleave(2, 0)[:, None]
    torch.testing.assert_close(ours(tokens, hidden), tokens + theirs(normal, normal, normal, padding)[0])


def test_neighbour_attention_is_the_usual_one():
    layer, own, around = NeighbourAttention(8, [3, 4], 2), torch.randn(3, 8), torch.randn(3, 5, 7)
    present = torch.arange(5) < torch.tensor([[5], [2], [0]])
    projected = layer.query(own)[:, None], layer.keys(around), layer.values(around)
    heads = [part.unflatten(2, (2, 4)).transpose(1, 2) for part in projected]
    heard = nn.functional.scaled_dot_product_attention(*heads, present[:, None, None])
    torch.testing.assert_close(layer(own, around.split([3, 4], 2), present), layer.output(heard.flatten(1)))


def test_memories_are_a_gru_over_each_batchs_last_messages_however_the_events_are_told():
    events = random_events(0)
    model = MemoryNetwork(history_of(events), EXACT, np.random.default_rng(0), 4, 3, 2).requires_grad_(False)
    memory, last, waiting = torch.zeros(NODES, 4), {}, []
    for now in np.unique(events.time):
        model.catch_up(np.count_nonzero(events.time <= now))
        waiting += [event for event in zip(*events, strict=True) if event[2] == now]
        if len(waiting) >= 16:
            newest = {a: (b, time) for u, v, time, _ in waiting for a, b in ((u, v), (v, u))}
            before, waiting = memory.clone(), []
            for node, (partner, time) in newest.items():
                code = torch.from_numpy(time_code(np.array([time - last[node] if node in last else -1.0]))[0])
                memory[node], last[node] = (
                    model.gru(torch.cat([before[node], before[partner], code]), before[node]),
                    time,
                )
        torch.testing.assert_close(model.memories(np.arange(NODES)), memory)
    model.forget()
    model.catch_up(len(events))
    torch.testing.assert_close(model.memories(np.arange(NODES)), memory)


def test_the_transformers_grouping_and_padding_change_no_score():
    rng = np.random.default_rng(0)
    model = PairTransformer(history_of(random_events(0)), EXACT, rng, 4, 8, 2, 2, 2).eval()
    (u, v), time = rng.integers(NODES + 1, size=(2, 70)), 40 * rng.random(70) ** 2
    alone = [model(u[[row]], v[[row]], time[[row]]) for row in range(70)]
    torch.testing.assert_close(model(u, v, time), torch.cat(alone))


@pytest.mark.parametrize("shuffled", [False, True])
def test_batches_hold_each_distinct_event_once_and_a_state_never_gets_their_time(shuffled):
    events = random_events(1)
    events.time[40:110] = events.time[40]
    found = Counter()
    for batch in batches(EventModel(history_of(events), EXACT), 0, 150, np.random.default_rng(0), shuffled):
        assert 0 < len(batch.time) < 32
        assert (events.time[: batch.past] < batch.time.min()).all()
        assert set(batch.rival) <= set(events.target)
        for *event, repeats in zip(*batch[:4], strict=True):
            assert tuple(event) not in found
            found[tuple(event)] = repeats
    assert found == Counter(zip(events.source, events.target, events.time, strict=True))


def test_training_stops_early_and_keeps_the_best_epoch():
    class Scripted(EventModel):
        """It knows the true pairs in its second epoch alone."""

        def __init__(self, history):
            super().__init__(history, Training(epochs=20, patience=2))
            self.weight, self.epochs = nn.Parameter(torch.ones(())), 0
            self.register_buffer("epoch", torch.zeros(()))

        def forget(self):
            self.epochs += 1
            self.epoch += 1

        def forward(self, source, target, time):
            return self.weight * torch.from_numpy(source == target) * (self.epoch == 2)

    nodes = np.arange(60) % NODES
    events = Events(nodes, nodes, np.arange(60.0), np.ones(60))
    model = Scripted(history_of(events, told=False))
    fit(model, events.take(slice(40)), events.take(slice(40, 60)), np.random.default_rng(0))
    assert (model.epochs, model.epoch) == (4, 2)
