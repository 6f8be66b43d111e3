"""DyGFormer's network: a Transformer over both ends' latest events, which knows the neighbours they share."""

import numpy as np
import torch
from numba import njit
from torch import nn
from torch.nn.functional import embedding_bag, layer_norm

from bench.core.arrays import Array

from . import time_code
from .event_model import Decoder, EventModel, rounded_up, two_layers
from .history import History, distinct_ends, known
from .mixer import FeedForward
from .training_settings import Training

# Pairs of similar length pass together, this many at a time, so that little of the work is padding.
_GROUP = 64


@njit(cache=True, nogil=True)
def occurrences(lists: Array, places: Array, tally: Array) -> Array:
    """For each pair, end and position: how often that node is in the source's list and in the target's.

    `tally` is zeros, with two columns and a row per node, and is left so. Padding occurs 0 times.
    """
    counts = np.zeros((places.shape[1], 2, lists.shape[1], 2), np.int64)
    for pair in range(places.shape[1]):
        for side in range(2):
            for node in lists[places[side, pair]]:
                if node >= 0:
                    tally[node, side] += 1
        for side in range(2):
            for position, node in enumerate(lists[places[side, pair]]):
                if node >= 0:
                    counts[pair, side, position, 0], counts[pair, side, position, 1] = tally[node, 0], tally[node, 1]
        for side in range(2):
            for node in lists[places[side, pair]]:
                if node >= 0:
                    tally[node, side] = 0
    return counts


class SelfAttention(nn.Module):  # type: ignore[misc]
    def __init__(self, dim: int, heads: int) -> None:
        super().__init__()
        self.heads, self.head_dim = heads, -(-dim // heads)
        self.inputs, self.output = nn.Linear(dim, 3 * heads * self.head_dim), nn.Linear(heads * self.head_dim, dim)

    def forward(self, tokens: torch.Tensor, hidden: torch.Tensor) -> torch.Tensor:
        """`hidden` is added to the logits. On a CPU, these products are several times as fast as torch's own layer."""
        pairs, length, dim = tokens.shape
        projected = self.inputs(layer_norm(tokens, (dim,))).view(pairs, length, 3, self.heads, -1)
        queries, keys, values = (part.transpose(1, 2).flatten(0, 1) for part in projected.unbind(2))
        weights = torch.baddbmm(hidden, queries, keys.mT, alpha=self.head_dim**-0.5).softmax(2)
        heard = (weights @ values).view(pairs, self.heads, length, -1).transpose(1, 2)
        return tokens + self.output(heard.flatten(2))


class PairTransformer(EventModel):
    def __init__(
        self,
        history: History,
        settings: Training,
        rng: np.random.Generator,
        channel: int,
        patches: int,
        patch: int,
        layers: int,
        heads: int,
    ) -> None:
        super().__init__(history, settings)
        self.patches, self.patch, self.heads = patches, patch, heads
        widths = [width for width in (time_code.WIDTH, history.event_width, history.node_width) if width]
        self.channels = nn.ModuleList(nn.Linear(patch * width, channel) for width in widths)
        self.count_code = two_layers(1, channel, channel)
        self.count_channel = nn.Linear(channel, patch * channel, bias=False)
        dim = channel * (len(widths) + 1)
        self.attention = nn.ModuleList(SelfAttention(dim, heads) for _ in range(layers))
        self.feed_forward = nn.ModuleList(FeedForward(dim) for _ in range(layers))
        self.output, self.decoder = nn.Linear(dim, dim), Decoder(2 * dim, dim, settings.dropout, rng)
        self.tally = np.zeros((history.stream.max_nodes, 2), np.int64)

    def _lists(self, nodes: Array, time: Array) -> tuple[Array, torch.Tensor]:
        """Each node followed by its latest partners, and a row for each patch with all channels but the counts."""
        history, recent = self.history, self.history.latest(nodes, time, self.patches * self.patch - 1)
        ages = np.column_stack([np.zeros(len(nodes)), recent.ages])
        events = np.column_stack([np.full(len(nodes), -1), recent.events])
        featured = np.column_stack([known(nodes, recent), recent.partners])
        parts = time_code.time_code(ages), history.event_features(events), history.node_features(featured)
        rows = [self.tensor(part.reshape(len(nodes) * self.patches, -1)) for part in parts if part.size]
        tokens = torch.cat([channel(part) for channel, part in zip(self.channels, rows, strict=True)], 1)
        return np.column_stack([nodes, recent.partners]), tokens

    def _count_table(self) -> torch.Tensor:
        """What each count adds to its patch's token: a row per count and position in the patch."""
        counts = torch.arange(self.patches * self.patch + 1.0, device=self.settings.device)[:, None]
        return self.count_channel(self.count_code(counts)).view(len(counts) * self.patch, -1).float() / self.patch

    def _means(self, tokens: torch.Tensor, sides: Array) -> torch.Tensor:
        """Each end's mean after the Transformer. `sides` has 0 or 1 for a token's end, and -1 for padding."""
        hidden = self.tensor(np.where(sides < 0, -1e4, 0).repeat(self.heads, axis=0)[:, None]).to(tokens)
        shares = self.tensor((sides[:, None] == [[0], [1]]) / self.patches).to(tokens)
        *earlier, (attention, last) = zip(self.attention, self.feed_forward, strict=True)
        for attend, feed_forward in earlier:
            tokens = feed_forward(attend(tokens, hidden))
        return last.mean(attention(tokens, hidden), shares.bmm)

    def forward(self, source: Array, target: Array, time: Array) -> torch.Tensor:
        nodes, times, places = distinct_ends(source, target, time)
        lists, own_tokens = self._lists(rounded_up(nodes), rounded_up(times))
        # A pair has 2 * patches slots, the source's first.
        slots = (places.T[:, :, None] * self.patches + np.arange(self.patches)).reshape(len(time), -1)
        filled = (lists[:, :: self.patch] >= 0).ravel()[slots]
        counts = occurrences(lists, places, self.tally).reshape(*slots.shape, self.patch, 2)
        table, table_rows = self._count_table(), counts * self.patch + np.arange(self.patch)[:, None]
        lengths, filled_first = filled.sum(axis=1), np.argsort(~filled, axis=1, kind="stable")
        order, means = np.argsort(lengths, kind="stable"), []
        for group in np.split(order, range(_GROUP, len(order), _GROUP)):
            # Few distinct shapes mean few matrix kernels to compile.
            taken = group[:, None], filled_first[group, : -(-lengths[group[-1]] // 8) * 8]
            own = own_tokens.index_select(0, self.tensor(slots[taken].ravel()))
            shared = embedding_bag(self.tensor(table_rows[taken].reshape(len(own), -1)), table, mode="sum")
            tokens = torch.cat([own, shared.to(own)], 1).view(*taken[1].shape, -1)
            means.append(self._means(tokens, np.where(filled[taken], taken[1] // self.patches, -1)))
        return self.decoder(self.output(torch.cat(means)).flatten(1))[self.tensor(np.argsort(order))]
