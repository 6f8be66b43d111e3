"""The LSTM autoencoder of LSTM-Node2vec, in torch: it learns to reproduce each temporal walk."""

import numpy as np
import torch
from torch import nn

from bench.core.arrays import Array, distinct

from ..walks.corpus import END
from .settings import Lstm
from .tables import Table, glorot
from .torch_tools import leaf, seeded, tensor
from .training import schedule, uses_bfloat16


def _tally(walks: Array) -> tuple[Array, Array]:
    """The distinct walks, and how often each was drawn."""
    rows = np.ascontiguousarray(walks).view(np.dtype((np.void, walks.itemsize * walks.shape[1])))
    _, first, counts = np.unique(rows.ravel(), return_index=True, return_counts=True)
    return walks[first], counts.astype(np.float32)


class WalkAutoencoder:
    def __init__(self, dim: int, settings: Lstm, rng: np.random.Generator) -> None:
        self.settings, self.rng, hidden = settings, rng, settings.hidden
        with seeded(rng):
            self.encoder, self.decoder = nn.LSTM(dim, hidden, settings.encoder_layers), nn.LSTM(hidden, hidden)
            self.attention = nn.Linear(2 * hidden, hidden) if settings.attention else None
        layers = nn.ModuleList(filter(None, [self.encoder, self.decoder, self.attention])).to(settings.device)
        self.optimiser = torch.optim.Adam(layers.parameters(), settings.lstm_rate, eps=1e-7, fused=True)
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
        device, tokens, visits = self.settings.device, walks.T.ravel(), np.tile(repeats, walks.shape[1])
        rivals = self.rng.choice(vocabulary, min(self.settings.sampled_nodes, len(vocabulary)), replace=False)
        embedded = leaf(self.inputs[tokens].reshape(*walks.T.shape, -1), device)
        with torch.autocast("cpu", torch.bfloat16, enabled=self.bfloat16):
            states = self.decode(embedded).flatten(0, 1)
        # The softmax is over each token's own node, which comes first, and the shared rivals.
        states, (own, others) = states.float(), (leaf(self.outputs[nodes], device) for nodes in (tokens, rivals))
        logits = (states @ others.T).masked_fill_(tensor(tokens[:, None] == rivals, device), -torch.inf)
        logits = torch.cat([torch.linalg.vecdot(states, own)[:, None], logits], 1)
        loss = -tensor(visits / visits.sum(), device) @ logits.log_softmax(1)[:, 0]
        self.optimiser.zero_grad()
        loss.backward()
        self.optimiser.step()
        self.inputs.step(tokens, embedded.grad.cpu().numpy(), repeats=visits)
        visits, slopes = np.pad(visits, (0, len(rivals)), constant_values=1), torch.cat([own.grad, others.grad])
        self.outputs.step(np.concatenate([tokens, rivals]), slopes.cpu().numpy(), repeats=visits)
        return loss.item()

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
