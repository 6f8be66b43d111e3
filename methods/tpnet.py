"""TPNet: random projections of temporal walks tell how near two nodes are, and Mixer blocks read them.

Departures: it is 64 wide, not 172. The time code is frozen, at frequencies from 1 to 0.1, and `dropout` acts on
the decoder's input alone. The projections take in every earlier event, not only those of earlier batches. Of each
symmetric Gram matrix, the 36 distinct entries are used, scaled down by the length of their walks. `fading` is the
authors' λ, per `stream.period` and not per second. A token also has its own end's features.
"""

from bench import EventStream, method
from bench.core.parameters import Count, Positive

from .blocks.citations import TPNET
from .blocks.events.sampling import Sampling, samplings_to_try
from .blocks.events.training_settings import TRAINING_SEARCH, EventAnswers, Training
from .blocks.signature import Rng


@method(
    title="TPNet",
    citation=TPNET,
    takes="events",
    scores="link-prediction",
    cost=10,
    search=TRAINING_SEARCH | {"fading": [0.005, 0.05, 0.5]},
)
def tpnet(
    stream: EventStream,
    rng: Rng,
    *,
    dim: Count = 64,
    neighbours: Count = 20,
    sampling: Sampling = "auto",
    layers: Count = 2,
    fading: Positive = 0.05,
    settings: Training = Training(epochs=4, batch_size=100, learning_rate=0.003),
) -> EventAnswers:
    """Mixes each end's latest events, with each partner's fading counts of walks to both ends."""
    from .blocks.events.fitting import answers
    from .blocks.events.walk_mixer import WalkMixer

    samplings = samplings_to_try(sampling, stream, neighbours)
    yield from answers(
        stream, rng, lambda history: WalkMixer(history, settings, rng, dim, neighbours, layers, fading), samplings
    )
