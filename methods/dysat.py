"""DySAT: graph attention within each snapshot, then attention over each node's own history.

Departures: it trains online from the last weights, with a few full steps per snapshot. Past
structural states are kept as they were, so gradients reach the newest snapshot only. Positions
count back from the present, and there is no dropout.
"""

from bench import method
from bench.core.parameters import Count, Natural, Positive

from .blocks import Walks
from .blocks.citations import DYSAT
from .blocks.signature import Answers, Rng, Snapshots


@method(
    title="DySAT",
    citation=DYSAT,
    cost=3,
    search={"learning_rate": (1e-3, 3e-2), "negatives": [1, 5, 10]},
    footprint=lambda nodes, values: 2**29 + 4 * nodes * values["dim"] * (4 + values["history"]),
)
def dysat(
    snapshots: Snapshots,
    rng: Rng,
    *,
    dim: Count = 128,
    history: Count = 10,
    heads: Count = 8,
    steps: Natural = 10,
    window: Count = 10,
    negatives: Count = 5,
    learning_rate: Positive = 0.01,
    device: str = "cpu",
) -> Answers:
    """Structural and temporal self-attention, trained on walk co-occurrences."""
    from .blocks.neural.self_attention import SelfAttention

    model = SelfAttention(dim, heads, history, learning_rate, device, rng)
    for graph in snapshots:
        model.show(graph)
        for _ in range(steps if len(graph.active) else 0):
            model.step(Walks(walks=1, walk_length=window + 1).draw(graph, rng), negatives)
        yield model.remember()
