"""DyGFormer: a Transformer over both ends' latest events, with how often each neighbour is in either list.

Departures: the time code is frozen, and `dropout` acts on the decoder's input alone. Absent features get no
channel. Padding is masked, so that a score does not depend on the longest list in its batch. The size of a
patch, which the authors chose for each dataset, follows from the training events.
"""

import numpy as np

from bench import EventStream, method
from bench.core.events import Events
from bench.core.parameters import Count

from .blocks.citations import DYGFORMER
from .blocks.events.training_settings import TRAINING_SEARCH, EventAnswers, Training
from .blocks.signature import Rng

_LARGEST_PATCH = 8


def _patch_for(training: Events, patches: int) -> int:
    """As large as the median node's events can fill."""
    counts = np.bincount(np.append(training.source, training.target))
    return int(np.clip(np.median(counts) // patches, 1, _LARGEST_PATCH))


@method(
    title="DyGFormer",
    citation=DYGFORMER,
    takes="events",
    scores="link-prediction",
    cost=10,
    search=TRAINING_SEARCH | {"patch": [1, 2, 4, 8, 16]},
)
def dygformer(
    stream: EventStream,
    rng: Rng,
    *,
    channel: Count = 50,
    patches: Count = 32,
    patch: Count | None = None,
    layers: Count = 2,
    heads: Count = 2,
    settings: Training = Training(epochs=2, batch_size=100),
) -> EventAnswers:
    """A Transformer over both ends' latest events, in `patches` tokens of `patch` events each."""
    from .blocks.events.fitting import answers
    from .blocks.events.pair_transformer import PairTransformer

    shape = channel, patches, patch or _patch_for(stream.training, patches), layers, heads
    yield from answers(stream, rng, lambda history: PairTransformer(history, settings, rng, *shape))
