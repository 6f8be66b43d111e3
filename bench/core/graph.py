"""A temporal graph, and the snapshots of it that methods see."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from . import records
from .arrays import Array, distinct, pair_keys
from .events import Events, NodeFeatures

if TYPE_CHECKING:
    from scipy.sparse import csr_array

UNLABELLED = -1
TRAITS = ("directed", "weighted", "bipartite", "cumulative")
# Fields that no method or task reads from this graph, and so no fingerprint covers.
_ASIDE = ("notes", "recorded")


@dataclass(frozen=True, eq=False)
class Snapshot:
    """One period of a graph, as a method gets it. It holds read-only copies, so nothing in it leads to a later one.

    Attributes:
        index: Its position in the stream, from 0.
        num_nodes: How many nodes have appeared so far. They are numbered in order of first appearance.
        adjacency: A CSR array of `num_nodes` rows and columns, symmetric unless `directed`. Its entries
            are 1, or the summed weights if the graph is weighted.
        active: The sorted nodes that have an edge now. It may be empty.
        events: This period's events: `source`, `target`, `time`, `weight` and `features`.
        directed: Whether edges have a direction.
        names: The name of each node so far.
        node_features: A row per node so far, as of this period's last event. With no features it has no columns.
    """

    index: int
    num_nodes: int
    adjacency: csr_array
    active: Array
    events: Events
    directed: bool
    names: list[str]
    node_features: Array

    def to_pyg(self) -> Any:
        """A PyTorch Geometric `Data`: `edge_index` (both ways if undirected), `edge_weight`, and any `x`."""
        import torch
        from torch_geometric.data import Data

        edges = self.adjacency.tocoo()
        return Data(
            x=torch.tensor(self.node_features) if self.node_features.shape[1] else None,
            edge_index=torch.tensor(np.stack([edges.row, edges.col]), dtype=torch.long),
            edge_weight=torch.tensor(edges.data),
            num_nodes=self.num_nodes,
        )


@dataclass(frozen=True, eq=False)
class Truth:
    """What tasks may see and methods never do."""

    classes: list[str] = field(default_factory=list)
    # Rows of (snapshot, node, class), by snapshot. A label holds until a later row replaces it.
    labels: Array = field(default_factory=lambda: np.empty((0, 3), np.int32))
    # Per event: 1, 0 or UNLABELLED.
    event_labels: Array | None = None
    # Rows of (snapshot, source, target, age) for the edges that a task has planted.
    planted: Array = field(default_factory=lambda: np.empty((0, 4), np.int32))


@dataclass(frozen=True, eq=False)
class TemporalGraph:
    """All events of a dataset, cut into snapshots. Tasks see it whole; methods never do. `bench.load` makes one.

    Nodes are numbered in order of first appearance, and `names` has their names. Snapshot t holds
    the events `bounds[t]:bounds[t + 1]`.
    """

    events: Events
    bounds: Array
    names: list[str]
    directed: bool = False
    weighted: bool = False
    cumulative: bool = False
    history: int = 10
    # The first snapshot to score, where the user has named one.
    first_scored: int | None = None
    # Under an event protocol, the last times of the training and of the validation split.
    split_times: Array | None = None
    # For a bipartite graph, whether each node is on the target side.
    target_side: Array | None = None
    node_features: NodeFeatures = field(default_factory=NodeFeatures)
    truth: Truth = field(default_factory=Truth)
    # The same data with its self-loops, and in the file's order within one time, where that differs.
    recorded: TemporalGraph | None = None
    # What was read, inferred and dropped on the way in.
    notes: dict[str, Any] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.bounds) - 1

    @property
    def bipartite(self) -> bool:
        return self.target_side is not None

    @property
    def traits(self) -> set[str]:
        return {name for name in TRAITS if getattr(self, name)}

    @property
    def scored_steps(self) -> range:
        """The steps from `first_scored`. Without it, from L on, or from halfway if the stream is short."""
        return range(self.first_scored or max(1, min(self.history, len(self) // 2)), len(self))

    @property
    def splits(self) -> tuple[int, int]:
        """Under an event protocol, how many events there are up to the end of training, and of validation."""
        assert self.split_times is not None
        training, validation = np.searchsorted(self.events.time, self.split_times, "right")
        return int(training), int(validation)

    @cached_property
    def nodes_after(self) -> Array:
        """For each count of events from 0, how many nodes have appeared in that many."""
        newest = np.maximum(self.events.source, self.events.target)
        return np.concatenate([np.zeros(1, newest.dtype), np.maximum.accumulate(newest) + 1])

    @cached_property
    def nodes_seen(self) -> Array:
        """For each snapshot, how many nodes have appeared up to it."""
        return self.nodes_after[self.bounds[1:]].astype(np.int64)

    def rows_at(self, index: int) -> Array:
        """The positions of a snapshot's events. A self-loop belongs to no snapshot."""
        start, stop = 0 if self.cumulative else self.bounds[index], self.bounds[index + 1]
        return start + np.flatnonzero(self.events.source[start:stop] != self.events.target[start:stop])

    def events_at(self, index: int) -> Events:
        return self.events.take(self.rows_at(index))

    def _ends_at(self, index: int) -> tuple[Array, Array]:
        rows = self.rows_at(index)
        return self.events.source[rows], self.events.target[rows]

    def active(self, index: int) -> Array:
        """The sorted nodes that have an edge in a snapshot."""
        return distinct(np.concatenate(self._ends_at(index)))

    def edges(self, index: int) -> tuple[Array, Array]:
        """The two ends of a snapshot's distinct edges, in the order of their keys, each as first recorded."""
        source, target = self._ends_at(index)
        _, first = np.unique(pair_keys(source, target, self.directed), return_index=True)
        return source[first], target[first]

    def edge_keys(self, index: int) -> Array:
        return distinct(pair_keys(*self._ends_at(index), self.directed))

    def labels_at(self, index: int) -> Array:
        """Every node's class at a snapshot, as a position in `truth.classes`, or -1."""
        classes, labels = np.full(len(self.names), UNLABELLED), self.truth.labels
        latest_first = labels[labels[:, 0] <= index][::-1]
        nodes, rows = np.unique(latest_first[:, 1], return_index=True)
        classes[nodes] = latest_first[rows, 2]
        return classes

    def snapshot(self, index: int) -> Snapshot:
        from scipy.sparse import csr_array

        events, size = self.events_at(index), int(self.nodes_seen[index])
        rows, columns, weights = events.source, events.target, events.weight
        if not self.directed:
            rows, columns = np.concatenate([rows, columns]), np.concatenate([columns, rows])
            weights = np.tile(weights, 2)
        adjacency = csr_array((weights, (rows, columns)), shape=(size, size))
        adjacency.sum_duplicates()
        if not self.weighted:
            adjacency.data[:] = 1
        active, stop = self.active(index), self.bounds[index + 1]
        features = self.node_features.at(self.events.time[stop - 1] if stop else -np.inf, size)
        for array in (adjacency.data, adjacency.indices, adjacency.indptr, active, features, *events.arrays):
            array.flags.writeable = False
        return Snapshot(index, size, adjacency, active, events, self.directed, self.names[:size], features)

    def head(self, count: int) -> TemporalGraph:
        """The first `count` snapshots alone."""
        kept = self.keeping(np.arange(self.bounds[count]))
        labels = kept.truth.labels
        truth = replace(kept.truth, labels=labels[labels[:, 0] < count])
        return replace(kept, bounds=kept.bounds[: count + 1], truth=truth, first_scored=None)

    def keeping(self, rows: Array) -> TemporalGraph:
        """The graph with these events alone, given by their rising positions. Its nodes are numbered anew."""
        labels = self.truth.event_labels
        truth = replace(self.truth, event_labels=None if labels is None else labels[rows])
        bounds = np.searchsorted(rows, self.bounds)
        return replace(self, events=self.events.take(rows), bounds=bounds, truth=truth).renumbered()

    def renumbered(self) -> TemporalGraph:
        """The graph with its nodes in order of first appearance again, after a change to its events."""
        ends = np.column_stack([self.events.source, self.events.target]).ravel()
        first = np.full(len(self.names), len(ends))
        np.minimum.at(first, ends, np.arange(len(ends)))
        order = np.argsort(first, kind="stable")[: np.count_nonzero(first < len(ends))]
        number = np.full(len(self.names), -1, np.int32)
        number[order] = np.arange(len(order))

        def renumber(table: Array, columns: list[int]) -> Array:
            table = table.copy()
            table[:, columns] = number[table[:, columns]]
            return table[(table[:, columns] >= 0).all(axis=1)]

        features = replace(self.node_features, node=number[self.node_features.node])
        labels, planted = renumber(self.truth.labels, [1]), renumber(self.truth.planted, [1, 2])
        return replace(
            self,
            events=replace(self.events, source=number[self.events.source], target=number[self.events.target]),
            names=[self.names[node] for node in order.tolist()],
            target_side=None if self.target_side is None else self.target_side[order],
            node_features=features.take(features.node >= 0),
            truth=replace(self.truth, labels=labels, planted=planted),
            recorded=None,
        )

    @cached_property
    def stream_fingerprint(self) -> str:
        """A hash of everything that a method can see. L reaches a method as its parameter."""
        return records.digest(self, without=(*_ASIDE, "truth", "history", "first_scored"))

    @cached_property
    def fingerprint(self) -> str:
        """A hash of everything that a task can see."""
        return records.digest(self, without=_ASIDE)
