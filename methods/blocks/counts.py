"""Running counts over the stream, which degree-jump and fading-rp share."""

from typing import Any

import numpy as np

from bench.core.arrays import Array
from bench.core.graph import Snapshot


def undirected(graph: Snapshot) -> Any:
    return graph.adjacency + graph.adjacency.T if graph.directed else graph.adjacency


def degrees(graph: Snapshot) -> Array:
    """The weight of each node's edges, in either direction."""
    return undirected(graph).sum(axis=1).astype(float)


def faded(memory: Any, decay: float, adjacency: Any) -> Any:
    """decay × memory + adjacency, where the memory may be None or have fewer nodes."""
    if memory is None:
        return adjacency.astype(float)
    memory = decay * memory
    memory.resize(adjacency.shape)
    return memory + adjacency


def jump(degree: Array, usual: Array) -> Array:
    """How far a degree is above the usual one, in rough standard deviations of a count."""
    return (degree - usual) / np.sqrt(usual + 1)
