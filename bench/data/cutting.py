"""Cuts sorted times into snapshots: by count, by duration or by calendar unit."""

import re
from typing import NamedTuple

import numpy as np

from bench.core.arrays import Array, distinct
from bench.core.errors import BenchError, unknown

from .options import Cut

MAX_SNAPSHOTS = 10_000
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
    """Each event's snapshot, how many there are, and the cut in words."""

    numbers: Array
    total: int
    words: str


def _seconds(times: Array, dated: bool) -> tuple[Array, str]:
    """Numbers count as Unix time, in the unit that puts them before the year 5138."""
    power = 0 if dated else int(np.searchsorted([1e11, 1e14, 1e17], np.abs(times[[0, -1]]).max(), "right"))
    unit = ("seconds", "milliseconds", "microseconds", "nanoseconds")[power]
    return times / 1000**power, "" if dated else f", reading times as {unit}"


def _within_limit(count: float, rule: str) -> int:
    if count > MAX_SNAPSHOTS:
        raise BenchError(f"--snapshots {rule} would make {count:,.0f} snapshots; the limit is {MAX_SNAPSHOTS:,}.")
    return int(count)


def _by_count(times: Array, count: int, equal_count: bool) -> Periods:
    if equal_count:  # events of one instant stay together, in the snapshot of the first
        return Periods(np.searchsorted(times, times) * count // len(times), count, f"{count} of equal event count")
    shares = (times - times[0]) * count / (times[-1] - times[0] or 1)
    return Periods(np.minimum(shares.astype(int), count - 1), count, f"{count} of equal duration")


def periods(times: Array, dated: bool, cut: Cut) -> Periods:
    rule = str(cut.snapshots).strip().lower()
    if cut.snapshots is None:
        few = not cut.equal_count and len(distinct(times)) <= _FEW_TIMES and len(times) >= 2 * len(distinct(times))
        rule = "each" if few else str(_DEFAULT_COUNT)
    if rule.isdecimal() and int(rule) > 0:
        return _by_count(times, _within_limit(min(int(rule), 10**18), rule), cut.equal_count)
    if cut.equal_count:
        raise BenchError(f"--equal-count needs a count, such as --snapshots 10, and not {rule!r}.")
    if rule == "each":
        instants = distinct(times)
        return Periods(np.searchsorted(instants, times), _within_limit(len(instants), rule), "one per distinct time")
    seconds, reading = _seconds(times, dated)
    units = {word: short for short, words in _SPELLINGS.items() for word in (short, *words.split())}
    match = re.fullmatch(r"(\d+\.?\d*) *([a-z]+?)s?", rule)
    if match and match[2] in units and float(match[1]) > 0:
        index, words = (
            (seconds - seconds[0]) // (float(match[1]) * _SECONDS[units[match[2]]]),
            f"every {rule} from the first event",
        )
    elif rule in _CALENDAR:
        if not dated and 1000 <= times[0] <= times[-1] <= 3000:
            if rule != "year":
                raise BenchError(f"The times look like years, which cannot be cut by {rule}.")
            index, reading = np.floor(times), ""
        else:
            unit, length, shift = _CALENDAR[rule]
            index = (
                np.floor(seconds + shift).astype("datetime64[s]").astype(f"datetime64[{unit}]").astype(int) // length
            )
        index, words = index - index[0], f"by calendar {rule} in UTC"
    else:
        raise unknown("cut (--snapshots)", rule, ["10", "7d", "12h", "30min", "each", *_CALENDAR])
    if reading and not index[-1] and times[0] < times[-1] < _EARLIEST_UNIX_TIME:
        raise BenchError(
            f"Read as seconds, the times {times[0]:g} to {times[-1]:g} fit in one snapshot of {rule}. If they count "
            "days, as a spreadsheet's serial dates do, save them as dates, or give one unit as --snapshots 1s."
        )
    total = _within_limit(index[-1] + 1, rule)
    return Periods(index.astype(int), total, words + reading)
