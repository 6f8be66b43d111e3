"""EdgeBank: a pair will be linked if it has been before."""

import numpy as np

from bench import EventStream, method
from bench.core.arrays import Array, Growing
from bench.core.parameters import Count

from .blocks.citations import EDGEBANK
from .blocks.signature import Rng, Scorers


@method(
    title="EdgeBank",
    citation=EDGEBANK,
    takes="both",
    scores="link-prediction",
    baseline=True,
    cost=0,
    search={"window": [1, 2, 5, 10, 20]},
)
def edgebank(stream: EventStream, rng: Rng, *, window: Count | None = None) -> Scorers:
    """1 for a pair seen before, in all history or in the last `window` periods."""
    from .blocks.events.pair_index import PairIndex

    pairs, last_times = PairIndex(), Growing(dtype=float, fill=-np.inf)

    def score(source: Array, target: Array, time: Array) -> Array:
        last = last_times.values[pairs.find(source, target)]
        return last >= time - window * stream.period if window else last > -np.inf

    for events in stream:
        numbers = pairs.add(events.source, events.target)
        # The spare last row is what an absent pair's -1 finds.
        np.maximum.at(last_times.to(len(pairs) + 1), numbers, events.time)
        yield score
