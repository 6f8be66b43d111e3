"""The compiled loops of `Summary`. They share a file, since numba's cache misses a change to another."""

from typing import NamedTuple

import numpy as np
from numba import njit

from bench.core.arrays import Array

from .pair_index import ABSENT, number_of

SCALES, LATEST_PARTNERS = 4, 32
# The time since something that never happened.
NEVER = 1e30
# What is left of a pair's habit each time that its source acts.
HABIT_DECAY = 0.8

# A record is kept for each pair, and for each node as a source and as a target. A moment is a distinct time.
_LAST, _PREVIOUS, _ROW, _COUNT, _WEIGHT, _LAST_WEIGHT, _FADED = range(7)
_OWN = _FADED + SCALES
_SOURCE_MOMENT, _TARGET_MOMENT, _HABIT, PAIR_FIELDS = range(_OWN, _OWN + 4)
_MOMENTS, _FIRST, _PARTNERS, _FADED_PARTNERS = range(_OWN, _OWN + 4)
NODE_FIELDS = _FADED_PARTNERS + SCALES
_SENT, _RECEIVED = 0, 1

# Paths are counted plainly, then with each step weighed by its age, then by its place in a node's list.
WEIGHINGS = ("count", "fresh", "walk")
_FADES = tuple(f"faded_{scale}" for scale in range(SCALES))
_RECORD = ("gap", "previous_gap", "events_since", "count", "weight", "last_weight", *_FADES)
_SHARES = ("source_share", "target_share", "faded_source_share", "faded_target_share")
_PAIR = (*_RECORD, "source_moments_since", "target_moments_since", "habit", "source_lag", *_SHARES)
_NODE = (*_RECORD, "age", "partners", "novelty", *(f"{faded}_partners" for faded in _FADES))
_PATHS = (*(f"{steps}_{weighing}" for steps in ("two", "three") for weighing in WEIGHINGS), "place", "back_place")
_GROUPS = {"source_sent": _NODE, "source_received": _NODE, "target_sent": _NODE, "target_received": _NODE}
_GROUPS |= {"pair": _PAIR, "reverse": _PAIR, "paths": _PATHS}
COLUMNS = (*(f"{group}.{name}" for group, names in _GROUPS.items() for name in names), "loop")
_RECORD_WIDTH, _NODE_WIDTH, _PAIR_WIDTH = len(_RECORD), len(_NODE), len(_PAIR)
_PAIRS_START = 4 * _NODE_WIDTH
_PATHS_START = _PAIRS_START + 2 * _PAIR_WIDTH

_compiled = njit(cache=True, nogil=True, error_model="numpy")


class State(NamedTuple):
    # How fast each scale fades, per period.
    rates: Array
    table: Array
    pairs: Array
    nodes: Array
    # Each node's latest distinct partners in either direction, newest first, and when it last met them.
    partners: Array
    met: Array
    # Zeros between questions. For each node, the paths of one step and of two from the source.
    reach: Array


@_compiled
def _fade(record: Array, start: int, rates: Array, gap: float, amount: float) -> None:
    for scale in range(SCALES):
        record[start + scale] = record[start + scale] * np.exp(-rates[scale] * gap) + amount


@_compiled
def _note(record: Array, rates: Array, time: float, weight: float, row: int) -> None:
    if not record[_COUNT]:
        record[_LAST] = -NEVER
    _fade(record, _FADED, rates, time - record[_LAST], 1.0)
    if time > record[_LAST]:
        record[_PREVIOUS], record[_LAST], record[_LAST_WEIGHT] = record[_LAST], time, 0.0
    record[_ROW] = row
    record[_COUNT] += 1
    record[_WEIGHT] += weight
    record[_LAST_WEIGHT] += weight


@_compiled
def _note_end(record: Array, rates: Array, time: float, weight: float, row: int, is_new: float) -> None:
    if not record[_COUNT]:
        record[_FIRST] = record[_LAST] = time
    if not record[_COUNT] or time > record[_LAST]:
        record[_MOMENTS] += 1
    record[_PARTNERS] += is_new
    _fade(record, _FADED_PARTNERS, rates, time - record[_LAST], is_new)
    _note(record, rates, time, weight, row)


