"""dyngraph2vecRNN's first LSTM, the one layer that is written out, against Keras's in its place."""

import numpy as np
from measuring import compare

import bench
from bench.methods.blocks.neural.settings import RECURRENT


def ours():
    from bench.methods.blocks.neural.adjacency_autoencoder import AdjacencyAutoencoder

    graph = bench.load("sbm")
    *window, target = map(graph.snapshot, range(3))
    model = AdjacencyAutoencoder(RECURRENT, "rnn", 2, np.random.default_rng(0))
    model.grow(target.num_nodes)
    model.step(window, target, target.active[:128])
    return lambda: model.fit([(window, target)] * 10), lambda losses: f"{np.mean(losses[-9:]):.1f}"


def library():
    from bench.methods.blocks.neural.adjacency_networks import Network

    def first_lstm(network, projected):
        """Keras's cell multiplies its inputs, so it gets the table's sums through a frozen identity."""
        width, new = projected[0].shape[-1], "first" not in network.layers
        states = network.lstm("first", projected, width // 4)
        if new:
            network.layers["first"].kernel.assign(np.eye(width, dtype=np.float32))
            network.layers["first"].kernel.trainable = False
        return states

    Network.first_lstm = first_lstm
    return ours()


def main():
    contenders = {"dyngraph-bench": ours, "keras.layers.LSTMCell": library}
    compare("90 steps of dyngraph2vecRNN on SBM", contenders, quality="loss per row")


if __name__ == "__main__":
    main()
