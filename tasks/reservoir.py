"""A uniform sample of the training examples so far, in bounded memory."""

import numpy as np

from bench.core.arrays import Array, Growing


class Reservoir:
    """Which examples it keeps depends on their count and on `rng` alone, so every method gets the same."""

    def __init__(self, capacity: int, rng: np.random.Generator) -> None:
        self.capacity, self.rng, self.seen = capacity, rng, 0
        self._features, self._labels = Growing(0), Growing(dtype=bool)
        self.features, self.labels = self._features.values, self._labels.values

    def add(self, features: Array, labels: Array | bool = False) -> None:
        if not len(features):
            return
        if not self.seen:
            self._features = Growing(features.shape[1])
        numbers = self.seen + np.arange(len(features))
        slots = np.where(numbers < self.capacity, numbers, self.rng.integers(numbers + 1))
        self.seen += len(features)
        size, kept = min(self.seen, self.capacity), slots < self.capacity
        self.features, self.labels = self._features.to(size), self._labels.to(size)
        self.features[slots[kept]] = features[kept]
        self.labels[slots[kept]] = np.broadcast_to(labels, len(features))[kept]
