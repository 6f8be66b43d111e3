"""Which of a node's past events a model reads: the latest, or some from all of its past."""

from typing import Literal

import numpy as np

from bench import EventStream
from bench.core.events import Events

Sampling = Literal["auto", "latest", "spread"]


def _usual_ties(events: Events) -> float:
    """How many events a node has at one time, as the median over all events' ends."""
    ends = np.append(events.source, events.target) + 1j * np.tile(events.time, 2)
    _, counts = np.unique(ends, return_counts=True)
    return float(np.median(np.repeat(counts, counts)))


def samplings_to_try(sampling: Sampling, stream: EventStream, neighbours: int) -> list[Sampling]:
    """Where one time fills a list, the latest events are an arbitrary few of it, and may or may not do better."""
    if sampling != "auto":
        return [sampling]
    return ["latest", "spread"] if len(stream.validation) and _usual_ties(stream.training) > neighbours else ["latest"]
