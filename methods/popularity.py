"""Preferential attachment, with degrees that fade."""

from bench import EventStream, method
from bench.core.parameters import Fraction

from .blocks.signature import Rng, Scorers


@method(takes="both", scores="link-prediction", baseline=True, cost=0, search={"decay": (0.3, 1.0)})
def popularity(stream: EventStream, rng: Rng, *, decay: Fraction = 0.8) -> Scorers:
    """The product of the ends' decayed degrees: out and in, if directed."""
    from .blocks.events.fading import FadingCounts

    sent, received = FadingCounts(decay, stream.period), FadingCounts(decay, stream.period)
    for events in stream:
        sent.add(events.source, events.time, events.weight)
        received.add(events.target, events.time, events.weight)
        yield lambda source, target, time: sent[source] * received[target]
