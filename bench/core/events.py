"""What a stream is made of: timed edges, and the features of its nodes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from .arrays import Array

_NO_FEATURES = np.empty((0, 0), np.float32)


@dataclass(frozen=True, eq=False)
class Events:
    """Timed edges in order of time, as arrays with a row per event.

    `features` is a float32 matrix, with no columns if the data has none. `len(events)` counts the
    events, and `source, target, time, weight = events` unpacks them.
    """

    source: Array
    target: Array
    time: Array
    weight: Array
    features: Array = field(default_factory=lambda: _NO_FEATURES)

    def __post_init__(self) -> None:
        if self.features is _NO_FEATURES:
            object.__setattr__(self, "features", np.empty((len(self.time), 0), np.float32))

    def __len__(self) -> int:
        return len(self.time)

    def __iter__(self) -> Iterator[Array]:
        return iter((self.source, self.target, self.time, self.weight))

    @property
    def arrays(self) -> tuple[Array, ...]:
        return (*self, self.features)

    def take(self, rows: Array | slice) -> Events:
        """A copy of some events."""
        if isinstance(rows, slice):
            return Events(*(array[rows].copy() for array in self.arrays))
        return Events(*(array[rows] for array in self.arrays))

    def batches(self, size: int) -> Iterator[Events]:
        """Runs of at most `size` events, in order."""
        return (self.take(slice(start, start + size)) for start in range(0, len(self), size))

    def to_pyg(self) -> Any:
        """A PyTorch Geometric `TemporalData`. As its models need, `t` is in whole numbers, and `msg`
        has the features or, if there are none, the weight.
        """
        import torch
        from torch_geometric.data import TemporalData

        src, dst, t = (torch.tensor(column).long() for column in (self.source, self.target, self.time))
        msg = torch.tensor(self.features if self.features.shape[1] else self.weight[:, None])
        return TemporalData(src=src, dst=dst, t=t, msg=msg)

    @staticmethod
    def joined(parts: Sequence[Events]) -> Events:
        return Events(*map(np.concatenate, zip(*(part.arrays for part in parts), strict=True)))


@dataclass(frozen=True, eq=False)
class NodeFeatures:
    """Rows of features in order of time. Each holds for its node from its time until that node's next row.

    A row that holds from the start has the time -inf.
    """

    node: Array = field(default_factory=lambda: np.empty(0, np.int32))
    time: Array = field(default_factory=lambda: np.empty(0))
    values: Array = field(default_factory=lambda: _NO_FEATURES)

    def take(self, rows: Array | slice) -> NodeFeatures:
        return NodeFeatures(self.node[rows], self.time[rows], self.values[rows])

    def at(self, time: float, num_nodes: int) -> Array:
        """A row for each of the first `num_nodes` nodes: its latest up to `time`, or zeros."""
        matrix = np.zeros((num_nodes, self.values.shape[1]), np.float32)
        newest_first = np.flatnonzero((self.time <= time) & (self.node < num_nodes))[::-1]
        nodes, first = np.unique(self.node[newest_first], return_index=True)
        matrix[nodes] = self.values[newest_first[first]]
        return matrix
