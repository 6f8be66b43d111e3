"""The compiled skip-gram trainer.

It differs from gensim's in one respect: a window's contexts share their negatives, and are
scored before any of them moves. A node that stands twice in a window is then trained once, with
about the effect of two steps.
"""

import itertools

import numpy as np
from numba import njit

from bench.core.arrays import Array

from ..bits import advance, fraction, index_below
from ..parallel import in_slices
from ..vectors import CACHE_LINE, aligned_zeros
from ..walks.corpus import END
from .simd import SLOTS, STRIDE, TILE, prefetch, tile_gradients, update_tile

_LONGEST_WALK = 10_000  # as in gensim, a longer one is trained in pieces
# Beyond about this many bytes of rows, fetching them early pays.
_CACHE_BYTES = 2**20
# Rows are fetched this many centres before their turn.
_AHEAD = 2
_TABLE_SLOTS_PER_NODE = 16


@njit(cache=True, nogil=True)
def _count(tokens: Array, size: int) -> Array:
    counts = np.zeros(size + 1, np.int64)
    for token in tokens:
        counts[token + 1] += 1
    return counts[1:]


@njit(inline="always")
def _fetch(rows: Array, start: int, width: int) -> None:
    for column in range(0, width, CACHE_LINE):
        prefetch(rows, start + column)


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _epoch(
    tokens: Array,
    inputs: Array,
    outputs: Array,
    width: int,
    keep: Array,
    table: Array,
    window: int,
    negatives: int,
    first_rate: float,
    last_rate: float,
    state: np.uint64,
) -> None:
    spare = len(keep) * width  # a row of zeros that fills the last tile
    tiles = negatives // TILE + 1
    fetched = width if 8 * len(inputs) > _CACHE_BYTES else 0
    walk = np.empty(_LONGEST_WALK + 1, np.int64)
    drawn = np.full((_LONGEST_WALK + _AHEAD + 1, tiles * TILE), spare, np.int64)
    repeats = np.zeros(len(keep), np.int32)
    room = 2 * min(window, _LONGEST_WALK) + 2
    members, contexts = np.zeros(room, np.int64), np.zeros(room, np.int64)
    weights, gradients = np.zeros(room, np.float32), np.zeros(room * SLOTS, np.float32)
    targets, terms = np.zeros(TILE, np.int64), np.zeros(2 * SLOTS, np.float32)
    cursor = 0
    while cursor < len(tokens):
        rate = np.float32(first_rate + (last_rate - first_rate) * cursor / len(tokens))
        length = 0
        while cursor < len(tokens) and length < _LONGEST_WALK:
            token = tokens[cursor]
            cursor += 1
            if token == END:
                break
            state, bits = advance(state)
            walk[length] = token
            length += fraction(bits) < keep[token]
        if length < 2:
            continue
        for centre in range(length):
            drawn[centre, 0] = walk[centre] * width
            for slot in range(1, negatives + 1):
                state, bits = advance(state)
                drawn[centre, slot] = table[index_below(bits, len(table))] * width
        for place in range(min(length, window + _AHEAD)):
            _fetch(inputs, walk[place] * width, fetched)
            prefetch(repeats, walk[place])
        for centre in range(length):
            entering = walk[min(centre + window + _AHEAD, length - 1)]
            _fetch(inputs, entering * width, fetched)
            prefetch(repeats, entering)
            state, bits = advance(state)
            radius, count = 1 + index_below(bits, window), 0
            for place in range(max(0, centre - radius), min(length, centre + radius + 1)):
                node, counts = walk[place], place != centre
                members[count] = node
                count += counts & (repeats[node] == 0)
                repeats[node] += counts
            for member in range(count):
                contexts[member], weights[member] = members[member] * width, repeats[members[member]]
                repeats[members[member]] = 0
            for tile in range(tiles):
                for slot in range(TILE):
                    target = drawn[centre, tile * TILE + slot]
                    targets[slot] = target
                    is_centre = (tile == 0) & (slot == 0)
                    terms[slot] = rate * (is_centre | (target != spare) & (target != drawn[centre, 0]))
                terms[SLOTS] = tile == 0
                # In two halves, because a burst of fetches stalls the loads behind it.
                for slot in range(TILE // 2):
                    _fetch(outputs, drawn[centre + _AHEAD, tile * TILE + slot], fetched)
                tile_gradients(inputs, contexts, count, outputs, targets, width, terms, weights, gradients)
                for slot in range(TILE // 2, TILE):
                    _fetch(outputs, drawn[centre + _AHEAD, tile * TILE + slot], fetched)
                update_tile(inputs, contexts, count, outputs, targets, width, gradients)


def _padded(rows: Array, width: int) -> Array:
    """The rows, and a spare one, each starting on a cache line."""
    padded = aligned_zeros((len(rows) + 1, width))
    padded[:-1, : rows.shape[1]] = rows
    return padded


def train(
    tokens: Array,
    vectors: Array,
    outputs: Array,
    window: int,
    negatives: int,
    subsample: float,
    rates: Array,
    seed: int,
) -> None:
    """Train both matrices in place, one epoch between each two of `rates`."""
    counts = _count(tokens, len(vectors))
    ratio = np.maximum(counts, 1) / (subsample * counts.sum()) if subsample else np.ones(len(counts))
    keep = ((np.sqrt(ratio) + 1) / ratio).astype(np.float32)
    # Each node gets its share of the table's slots, rounded by running sums.
    shares = np.cumsum(counts**0.75)
    slots = max(_TABLE_SLOTS_PER_NODE * len(counts), 2**14)
    table = np.repeat(
        np.arange(len(counts), dtype=np.int32), np.diff(np.rint(shares * (slots / shares[-1])).astype(int), prepend=0)
    )
    dim = vectors.shape[1]
    width = -(-dim // STRIDE) * STRIDE
    inputs, targets = _padded(vectors, width), _padded(outputs, width)
    shared = (inputs.ravel(), targets.ravel(), width, keep, table, window, negatives)
    for epoch, span in enumerate(itertools.pairwise(rates)):

        def work(part: slice, epoch: int = epoch, span: tuple[float, float] = span) -> None:
            state = np.random.SeedSequence([seed, epoch, part.start]).generate_state(1, np.uint64)[0]
            _epoch(tokens[part], *shared, *span, state)

        in_slices(work, len(tokens))
    vectors[:], outputs[:] = inputs[:-1, :dim], targets[:-1, :dim]
