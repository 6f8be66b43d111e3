"""Epochs of dyngraph2vecAE, against the dense formulation in Keras."""

from dataclasses import replace
from functools import partial

import numpy as np
from measuring import compare
from plain_dyngraph2vec import build, dense_rows

import bench
from bench.methods.blocks.neural.settings import Dyngraph2vec

SETTINGS = Dyngraph2vec(min_steps=0, epochs=10)


def problem(name):
    """The last window of a dataset, and the dense inputs and targets of its active rows."""
    graph = bench.load(name)
    *window, target = (graph.snapshot(index) for index in range(len(graph) - 3, len(graph)))
    rows = dense_rows([*window, target], target.active, target.num_nodes)
    return window, target, rows[:, :-1].copy(), rows[:, -1].copy()


def judge(predicted, wanted):
    return f"{(np.square(predicted - wanted) * np.where(wanted > 0, SETTINGS.beta**2, 1)).sum(axis=1).mean():.1f}"


def ours(name, **changes):
    from bench.methods.blocks.neural.adjacency_autoencoder import AdjacencyAutoencoder

    window, target, _, wanted = problem(name)

    def fresh():
        model = AdjacencyAutoencoder(replace(SETTINGS, **changes), "dense", 2, np.random.default_rng(0))
        model.grow(target.num_nodes)
        return model

    fresh().step(window, target, target.active[:128])  # the next model takes over its compiled network
    model = fresh()

    def predicted():
        hidden = model.network.decode(model.encode(window, target.active)).numpy()
        columns = model.last[np.arange(target.num_nodes)]
        return hidden @ columns[:, :-1].T + columns[:, -1]

    return lambda: model.fit([(window, target)]), lambda _: judge(predicted(), wanted)


def dense(name):
    _, _, inputs, wanted = problem(name)
    model, _ = build(wanted.shape[1], recurrent=False)
    model.fit(inputs[:130], wanted[:130], batch_size=128, verbose=0)
    return (
        lambda: model.fit(inputs, wanted, batch_size=128, epochs=SETTINGS.epochs, verbose=0),
        lambda _: judge(model.predict(inputs, verbose=0), wanted),
    )


def main():
    for name in ("collegemsg", "st-ov"):
        title = f"{SETTINGS.epochs} epochs of dyngraph2vecAE on {name}'s last window, active rows only"
        contenders = {"dyngraph-bench": ours, "Keras, dense": dense}
        contenders |= {f"dyngraph-bench, {count} epochs": partial(ours, epochs=count) for count in (12, 15)}
        compare(title, contenders, name, quality="full loss per row")


if __name__ == "__main__":
    main()
