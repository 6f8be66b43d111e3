"""Trains a graph network to tell a snapshot's edges from random pairs, by the vectors from before it."""

from collections.abc import Callable
from copy import deepcopy

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from bench.core.arrays import Array, distinct, pair_ends, pair_keys
from bench.core.graph import Snapshot

from .settings import Forecasting
from .torch_tools import seeded, tensor

_HELD_OUT = 0.2
_DECODER_WIDTH = 64


class LinkTrainer:
    def __init__(self, network: nn.Module, settings: Forecasting, rng: np.random.Generator) -> None:
        self.settings, self.rng = settings, rng
        with seeded(rng):
            # An MLP on the two ends side by side. Its first layer is applied per node, not per pair.
            self.source, self.target = (nn.Linear(settings.dim, _DECODER_WIDTH) for _ in range(2))
            self.verdict = nn.Linear(_DECODER_WIDTH, 1)
        self.model = nn.ModuleList([network, self.source, self.target, self.verdict]).to(settings.device)
        self.optimiser = torch.optim.Adam(self.model.parameters(), settings.learning_rate, fused=True)

    def _edges(self, graph: Snapshot) -> Array:
        """The distinct edges in random order, and each in a random direction if it has none."""
        keys = distinct(pair_keys(graph.events.source, graph.events.target, graph.directed))
        edges = np.column_stack(pair_ends(self.rng.permutation(keys)))
        return edges if graph.directed else self.rng.permuted(edges, axis=1)

    def _losses(self, vectors: torch.Tensor, edges: Array, rivals: Array) -> torch.Tensor:
        """For each edge, the cross-entropy of itself and of its source with a rival."""
        ends = tensor(np.stack([*edges.T, rivals]), self.settings.device)
        picked = vectors.index_select(0, ends.ravel()).unflatten(0, ends.shape)
        hidden = self.target(vectors).index_select(0, ends[1:].ravel()).unflatten(0, (2, -1))
        hidden = (hidden + self.source(vectors).index_select(0, ends[0])).relu()
        # In a few steps the MLP alone learns which nodes are busy, but not which belong together.
        likeness = torch.linalg.vecdot(picked[0], picked[1:]) / self.settings.dim**0.5
        real, false = self.verdict(hidden)[..., 0] + likeness
        return functional.softplus(-real) + functional.softplus(false)

    def fit(self, embed: Callable[[], torch.Tensor], embedded: Array, latest: Array, graph: Snapshot) -> list[float]:
        """Learn `graph`'s edges until the loss on a held-out fifth stops falling, and keep the best weights.

        `embed` gives the vectors of the nodes `embedded`. Other nodes have their row of `latest`, as
        they do when a task scores them. Returns the held-out losses.
        """
        nodes = np.concatenate([embedded, np.setdiff1d(graph.active, embedded, assume_unique=True)])
        order, resting = np.argsort(nodes), tensor(latest[nodes[len(embedded) :]], self.settings.device)
        edges = order[np.searchsorted(nodes, self._edges(graph), sorter=order)]
        held, rivals = int(_HELD_OUT * len(edges)), self.rng.integers(len(nodes), size=len(edges))
        history: list[float] = []
        for step in range(self.settings.steps + 1):
            rivals[held:] = self.rng.integers(len(nodes), size=len(edges) - held)
            losses = self._losses(torch.cat([embed(), resting]), edges, rivals)
            history.append(losses[: held or None].mean().item())  # a tiny snapshot has no edge to spare
            if not np.isfinite(history[-1]):
                raise FloatingPointError("the loss is not finite; lower learning_rate")
            waited = step - np.argmin(history)
            if not waited:
                best = deepcopy(self.model.state_dict())
            if step == self.settings.steps or waited == self.settings.patience:
                break
            self.optimiser.zero_grad()
            losses[held:].mean().backward()
            self.optimiser.step()
        self.model.load_state_dict(best)
        return history
