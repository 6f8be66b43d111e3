import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bench
from bench.methods.blocks.neural.dyngraph import windows
from bench.methods.blocks.neural.settings import Dyngraph2vec, Lstm
from bench.methods.blocks.neural.tables import Table, Weights
from support import stream, vectors


def test_ten_snapshots_give_eight_windows():
    assert list(windows(list(range(10)), 2)) == [([start, start + 1], start + 2) for start in range(8)]


@pytest.mark.parametrize("method", ["dyngraph2vec-ae", "dyngraph2vec-aernn", "dyngraph2vec-rnn"])
def test_the_last_vectors_encode_the_last_two_snapshots(method):
    def last(*snapshots):
        return vectors(f"{method}[epochs=0]", stream("a-b c-d", *snapshots))[-1]

    usual = last("a-b c-d", "a-b c-d", "a-b c-d")
    assert np.array_equal(usual, last("a-c b-d", "a-b c-d", "a-b c-d"))
    assert not np.array_equal(usual, last("a-b c-d", "a-c b-d", "a-b c-d"))
    assert not np.array_equal(usual, last("a-b c-d", "a-b c-d", "a-c b-d"))


@pytest.mark.parametrize("encoder", ["dense", "aernn", "rnn"])
def test_the_adjacency_autoencoder_learns_what_only_the_older_snapshot_tells(encoder):
    from bench.methods.blocks.neural.adjacency_autoencoder import AdjacencyAutoencoder

    one, other, between = (nx.random_regular_graph(3, 30, seed) for seed in range(3))
    graph = bench.load([between, one, other])
    between, one, other = map(graph.snapshot, range(3))

    def final_loss(samples):
        settings = Dyngraph2vec(dim=64, hidden=(128,), min_steps=500, learning_rate=0.003)
        model = AdjacencyAutoencoder(settings, encoder, 2, np.random.default_rng(0))
        model.grow(30)
        losses = model.fit(samples)
        # It starts by predicting no edges, or next to none where the output layer starts at random.
        assert losses[0] == pytest.approx(3 * 5**2, rel=None if encoder == "dense" else 0.05)
        return np.mean(losses[-20:])

    informed = final_loss([([one, between], one), ([other, between], other)])
    blind = final_loss([([between, between], one), ([between, between], other)])
    assert informed < blind / 2


def test_sampled_columns_keep_the_loss_unbiased():
    from bench.methods.blocks.neural.adjacency_autoencoder import sample_columns

    snapshot = bench.load([nx.path_graph(300), nx.path_graph(40)]).snapshot(1)
    rng, totals, needed = np.random.default_rng(0), np.zeros(300), np.array([3, 200])
    for _ in range(4000):
        columns, weights = sample_columns(needed, snapshot, 32, rng)
        totals[columns] += weights / 4000
    assert totals[needed] == pytest.approx(1)
    assert totals == pytest.approx(1, abs=0.3)
    assert [totals[snapshot.active].mean(), totals.mean()] == pytest.approx([1, 1], abs=0.02)


def test_the_authors_schedule_trains_a_new_model_on_every_window(monkeypatch):
    from bench.methods.blocks.neural.adjacency_autoencoder import AdjacencyAutoencoder

    fits = []
    monkeypatch.setattr(AdjacencyAutoencoder, "fit", lambda model, samples: fits.append((model, len(samples))))
    vectors("dyngraph2vec-ae[warm_start=false]", stream(*["a-b"] * 10))
    assert [count for _, count in fits] == [0, 0, 1, 2, 3, 4, 5, 6, 7, 8]
    assert len({id(model) for model, _ in fits}) == 10


