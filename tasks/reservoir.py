"""A uniform sample of the training examples so far, in bounded memory."""

from collections.abc import Callable

import numpy as np

from bench.core.arrays import Array, Growing


class Reservoir:
    """Which examples it keeps depends on their count and on `rng` alone, so every method gets the same."""

    def __init__(self, capacity: int, rng: np.random.Generator) -> None:
        self.capacity, self.rng, self.seen = capacity, rng, 0
        self._features, self._labels = Growing(0), Growing(dtype=bool)

    @property
    def features(self) -> Array:
        return self._features.values

    @property
    def labels(self) -> Array:
        return self._labels.values

    def add(self, labels: Array, features: Callable[[Array], Array]) -> None:
        """Offer examples. `features(positions)` is asked for the kept ones only."""
        if not len(labels):
            return
        numbers = self.seen + np.arange(len(labels))
        slots = np.where(numbers < self.capacity, numbers, self.rng.integers(numbers + 1))
        # Of several examples for one slot, the last stays.
        slots, from_the_end = np.unique(slots[::-1], return_index=True)
        slots, kept = slots[slots < self.capacity], len(labels) - 1 - from_the_end[slots < self.capacity]
        rows = features(kept)
        if not self.seen:
            self._features = Growing(rows.shape[1])
        self.seen += len(labels)
        size = min(self.seen, self.capacity)
        self._features.to(size)[slots], self._labels.to(size)[slots] = rows, labels[kept]
