"""GraphMixer: MLP-Mixer blocks over the time codes and features of a node's latest events.

Departures: it is 64 wide, not 172. `dropout` acts on the decoder's input alone, and the mean of neighbours'
features is over the same latest events.
"""

from bench import EventStream, method
from bench.core.parameters import Count

from .blocks.citations import GRAPHMIXER
from .blocks.events.sampling import Sampling, samplings_to_try
from .blocks.events.training_settings import TRAINING_SEARCH, EventAnswers, Training
from .blocks.signature import Rng


@method(
    title="GraphMixer",
    citation=GRAPHMIXER,
    takes="events",
    cost=5,
    search=TRAINING_SEARCH | {"neighbours": [10, 20, 30]},
)
def graphmixer(
    stream: EventStream,
    rng: Rng,
    *,
    dim: Count = 64,
    neighbours: Count = 20,
    sampling: Sampling = "auto",
    layers: Count = 2,
    settings: Training = Training(),
) -> EventAnswers:
    """Mixes a node's latest events with plain MLPs: no memory and no attention."""
    from .blocks.events.fitting import answers
    from .blocks.events.mixer import GraphMixer

    samplings = samplings_to_try(sampling, stream, neighbours)
    yield from answers(
        stream, rng, lambda history: GraphMixer(history, settings, rng, dim, neighbours, layers), samplings
    )
