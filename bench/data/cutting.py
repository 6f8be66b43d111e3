"""Cuts sorted times into snapshots: by count, by duration or by calendar unit."""

import re
from typing import NamedTuple

import numpy as np

from bench.core.arrays import Array, distinct
from bench.core.errors import BenchError, unknown

from .options import Cut

MAX_SNAPSHOTS, MAX_SPREAD = 10_000, 20_000_000
_DEFAULT_COUNT, _FEW_TIMES = 10, 100
_EARLIEST_UNIX_TIME = 1e8
_SECONDS = {"s": 1, "min": 60, "h": 3600, "d": 86400, "w": 604800}
_SPELLINGS = {"s": "sec second", "min": "minute", "h": "hr hour", "d": "day", "w": "week"}
# A numpy unit, how many of it, and a shift in seconds (1970 began on a Thursday).
_CALENDAR = {
    "hour": ("h", 1, 0),
    "day": ("D", 1, 0),
    "week": ("D", 7, 3 * 86400),
    "month": ("M", 1, 0),
    "quarter": ("M", 3, 0),
    "year": ("Y", 1, 0),
}


class Periods(NamedTuple):
    """Each event's snapshot, the time at which each snapshot opens, and the cut in words."""

    numbers: Array
    openings: Array
    words: str


class TooMany(BenchError):
    """A cut past the limit, which one stray time can cause."""


def _per_second(times: Array, dated: bool) -> tuple[int, str]:
    """Numbers count as Unix time, in the unit that puts them before the year 5138."""
    power = 0 if dated else int(np.searchsorted([1e11, 1e14, 1e17], np.abs(times[[0, -1]]).max(), "right"))
    unit = ("seconds", "milliseconds", "microseconds", "nanoseconds")[power]
    return 1000**power, "" if dated else f", reading times as {unit}"


def _within_limit(count: float, rule: str) -> int:
    if count > MAX_SNAPSHOTS:
        raise TooMany(f"--snapshots {rule} would make {count:,.0f} snapshots; the limit is {MAX_SNAPSHOTS:,}.")
    return int(count)


def _by_count(times: Array, count: int, equal_count: bool) -> Periods:
    if equal_count:  # events of one instant stay together, in the snapshot of the first
        numbers = np.searchsorted(times, times) * count // len(times)
        firsts = np.minimum(np.searchsorted(numbers, np.arange(count)), len(times) - 1)
        return Periods(numbers, times[firsts], f"{count} of equal event count")
    shares = (times - times[0]) * count / (times[-1] - times[0] or 1)
    openings = np.linspace(times[0], times[-1], count, endpoint=False)
    return Periods(np.minimum(shares.astype(int), count - 1), openings, f"{count} of equal duration")


def _by_duration(seconds: Array, length: float, rule: str) -> Periods:
    index = (seconds - seconds[0]) // length
    openings = seconds[0] + length * np.arange(_within_limit(index[-1] + 1, rule))
    return Periods(index.astype(int), openings, f"every {rule} from the first event")


def _by_calendar(seconds: Array, rule: str) -> Periods:
    unit, length, shift = _CALENDAR[rule]
    index = np.floor(seconds + shift).astype("datetime64[s]").astype(f"datetime64[{unit}]").astype(int) // length
    units = (index[0] + np.arange(_within_limit(index[-1] - index[0] + 1, rule))) * length
    openings = units.astype(f"datetime64[{unit}]").astype("datetime64[s]").astype(float) - shift
    return Periods(index - index[0], openings, f"by calendar {rule} in UTC")


def periods(times: Array, dated: bool, cut: Cut) -> Periods:
    rule = str(cut.snapshots).strip().lower()
    if cut.snapshots is None:
        few = not cut.equal_count and len(distinct(times)) <= min(_FEW_TIMES, len(times) // 2)
        rule = "each" if few else str(_DEFAULT_COUNT)
    if rule.isdecimal() and int(rule) > 0:
        return _by_count(times, _within_limit(min(int(rule), 10**18), rule), cut.equal_count)
    if cut.equal_count:
        raise BenchError(f"--equal-count needs a count, such as --snapshots 10, and not {rule!r}.")
    if rule == "each":
        instants = distinct(times)
        _within_limit(len(instants), rule)
        return Periods(np.searchsorted(instants, times), instants, "one per distinct time")
    if rule in _CALENDAR and not dated and 1000 <= times[0] <= times[-1] <= 3000:
        if rule != "year":
            raise BenchError(f"The times look like years, which cannot be cut by {rule}.")
        return _by_duration(np.floor(times), 1, rule)._replace(words="by calendar year in UTC")
    scale, reading = _per_second(times, dated)
    units = {word: short for short, words in _SPELLINGS.items() for word in (short, *words.split())}
    match = re.fullmatch(r"(\d+\.?\d*) *([a-z]+?)s?", rule)
    if match and match[2] in units and float(match[1]) > 0:
        found = _by_duration(times / scale, float(match[1]) * _SECONDS[units[match[2]]], rule)
    elif rule in _CALENDAR:
        found = _by_calendar(times / scale, rule)
    else:
        raise unknown("cut (--snapshots)", rule, ["10", "7d", "12h", "30min", "each", *_CALENDAR])
    if reading and len(found.openings) == 1 and times[0] < times[-1] < _EARLIEST_UNIX_TIME:
        raise BenchError(
            f"Read as seconds, the times {times[0]:g} to {times[-1]:g} fit in one snapshot of {rule}. "
            "If they count days or steps, cut by their own unit: --snapshots 7s takes seven of them."
        )
    return Periods(found.numbers, found.openings * scale, found.words + reading)


def spread(start: Array, end: Array, dated: bool, cut: Cut) -> tuple[Array, Array, Periods]:
    """An interval is an event in each snapshot that it touches. Gives each event's row and time, in order of row."""
    edges = np.sort(np.concatenate([start, end]))
    found = periods(edges, dated, cut)
    first, last = (found.numbers[np.searchsorted(edges, moments)] for moments in (start, end))
    counts = last - first + 1
    if counts.sum() > MAX_SPREAD:
        raise BenchError(
            f"Cut {found.words}, the intervals make {counts.sum():,} events; the limit is {MAX_SPREAD:,}. "
            "Ask for fewer --snapshots."
        )
    rows = np.repeat(np.arange(len(start)), counts)
    later = np.arange(len(rows)) - (np.cumsum(counts) - counts)[rows]
    numbers = first[rows] + later
    return rows, np.where(later, found.openings[numbers], start[rows]), found._replace(numbers=numbers)
