"""Logistic regression, for links and for classes."""

import warnings

import numpy as np

from bench.core.arrays import Array


class Logistic:
    """A standardised logistic regression. For two classes, each fit starts from the last one."""

    def __init__(self, binary: bool) -> None:
        from sklearn.linear_model import LogisticRegression

        solver = "newton-cholesky" if binary else "lbfgs"
        self.model = LogisticRegression(solver=solver, warm_start=binary, max_iter=100 if binary else 300)

    def fit(self, features: Array, labels: Array) -> "Logistic":
        self.mean = features.mean(axis=0, dtype=np.float64).astype(np.float32)
        scaled = features - self.mean
        spread = np.sqrt(np.einsum("ij,ij->j", scaled, scaled, dtype=np.float64) / len(scaled))
        self.scale = np.where(spread > 1e-6 * np.abs(self.mean) + 1e-30, spread, np.inf).astype(np.float32)
        scaled /= self.scale
        with warnings.catch_warnings(action="ignore"):  # a fit that stops early is still a fit
            self.model.fit(scaled, labels)
        return self

    @property
    def weights(self) -> Array:
        """For two classes, what each unscaled feature adds to the margin."""
        return self.model.coef_[0] / self.scale

    def margin(self, features: Array) -> Array:
        # A row-by-row sum gives equal rows equal scores, which a matrix product does not promise.
        return np.einsum("ij,j->i", features - self.mean, self.weights)

    def predict(self, features: Array) -> Array:
        return self.model.predict((features - self.mean) / self.scale)

    def chances(self, features: Array) -> Array:
        """For two classes, the chance of the second."""
        return self.model.predict_proba((features - self.mean) / self.scale)[:, 1]
