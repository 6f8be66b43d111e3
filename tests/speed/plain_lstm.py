"""LSTM-Node2vec's autoencoder in plain torch: padded batches, library optimisers, and autograd throughout."""

import numpy as np

import bench
from bench.methods.blocks import BiasedWalks, NodeVectors, SkipGram
from bench.methods.blocks.neural.settings import Lstm
from bench.methods.blocks.neural.training import schedule
from bench.methods.blocks.walks.temporal import History


class PlainAutoencoder:
    def __init__(self, nodes, settings, rng, sampled=True):
        import torch
        from torch import nn

        torch.manual_seed(rng.integers(2**31))
        self.settings, self.rng, self.sampled = settings, rng, sampled
        self.inputs, self.outputs = nn.Embedding(nodes, 128, sparse=True), nn.Embedding(nodes, 128, sparse=sampled)
        self.encoder, self.decoder = nn.LSTM(128, 128), nn.LSTM(128, 128)
        nn.init.uniform_(self.outputs.weight, -0.09, 0.09)
        sparse, dense = [self.inputs.weight], [*self.encoder.parameters(), *self.decoder.parameters()]
        (sparse if sampled else dense).append(self.outputs.weight)
        self.optimisers = torch.optim.SparseAdam(sparse), torch.optim.Adam(dense)
        self.vectors = self.inputs.weight.detach().numpy()

    def decode(self, tokens):
        import torch

        encoded, _ = self.encoder(self.inputs(torch.from_numpy(np.maximum(tokens, 0))))
        last = encoded[(tokens >= 0).sum(axis=0) - 1, np.arange(tokens.shape[1])]
        return self.decoder(last.expand(len(tokens), -1, -1))[0]

    def fit(self, walks):
        import torch

        settings, vocabulary = self.settings, np.unique(walks[walks >= 0])

        def epoch():
            count = -(-len(walks) // settings.batch_size)
            return np.array_split(self.rng.permutation(walks), count) if count else []

        for batch in schedule(epoch, settings.lstm_epochs, settings.min_steps):
            tokens = batch[:, (batch >= 0).any(axis=0)].T
            states, wanted = self.decode(tokens)[tokens >= 0], torch.from_numpy(tokens[tokens >= 0]).long()
            if self.sampled:
                rivals = self.outputs(torch.from_numpy(self.rng.choice(vocabulary, settings.sampled_nodes)))
                logits = torch.cat([(states * self.outputs(wanted)).sum(1, keepdim=True), states @ rivals.T], 1)
                loss = -logits.log_softmax(1)[:, 0].mean()
            else:
                loss = torch.nn.functional.cross_entropy(states @ self.outputs.weight.T, wanted)
            loss.backward()
            for optimiser in self.optimisers:
                optimiser.step()
                optimiser.zero_grad()


@bench.method
def plain_lstm_node2vec(snapshots, rng, *, nodes=0, history=10, sampled=True):
    """Our walks and skip-gram around the plain autoencoder. `nodes` is the final node count."""
    past, latest, model = History(history), NodeVectors(128), PlainAutoencoder(nodes, Lstm(), rng, sampled)
    for graph in snapshots:
        past.add(graph)
        vectors = latest.at(graph, rng)
        model.vectors[: len(vectors)] = vectors
        model.fit(past.walks(5, rng))
        vectors[graph.active] = SkipGram().train(BiasedWalks().draw(graph, rng), rng, model.vectors[graph.active])
        yield vectors[graph.active]
