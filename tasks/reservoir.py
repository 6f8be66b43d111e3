"""A uniform sample of the training examples so far, in bounded memory."""

import numpy as np

from bench.feed import Rows
from bench.graph import Array


class Reservoir:
    """Which examples it keeps depends on their count and on `rng` alone, so every method gets the same."""

    def __init__(self, capacity: int, rng: np.random.Generator) -> None:
        self.capacity, self.rng, self.seen = capacity, rng, 0
        self._rows = Rows()
        self.features, self.labels = np.empty((0, 0), np.float32), np.empty(0, bool)

    def add(self, features: Array, labels: Array | bool = False) -> None:
        if not len(features):
            return
        numbers = self.seen + np.arange(len(features))
        slots = np.where(numbers < self.capacity, numbers, self.rng.integers(numbers + 1))
        self.seen += len(features)
        size, kept = min(self.seen, self.capacity), slots < self.capacity
        self.features = self._rows.grown(size, features.shape[1])
        self.labels = np.pad(self.labels, (0, size - len(self.labels)))
        self.features[slots[kept]] = features[kept]
        self.labels[slots[kept]] = np.broadcast_to(labels, len(features))[kept]
