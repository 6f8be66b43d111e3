"""EvolveGCN-H: a two-layer GCN whose weight matrices are a GRU's state, fed by each snapshot's top nodes.

Departures: it trains online from the last weights, with a few steps per snapshot, a short window
and one random pair per edge. Degrees join the node features, and large ones share a column. The
GRU is torch's, with each column's own bias added to its input, and the ReLU's leak is fixed. The
decoder adds the two ends' dot product to its MLP.
"""

from functools import partial

from bench import method
from bench.core.parameters import Count

from .blocks import NodeVectors
from .blocks.citations import EVOLVEGCN
from .blocks.neural.settings import FORECASTING_SEARCH, Forecasting
from .blocks.signature import Answers, Rng, Snapshots


@method(
    title="EvolveGCN",
    citation=EVOLVEGCN,
    cost=1,
    search=FORECASTING_SEARCH | {"lookback": [1, 3, 5]},
    footprint=lambda nodes, values: 2**29 + 4 * nodes * values["dim"],
)
def evolvegcn(snapshots: Snapshots, rng: Rng, *, lookback: Count = 3, settings: Forecasting = Forecasting()) -> Answers:
    """A GCN whose weights a GRU evolves, trained on each snapshot's links from the ones before."""
    import torch

    from .blocks.neural.evolving_weights import EvolvingNetwork
    from .blocks.neural.frames import Frame, Framer
    from .blocks.neural.next_links import LinkTrainer
    from .blocks.neural.torch_tools import seeded

    frame_of, window, latest = Framer(settings.device), list[Frame](), NodeVectors(settings.dim)
    for graph in snapshots:
        vectors = latest.at(graph)
        if len(graph.active):
            frame = frame_of(graph)
            if not window:
                with seeded(rng):
                    network = EvolvingNetwork(frame, settings.hidden, settings.dim)
                trainer = LinkTrainer(network, settings, rng)
            else:
                trainer.fit(partial(network.forward, window), window[-1].nodes, vectors, graph)
            window = [*window, frame][-lookback:]
            with torch.no_grad():
                vectors[graph.active] = network.forward(window).cpu().numpy()
        yield vectors[graph.active]
