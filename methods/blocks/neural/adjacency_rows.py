"""A batch of adjacency rows, as the autoencoders' sparse inputs and as targets on sampled columns."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bench.core.arrays import Array, distinct
from bench.core.graph import Snapshot

# The snapshots that feed the encoder, oldest first. None stands for one before the stream began.
Window = Sequence[Snapshot | None]


class Entries(NamedTuple):
    """The edges of some nodes in one snapshot: each one's other end, its node's position, and its weight."""

    columns: Array
    origins: Array
    values: Array


def entries(graph: Snapshot | None, nodes: Array) -> Entries:
    if graph is None:
        return Entries(np.empty(0, int), np.empty(0, int), np.empty(0, np.float32))
    matrix = graph.adjacency
    starts, stops = (matrix.indptr[np.minimum(bound, graph.num_nodes)] for bound in (nodes, nodes + 1))
    sizes = stops - starts
    places = np.arange(sizes.sum()) + np.repeat(stops - np.cumsum(sizes), sizes)
    values = matrix.data[places]
    if (values != 1).any():  # a heavy edge would swamp a squared error
        values = np.log2(1 + values)
    return Entries(matrix.indices[places], np.repeat(np.arange(len(nodes)), sizes), values)


def sample_columns(needed: Array, graph: Snapshot, count: int, rng: np.random.Generator) -> tuple[Array, Array]:
    """The output columns of one step, and weights that keep the loss over all columns unbiased.

    The `needed` ones count once. Half of the draws for the others go to active nodes, which would
    otherwise drown among all those ever seen.
    """
    if graph.num_nodes <= len(needed) + count:
        return np.arange(graph.num_nodes), np.ones(graph.num_nodes, np.float32)
    half = -(-count // 2)
    drawn = np.concatenate([rng.choice(graph.active, half), rng.integers(graph.num_nodes, size=half)])
    columns = distinct(np.concatenate([needed, drawn]))
    is_active = graph.active[np.searchsorted(graph.active, columns) % len(graph.active)] == columns
    expected = half * (1 / graph.num_nodes + is_active / len(graph.active))
    weights = np.bincount(np.searchsorted(columns, drawn), minlength=len(columns)) / expected
    weights[np.searchsorted(columns, needed)] = 1
    return columns, weights.astype(np.float32)


def merge_strangers(window: Window, nodes: Array) -> tuple[Array, Array]:
    """The nodes to feed, and each node's place among them.

    Nodes with no edge in the window all get the same prediction, so the first stands for the rest.
    """
    known = np.zeros(len(nodes), bool)
    for graph in window:
        known[entries(graph, nodes).origins] = True
    fed = np.concatenate([nodes[known], nodes[~known][:1]])
    return fed, np.where(known, np.cumsum(known) - 1, len(fed) - 1)


def squared_error(edges: Entries, beta: float, repeats: Array, weights: Array) -> tuple[Array, Array, float]:
    """Targets, their importance and a constant, so that the loss is Σ importance × (prediction − target)² + constant.

    A row stands for `repeats` nodes. Each one's error weighs beta² at its `edges`, and else the column's weight.
    """
    importance = np.outer(repeats, weights)
    targets, cells = np.zeros_like(importance), (edges.origins, edges.columns)
    np.add.at(importance, cells, beta**2 - weights[edges.columns])
    np.add.at(targets, cells, beta**2 * edges.values / importance[cells])
    return targets, importance, float(beta**2 * edges.values @ (edges.values - targets[cells]))
