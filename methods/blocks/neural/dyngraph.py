"""The dyngraph2vec family's loop over the stream."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from bench.core.graph import Snapshot

from ..signature import Answers, Rng, Snapshots
from .settings import Dyngraph2vec

SEARCH = {"learning_rate": (1e-4, 1e-2), "beta": (2.0, 20.0)}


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


FAMILY_SEARCH = SEARCH | {"lookback": [1, 2, 3]}
