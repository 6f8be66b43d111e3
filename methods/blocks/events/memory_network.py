"""TGN's network: a memory per node, and attention over the latest neighbours' memories."""

import numpy as np
import torch
from torch import nn
from torch.nn.functional import layer_norm

from bench.core.arrays import Array, Growing

from . import time_code
from .event_model import NodeModel, rounded_up, two_layers
from .fitting import run_end
from .history import History, known
from .training_settings import Training


class NeighbourAttention(nn.Module):  # type: ignore[misc]
    """One query per node. Its neighbours come in parts, such as their memories and their events' tokens.

    Keys and values are linear, so the query is taken back through the keys' weights, and the values'
    weights are applied after the mean. Neither then costs anything per neighbour.
    """

    def __init__(self, dim: int, widths: list[int], heads: int) -> None:
        super().__init__()
        self.heads, self.widths, self.head_dim = heads, widths, -(-dim // heads)
        self.query, self.output = nn.Linear(dim, heads * self.head_dim), nn.Linear(heads * self.head_dim, dim)
        self.keys, self.values = (nn.Linear(sum(widths), heads * self.head_dim, bias=False) for _ in range(2))

    def forward(self, own: torch.Tensor, parts: list[torch.Tensor], present: torch.Tensor) -> torch.Tensor:
        keys, values = (layer.weight.view(self.heads, self.head_dim, -1) for layer in (self.keys, self.values))
        queries = self.query(own).view(len(own), self.heads, -1).transpose(0, 1) / self.head_dim**0.5
        probes = (queries @ keys).float().transpose(0, 1).split(self.widths, 2)
        # Products this small gain less from bfloat16 than the casts cost.
        with torch.autocast(own.device.type, enabled=False):
            logits = torch.stack([probe @ part.mT for probe, part in zip(probes, parts, strict=True)]).sum(0)
            weights = logits.masked_fill(~present[:, None], -1e4).softmax(2) * present[:, None]
            means = torch.cat([weights @ part for part in parts], 2).transpose(0, 1)
        return self.output((means @ values.mT).transpose(0, 1).flatten(1))


class MemoryNetwork(NodeModel):
    """Each node keeps its last message unapplied, so that the GRU that applies it gets a gradient."""

    in_order = True

    def __init__(
        self, history: History, settings: Training, rng: np.random.Generator, dim: int, neighbours: int, heads: int
    ) -> None:
        super().__init__(history, settings, rng, dim)
        self.dim, self.neighbours, event_width = dim, neighbours, time_code.WIDTH + history.event_width
        self.gru = nn.GRUCell(2 * dim + event_width, dim)
        self.features = nn.Linear(history.node_width, dim, bias=False) if history.node_width else None
        self.attention, self.merge = NeighbourAttention(dim, [dim, event_width], heads), two_layers(2 * dim, dim, dim)
        self.forget()

    def forget(self) -> None:
        # A message is the node's memory, its partner's, the code of the time since its last one, and the features.
        self.messages, self.last_times = Growing(self.gru.input_size), Growing(dtype=float, fill=np.nan)
        self.absorbed = 0

    def memories(self, nodes: Array) -> torch.Tensor:
        """Zeros for a node without a message, and for -1."""
        size = nodes.max() + 2
        messages = self.tensor(self.messages.to(size)[nodes])
        has_message = self.tensor(~np.isnan(self.last_times.to(size)[nodes, None]))
        return self.gru(messages, messages[:, : self.dim]) * has_message

    def catch_up(self, stop: int) -> None:
        """Memories move a batch at a time, in the test as in training. A batch never ends within one time."""
        while stop - self.absorbed >= self.batch_size:
            end = run_end(self.history.times.values[:stop], self.absorbed, self.batch_size)
            self._leave_messages(self.absorbed, end)
            self.absorbed = end

    @torch.no_grad()
    def _leave_messages(self, start: int, stop: int) -> None:
        history, newest_first = self.history, self.history.ends.values[start:stop].ravel()[::-1]
        nodes, places = np.unique(newest_first, return_index=True)
        events, partners = stop - 1 - places // 2, np.searchsorted(nodes, newest_first[places ^ 1])
        # Autocast would keep weights that it had cast without a gradient, for the batch that follows.
        with torch.autocast(self.settings.device, enabled=False):
            memories = self.memories(nodes).cpu().numpy()
        times = history.times.values[events]
        gaps = np.nan_to_num((times - self.last_times.values[nodes]) / history.tick, nan=-1)
        parts = memories, memories[partners], time_code.time_code(gaps), history.event_features(events)
        self.messages.values[nodes], self.last_times.values[nodes] = np.concatenate(parts, axis=1), times

    def embed(self, nodes: Array, time: Array) -> torch.Tensor:
        recent = self.history.latest(nodes, time, self.neighbours)
        needed, places = np.unique(np.append(known(nodes, recent), recent.partners), return_inverse=True)
        needed = rounded_up(needed)
        states = self.memories(needed)
        if self.features:
            states = states + self.features(self.tensor(self.history.node_features(needed)))
        own = states.index_select(0, self.tensor(places[: len(nodes)]))
        around = states.index_select(0, self.tensor(places[len(nodes) :])).view(len(nodes), self.neighbours, -1)
        heard = self.attention(own, [around, self.event_tokens(recent)], self.tensor(recent.events >= 0))
        return self.merge(torch.cat([layer_norm(own + heard, (self.dim,)), own], 1))
