"""The LSTM autoencoder of LSTM-Node2vec, in torch: it learns to reproduce each temporal walk."""

import numpy as np
import torch
from torch import nn

from bench.core.arrays import Array, distinct

from ..walks.corpus import END
from .settings import Lstm
from .tables import Table, glorot
from .torch_weights import SharedWeights, leaf
from .training import schedule, uses_bfloat16


def _tally(walks: Array) -> tuple[Array, Array]:
    """The distinct walks, and how often each was drawn."""
    rows = np.ascontiguousarray(walks).view(np.dtype((np.void, walks.itemsize * walks.shape[1])))
    _, first, counts = np.unique(rows.ravel(), return_index=True, return_counts=True)
    return walks[first], counts.astype(np.float32)


class WalkAutoencoder:
    def __init__(self, dim: int, settings: Lstm, rng: np.random.Generator) -> None:
        self.settings, self.rng, hidden = settings, rng, settings.hidden
        self.encoder = nn.LSTM(dim, hidden, settings.encoder_layers, device="meta")
        self.decoder = nn.LSTM(hidden, hidden, device="meta")
        self.attention = nn.Linear(2 * hidden, hidden, device="meta") if settings.attention else None
        layers = nn.ModuleList(filter(None, [self.encoder, self.decoder, self.attention]))
        self.weights = SharedWeights(layers, rng, settings.lstm_rate, settings.device)
        self.inputs, self.outputs = Table(dim, settings.lstm_rate), Table(hidden, settings.lstm_rate)
        self.bfloat16 = uses_bfloat16(settings.precision) and settings.device == "cpu"

    def decode(self, embedded: torch.Tensor) -> torch.Tensor:
        """From (position, walk, dim) to the decoder's states, given the encoder's last at each position."""
        encoded, _ = self.encoder(embedded)
        states, _ = self.decoder(encoded[-1].expand(len(encoded), -1, -1))
        if self.attention is None:
            return states
        queries, keys = states.transpose(0, 1), encoded.transpose(0, 1)
        recalled = torch.softmax(queries @ keys.mT / keys.shape[-1] ** 0.5, -1) @ keys
        return torch.tanh(self.attention(torch.cat([states, recalled.transpose(0, 1)], -1)))

    def step(self, walks: Array, repeats: Array, vocabulary: Array) -> float:
        """One step of Adam on walks of one length. Returns the loss per token."""
        settings, tokens, visits = self.settings, walks.T.ravel(), np.tile(repeats, walks.shape[1])
        rivals = self.rng.choice(vocabulary, min(settings.sampled_nodes, len(vocabulary)), replace=False)
        embedded = leaf(self.inputs[tokens].reshape(*walks.T.shape, -1), settings.device)
        with torch.autocast("cpu", torch.bfloat16, enabled=self.bfloat16):
            states = self.decode(embedded).flatten(0, 1)
        # The softmax is over each token's own node and the shared rivals. Its gradient is written
        # out, which spares autograd several passes over the largest arrays.
        with torch.no_grad():
            own, others = (torch.from_numpy(self.outputs[nodes]).to(states.device) for nodes in (tokens, rivals))
            flat = states.float()
            logits = flat @ others.T
            logits.masked_fill_(torch.from_numpy(tokens[:, None] == rivals).to(states.device), -torch.inf)
            chances = torch.softmax(torch.cat([torch.linalg.vecdot(flat, own)[:, None], logits], 1), 1)
            share = torch.from_numpy(visits / visits.sum()).to(states.device)
            loss = -share @ chances[:, 0].clamp(min=1e-30).log()
            chances[:, 0] -= 1
            slopes = chances.mul_(share[:, None])
            for_states = torch.addcmul(slopes[:, 1:] @ others, slopes[:, :1], own)
            for_outputs = torch.cat([slopes[:, :1] * flat, slopes[:, 1:].T @ flat])
        states.backward(for_states.to(states.dtype))
        self.weights.step()
        self.inputs.step(tokens, embedded.grad.cpu().numpy(), repeats=visits)
        visits = np.pad(visits, (0, len(rivals)), constant_values=1)
        self.outputs.step(np.concatenate([tokens, rivals]), for_outputs.cpu().numpy(), repeats=visits)
        return float(loss)

    def fit(self, walks: Array, vectors: Array, active: Array) -> list[float]:
        """Set the input layer to `vectors` and train. Then `inputs[active]` is ready. Returns the losses."""
        arrivals, hidden = len(vectors) - len(self.inputs), self.settings.hidden
        self.inputs.append(vectors[len(self.inputs) :])
        self.outputs.append(glorot(self.rng, (arrivals, hidden), fans=6 * hidden))
        vocabulary = distinct(walks[walks != END])
        for nodes in (vocabulary, active):
            self.inputs[nodes] = vectors[nodes]
        walks, repeats = _tally(walks)
        lengths = (walks != END).sum(axis=1)

        def epoch() -> list[Array]:
            # Walks of one length go together, so that no padding is computed. A duplicate counts
            # towards its batch's size, so merging duplicates saves work and no steps.
            batches = []
            for length in distinct(lengths):
                group = self.rng.permutation(np.flatnonzero(lengths == length))
                count = int(np.ceil(repeats[group].sum() / self.settings.batch_size))
                batches += np.array_split(group, min(count, len(group)))
            return [batches[index] for index in self.rng.permutation(len(batches))]

        batches = schedule(epoch, self.settings.lstm_epochs, self.settings.min_steps)
        return [self.step(walks[rows, : lengths[rows[0]]], repeats[rows], vocabulary) for rows in batches]
