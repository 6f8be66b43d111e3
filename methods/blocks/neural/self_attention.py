"""DySAT's two attention layers and their loss, in torch."""

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from bench.core.arrays import Array, Growing
from bench.core.graph import Snapshot

from ..walks.corpus import END, Corpus, among
from .tables import Table, glorot
from .torch_weights import SharedWeights, leaf

_RIVALS = 64


class SelfAttention:
    def __init__(self, dim: int, heads: int, history: int, rate: float, device: str, rng: np.random.Generator) -> None:
        if dim % heads:
            raise ValueError(f"dim={dim} is not a multiple of heads={heads}")
        self.dim, self.heads, self.history, self.device, self.rng = dim, heads, history, device, rng
        shapes = {"ends": 2 * heads, "position": history, "query": dim, "key": dim, "value": dim, "forward_": dim}
        self.layers = nn.ModuleDict(
            {name: nn.Linear(dim, width, bias=False, device="meta") for name, width in shapes.items()}
        )
        self.weights = SharedWeights(self.layers, rng, rate / 10, device)
        # With one-hot features, the first layer's kernel is a row per node.
        self.features = Table(dim, rate)
        # Each node's structural states in its last active snapshots, newest first.
        self.states = Growing(history * dim)

    def _tensor(self, values: Array) -> torch.Tensor:
        return torch.from_numpy(values).to(self.device)

    def show(self, graph: Snapshot) -> None:
        arrivals = graph.num_nodes - len(self.features)
        self.features.append(glorot(self.rng, (arrivals, self.dim), fans=2 * self.dim))
        self.graph, count = graph, len(graph.active)
        edges = among(graph.adjacency, graph.active).tocoo()
        self.listeners, self.speakers = (
            self._tensor(np.concatenate([ends, np.arange(count)])) for ends in (edges.row, edges.col)
        )
        self.strengths = self._tensor(np.concatenate([edges.data, np.ones(count, np.float32)]))[:, None]
        self.memory = self.states.to(graph.num_nodes)
        self.past = self._tensor(self.memory[graph.active].reshape(count, self.history, self.dim)[:, :-1].copy())
        absent = ~self.past.any(dim=-1)
        self.absent = torch.cat([absent.new_zeros(count, 1), absent], 1)[:, None]

    def _structural(self, features: torch.Tensor) -> torch.Tensor:
        own, other = self.layers["ends"](features).chunk(2, -1)
        logits = functional.leaky_relu(own.index_select(0, self.listeners) + other.index_select(0, self.speakers), 0.2)
        shares = logits.clamp(-30, 30).exp() * self.strengths
        totals = torch.zeros_like(own).index_add_(0, self.listeners, shares)
        split = features.unflatten(1, (self.heads, -1))
        heard = torch.zeros_like(split).index_add_(
            0, self.listeners, shares[..., None] * split.index_select(0, self.speakers)
        )
        return functional.elu(heard / totals[..., None]).flatten(1)

    def _temporal(self, now: torch.Tensor) -> torch.Tensor:
        """Only the present asks, so the key and value kernels act on one vector per head, not on all states."""
        positions = self.layers["position"].weight
        key, value = (self.layers[name].weight.unflatten(0, (self.heads, -1)) for name in ("key", "value"))
        present = now + positions[0]
        query = self.layers["query"](present).unflatten(1, (self.heads, -1)) / key.shape[1] ** 0.5
        probe = torch.einsum("nhk,hkd->nhd", query, key)
        states = torch.cat([present[:, None], self.past + positions[1:]], 1)
        shares = torch.softmax((probe @ states.mT).masked_fill(self.absent, -torch.inf), -1)
        recalled = now + torch.einsum("nhd,hkd->nhk", shares @ states, value).flatten(1)
        return recalled + functional.relu(self.layers["forward_"](recalled))

    def step(self, corpus: Corpus, negatives: int) -> float:
        """Draw each walk's start towards the nodes that it visits, and away from shared random ones."""
        features = leaf(self.features[self.graph.active], self.device)
        vectors = self._temporal(self._structural(features))
        starts, visited = corpus.tokens[:, 0], corpus.tokens[:, 1:-1]
        counted = (visited != END) & (visited != starts[:, None])
        anchors = vectors.index_select(0, self._tensor(starts))
        partners = vectors.index_select(0, self._tensor(np.maximum(visited, 0).ravel())).unflatten(0, visited.shape)
        near = functional.softplus(-torch.linalg.vecdot(partners, anchors[:, None])) * self._tensor(counted)
        odds = np.bincount(corpus.tokens[corpus.tokens != END], minlength=len(starts)) ** 0.75
        rivals = vectors.index_select(0, self._tensor(self.rng.choice(len(starts), _RIVALS, p=odds / odds.sum())))
        far = functional.softplus(anchors @ rivals.T).mean(1) * self._tensor(counted.sum(axis=1, dtype=np.float32))
        loss = (near.sum() + negatives * far.sum()) / max(1, counted.sum())
        loss.backward()
        self.weights.step()
        self.features.step(self.graph.active, features.grad.cpu().numpy())
        return loss.item()

    def remember(self) -> Array:
        """The active nodes' vectors. Their structural states join their history."""
        if not len(self.graph.active):
            return np.empty((0, self.dim))
        with torch.no_grad():
            now = self._structural(self._tensor(self.features[self.graph.active]))
            self.memory[self.graph.active] = torch.cat([now[:, None], self.past], 1).flatten(1).cpu().numpy()
            return self._temporal(now).cpu().numpy()