@_compiled
def _move_to_front(partners: Array, met: Array, partner: int, time: float) -> None:
    carried = partner
    for place in range(LATEST_PARTNERS):
        partners[place], carried = carried, partners[place]
        met[place], time = time, met[place]
        if carried in (partner, ABSENT):
            break


@_compiled
def absorb(state: State, told: int, numbers: Array, source: Array, target: Array, time: Array, weight: Array) -> None:
    """Adds events, of which `told` came before. `numbers` are their pairs'."""
    for event in range(len(time)):
        u, v, now, row = source[event], target[event], time[event], told + event
        pair, sent, received = state.pairs[numbers[event]], state.nodes[u, _SENT], state.nodes[v, _RECEIVED]
        is_new = 0.0 if pair[_COUNT] else 1.0
        _note_end(sent, state.rates, now, weight[event], row, is_new)
        _note_end(received, state.rates, now, weight[event], row, is_new)
        _note(pair, state.rates, now, weight[event], row)
        if sent[_MOMENTS] > pair[_SOURCE_MOMENT]:
            pair[_HABIT] = 1 + pair[_HABIT] * HABIT_DECAY ** (sent[_MOMENTS] - pair[_SOURCE_MOMENT])
        pair[_SOURCE_MOMENT], pair[_TARGET_MOMENT] = sent[_MOMENTS], received[_MOMENTS]
        if u != v:
            _move_to_front(state.partners[u], state.met[u], v, now)
            _move_to_front(state.partners[v], state.met[v], u, now)


@njit(inline="always")
def _read(record: Array, rates: Array, now: float, told: int, out: Array, is_node: bool) -> None:
    """Fills the columns that all records have, and a node's own. `out` starts as zeros."""
    if not record[_COUNT]:
        out[0] = out[1] = out[2] = NEVER
        return
    gap = now - record[_LAST]
    out[0], out[1], out[2] = gap, now - record[_PREVIOUS], told - record[_ROW]
    out[3], out[4], out[5] = record[_COUNT], record[_WEIGHT], record[_LAST_WEIGHT]
    for scale in range(SCALES):
        # Cut off before numbers get so small that arithmetic on them is slow.
        left = np.exp(-rates[scale] * gap) if rates[scale] * gap < 30 else 0.0
        out[6 + scale] = record[_FADED + scale] * left
        if is_node:
            out[_RECORD_WIDTH + 3 + scale] = record[_FADED_PARTNERS + scale] * left
    if is_node:
        out[_RECORD_WIDTH], out[_RECORD_WIDTH + 1] = now - record[_FIRST], record[_PARTNERS]
        out[_RECORD_WIDTH + 2] = record[_PARTNERS] / record[_COUNT]


@_compiled
def _read_ties(pair: Array, sent: Array, received: Array, rates: Array, out: Array) -> None:
    """What a pair is to its two ends."""
    out[0], out[1] = sent[_MOMENTS] - pair[_SOURCE_MOMENT], received[_MOMENTS] - pair[_TARGET_MOMENT]
    out[2] = pair[_HABIT] * HABIT_DECAY ** (sent[_MOMENTS] - pair[_SOURCE_MOMENT])
    out[3] = sent[_LAST] - pair[_LAST]
    out[4], out[5] = pair[_COUNT] / sent[_COUNT], pair[_COUNT] / received[_COUNT]
    scale = SCALES - 2
    for column, end in ((6, sent), (7, received)):
        out[column] = pair[_FADED + scale] * np.exp(rates[scale] * (pair[_LAST] - end[_LAST])) / end[_FADED + scale]


@njit(inline="always")
def _step(met: Array, node: int, place: int, now: float) -> tuple[float, float]:
    return 1 / (1 + now - met[node, place]), 1 / (2 + place)


@_compiled
def _spread(partners: Array, met: Array, reach: Array, u: int, now: float) -> None:
    for place in range(LATEST_PARTNERS):
        middle = partners[u, place]
        if middle == ABSENT:
            break
        fresh, walk = _step(met, u, place, now)
        reach[middle, 0], reach[middle, 1], reach[middle, 2] = 1, fresh, walk
        for onward in range(LATEST_PARTNERS):
            end = partners[middle, onward]
            if end == ABSENT:
                break
            if end != u:
                next_fresh, next_walk = _step(met, middle, onward, now)
                reach[end, 3] += 1
                reach[end, 4] += fresh * next_fresh
                reach[end, 5] += walk * next_walk


