import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bench
from bench.core.feed import matrices, snapshots_of
from bench.methods.blocks.neural.dyngraph import windows
from bench.methods.blocks.neural.settings import Dyngraph2vec, Lstm
from bench.methods.blocks.neural.tables import Table
from support import feed, stream, vectors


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
    from bench.methods.blocks.neural.adjacency_rows import sample_columns

    snapshot = bench.load([nx.path_graph(300), nx.path_graph(40)]).snapshot(1)
    rng, totals, needed = np.random.default_rng(0), np.zeros(300), np.array([3, 200])
    for _ in range(4000):
        columns, weights = sample_columns(needed, snapshot, 32, rng)
        totals[columns] += weights / 4000
    assert totals[needed] == pytest.approx(1)
    assert totals == pytest.approx(1, abs=0.3)
    assert [totals[snapshot.active].mean(), totals.mean()] == pytest.approx([1, 1], abs=0.02)


def test_a_cold_start_trains_a_new_model_on_every_window(monkeypatch):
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


def test_a_seldom_touched_row_moves_about_as_far_as_under_dense_adam():
    import torch

    table, dense = Table(1, 0.001), torch.zeros(2)
    optimiser = torch.optim.Adam([dense], 0.001)
    table.append(np.zeros((2, 1)))
    for step in range(1000):
        rows = np.array([0, 1] if step % 100 == 50 else [0])
        table.step(rows, np.ones((len(rows), 1), np.float32))
        dense.grad = torch.tensor([1.0, len(rows) - 1])
        optimiser.step()
    assert table[np.arange(2)].ravel() == pytest.approx(dense.numpy(), rel=0.05)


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
def test_the_penalty_shrinks_dense_kernels_and_nothing_else(encoder):
    from bench.methods.blocks.neural.adjacency_autoencoder import AdjacencyAutoencoder

    model = AdjacencyAutoencoder(Dyngraph2vec(), encoder, 2, np.random.default_rng(0))
    before = [weight.numpy() for weight in model.network.weights]
    model.grow(2)
    graph = stream("a-b").snapshot(0)
    model.last[:] = 0  # so that the error sends no gradient back
    model.step([graph, graph], graph, graph.active)
    changes = [
        (old.shape, np.median((weight.numpy() - old) * np.sign(old)))
        for weight, old in zip(model.network.weights, before, strict=True)
    ]
    stacks = {"dense": 1, "aernn": 2, "rnn": 0}[encoder]
    shrunk = sorted(shape for shape, change in changes if change)
    assert shrunk == sorted([(500, 300), (300, 128)] * stacks + [(128, 300), (300, 500)])
    assert all(-0.001 < change <= 0 for _, change in changes)
    assert all(bool(table.penalty) == bool(stacks) for table in model.first)


@given(st.integers(0, 2**32), st.floats(0.5, 20))
def test_merging_the_nodes_without_a_past_leaves_the_loss_as_it_was(seed, beta):
    from bench.methods.blocks.neural.adjacency_rows import entries, merge_strangers, squared_error

    rng, graphs = np.random.default_rng(seed), [nx.gnm_random_graph(12, edges, seed + edges) for edges in (2, 25)]
    nx.set_edge_attributes(graphs[1], {edge: rng.integers(2, 9) for edge in graphs[1].edges}, "weight")
    past, target = map(bench.load(graphs, weighted=True).snapshot, range(2))
    nodes, weights = rng.permutation(target.active), rng.uniform(0, 3, target.num_nodes).astype(np.float32)
    fed, places = merge_strangers([None, past], nodes)
    known = np.isin(nodes, past.active)
    assert np.array_equal(fed[places[known]], nodes[known])
    assert len(fed) == known.sum() + 1
    assert not np.isin(fed[places[~known]], past.active).any()

    edges, predicted = entries(target, nodes), rng.normal(size=(len(fed), target.num_nodes))
    edges = edges._replace(origins=places[edges.origins])
    targets, importance, constant = squared_error(edges, beta, np.bincount(places).astype(np.float32), weights)
    wanted = np.log2(1 + target.adjacency.toarray()[nodes])
    plain = (np.where(wanted > 0, beta**2, weights) * (predicted[places] - wanted) ** 2).sum()
    assert (importance * (predicted - targets) ** 2).sum() + constant == pytest.approx(plain, rel=1e-4)


def test_live_models_share_no_weights_and_a_later_one_is_not_traced_again(monkeypatch):
    from bench.methods.blocks.neural import adjacency_networks

    graph = stream("a-b c-d", "a-c b-d", "a-d b-c", "a-b c-e")
    alone = vectors("dyngraph2vec-ae", graph)
    runs = [matrices(feed("dyngraph2vec-ae", seed).updates(snapshots_of(graph))) for seed in (0, 1)]
    for expected, ours, _ in zip(alone, *runs, strict=True):
        assert np.array_equal(ours, expected)
    del runs
    monkeypatch.delattr(adjacency_networks, "Network")
    assert not np.array_equal(vectors("dyngraph2vec-ae[learning_rate=0.01]", graph)[-1], alone[-1])
    assert np.array_equal(vectors("dyngraph2vec-ae", graph)[-1], alone[-1])


def test_the_lstm_on_a_tables_sums_is_kerass():
    import keras

    from bench.methods.blocks.neural.adjacency_autoencoder import AdjacencyAutoencoder

    rng = np.random.default_rng(0)
    network = (model := AdjacencyAutoencoder(Dyngraph2vec(), "rnn", 2, rng)).network
    rows, kernel = rng.normal(size=(3, 4, 7)).astype(np.float32), rng.normal(size=(7, model.net.input_width))
    theirs = keras.layers.LSTM(500, recurrent_initializer="zeros")
    theirs.build(rows.shape)
    theirs.cell.kernel.assign(kernel)
    theirs.cell.recurrent_kernel.assign(network.layers["first-recurrent"].kernel)
    ours = network.first_lstm(list((rows @ kernel).astype(np.float32).swapaxes(0, 1)))
    assert ours[-1].numpy() == pytest.approx(theirs(rows).numpy(), abs=1e-5)


def test_dyngems_proximity_draws_neighbours_together():
    graph = stream("a-b b-c c-d d-e e-f f-a")
    source, target = graph.edges(0)

    def gap(proximity):
        codes = vectors(f"dyngem[proximity={proximity}]", graph)[0]
        return np.linalg.norm(codes[source] - codes[target])

    assert gap(100) < gap(0.001) / 2
