"""DySAT's two attention layers and their loss, in torch."""

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from bench.core.arrays import Array, Growing
from bench.core.graph import Snapshot

from ..walks.corpus import END, Corpus, among
from .settings import Attention
from .tables import Table, glorot
from .torch_tools import leaf, seeded, sums, tensor

_RIVALS = 64


def attend(logits: torch.Tensor, values: torch.Tensor, listeners: torch.Tensor, count: int) -> torch.Tensor:
    """Each listener's mean of its entries' values, under a softmax of their logits. Logits have a column per head."""
    places = listeners[:, None].expand_as(logits)
    highest = logits.new_full((count, logits.shape[1]), -torch.inf).scatter_reduce_(0, places, logits.detach(), "amax")
    odds = (logits - highest.index_select(0, listeners)).exp()
    shares = odds / sums(odds, listeners, count).index_select(0, listeners)
    return sums((shares[..., None] * values.unflatten(1, (logits.shape[1], -1))).flatten(1), listeners, count)


class SelfAttention:
    def __init__(self, history: int, settings: Attention, rng: np.random.Generator) -> None:
        dim, heads, rate = settings.dim, settings.heads, settings.learning_rate
        if dim % heads:
            raise ValueError(f"dim={dim} is not a multiple of heads={heads}")
        self.history, self.settings, self.rng = history, settings, rng
        with seeded(rng):
            self.ends, self.forward = nn.Linear(dim, 2 * heads, bias=False), nn.Linear(dim, dim)
            self.query, self.key, self.value = (nn.Linear(dim, dim, bias=False) for _ in range(3))
            self.position = nn.Embedding(history, dim)
            for layer in (self.position, self.query, self.key, self.value):
                nn.init.xavier_uniform_(layer.weight)
        others = nn.ModuleList([self.position, self.query, self.key, self.value, self.forward])
        self.layers = nn.ModuleList([self.ends, others]).to(settings.device)
        # The authors weigh the decay against the sum of all snapshots' losses, and a step here has one.
        self.decay = settings.weight_decay / history
        decayed = {"params": self.ends.parameters(), "weight_decay": self.decay}
        self.optimiser = torch.optim.Adam([decayed, {"params": others.parameters()}], rate / 10, fused=True)
        # With one-hot features, the first layer's kernel is a row per node.
        self.features = Table(dim, rate)
        # Each node's structural states in its last active snapshots, newest first.
        self.states = Growing(history - 1, dim)

    def _tensor(self, values: Array) -> torch.Tensor:
        return tensor(values, self.settings.device)

    def show(self, graph: Snapshot) -> None:
        arrivals, dim = graph.num_nodes - len(self.features), self.settings.dim
        self.features.append(glorot(self.rng, (arrivals, dim), fans=2 * dim))
        self.graph, everyone = graph, np.arange(len(graph.active))
        edges = among(graph.adjacency, graph.active).tocoo()
        self.listeners, self.speakers = (self._tensor(np.append(ends, everyone)) for ends in (edges.row, edges.col))
        self.strengths = self._tensor(np.pad(edges.data, (0, len(everyone)), constant_values=1)).log()[:, None]
        # The present states come first, and then those of the past that exist.
        past = self.states.to(graph.num_nodes)[graph.active]
        owners, ages = np.nonzero(past.any(axis=-1))
        self.past, self.owners = self._tensor(past[owners, ages]), self._tensor(np.append(everyone, owners))
        self.ages = self._tensor(np.pad(ages + 1, (len(everyone), 0)))

    def _structural(self, features: torch.Tensor) -> torch.Tensor:
        own, other = self.ends(features).chunk(2, -1)
        logits = functional.leaky_relu(own.index_select(0, self.listeners) + other.index_select(0, self.speakers), 0.2)
        heard = attend(logits + self.strengths, features.index_select(0, self.speakers), self.listeners, len(features))
        return functional.elu(heard)

    def _temporal(self, now: torch.Tensor) -> torch.Tensor:
        """Only the present asks."""
        heads = self.settings.heads
        states = torch.cat([now, self.past]) + self.position.weight.index_select(0, self.ages)
        queries = self.query(now + self.position.weight[0]) / (self.settings.dim / heads) ** 0.5
        logits = (queries.index_select(0, self.owners) * self.key(states)).unflatten(1, (heads, -1)).sum(-1)
        recalled = attend(logits, self.value(states), self.owners, len(now))
        if self.settings.residual:
            recalled = recalled + now
        return recalled + functional.relu(self.forward(recalled))

    def step(self, corpus: Corpus) -> float:
        """Draw each walk's start towards the nodes that it visits, and away from shared random ones."""
        settings = self.settings
        features = leaf(self.features[self.graph.active], settings.device)
        vectors = self._temporal(self._structural(features))
        starts, visited = corpus.tokens[:, 0], corpus.tokens[:, 1:-1]
        counted = (visited != END) & (visited != starts[:, None])
        anchors = vectors.index_select(0, self._tensor(starts))
        partners = vectors.index_select(0, self._tensor(np.maximum(visited, 0).ravel())).unflatten(0, visited.shape)
        near = functional.softplus(-torch.linalg.vecdot(partners, anchors[:, None])) * self._tensor(counted)
        odds = np.bincount(corpus.tokens[corpus.tokens != END], minlength=len(starts)) ** 0.75
        rivals = vectors.index_select(0, self._tensor(self.rng.choice(len(starts), _RIVALS, p=odds / odds.sum())))
        far = functional.softplus(anchors @ rivals.T).mean(1) * self._tensor(counted.sum(axis=1, dtype=np.float32))
        loss = (near.sum() + settings.negatives * far.sum()) / max(1, counted.sum())
        self.optimiser.zero_grad()
        loss.backward()
        self.optimiser.step()
        slopes = features.grad.add_(features.detach(), alpha=self.decay)
        self.features.step(self.graph.active, slopes.cpu().numpy())
        return loss.item()

    def remember(self) -> Array:
        """The active nodes' vectors. Their structural states join their history."""
        active, memory = self.graph.active, self.states.values
        if not len(active):
            return np.empty((0, self.settings.dim))
        with torch.no_grad():
            now = self._structural(self._tensor(self.features[active]))
            memory[active] = np.concatenate([now.cpu().numpy()[:, None], memory[active]], 1)[:, :-1]
            return self._temporal(now).cpu().numpy()
