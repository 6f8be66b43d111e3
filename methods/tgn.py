"""TGN: a memory per node, which a GRU updates from its last event, and attention over its latest neighbours.

Departures: it is 100 wide, not 172. The time code is frozen, and `dropout` acts on the decoder's input alone.
Memories move in batches that never end within one time, in the test as in training; the neighbours are always
up to date.
"""

from bench import EventStream, method
from bench.core.parameters import Count

from .blocks.citations import TGN
from .blocks.events.sampling import Sampling, samplings_to_try
from .blocks.events.training_settings import TRAINING_SEARCH, EventAnswers, Training
from .blocks.signature import Rng


@method(title="TGN", citation=TGN, takes="events", cost=5, search=TRAINING_SEARCH | {"neighbours": [10, 20]})
def tgn(
    stream: EventStream,
    rng: Rng,
    *,
    dim: Count = 100,
    neighbours: Count = 10,
    sampling: Sampling = "auto",
    heads: Count = 2,
    settings: Training = Training(epochs=16, patience=16, learning_rate=0.0005),
) -> EventAnswers:
    """A recurrent memory per node, read through attention over its latest neighbours."""
    from .blocks.events.fitting import answers
    from .blocks.events.memory_network import MemoryNetwork

    samplings = samplings_to_try(sampling, stream, neighbours)
    yield from answers(
        stream, rng, lambda history: MemoryNetwork(history, settings, rng, dim, neighbours, heads), samplings
    )
