"""ROLAND: a graph network with a state per node in every layer, fine-tuned on each new snapshot.

Departures: only active nodes' states move. Messages are normalised as in a GCN, not summed, and a
node's degree and the mean of its events' features and times enter once, beside its own features.
Fine-tuning starts from the last weights, not from a running mean of them, and its steps are few.
The decoder adds the two ends' dot product to its MLP.
"""

from functools import partial

from bench import method
from bench.core.arrays import Growing
from bench.core.parameters import Count

from .blocks import NodeVectors
from .blocks.citations import ROLAND
from .blocks.neural.settings import FORECASTING_SEARCH, Forecasting
from .blocks.signature import Answers, Rng, Snapshots


@method(
    title="ROLAND",
    citation=ROLAND,
    cost=1,
    search=FORECASTING_SEARCH | {"layers": [1, 2, 3]},
    footprint=lambda nodes, values: 2**29 + 4 * nodes * (values["dim"] + values["layers"] * values["hidden"]),
)
def roland(snapshots: Snapshots, rng: Rng, *, layers: Count = 2, settings: Forecasting = Forecasting()) -> Answers:
    """A graph network whose layers keep a state per node, trained on each snapshot's links from the one before."""
    import torch

    from .blocks.neural.frames import Framer
    from .blocks.neural.next_links import LinkTrainer
    from .blocks.neural.node_states import StatefulNetwork
    from .blocks.neural.torch_tools import seeded, tensor

    frame_of, last = Framer(settings.device, with_events=True), None
    latest, states = NodeVectors(settings.dim), Growing(layers, settings.hidden)
    for graph in snapshots:
        vectors = latest.at(graph)
        if len(graph.active):
            frame, earlier = frame_of(graph), tensor(states.to(graph.num_nodes)[graph.active], settings.device)
            if last is None:
                with seeded(rng):
                    network = StatefulNetwork(frame, settings.hidden, layers, settings.dim)
                trainer = LinkTrainer(network, settings, rng)
            else:
                trainer.fit(partial(network.forward, *last), last[0].nodes, vectors, graph)
            with torch.no_grad():
                fresh = network.states(frame, earlier)
                states.values[graph.active] = torch.stack(fresh, 1).cpu().numpy()
                vectors[graph.active] = network.after(fresh[-1]).cpu().numpy()
            last = frame, earlier
        yield vectors[graph.active]
