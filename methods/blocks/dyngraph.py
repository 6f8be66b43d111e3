"""The dyngraph2vec family's settings, and its loop over the stream."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Annotated, Any

from annotated_types import MinLen

from bench.graph import Snapshot
from bench.parameters import Count, Natural, NonNegative, Positive

from .citations import DYNGRAPH2VEC
from .signature import Answers, Rng, Snapshots

SEARCH = {"learning_rate": (1e-4, 1e-2), "beta": (2.0, 20.0)}


@dataclass(frozen=True)
class Autoencoder:
    dim: Count = 128
    hidden: Annotated[tuple[Count, ...], MinLen(1)] = (500, 300)
    # An edge's squared error weighs beta² times a non-edge's.
    beta: Positive = 5.0
    penalty: NonNegative = 1e-6
    learning_rate: Positive = 0.001
    epochs: Natural = 3
    min_steps: Natural = 20
    batch_size: Count = 128
    sampled_columns: Count = 256
    device: str = "cpu"


@dataclass(frozen=True)
class Dyngraph2vec(Autoencoder):
    lookback: Count = 2
    # False trains a new model on all windows so far at each snapshot, as the authors do.
    warm_start: bool = True


# The LSTMs' scores suffer from the noise of fewer columns, and their steps hardly slow with more.
RECURRENT = Dyngraph2vec(sampled_columns=1024)


def windows(seen: list[Snapshot], lookback: int) -> Iterator[tuple[list[Snapshot], Snapshot]]:
    """Each run of `lookback` snapshots, with the one that follows it."""
    return ((seen[end - lookback : end], seen[end]) for end in range(lookback, len(seen)))


def dyngraph2vec(snapshots: Snapshots, rng: Rng, settings: Dyngraph2vec, encoder: str) -> Answers:
    """Learn to predict each row from the `lookback` before it, then encode the latest rows."""
    from .adjacency_autoencoder import AdjacencyAutoencoder

    lookback, seen, model = settings.lookback, list[Snapshot](), None
    for graph in snapshots:
        seen = [*seen[-lookback:], graph] if settings.warm_start else [*seen, graph]
        if model is None or not settings.warm_start:
            model = AdjacencyAutoencoder(settings, encoder, lookback, rng)
        model.grow(graph.num_nodes)
        model.fit(list(windows(seen, lookback)))
        yield model.encode(([None] * lookback + [*seen])[-lookback:], graph.active)


def footprint(tables: Callable[[Mapping[str, Any]], int]) -> Callable[[int, Mapping[str, Any]], float]:
    """Bytes for so many tables of the first hidden width, each with Adam's second moment."""
    return lambda nodes, values: 2**29 + 8 * nodes * values["hidden"][0] * tables(values)


FAMILY = {"citation": DYNGRAPH2VEC, "search": SEARCH | {"lookback": [1, 2, 3]}}