@_compiled
def _clear(partners: Array, reach: Array, u: int) -> None:
    for place in range(LATEST_PARTNERS):
        middle = partners[u, place]
        if middle == ABSENT:
            break
        reach[middle, 0], reach[middle, 1], reach[middle, 2] = 0, 0, 0
        for onward in range(LATEST_PARTNERS):
            end = partners[middle, onward]
            if end == ABSENT:
                break
            reach[end, 3], reach[end, 4], reach[end, 5] = 0, 0, 0


@njit(inline="always")
def _read_paths(partners: Array, met: Array, reach: Array, u: int, v: int, now: float, out: Array) -> None:
    out[6] = np.rint(1 / reach[v, 2] - 2) if reach[v, 0] else LATEST_PARTNERS
    out[7] = LATEST_PARTNERS
    for place in range(LATEST_PARTNERS):
        last = partners[v, place]
        if last == ABSENT:
            break
        if last == u:
            out[7] = place
        elif reach[last, 0] or reach[last, 3]:
            fresh, walk = _step(met, v, place, now)
            for start in (0, 3):
                out[start] += reach[last, start]
                out[start + 1] += reach[last, start + 1] * fresh
                out[start + 2] += reach[last, start + 2] * walk


@njit(inline="always")
def _last_row(nodes: Array, node: int) -> int:
    if nodes[node, _SENT, _COUNT] or nodes[node, _RECEIVED, _COUNT]:
        return int(max(nodes[node, _SENT, _ROW], nodes[node, _RECEIVED, _ROW]))
    return ABSENT


@_compiled
def describe(
    state: State, told: int, order: Array, source: Array, target: Array, time: Array, out: Array, lasts: Array
) -> None:
    """Fills the rows `order` of `out` and `lasts`. Neighbours in `order` with one source and time share work."""
    rates, table, pairs, nodes, partners, met, reach = state
    u, now, first = np.int64(ABSENT), 0.0, 0
    for row in order:
        v, values = target[row], out[row]
        if source[row] != u or time[row] != now:
            if u != ABSENT:
                _clear(partners, reach, u)
            u, now, first = source[row], time[row], row
            _spread(partners, met, reach, u, now)
            for role in range(2):
                _read(nodes[u, role], rates, now, told, values[role * _NODE_WIDTH :], True)
        for column in range(2 * _NODE_WIDTH):
            values[column] = out[first, column]
        for role in range(2):
            _read(nodes[v, role], rates, now, told, values[(2 + role) * _NODE_WIDTH :], True)
            a, b = (v, u) if role else (u, v)
            # An absent pair finds the spare last record, which is empty.
            pair, start = pairs[number_of(table, a, b)], _PAIRS_START + role * _PAIR_WIDTH
            _read(pair, rates, now, told, values[start:], False)
            start += _RECORD_WIDTH
            if pair[_COUNT]:
                _read_ties(pair, nodes[a, _SENT], nodes[b, _RECEIVED], rates, values[start:])
            else:
                values[start] = values[start + 1] = values[start + 3] = NEVER
            lasts[row, role] = pair[_ROW] if pair[_COUNT] else ABSENT
        _read_paths(partners, met, reach, u, v, now, values[_PATHS_START:])
        lasts[row, 2], lasts[row, 3] = _last_row(nodes, u), _last_row(nodes, v)
        # Two unseen nodes share a number, and need not be one node.
        values[-1] = u == v and lasts[row, 2] != ABSENT
    if u != ABSENT:
        _clear(partners, reach, u)


@_compiled
def replay(
    state: State,
    told: int,
    events: tuple[Array, Array, Array, Array, Array],
    order: Array,
    questions: tuple[Array, Array, Array],
    out: Array,
    lasts: Array,
) -> None:
    """Adds events, and describes each question just before the first event of its time or later."""
    numbers, source, target, time, weight = events
    u, v, asked = questions
    done, answered = 0, 0
    while done < len(time) or answered < len(order):
        start, first = done, answered
        while done < len(time) and (answered == len(order) or time[done] < asked[order[answered]]):
            done += 1
        part = slice(start, done)
        absorb(state, told + start, numbers[part], source[part], target[part], time[part], weight[part])
        while answered < len(order) and (done == len(time) or asked[order[answered]] <= time[done]):
            answered += 1
        describe(state, told + done, order[first:answered], u, v, asked, out, lasts)
