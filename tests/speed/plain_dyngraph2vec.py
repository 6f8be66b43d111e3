"""dyngraph2vec in plain Keras: dense rows over a fixed node set, every output column, and the library's Adam."""

import numpy as np

import bench
from bench.methods.blocks.neural.settings import Dyngraph2vec
from bench.methods.blocks.neural.training import schedule

SETTINGS = Dyngraph2vec()


def build(nodes, recurrent):
    """The compiled autoencoder, and its encoder."""
    import keras
    from keras import layers, ops

    penalty = keras.regularizers.L1L2(SETTINGS.penalty, SETTINGS.penalty)

    def stack(values, widths):
        for width in widths:
            values = layers.LeakyReLU(0.3)(layers.Dense(width, kernel_regularizer=penalty)(values))
        return values

    window, widths = keras.Input((SETTINGS.lookback, nodes)), (*SETTINGS.hidden, SETTINGS.dim)
    if recurrent:
        branches = ops.stack([stack(window[:, at], widths) for at in range(SETTINGS.lookback)], 1)
        code = layers.LSTM(SETTINGS.dim)(layers.LSTM(widths[0], return_sequences=True)(branches))
    else:
        code = stack(layers.Flatten()(window), widths)
    model = keras.Model(window, layers.Dense(nodes, kernel_regularizer=penalty)(stack(code, SETTINGS.hidden[::-1])))
    model.compile("adam", lambda y, x: ops.sum(ops.square((x - y) * (1 + (SETTINGS.beta - 1) * y)), -1))
    return model, keras.Model(window, code)


def dense_rows(snapshots, rows, nodes):
    """(row, snapshot, column)"""
    dense = np.zeros((len(rows), len(snapshots), nodes), np.float32)
    for at, graph in enumerate(snapshots):
        if graph is not None:
            known = rows < graph.num_nodes
            dense[known, at, : graph.num_nodes] = graph.adjacency[rows[known]].toarray()
    return dense


@bench.method
def plain_dyngraph2vec(snapshots, rng, *, nodes=0, recurrent=False):
    """Our schedule on the dense model. `nodes` is the final node count."""
    import keras

    keras.utils.set_random_seed(int(rng.integers(2**31)))
    (model, encoder), seen = build(nodes, recurrent), [None] * SETTINGS.lookback
    for graph in snapshots:
        seen = [*seen[-SETTINGS.lookback :], graph]
        rows = dense_rows(seen, graph.active, nodes)
        if seen[0] is not None and len(rows):

            def epoch(count=len(rows)):
                return np.array_split(rng.permutation(count), -(-count // SETTINGS.batch_size))

            for batch in schedule(epoch, SETTINGS.epochs, SETTINGS.min_steps):
                model.train_on_batch(rows[batch, :-1], rows[batch, -1])
        yield encoder(rows[:, 1:]).numpy()
