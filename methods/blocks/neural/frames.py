"""A snapshot's active nodes as a graph network reads them: their inputs, and their edges on the device."""

import numpy as np
import torch
from scipy.sparse import csr_array
from sklearn.preprocessing import StandardScaler

from bench.core.arrays import Array
from bench.core.graph import Snapshot

from ..walks.corpus import among
from .torch_tools import sums, tensor

# Where each class of degree starts: one for each up to 16, then four to a doubling, up to 4,096.
_DEGREES = np.append(np.arange(16), 16 * 2 ** (np.arange(33) / 4))


def degree_code(degrees: Array) -> Array:
    """One-hot degrees. Large ones share columns, since a stream's largest is not known in advance."""
    return np.eye(len(_DEGREES), dtype=np.float32)[np.searchsorted(_DEGREES, degrees, "right") - 1]


def _standardised(scaler: StandardScaler, features: Array) -> Array:
    """Features in units of their spread so far."""
    return scaler.partial_fit(features).transform(features) if features.size else features


class Frame:
    """Row i is the node `nodes[i]`."""

    def __init__(self, graph: Snapshot, inputs: Array, device: str) -> None:
        self.nodes, self.directed, self.inputs = graph.active, graph.directed, tensor(inputs, device)
        edges, count = among(graph.adjacency, graph.active).tocoo(), len(graph.active)
        sources, targets = (np.append(ends, np.arange(count)) for ends in (edges.row, edges.col))
        # A node's link to itself weighs as a usual edge does, whatever the weights' unit.
        weights = np.append(edges.data, np.full(count, edges.data.mean(dtype=float) or 1))
        weights /= np.sqrt(np.bincount(sources, weights)[sources] * np.bincount(targets, weights)[targets])
        self.ends = tensor(sources, device), tensor(targets, device)
        self.weights = tensor(weights.astype(np.float32), device)[:, None]

    def convolve(self, values: torch.Tensor, backwards: bool = False) -> torch.Tensor:
        """D^-½ (A + I) D^-½ times `values`: each node hears itself and those it points to, or that point to it."""
        listeners, speakers = self.ends[::-1] if backwards else self.ends
        return sums(self.weights * values.index_select(0, speakers), listeners, len(values))


class Framer:
    """Turns each snapshot with edges into a `Frame`. A node's inputs are its features and its degree."""

    def __init__(self, device: str, with_events: bool = False) -> None:
        self.device, self.with_events = device, with_events
        self.node_scaler, self.event_scaler = StandardScaler(), StandardScaler()

    def __call__(self, graph: Snapshot) -> Frame:
        edges = among(graph.adjacency, graph.active).tocoo()
        ends = (edges.row, edges.col) if graph.directed else (edges.row,)
        inputs = [degree_code(np.bincount(end, minlength=len(graph.active))) for end in ends]
        inputs.append(_standardised(self.node_scaler, graph.node_features[graph.active]))
        if self.with_events:
            inputs += self._event_means(graph)
        return Frame(graph, np.hstack(inputs, dtype=np.float32), self.device)

    def _event_means(self, graph: Snapshot) -> list[Array]:
        """The mean features and time of each node's events: of those sent and those received, if directed."""
        events, count = graph.events, len(graph.events)
        lateness = (events.time - events.time.min()) / (np.ptp(events.time) or 1)
        values = np.column_stack([_standardised(self.event_scaler, events.features), lateness.astype(np.float32)])
        sent, received = (
            csr_array(
                (np.ones(count, np.float32), (np.searchsorted(graph.active, end), np.arange(count))),
                shape=(len(graph.active), count),
            )
            for end in (events.source, events.target)
        )
        parts = [sent, received] if graph.directed else [sent + received]
        return [part @ values / np.maximum(part.sum(axis=1), 1)[:, None] for part in parts]
