"""From the vectors of a pair's two ends to the features that a classifier gets."""

from collections.abc import Callable
from typing import Literal

import numpy as np

from bench.core.arrays import Array
from bench.core.protocols import ReadOut

Operator = Literal["hadamard", "l1", "l2", "average", "difference", "concatenation"]
_OPERATORS: dict[str, Callable[[Array, Array], Array]] = {
    "hadamard": np.multiply,
    "l1": lambda a, b: np.abs(a - b),
    "l2": lambda a, b: np.square(a - b),
    "average": lambda a, b: (a + b) / 2,
    "difference": np.subtract,
    "concatenation": lambda a, b: np.hstack([a, b]),
}
INVARIANTS = 5
TINY = 1e-12
_LARGEST = float(np.finfo(np.float32).max)


def invariants(a: Array, b: Array, ordered: bool) -> Array:
    """Dot product, cosine, distance, and the sum and the difference of the log lengths."""
    dot, first, second = (np.einsum("ij,ij->i", x, y, dtype=np.float64) for x, y in ((a, b), (a, a), (b, b)))
    distance = np.sqrt(np.maximum(first + second - 2 * dot, 0))
    first, second = np.sqrt(first) + TINY, np.sqrt(second) + TINY
    ratio = np.log(first / second)
    columns = [dot, dot / (first * second), distance, np.log(first * second), ratio if ordered else np.abs(ratio)]
    return np.column_stack(columns).clip(-_LARGEST, _LARGEST).astype(np.float32)


def pair_features(read_out: ReadOut, operator: Operator, vectors: Array, u: Array, v: Array, ordered: bool) -> Array:
    """`ordered` says whether a pair's two ends have different roles."""
    a, b = vectors.take(u, axis=0), vectors.take(v, axis=0)
    parts = [_OPERATORS[operator](a, b)] if read_out.coordinates else []
    parts += [invariants(a, b, ordered)] if read_out.invariants else []
    return np.hstack(parts) if len(parts) > 1 else parts[0]