@pytest.mark.parametrize("attention", [False, True])
def test_the_lstm_learns_to_reproduce_its_walks(attention):
    from bench.methods.blocks.neural.walk_autoencoder import WalkAutoencoder

    rng = np.random.default_rng(0)
    walks, start = (rng.integers(20, size=(60, 3), dtype=np.int32), rng.normal(size=(21, 16)).astype(np.float32))
    model = WalkAutoencoder(16, Lstm(64, attention=attention, lstm_rate=0.01, min_steps=250), rng)
    losses = model.fit(walks, start, np.arange(21))
    assert losses[0] == pytest.approx(np.log(20), abs=0.1)
    assert losses[-1] < 0.3
    # The input layer moved for the nodes in a walk, and for no other.
    assert (model.inputs[np.arange(21)] != start).any(axis=1).tolist() == [True] * 20 + [False]


def test_our_adam_is_torchs():
    import torch

    rng = np.random.default_rng(0)
    start = rng.normal(size=(3, 5)).astype(np.float32)
    ours, theirs = Weights(start, 0.01, penalty=0.1), torch.tensor(start, requires_grad=True)
    optimiser = torch.optim.Adam([theirs], 0.01, eps=1e-7)
    for gradient in rng.normal(size=(20, 3, 5)).astype(np.float32):
        ours.step(gradient)
        optimiser.zero_grad()
        ((theirs * torch.tensor(gradient)).sum() + 0.1 * (theirs.abs() + theirs**2).sum()).backward()
        optimiser.step()
    assert ours.values == pytest.approx(theirs.detach().numpy(), abs=1e-4)


def test_a_seldom_touched_row_moves_about_as_far_as_under_dense_adam():
    table, dense = Table(1, 0.001), Weights(np.zeros(2), 0.001)
    table.append(np.zeros((2, 1)))
    for step in range(1000):
        rows = np.array([0, 1] if step % 100 == 50 else [0])
        table.step(rows, np.ones((len(rows), 1), np.float32))
        dense.step(np.array([1, len(rows) - 1], np.float32))
    assert table[np.arange(2)].ravel() == pytest.approx(dense.values, rel=0.05)


def test_merged_visits_move_a_row_about_as_far_as_separate_ones():
    merged, separate, row, slope = Table(1, 0.001), Table(1, 0.001), np.array([0]), np.ones((1, 1), np.float32)
    for table in (merged, separate):
        table.append(np.zeros((2, 1)))
    for step in range(3000):
        separate.step(row + (step % 10 >= 4), slope)
        if step % 10:
            merged.step(row + 1, slope)
        else:
            merged.step(row, 4 * slope, repeats=np.array([4], np.float32))
    assert merged[row] == pytest.approx(separate[row], rel=0.05)


@given(st.integers(0, 2**32), st.floats(1e-3, 10))
def test_a_braked_step_descends_and_never_passes_the_minimum(seed, rate):
    rng, rows = np.random.default_rng(seed), np.arange(4)
    before, (direction, *_) = rng.normal(size=(2, 4, 8)).astype(np.float32)
    stiffness = rng.uniform(1, 100, 4).astype(np.float32)
    # Each row's loss is stiffness × (direction · row)².
    gradient = 2 * (stiffness * (before @ direction))[:, None] * direction
    table = Table(8, rate)
    table.append(before)
    table.step(rows, gradient)
    table.brake(rows, before, gradient, direction, stiffness)
    remaining = (table[rows] @ direction) / (before @ direction)
    assert ((remaining > -1e-3) & (remaining < 1)).all()


@pytest.mark.parametrize("encoder", ["dense", "aernn", "rnn"])
def test_only_dense_kernels_carry_the_penalty(encoder):
    from bench.methods.blocks.neural.adjacency_autoencoder import AdjacencyAutoencoder

    model = AdjacencyAutoencoder(Dyngraph2vec(dim=2, hidden=(5, 3)), encoder, 2, np.random.default_rng(0))
    penalised = sorted(weight.values.shape for weight in model.weights if weight.penalty)
    stacks = {"dense": 1, "aernn": 2, "rnn": 0}[encoder]
    assert penalised == sorted([(5, 3), (3, 2)] * stacks + [(2, 3), (3, 5)])
    assert all(bool(table.penalty) == bool(stacks) for table in model.first)
