"""Splits a stream of events into training, validation and test."""

import random
from dataclasses import dataclass, replace

import numpy as np

from .arrays import Array, distinct
from .graph import TemporalGraph

# With this seed, and nodes in the order of their ids, the held-out nodes are DyGLib's own.
_HOLD_OUT_SEED = 2020


@dataclass(frozen=True)
class Split:
    # The quantiles of the events' times at which training and validation end.
    training: float = 0.70
    validation: float = 0.85
    # The share of all nodes whose training events are deleted, so that they are new to a model.
    held_out: float = 0.0

    def _held_out_nodes(self, graph: TemporalGraph, training: int) -> Array:
        later = distinct(np.concatenate([graph.events.source[training:], graph.events.target[training:]]))
        by_id = sorted(later.tolist(), key=lambda node: (len(graph.names[node]), graph.names[node]))
        count = min(int(self.held_out * len(graph.names)), len(by_id))
        return np.array(random.Random(_HOLD_OUT_SEED).sample(by_id, count), int)

    def of(self, graph: TemporalGraph) -> TemporalGraph:
        """The events as they were recorded, with `split_times` set."""
        graph = graph.recorded or graph
        graph = replace(graph, split_times=np.quantile(graph.events.time, [self.training, self.validation]))
        if not self.held_out:
            return graph
        training, events = graph.splits[0], graph.events
        held = self._held_out_nodes(graph, training)
        deleted = np.isin(events.source, held) | np.isin(events.target, held)
        deleted[training:] = False
        dropped = graph.notes.get("dropped", {}) | {"held out": int(deleted.sum())}
        return replace(graph.keeping(np.flatnonzero(~deleted)), notes=graph.notes | {"dropped": dropped})
