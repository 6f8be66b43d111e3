"""The compiled loops behind the walks. Rows of the adjacency must be sorted."""

import numpy as np
from numba import njit

from bench.core.arrays import Array

from ..bits import advance, fraction, index_below
from .corpus import END

# Extreme p or q can make rejection hopeless. After this many tries, weigh every neighbour instead.
_TRIES = 48
# Walks advanced side by side, so that their cache misses overlap.
_ABREAST = 16


@njit(inline="always")
def _find(indptr: Array, indices: Array, source: int, target: int) -> int:
    """The position of an edge, or -1."""
    low, size = indptr[source], indptr[source + 1] - indptr[source]
    if not size:
        return -1
    while size > 1:
        half = size >> 1
        low += half * (indices[low + half] <= target)
        size -= half
    return low if indices[low] == target else -1


@njit(inline="always")
def _pick(running: Array, low: int, high: int, bits: np.uint64) -> int:
    """An edge of low..high, in proportion to its weight."""
    if not len(running):
        return low + int(index_below(bits, high - low))
    mark = running[low] + (running[high] - running[low]) * fraction(bits >> np.uint64(32))
    size = high - low
    while size > 1:
        half = size >> 1
        low += half * (running[low + half] <= mark)
        size -= half
    return low


@njit(inline="always")
def _mass(running: Array, low: int, high: int) -> float:
    return running[high] - running[low] if len(running) else float(high - low)


@njit(cache=True, nogil=True)
def _exact_step(
    indptr: Array, indices: Array, running: Array, last: int, node: int, p: float, q: float, state: np.uint64
) -> int:
    total, chosen = 0.0, END
    for edge in range(indptr[node], indptr[node + 1]):
        other = indices[edge]
        bias = 1 / p if other == last else 1.0 if _find(indptr, indices, last, other) >= 0 else 1 / q
        weight = bias * _mass(running, edge, edge + 1)
        total += weight
        state, bits = advance(state)
        if fraction(bits) * total < weight:
            chosen = other
    return chosen


@njit(cache=True, nogil=True, error_model="numpy")
def walk(
    indptr: Array, indices: Array, running: Array, directed: bool, p: float, q: float, seeds: Array, out: Array
) -> None:
    """Continue each row of `out` from its first node, by rejection sampling.

    The envelope covers the biases 1 and 1/q. Where 1/p exceeds it, the excess is a separate
    chance of stepping back, so a small p costs no rejections.
    """
    envelope = max(1.0, 1 / q)
    near, far, back = 1 / envelope, 1 / q / envelope, 1 / p / envelope
    excess, never_rejects = max(0.0, back - 1), q == 1 and p <= 1
    look_up_return = excess > 0 and (directed or len(running) > 0)
    out[:, -1] = END
    for block in range(0, len(out), _ABREAST):
        for step in range(1, out.shape[1] - 1):
            for row in range(block, min(block + _ABREAST, len(out))):
                node = out[row, step - 1]
                low, high = (indptr[node], indptr[node + 1]) if node != END else (np.int32(0), np.int32(0))
                mass = _mass(running, low, high)
                if mass <= 0:
                    out[row, step] = END
                    continue
                state, bits = advance(seeds[row])
                chosen = indices[_pick(running, low, high, bits)]
                if step > 1:
                    last, extra = out[row, step - 2], excess
                    if look_up_return:
                        edge = _find(indptr, indices, node, last)
                        extra *= _mass(running, edge, edge + 1) if edge >= 0 else 0.0
                    if never_rejects:
                        chosen = last if fraction(bits) * (mass + extra) < extra else chosen
                    elif high - low > 1:
                        for _ in range(_TRIES):
                            mark = fraction(bits) * (mass + extra) - extra
                            if mark < 0:
                                chosen = last
                                break
                            if chosen == last:
                                if mark < back * mass:
                                    break
                            elif mark < min(near, far) * mass or mark < mass * (
                                near if _find(indptr, indices, last, chosen) >= 0 else far
                            ):
                                break
                            state, bits = advance(state)
                            chosen = indices[_pick(running, low, high, bits)]
                        else:
                            state, bits = advance(state)
                            chosen = _exact_step(indptr, indices, running, last, node, p, q, bits)
                seeds[row], out[row, step] = state, chosen


@njit(cache=True, nogil=True)
def neighbours(indptr: Array, indices: Array, running: Array, nodes: Array, state: np.uint64) -> Array:
    """One sampled neighbour of each node, or END for a node that has none here."""
    out = np.full(len(nodes), END, np.int32)
    for row, node in enumerate(nodes):
        if node + 1 < len(indptr) and _mass(running, indptr[node], indptr[node + 1]) > 0:
            state, bits = advance(state)
            out[row] = indices[_pick(running, indptr[node], indptr[node + 1], bits)]
    return out


@njit(cache=True, nogil=True)
def walk_in_time(
    source: Array, target: Array, later: Array, stop: Array, running: Array, length: int, state: np.uint64, out: Array
) -> int:
    """Fill `out` with walks along events; return how much of it is used.

    Events are sorted by source, then time. After event e come the events later[e]..stop[e].
    """
    used = 0
    while used + length + 1 <= len(out):
        low, high, start = 0, len(source), used
        while used - start < length and _mass(running, low, high) > 0:
            state, bits = advance(state)
            event = _pick(running, low, high, bits)
            if used == start:
                out[used] = source[event]
                used += 1
            out[used] = target[event]
            used += 1
            low, high = later[event], stop[event]
        out[used] = END
        used += 1
    return used
