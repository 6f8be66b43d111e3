"""Checks a reading against its result, in the same way whatever the rows came from."""

import re
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow.compute as pc

from bench.core.arrays import Array, distinct, pair_ends, pair_keys
from bench.core.errors import BenchError

from .clues import PART, THINGS, ask, named_columns, says, words_of
from .columns import Columns, columns_flag
from .layout import MARKERS
from .options import DataOptions
from .times import times, written

_ACTORS = "user customer author student reader client member person"
_PEERS = "source src from sender target dst dest destination to receiver recipient friend follower other partner peer"
_IDS = ("id", "ids", "address", "name", "no", "number", "key", "code")
_FEWEST_FOR_STRAYS, _STRAY_SHARE = 10, 0.02


def no_rival_time(columns: Columns, time: Array, options: DataOptions) -> None:
    """The day of the month is no time, and a column of real times shows it by ordering the rows otherwise."""
    for role in columns.having("rival"):
        place = columns.places.pop(role)
        rival = replace(columns, cells={"time": columns.cells.pop(role)}, places=columns.places | {"time": place})
        readings = []
        for order in (options.date_order, "day-first", "month-first", "year-first"):
            kind = options.times if order == options.date_order else "numbers"
            with suppress(BenchError):
                readings.append(times(rival, replace(options, date_order=order, times=kind)).values)
                if order == options.date_order:  # it needed no guess
                    break
        if any((np.diff(time[np.lexsort((time, other))]) < 0).any() for other in readings):
            offers = {
                columns_flag(one.places, len(one.headings)): f"by {one.title('time')}" for one in (rival, columns)
            }
            cause = f"{columns.title('time')} and {rival.title('time')} put the rows in different orders of time"
            raise ask(columns.name, cause, offers)


def whole_ids(columns: Columns, names: Any) -> None:
    """A spreadsheet shortens long ids to 1.23457E+11, and so merges nodes."""
    pattern = r"^\d([.,]\d{1,5})?E\+\d\d$"
    if pc.any(pc.match_substring_regex(names, pattern)).as_py():
        for role in ("source", "target"):
            if (faulty := pc.match_substring_regex(columns.cells[role], pattern).to_numpy()).any():
                columns.refuse(faulty, role, "has lost digits in a spreadsheet. Export the ids again, as text.")


def commented_out(source: Array, target: Array, names: Any) -> Array:
    """`#ann,bob,3` is a row put aside if `ann` is a node, no target has such a mark, and most sources have none."""
    bare = pc.replace_substring_regex(names, f"^({'|'.join(MARKERS)})", "")
    marked = pc.not_equal(bare, names).to_numpy(zero_copy_only=False)
    if not marked.any() or marked[target].any() or marked[source].mean() > 0.5:
        return np.zeros(len(source), bool)
    numbered = pc.all(pc.utf8_is_digit(bare)).as_py()
    return (marked & (numbered | pc.is_in(bare, names).to_numpy(zero_copy_only=False)))[source]


def _could_count_apart(source: Array, target: Array) -> tuple[bool, int]:
    """Two sides that count on their own meet the same id by chance. One side does so never, or far more often."""
    source, target = pair_ends(distinct(pair_keys(source, target, directed=True)))
    size = max(source.max(), target.max()) + 1
    expected = np.bincount(source, minlength=size) @ np.bincount(target, minlength=size).astype(float) / len(source)
    loops = int((source == target).sum())
    return bool(expected > 0 and abs(loops - expected) <= 2 * expected**0.5 + 1), loops


def two_sided(columns: Columns, source: Array, target: Array, names: Any) -> bool:
    """Whether the headings name two kinds of node, such as users and films."""
    headings = [columns.heading("source"), columns.heading("target")]
    if any(says(heading, _PEERS) for heading in headings):
        return False
    if says(headings[0], THINGS) != says(headings[1], THINGS):
        return True
    kinds = [" ".join(word for word in words_of(one) if word not in _IDS and not word.isdigit()) for one in headings]
    alike = min(map(len, kinds)) < 2 or kinds[0][:3] == kinds[1][:3] or set(kinds[0].split()) & set(kinds[1].split())
    if alike or len(named_columns(headings, PART)) == 2 or not pc.all(pc.utf8_is_digit(names)).as_py():
        return False
    plausible, loops = _could_count_apart(source, target)
    counted = all(re.search("id$", one, re.I) for one in headings) or any(says(one, _ACTORS) for one in headings)
    if plausible and (loops or counted):
        shared = names[int(np.intersect1d(source, target)[0])].as_py()
        cause = f"{headings[0]} {shared} and {headings[1]} {shared} could be two nodes or one"
        raise ask(columns.name, cause, {"--bipartite": "two", "--no-bipartite": "one"})
    return False


def no_stray_time(columns: Columns, time: Array, rows: Array, dated: bool) -> None:
    """For a mostly empty cut of sorted times: name a row that lies further from the others than they spread."""
    if len(time) < _FEWEST_FOR_STRAYS:
        return
    few = max(1, int(len(time) * _STRAY_SHARE))
    low, high = time[few], time[-1 - few]
    stray = (time < 2 * low - high) | (time > 2 * high - low)
    if stray.any():
        worst = 0 if low - time[0] >= time[-1] - high else -1
        own, first, last = written(np.array([time[worst], *time[~stray][[0, -1]]]), dated)
        raise BenchError(
            f"{columns.place(int(rows[worst]))}: the time {own} leaves most snapshots empty, as all but "
            f"{stray.sum():,} of the rows lie from {first} to {last}. Mend or remove it, or keep it with "
            "--snapshots 10 --equal-count (equal numbers of events)."
        )
