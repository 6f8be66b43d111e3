"""A pair's score is the count of its past events, the older the lighter."""

from bench import EventStream, method
from bench.core.parameters import Fraction

from .blocks.signature import Rng, Scorers


@method(takes="both", scores="link-prediction", baseline=True, cost=0, search={"decay": (0.3, 1.0)})
def recency(stream: EventStream, rng: Rng, *, decay: Fraction = 0.8) -> Scorers:
    """The sum of decay^age over a pair's past events."""
    from .blocks.events.fading import FadingCounts
    from .blocks.events.pair_index import PairIndex

    pairs, counts = PairIndex(), FadingCounts(decay, stream.period)
    for events in stream:
        counts.add(pairs.add(events.source, events.target), events.time, events.weight)
        yield lambda source, target, time: counts[pairs.find(source, target)]
