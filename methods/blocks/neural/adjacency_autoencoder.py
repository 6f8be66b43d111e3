"""An autoencoder of adjacency rows, whose step costs the same however many nodes there are."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from bench.core.arrays import Array, distinct
from bench.core.graph import Snapshot

from ..walks.corpus import END, running_weights
from ..walks.kernels import neighbours
from .adjacency_networks import Architecture, borrow, device_scope
from .adjacency_rows import Entries, Window, entries, merge_strangers, sample_columns, squared_error
from .settings import Autoencoder
from .tables import Table, glorot
from .training import schedule

_ENCODED_AT_ONCE = 1024


class AdjacencyAutoencoder:
    def __init__(
        self, settings: Autoencoder, encoder: str, lookback: int, rng: np.random.Generator, proximity: float = 0.0
    ) -> None:
        self.settings, self.rng = settings, rng
        rate, penalty, device = settings.learning_rate, settings.penalty, settings.device
        self.net = Architecture(encoder, lookback, settings.dim, tuple(settings.hidden), proximity > 0, penalty, device)
        with device_scope(device):
            self.network = borrow(self.net, self)
            self.network.reset(rng, rate, proximity)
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
        with device_scope(self.settings.device):
            for start in range(0, len(nodes), _ENCODED_AT_ONCE):
                some = nodes[start : start + _ENCODED_AT_ONCE]
                inputs = self._inputs([entries(graph, some) for graph in window], len(some))
                codes[start : start + len(some)] = self.network.encode(inputs)
        return codes

    def _with_neighbours(self, graph: Snapshot, nodes: Array) -> Array:
        seed, matrix = self.rng.integers(2**63, dtype=np.uint64), graph.adjacency
        others = neighbours(matrix.indptr, matrix.indices, running_weights(matrix), nodes, seed)
        return np.concatenate([nodes, np.where(others == END, nodes, others)])

    def step(self, window: Window, target: Snapshot, nodes: Array) -> float:
        """One step of Adam on these nodes' rows. Returns the loss per row."""
        edges, count = entries(target, nodes), len(nodes)
        columns, weights = sample_columns(distinct(edges.columns), target, self.settings.sampled_columns, self.rng)
        if self.net.with_proximity:
            fed, places = self._with_neighbours(target, nodes), np.arange(count)
        else:
            fed, places = merge_strangers(window, nodes)
        repeats = np.bincount(places).astype(np.float32)
        edges = Entries(np.searchsorted(columns, edges.columns), places[edges.origins], edges.values)
        targets, importance, spread = squared_error(edges, self.settings.beta, repeats, weights)
        rows, before = [entries(graph, fed) for graph in window], self.last[columns]
        loss, for_inputs, for_columns, mean_input = self.network.step(
            self._inputs(rows, len(fed)), before, targets, importance, repeats
        )
        if not np.isfinite(loss := float(loss) + spread / count):
            raise FloatingPointError("the loss is not finite; lower learning_rate")
        self.last.step(columns, for_columns := _array(for_columns))
        if self.net.recurrent:  # a dense encoder shrugs off the columns' overshoot
            self.last.brake(columns, before, for_columns, _array(mean_input), importance.sum(axis=0) / count)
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
