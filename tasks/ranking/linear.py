"""A linear read-out of Hadamard features for many pairs at once, as two matrix products.

It only draws up a shortlist, which the read-out itself then scores.
"""

import numpy as np
from numba import njit

from bench.core.arrays import Array
from bench.core.protocols import ReadOut

from ..read_outs import INVARIANTS, TINY
from .best import Tile


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _add_invariants(tile: Array, dots: Array, first: Array, second: Array, weights: Array, ordered: bool) -> None:
    """`first` and `second` have a row each of squared lengths, inverse lengths and log lengths."""
    for_dot, for_cosine, for_distance, for_sum, for_ratio = weights
    signed, unsigned = (for_ratio, np.float32(0)) if ordered else (np.float32(0), for_ratio)
    squares, inverses, logs = second[0], second[1], second[2]
    for row in range(len(tile)):
        square, inverse, log, line, products = first[0, row], first[1, row], first[2, row], tile[row], dots[row]
        for column in range(len(line)):
            dot, ratio = products[column], log - logs[column]
            distance = np.sqrt(max(square + squares[column] - dot - dot, np.float32(0)))
            line[column] += (
                dot * (for_dot + for_cosine * inverse * inverses[column])
                + for_distance * distance
                + for_sum * logs[column]
                + signed * ratio
                + unsigned * abs(ratio)
            )


def linear_tile(read_out: ReadOut, weights: Array, vectors: Array, targets: Array, ordered: bool) -> Tile:
    """The margins of `pair_features(...) @ weights`, less a constant per source."""
    weights, others = weights.astype(np.float32), vectors[targets]
    lengths = np.linalg.norm(vectors, axis=1) + np.float32(TINY)
    sizes = np.stack([lengths**2, 1 / lengths, np.log(lengths)])

    def tile(sources: Array, run: slice) -> Array:
        own, block = vectors[sources], others[run].T
        if read_out.coordinates:
            scores = (own * weights[: own.shape[1]]) @ block
        else:
            scores = np.zeros((len(own), block.shape[1]), np.float32)
        if read_out.invariants:
            first, second = sizes.take(sources, axis=1), sizes.take(targets[run], axis=1)
            _add_invariants(scores, own @ block, first, second, weights[-INVARIANTS:], ordered)
        return scores

    return tile
