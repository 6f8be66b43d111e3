"""Orthogonal Procrustes: the rotation that carries one embedding space onto another."""

from collections.abc import Iterable, Iterator

import numpy as np

from .arrays import Array
from .feed import Latest, Update


def rotation(vectors: Array, reference: Array) -> Array:
    """The orthogonal R that brings `vectors @ R` nearest to `reference`, row for row."""
    cross = vectors.T.astype(np.float64) @ reference
    # Directions that the rows do not span stay where they are, instead of turning at random.
    cross += np.eye(len(cross)) * (1e-7 * np.abs(cross).max(initial=0) or 1)
    left, _, right = np.linalg.svd(cross)
    return (left @ right).astype(np.float32)


def align(vectors: Array, reference: Array) -> Array:
    """`vectors` rotated onto `reference`. Rows of zeros in `reference`, such as new nodes', do not count."""
    return vectors @ rotation(vectors, reference)


def aligned(updates: Iterable[Update]) -> Iterator[Update]:
    """Each update rotated onto the last vectors of the same nodes."""
    rows = Latest()
    for size, nodes, vectors in updates:
        if len(nodes):
            vectors = align(vectors, rows.matrix(size, vectors.shape[1])[nodes])
        update = Update(size, nodes, vectors)
        rows.apply(update)
        yield update
