"""Edge features from the vectors of an edge's two ends."""

from collections.abc import Callable
from typing import Literal

import numpy as np

from bench.core.arrays import Array

Operator = Literal["hadamard", "l1", "l2", "average", "difference"]
_OPERATORS: dict[str, Callable[[Array, Array], Array]] = {
    "hadamard": np.multiply,
    "l1": lambda a, b: np.abs(a - b),
    "l2": lambda a, b: np.square(a - b),
    "average": lambda a, b: (a + b) / 2,
    "difference": np.subtract,
}


def edge_features(operator: Operator, vectors: Array, u: Array, v: Array) -> Array:
    return _OPERATORS[operator](vectors.take(u, axis=0), vectors.take(v, axis=0))
