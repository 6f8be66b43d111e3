"""Training batches of 200 events on UCI, against PyG's TGN and tgm-lib's layers at the same width and depth.

All of ours is timed. The peers get their neighbours for free, except PyG, which has a loader. They get one
column of zeros for each kind of feature, which is the least they take, and no dropout, as our layers have none.
GraphMixer's peer is also timed with the usual dropout.
tgm-lib is not a dependency: `pip install --no-deps tgm-lib`.
"""

import sys
from functools import partial
from importlib.util import find_spec

import numpy as np
import torch
from measuring import compare
from torch import nn

import bench
from bench.core.protocols import DYGLIB
from bench.methods.blocks.events import fitting
from bench.methods.blocks.events.event_model import EventModel, two_layers
from bench.methods.blocks.events.history import History
from bench.methods.blocks.events.memory_network import MemoryNetwork
from bench.methods.blocks.events.mixer import GraphMixer
from bench.methods.blocks.events.pair_transformer import PairTransformer
from bench.methods.blocks.events.training_settings import Training

# The timed batches start here, where nodes have a past, after as many to warm up.
FIRST = 60
STEPS = {"tgn": 50, "graphmixer": 10, "dygformer": 5}
OURS = {
    "tgn": (MemoryNetwork, 100, 10, 2),
    "graphmixer": (GraphMixer, 172, 20, 2),
    # Two channels of 100 are as wide as the peer's four of 50.
    "dygformer": (PairTransformer, 100, 32, 1, 2, 2),
}


def problem():
    graph = DYGLIB.stream(bench.load("uci"))
    events = graph.events.take(slice(graph.splits[0]))
    stream = bench.EventStream(events, max_nodes=len(graph.names), period=np.ptp(events.time) / 100)
    stream.node_features = np.zeros((stream.max_nodes, 0), np.float32)
    history = History(stream)
    history.add(events)
    return history, fitting.batches(EventModel(history, Training()), 0, len(events), np.random.default_rng(0), False)


def timed(name, step, batches):
    count = STEPS[name]
    for batch in batches[FIRST : FIRST + count]:
        step(batch)
    return lambda: [step(batch) for batch in batches[FIRST + count : FIRST + 2 * count]], len


def ours(name, precision="auto"):
    (history, batches), (network, *shape) = problem(), OURS[name]
    model = network(history, Training(precision=precision), np.random.default_rng(0), *shape)
    optimiser = torch.optim.Adam(model.parameters(), 1e-4, fused=True)
    return timed(name, lambda batch: fitting.learn(model, optimiser, batch), batches)


def learner(dim, *modules):
    """A step from the vectors of the sources and targets of the true pairs, and then of the false."""
    decoder = two_layers(2 * dim, dim, 1)
    optimiser = torch.optim.Adam(nn.ModuleList([decoder, *modules]).parameters(), 1e-4, fused=True)

    def learn(sources, targets):
        true, false = decoder(torch.cat([sources, targets], 1)).chunk(2)
        optimiser.zero_grad()
        (nn.functional.softplus(-true) + nn.functional.softplus(false)).mean().backward()
        optimiser.step()

    return learn


def pyg_tgn(name):
    from torch_geometric.nn import TGNMemory, TransformerConv
    from torch_geometric.nn.models.tgn import IdentityMessage, LastAggregator, LastNeighborLoader

    history, batches = problem()
    count, times = history.stream.max_nodes, torch.from_numpy(history.times.values).long()
    memory = TGNMemory(count, 1, 100, 100, IdentityMessage(1, 100, 100), LastAggregator())
    attention, loader = TransformerConv(100, 50, heads=2, edge_dim=101), LastNeighborLoader(count, size=10)
    learn, place = learner(100, memory, attention), torch.empty(count, dtype=torch.long)
    for batch in batches[:FIRST]:
        loader.insert(torch.from_numpy(batch.source).long(), torch.from_numpy(batch.target).long())

    def step(batch):
        u, v, rival, now = (torch.from_numpy(a).long() for a in (batch.source, batch.target, batch.rival, batch.time))
        nodes, edges, events = loader(torch.cat([u, v, rival]).unique())
        place[nodes] = torch.arange(len(nodes))
        states, updated = memory(nodes)
        code = memory.time_enc((updated[edges[0]] - times[events]).float())
        vectors = attention(states, edges, nn.functional.pad(code, (0, 1)))
        memory.update_state(u, v, now, torch.zeros(len(u), 1))
        loader.insert(u, v)
        learn(vectors[place[u.repeat(2)]], vectors[place[torch.cat([v, rival])]])
        memory.detach()

    return timed(name, step, batches)


def tgm_graphmixer(name, dropout=0.0):
    from tgm.nn import MLPMixer, Time2Vec

    (history, batches), code = problem(), Time2Vec(100).requires_grad_(False)
    blocks = [MLPMixer(20, 172, dropout=dropout) for _ in range(2)]
    mixer, output = nn.Sequential(nn.Linear(100, 172), *blocks), nn.Linear(172, 172)
    learn = learner(172, mixer, output)

    def ages(batch):
        nodes = np.concatenate([batch.source, batch.target, batch.rival])
        return torch.from_numpy(history.latest(nodes, np.tile(batch.time, 3), 20).ages).float()

    def step(ages):
        vectors = output(mixer(code(ages)).mean(1))
        learn(vectors[: len(ages) // 3].repeat(2, 1), vectors[len(ages) // 3 :])

    return timed(name, step, [ages(batch) for batch in batches])


def tgm_dygformer(name):
    from tgm.nn import DyGFormer

    (history, batches), model = problem(), DyGFormer(1, 1, 100, 50, 200, dropout=0, max_input_sequence_length=32)
    learn, features = learner(200, model), torch.zeros(history.stream.max_nodes, 1)

    def inputs(batch):
        nodes = np.concatenate([batch.source, batch.source, batch.target, batch.rival])
        recent = history.latest(nodes, np.tile(batch.time, 4), 31)
        pairs, partners, ages = map(torch.from_numpy, (nodes.reshape(2, -1), recent.partners, recent.ages))
        return pairs, torch.zeros(pairs.shape[1]), partners, -ages.float(), torch.zeros(*ages.shape, 1)

    return timed(name, lambda given: learn(*model(features, *given)), [inputs(batch) for batch in batches])


PEERS = {
    "tgn": ("torch_geometric", pyg_tgn),
    "graphmixer": ("tgm", tgm_graphmixer),
    "dygformer": ("tgm", tgm_dygformer),
}


def main(names):
    for name in names:
        package, peer = PEERS[name]
        contenders = {"dyngraph-bench": ours, "dyngraph-bench, float32": partial(ours, precision="float32")}
        if find_spec(package):
            contenders[package] = peer
            if peer is tgm_graphmixer:
                contenders[f"{package}, dropout 0.1"] = partial(peer, dropout=0.1)
        else:
            print(f"\n{package} is not installed, so {name} has no peer.")
        compare(f"Training {name} on UCI", contenders, name, quality="batches")


if __name__ == "__main__":
    main(sys.argv[1:] or PEERS)
