"""DySAT: graph attention within each snapshot, then attention over each node's own history.

The heads, the negatives' weight, the weight decay and the lack of a residual are the authors' defaults.

Departures: it trains online from the last weights, with a few full steps per snapshot at a higher
rate. Past structural states are kept as they were, so gradients reach the newest snapshot only.
Positions count back from the present, over the node's last `history` active snapshots. Each step
draws one walk of `window` hops per node, not pairs from ten walks of 40, and 64 negatives, not 10.
A weight multiplies an edge's share of attention, not its logit. There is no dropout or clipping.
"""

from bench import method
from bench.core.parameters import Count, Natural

from .blocks import Walks
from .blocks.citations import DYSAT
from .blocks.neural.settings import Attention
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
    history: Count = 10,
    steps: Natural = 10,
    window: Count = 10,
    settings: Attention = Attention(),
) -> Answers:
    """Structural and temporal self-attention, trained on walk co-occurrences."""
    from .blocks.neural.self_attention import SelfAttention

    model = SelfAttention(history, settings, rng)
    for graph in snapshots:
        model.show(graph)
        for _ in range(steps if len(graph.active) else 0):
            model.step(Walks(walks=1, walk_length=window + 1).draw(graph, rng))
        yield model.remember()
