"""scikit-learn's random forest, for a rare class in a stream."""

import numpy as np

from bench.core.arrays import Array

# Each fit hands the forest this many times the rows that one tree draws.
_POOL = 8
_LARGEST = np.finfo(np.float32).max


class Forest:
    """Each tree draws `rows` class-balanced rows. A fit replaces the `renewed` oldest trees."""

    def __init__(self, trees: int, rows: int, renewed: int) -> None:
        from sklearn.ensemble import RandomForestClassifier

        self.model = RandomForestClassifier(trees, max_samples=rows, warm_start=True)
        self.rows, self.renewed = rows, renewed

    def fit(self, rare: Array, common: Array, rng: np.random.Generator) -> "Forest":
        half = _POOL * self.rows // 2
        features = np.concatenate([group[rng.integers(len(group), size=half)] for group in (common, rare)])
        if hasattr(self.model, "estimators_"):
            del self.model.estimators_[: self.renewed]
        self.model.set_params(random_state=int(rng.integers(2**31)))
        self.model.fit(features.clip(-_LARGEST, _LARGEST), np.arange(2 * half) >= half)
        return self

    def chances(self, features: Array) -> Array:
        return self.model.predict_proba(features.clip(-_LARGEST, _LARGEST))[:, 1]
