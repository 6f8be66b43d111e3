"""Adamic and Adar's index, on the graph of all edges so far. A neighbour may be linked either way."""

from bench import EventStream, method

from .blocks.citations import ADAMIC_ADAR
from .blocks.signature import Rng, Scorers


# The two sides of a bipartite graph have no neighbour in common, and the index knows no weights.
@method(
    title="Adamic-Adar",
    citation=ADAMIC_ADAR,
    takes="both",
    scores="link-prediction",
    baseline=True,
    cost=0,
    refuses=["bipartite", "weighted"],
)
def adamic_adar(stream: EventStream, rng: Rng) -> Scorers:
    """The sum of 1/ln(degree) over common neighbours in the history."""
    from .blocks.events.partners import Partners

    partners = Partners()
    for events in stream:
        partners.add(events.source, events.target, stream.num_nodes)
        yield lambda source, target, time: partners.shared(source, target)
