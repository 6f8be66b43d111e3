"""An autoencoder of adjacency rows, whose step costs the same however many nodes there are."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from bench.core.arrays import Array, distinct
from bench.core.graph import Snapshot

from ..walks.corpus import END, running_weights
from ..walks.kernels import neighbours
from .adjacency_networks import Architecture, device_scope, is_dense_kernel, network
from .settings import Autoencoder
from .tables import Table, Weights, glorot
from .training import schedule

# The snapshots that feed the encoder, oldest first. None stands for one before the stream began.
Window = Sequence[Snapshot | None]
_ENCODED_AT_ONCE = 1024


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


class AdjacencyAutoencoder:
    def __init__(
        self, settings: Autoencoder, encoder: str, lookback: int, rng: np.random.Generator, proximity: float = 0.0
    ) -> None:
        self.settings, self.rng = settings, rng
        self.net = Architecture(encoder, lookback, settings.dim, tuple(settings.hidden), proximity)
        self.network = network(self.net)
        rate, penalty = settings.learning_rate, settings.penalty
        self.weights = [
            Weights(
                np.zeros(shape) if name.endswith("bias") else glorot(rng, shape), rate, penalty * is_dense_kernel(name)
            )
            for name, shape in self.network.shapes.items()
        ]
        # An LSTM has one input kernel for all positions.
        count, first_penalty = (1, 0.0) if encoder == "rnn" else (lookback, penalty)
        self.first = [Table(self.net.input_width, rate, first_penalty) for _ in range(count)]
        self.last = Table(settings.hidden[0] + 1, rate, penalty)

    def grow(self, size: int) -> None:
        arrivals = size - len(self.last)
        for table in self.first:
            table.append(glorot(self.rng, (arrivals, table.width), fans=size + table.width))
        # A column is seldom sampled, so a random start stays in its predictions for long. Yet LSTMs
        # learn poorly behind a layer of zeros, so their first columns do start at random.
        columns = np.zeros((arrivals, self.last.width), np.float32)
        if self.net.recurrent and not self.last.steps:
            columns[:, :-1] = glorot(self.rng, (arrivals, self.last.width - 1), fans=size + self.last.width)
        self.last.append(columns)

    def _inputs(self, rows: list[Entries], count: int) -> list[Array]:
        sums = [self.first[at % len(self.first)].multiply(*row, count) for at, row in enumerate(rows)]
        return [np.sum(sums, axis=0)] if self.net.input_count < len(sums) else sums

    def encode(self, window: Window, nodes: Array) -> Array:
        codes = np.empty((len(nodes), self.net.dim), np.float32)
        weights = [weight.values for weight in self.weights]
        with device_scope(self.settings.device):
            for start in range(0, len(nodes), _ENCODED_AT_ONCE):
                some = nodes[start : start + _ENCODED_AT_ONCE]
                inputs = self._inputs([entries(graph, some) for graph in window], len(some))
                codes[start : start + len(some)] = self.network.encode(weights, inputs)
        return codes

    def _with_neighbours(self, graph: Snapshot, nodes: Array) -> Array:
        seed, matrix = self.rng.integers(2**63, dtype=np.uint64), graph.adjacency
        others = neighbours(matrix.indptr, matrix.indices, running_weights(matrix), nodes, seed)
        return np.concatenate([nodes, np.where(others == END, nodes, others)])

    def step(self, window: Window, target: Snapshot, nodes: Array) -> float:
        """One step of Adam on these nodes' rows. Returns the loss per row."""
        edges = entries(target, nodes)
        columns, weights = sample_columns(distinct(edges.columns), target, self.settings.sampled_columns, self.rng)
        targets = np.zeros((len(nodes), len(columns)), np.float32)
        importance = np.tile(weights, (len(nodes), 1))
        at_edges = edges.origins, np.searchsorted(columns, edges.columns)
        targets[at_edges], importance[at_edges] = edges.values, self.settings.beta**2
        fed = self._with_neighbours(target, nodes) if self.net.proximity else nodes
        rows, before = [entries(graph, fed) for graph in window], self.last[columns]
        loss, (for_weights, for_inputs, for_columns), mean_input = self.network.gradients(
            [weight.values for weight in self.weights],
            self._inputs(rows, len(fed)),
            before,
            targets,
            importance,
        )
        if not np.isfinite(loss := float(loss)):
            raise FloatingPointError("the loss is not finite; lower learning_rate")
        for weight, gradient in zip(self.weights, for_weights, strict=True):
            weight.step(_array(gradient))
        self.last.step(columns, for_columns := _array(for_columns))
        if self.net.recurrent:  # a dense encoder shrugs off the columns' overshoot
            self.last.brake(columns, before, for_columns, _array(mean_input), importance.mean(axis=0))
        upstream = [_array(gradient) for gradient in for_inputs]
        if len(self.first) < len(rows):
            shifted = [row._replace(origins=row.origins + at * len(fed)) for at, row in enumerate(rows)]
            rows, upstream = ([Entries(*map(np.concatenate, zip(*shifted, strict=True)))], [np.concatenate(upstream)])
        for at, (table, row) in enumerate(zip(self.first, rows, strict=True)):
            table.step(row.columns, upstream[at % len(upstream)], row.origins, row.values)
        return loss

    def fit(self, samples: Sequence[tuple[Window, Snapshot]]) -> list[float]:
        """Train on the active rows of each target, from its window. Returns each step's loss."""
        settings = self.settings

        def epoch() -> list[tuple[Window, Snapshot, Array]]:
            batches = [
                (window, target, nodes)
                for window, target in samples
                if len(target.active)
                for nodes in np.array_split(
                    self.rng.permutation(target.active), -(-len(target.active) // settings.batch_size)
                )
            ]
            return [batches[index] for index in self.rng.permutation(len(batches))]

        with device_scope(settings.device):
            return [self.step(*batch) for batch in schedule(epoch, settings.epochs, settings.min_steps)]


def _array(tensor: Any) -> Array:
    """The tensor's own memory where that is on the CPU; `.numpy()` would copy it."""
    return np.asarray(memoryview(tensor))
