"""MLP-Mixer blocks over a node's latest events, and GraphMixer, which is little more."""

from collections.abc import Callable

import numpy as np
import torch
from torch import nn
from torch.nn.functional import gelu, layer_norm

from bench.core.arrays import Array

from . import time_code
from .event_model import NodeModel, rounded_up
from .history import History, Recent, known
from .training_settings import Training


class FeedForward(nn.Module):  # type: ignore[misc]
    """The residual layer that ends a Mixer or Transformer block.

    Its normalisation has no gain or bias, since the linear layer after it can learn both.
    """

    def __init__(self, dim: int) -> None:
        super().__init__()
        self.widen, self.narrow = nn.Linear(dim, 4 * dim), nn.Linear(4 * dim, dim)

    def hidden(self, tokens: torch.Tensor) -> torch.Tensor:
        return gelu(self.widen(layer_norm(tokens, tokens.shape[-1:])))

    def forward(self, tokens: torch.Tensor) -> torch.Tensor:
        return tokens + self.narrow(self.hidden(tokens))

    def mean(self, tokens: torch.Tensor, mean_of: Callable[[torch.Tensor], torch.Tensor]) -> torch.Tensor:
        """`mean_of(self(tokens))`. The last layer is linear, so it can work on the means alone."""
        return mean_of(tokens) + self.narrow(mean_of(self.hidden(tokens)))


class _AcrossTokens(nn.Module):  # type: ignore[misc]
    def __init__(self, count: int) -> None:
        super().__init__()
        self.narrow, self.widen = nn.Linear(count, max(1, count // 2)), nn.Linear(max(1, count // 2), count)

    def forward(self, tokens: torch.Tensor) -> torch.Tensor:
        # Tokens are the first axis, so both layers are plain products and nothing is transposed.
        columns = tokens.flatten(1)
        even = columns.new_full((1, len(columns)), 1 / len(columns))
        centred = columns - even @ columns
        scale = (even @ (centred * centred) + 1e-5).rsqrt()
        hidden = gelu(self.narrow.weight @ centred * scale + self.narrow.bias[:, None].to(scale))
        return (columns + torch.addmm(self.widen.bias[:, None], self.widen.weight, hidden)).view_as(tokens)


def _over_tokens(values: torch.Tensor) -> torch.Tensor:
    return values.sum(0) / len(values)


class Mixer(nn.Module):  # type: ignore[misc]
    """From tokens of shape (count, lists, dim) to each list's mean after `layers` blocks."""

    def __init__(self, count: int, dim: int, layers: int) -> None:
        super().__init__()
        *earlier, self.last = (part for _ in range(layers) for part in (_AcrossTokens(count), FeedForward(dim)))
        self.earlier = nn.Sequential(*earlier)

    def forward(self, tokens: torch.Tensor) -> torch.Tensor:
        return self.last.mean(self.earlier(tokens), _over_tokens)


class GraphMixer(NodeModel):
    def __init__(
        self, history: History, settings: Training, rng: np.random.Generator, dim: int, neighbours: int, layers: int
    ) -> None:
        super().__init__(history, settings, rng, dim)
        self.neighbours, self.tokens = neighbours, nn.Linear(time_code.WIDTH + history.event_width, dim)
        self.mixer, self.output = Mixer(neighbours, dim, layers), nn.Linear(dim + history.node_width, dim)

    def embed(self, nodes: Array, time: Array) -> torch.Tensor:
        history, recent = self.history, self.history.latest(nodes, time, self.neighbours)
        # All nodes without a past have the same list, so one of them stands for the rest.
        has_past = recent.events[:, 0] >= 0
        mixed, places = np.unique(np.where(has_past, np.arange(len(nodes)), has_past.argmin()), return_inverse=True)
        tokens = self.tokens(self.event_tokens(Recent(*(part[rounded_up(mixed)].T for part in recent))))
        vectors = self.mixer(tokens).index_select(0, self.tensor(places))
        if history.node_width:
            counts = (recent.events >= 0).sum(axis=1, keepdims=True, dtype=np.float32)
            around = history.node_features(recent.partners).sum(axis=1) / np.maximum(counts, 1)
            vectors = torch.cat([vectors, self.tensor(history.node_features(known(nodes, recent)) + around)], 1)
        return self.output(vectors)
