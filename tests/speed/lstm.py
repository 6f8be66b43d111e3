"""One epoch of the LSTM stage, against plain torch versions with a sampled and a full softmax."""

import sys
from dataclasses import replace
from functools import partial

import numpy as np
import torch
from measuring import compare
from plain_lstm import PlainAutoencoder
from torch import nn

import bench
from bench.methods.blocks.neural.settings import Lstm
from bench.methods.blocks.vectors import fresh_rows
from bench.methods.blocks.walks.temporal import History

SETTINGS = Lstm(min_steps=0)


def problem(name):
    """The temporal walks of the last snapshot, and starting vectors for all nodes."""
    graph, rng = bench.load(name), np.random.default_rng(0)
    past = History(graph.history)
    for index in range(len(graph) - graph.history, len(graph)):
        past.add(graph.snapshot(index))
    return past.walks(5, rng), 40 * fresh_rows(rng, len(graph.names), 128), rng


def judge(walks, decode, outputs):
    """The loss per token under the full softmax over the walks' nodes, whichever softmax trained the model."""
    vocabulary, total, count = np.unique(walks[walks >= 0]), 0.0, 0
    sample = walks[np.random.default_rng(1).permutation(len(walks))[:1000]]
    for length in np.unique(lengths := (sample >= 0).sum(axis=1)):
        tokens = sample[lengths == length, :length].T
        with torch.no_grad():
            logits = decode(tokens).flatten(0, 1) @ outputs(vocabulary).T
        wanted = torch.from_numpy(np.searchsorted(vocabulary, tokens.ravel()))
        total, count = (total + nn.functional.cross_entropy(logits, wanted, reduction="sum"), count + tokens.size)
    return f"{total / count:.2f} (untrained {np.log(len(vocabulary)):.2f}), {(walks >= 0).sum():,} tokens"


def ours(name, settings=SETTINGS):
    from bench.methods.blocks.neural.walk_autoencoder import WalkAutoencoder

    walks, vectors, rng = problem(name)
    WalkAutoencoder(128, settings, rng).fit(walks, vectors, walks[0, :1])
    model = WalkAutoencoder(128, settings, rng)
    model.fit(walks[:0], vectors, walks[0, :1])  # allocates the tables
    decode, outputs = lambda tokens: model.decode(torch.from_numpy(model.inputs[tokens])), model.outputs
    return (
        lambda: model.fit(walks, vectors, walks[0, :1]),
        lambda _: judge(walks, decode, lambda nodes: torch.from_numpy(outputs[nodes])),
    )


def plain(name, sampled):
    walks, vectors, rng = problem(name)
    model = PlainAutoencoder(len(vectors), SETTINGS, rng, sampled)
    model.vectors[:] = vectors
    model.fit(walks[:8])
    return lambda: model.fit(walks), lambda _: judge(walks, model.decode, lambda nodes: model.outputs.weight[nodes])


def main(names=("st-ov", "ubuntu", "as")):
    for name in names:
        contenders = {"dyngraph-bench": ours, "torch, sampled softmax": partial(plain, sampled=True)}
        contenders["dyngraph-bench, float32"] = partial(ours, settings=replace(SETTINGS, precision="float32"))
        contenders |= {"torch, full softmax": partial(plain, sampled=False)} if name == "ubuntu" else {}
        compare(f"The LSTM stage on {name}'s last snapshot", contenders, name, quality="loss per token")


if __name__ == "__main__":
    main(*[sys.argv[1:]] if sys.argv[1:] else [])
