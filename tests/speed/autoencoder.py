"""Epochs of dyngraph2vecAE, against the dense formulation in Keras."""

import numpy as np
from measuring import compare

import bench
from bench.methods.blocks.dyngraph import Dyngraph2vec

SETTINGS = Dyngraph2vec(min_steps=0, epochs=10)


def problem(name):
    """The last window of a dataset, and the dense inputs and targets of its active rows."""
    graph = bench.load(name)
    *window, target = (graph.snapshot(index) for index in range(len(graph) - 3, len(graph)))
    rows = []
    for snapshot in (*window, target):
        matrix = snapshot.adjacency.copy()
        matrix.resize(target.adjacency.shape)
        rows.append(matrix[target.active].toarray())
    return window, target, np.hstack(rows[:-1]), rows[-1]


def judge(predicted, wanted):
    return f"{(np.square(predicted - wanted) * np.where(wanted > 0, SETTINGS.beta**2, 1)).sum(axis=1).mean():.1f}"


def ours(name):
    from bench.methods.blocks.adjacency_autoencoder import AdjacencyAutoencoder

    window, target, _, wanted = problem(name)
    warm, model = (AdjacencyAutoencoder(SETTINGS, "dense", 2, np.random.default_rng(0)) for _ in range(2))
    for each in (warm, model):
        each.grow(target.num_nodes)
    warm.step(window, target, target.active[:128])

    def predicted():
        from bench.methods.blocks.adjacency_networks import decode

        weights = {name: weight.values for name, weight in zip(model.network.shapes, model.weights, strict=True)}
        hidden = decode(model.net, lambda name, *_: weights[name], model.encode(window, target.active)).numpy()
        columns = model.last[np.arange(target.num_nodes)]
        return hidden @ columns[:, :-1].T + columns[:, -1]

    return lambda: model.fit([(window, target)]), lambda _: judge(predicted(), wanted)


def dense(name):
    import keras

    _, _, inputs, wanted = problem(name)
    penalty = keras.regularizers.L1L2(SETTINGS.penalty, SETTINGS.penalty)
    layers = [keras.Input(inputs.shape[1:])]
    for width in (500, 300, 128, 300, 500):
        layers += [keras.layers.Dense(width, kernel_regularizer=penalty), keras.layers.LeakyReLU(0.3)]
    model = keras.Sequential([*layers, keras.layers.Dense(wanted.shape[1], kernel_regularizer=penalty)])
    model.compile("adam", lambda y, x: keras.ops.sum(keras.ops.square((x - y) * (1 + (SETTINGS.beta - 1) * y)), -1))
    model.fit(inputs[:130], wanted[:130], batch_size=128, verbose=0)
    return (
        lambda: model.fit(inputs, wanted, batch_size=128, epochs=SETTINGS.epochs, verbose=0),
        lambda _: judge(model.predict(inputs, verbose=0), wanted),
    )


def main():
    for name in ("collegemsg", "st-ov"):
        title = f"{SETTINGS.epochs} epochs of dyngraph2vecAE on {name}'s last window, active rows only"
        compare(title, {"dyngraph-bench": ours, "Keras, dense": dense}, name, quality="full loss per row")


if __name__ == "__main__":
    main()
