"""A temporal graph, and the snapshots of it that methods see."""

from __future__ import annotations

import hashlib
import json
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import IO, TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Array = NDArray[Any]
UNLABELLED = -1


class Events(NamedTuple):
    """Timed edges in order of time, as four arrays of one length."""

    source: Array
    target: Array
    time: Array
    weight: Array

    def take(self, rows: Array | slice) -> Events:
        return Events(*(column[rows].copy() for column in self))


@dataclass(frozen=True, eq=False)
class Snapshot:
    """One period of a graph. It holds copies, so nothing in it leads to a later period."""

    index: int
    num_nodes: int
    adjacency: csr_array
    active: Array
    events: Events
    directed: bool


def pair_keys(source: Array, target: Array, directed: bool) -> Array:
    """One integer per node pair, the same for a-b and b-a unless the graph is directed."""
    if not directed:
        source, target = np.minimum(source, target), np.maximum(source, target)
    return source.astype(np.int64) << 32 | target


def pair_ends(keys: Array) -> tuple[Array, Array]:
    return keys >> 32, keys & 0xFFFFFFFF


def distinct(values: Array) -> Array:
    """The sorted distinct values. On integers, sorting is several times as fast as np.unique."""
    ordered = np.sort(values)
    return ordered[np.concatenate([[True], ordered[1:] != ordered[:-1]])[: len(ordered)]]


def _no_rows(columns: int) -> Array:
    return np.empty((0, columns), np.int32)


@dataclass(frozen=True, eq=False)
class TemporalGraph:
    """All events of a dataset, cut into snapshots. Tasks see it whole; methods never do.

    Nodes are numbered in order of first appearance. Period t holds the events
    `bounds[t]:bounds[t + 1]`.
    """

    events: Events
    bounds: Array
    names: list[str]
    directed: bool = False
    weighted: bool = False
    cumulative: bool = False
    history: int = 10
    # For a bipartite graph, whether each node is on the target side.
    target_side: Array | None = None
    classes: list[str] = field(default_factory=list)
    # Rows of (snapshot, node, class), by snapshot. A label holds until a later row replaces it.
    labels: Array = field(default_factory=lambda: _no_rows(3))
    # Rows of (snapshot, source, target, age) for the edges that a task has planted.
    planted: Array = field(default_factory=lambda: _no_rows(4))
    # What was read, inferred and dropped on the way in.
    notes: dict[str, Any] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.bounds) - 1

    @property
    def traits(self) -> set[str]:
        traits = {name for name in ("directed", "weighted", "cumulative") if getattr(self, name)}
        return traits if self.target_side is None else traits | {"bipartite"}

    @property
    def scored_steps(self) -> range:
        """The steps from L on, or from halfway if the stream is short."""
        return range(max(1, min(self.history, len(self) // 2)), len(self))

    @cached_property
    def nodes_seen(self) -> Array:
        """For each snapshot, how many nodes have appeared up to it."""
        newest = np.maximum(self.events.source, self.events.target)
        return np.concatenate([[0], np.maximum.accumulate(newest) + 1])[self.bounds[1:]]

    def events_at(self, index: int) -> Events:
        start = 0 if self.cumulative else self.bounds[index]
        return self.events.take(slice(start, self.bounds[index + 1]))

    def active(self, index: int) -> Array:
        events = self.events_at(index)
        return distinct(np.concatenate([events.source, events.target]))

    def edges(self, index: int) -> tuple[Array, Array]:
        """A snapshot's distinct edges, in the order of their keys, each as first recorded."""
        events = self.events_at(index)
        _, first = np.unique(pair_keys(events.source, events.target, self.directed), return_index=True)
        return events.source[first], events.target[first]

    def edge_keys(self, index: int) -> Array:
        events = self.events_at(index)
        return distinct(pair_keys(events.source, events.target, self.directed))

    def labels_at(self, index: int) -> Array:
        """Every node's class at a snapshot, or UNLABELLED."""
        classes = np.full(len(self.names), UNLABELLED)
        latest_first = self.labels[self.labels[:, 0] <= index][::-1]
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
        active = self.active(index)
        for array in (adjacency.data, adjacency.indices, adjacency.indptr, active, *events):
            array.flags.writeable = False
        return Snapshot(index, size, adjacency, active, events, self.directed)

    def head(self, count: int) -> TemporalGraph:
        """The first `count` snapshots alone."""
        size = int(self.nodes_seen[count - 1])
        return replace(
            self,
            events=self.events.take(slice(self.bounds[count])),
            bounds=self.bounds[: count + 1],
            names=self.names[:size],
            target_side=None if self.target_side is None else self.target_side[:size],
            labels=self.labels[(self.labels[:, 0] < count) & (self.labels[:, 1] < size)],
        )

    @cached_property
    def stream_fingerprint(self) -> str:
        """A hash of everything that a method can see."""
        digest = hashlib.sha256(repr(sorted(self.traits)).encode())
        for array in (*self.events, self.bounds):
            digest.update(np.ascontiguousarray(array).data)
        return digest.hexdigest()

    @cached_property
    def fingerprint(self) -> str:
        """A hash of everything that a task can see."""
        text = json.dumps([self.stream_fingerprint, self.history, self.names, self.classes])
        return hashlib.sha256(text.encode() + self.labels.tobytes()).hexdigest()

    def save(self, file: IO[bytes]) -> None:
        arrays: dict[str, Any] = self.events._asdict()
        plain: dict[str, Any] = {}
        for name in self.__dataclass_fields__.keys() - {"events"}:
            value = getattr(self, name)
            (arrays if isinstance(value, np.ndarray) else plain)[name] = value
        np.savez(file, plain=np.frombuffer(json.dumps(plain).encode(), np.uint8), **arrays)

    @classmethod
    def open(cls, file: Any) -> TemporalGraph:
        with np.load(file) as archive:
            arrays = dict(archive)
        events = Events(*(arrays.pop(name) for name in Events._fields))
        return cls(events, **json.loads(arrays.pop("plain").tobytes()), **arrays)
