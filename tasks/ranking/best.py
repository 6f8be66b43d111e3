"""Keeps each source's best targets while tiles of scores go by."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numba import njit

from bench.core.arrays import Array

# Gives the scores of some sources against a run of the targets.
Tile = Callable[[Array, slice], Array]
_SOURCES, _TARGETS = 512, 512


@njit(cache=True, nogil=True)
def _keep(tile: Array, sources: Array, targets: Array, banned: Array, scores: Array, kept: Array) -> None:
    for row, source in enumerate(sources):
        line, best, chosen = tile[row], scores[row], kept[row]
        least, better = best[-1], 0
        for column in range(len(line)):  # this loop is vectorised, and most rows end with it
            better += line[column] > least
        for column in range(len(line) if better else 0):
            if line[column] <= best[-1] or targets[column] == source:
                continue
            key = np.int64(source) << 32 | targets[column]
            if len(banned) and banned[min(np.searchsorted(banned, key), len(banned) - 1)] == key:
                continue
            place = len(best) - 1
            while place and best[place - 1] < line[column]:
                best[place], chosen[place] = best[place - 1], chosen[place - 1]
                place -= 1
            best[place], chosen[place] = line[column], targets[column]


def best_targets(tile: Tile, sources: Array, targets: Array, count: int, banned: Array, threads: int) -> Array:
    """A row of up to `count` targets per source, padded with -1. No pair is a loop or has its key in `banned`."""
    kept = np.full((len(sources), count), -1)

    def fill(first: int) -> None:
        some, scores = sources[first : first + _SOURCES], None
        for start in range(0, len(targets), _TARGETS):
            run = slice(start, start + _TARGETS)
            block = tile(some, run)
            scores = np.full((len(some), count), -np.inf, block.dtype) if scores is None else scores
            _keep(block, some, targets[run], banned, scores, kept[first : first + _SOURCES])

    with ThreadPoolExecutor(threads) as pool:
        # A method's own scorer stays on the thread that made it.
        list((pool.map if threads > 1 else map)(fill, range(0, len(sources), _SOURCES)))
    return kept
