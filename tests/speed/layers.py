"""Our LSTM cell, made of Keras's dense layers, against Keras's LSTM layer in the two methods that have one."""

import numpy as np
from measuring import compare

import bench
from bench.methods.blocks.neural.settings import RECURRENT


def ours(encoder):
    from bench.methods.blocks.neural.adjacency_autoencoder import AdjacencyAutoencoder

    graph = bench.load("sbm")
    *window, target = map(graph.snapshot, range(3))
    model = AdjacencyAutoencoder(RECURRENT, encoder, 2, np.random.default_rng(0))
    model.grow(target.num_nodes)
    model.step(window, target, target.active[:128])
    return lambda: model.fit([(window, target)] * 10), lambda losses: f"{np.mean(losses[-9:]):.1f}"


def library(encoder):
    import keras
    import tensorflow as tf

    from bench.methods.blocks.neural.adjacency_networks import Network

    def lstms(network, sequence, widths):
        values = tf.stack(sequence, 1)
        for depth, width in enumerate(widths):
            # `reset` zeroes all biases, so the forget gate's is left out. Unrolling is the faster way.
            options = {"return_sequences": True, "unroll": True, "unit_forget_bias": False}
            values = network.layer(f"keras{depth}", keras.layers.LSTM, width, **options)(values)
        return values[:, -1]

    Network.lstms = lstms
    return ours(encoder)


def main():
    for encoder in ("aernn", "rnn"):
        contenders = {"dyngraph-bench": ours, "keras.layers.LSTM": library}
        compare(f"90 steps of dyngraph2vec-{encoder} on SBM", contenders, encoder, quality="loss per row")


if __name__ == "__main__":
    main()
