"""Reads a column of cells as times, and gives times back as the user wrote them."""

import warnings
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from bench.core.arrays import Array
from bench.core.errors import BenchError

from .clues import ask, says
from .columns import Columns
from .options import DataOptions
from .values import MISSING, distinct_texts, numbers

_THREE_FIELDS = r"^(\d\d?)[-/.](\d\d?)[-/.](\d{4}|\d\d)(?:\D|$)"
_CLOCK = r"(?P<hour>[ T]\d\d?):(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d(?:\.\d+)?))?(?P<rest>$|[^\d:.,])"
_DAY = 86400
# A spreadsheet counts days, of which 1970 began on this one. The range is from 1954 to 2064.
_SERIAL_1970, _SERIAL_RANGE = 25569, (20_000, 60_000)
_ORDERS = {"year-first": "year, month, day", "day-first": "day, month, year", "month-first": "month, day, year"}


class Times(NamedTuple):
    """Numbers as they were written or, for dates, seconds since 1970 in UTC."""

    values: Array
    dated: bool


def _order(columns: Columns, texts: pd.Series, codes: Array, options: DataOptions) -> str:
    """The order of the fields in dates such as 03/04/20, which the column must settle if the user does not."""
    first, second, third = texts.str.extract(_THREE_FIELDS).astype(float).to_numpy().T
    given, last_day = options.date_order, 31 + (options.times == "roll-over")
    wrong = {
        "year-first": (second > 12) | (third > 31) | (third == 0),
        "day-first": (second > 12) | (first > last_day) | (first == 0),
        "month-first": (first > 12) | (second > last_day) | (first == 0),
    }
    fitting = [given] if given else [order for order in wrong if not wrong[order].any()]
    fitting = fitting or [min(("day-first", "month-first"), key=lambda order: wrong[order][codes].sum())]
    if (faulty := wrong[fitting[0]]).any():
        past_the_end = (np.maximum(first, second)[faulty] == 32).all() and last_day == 31
        remedy = " Mend it, or add --times roll-over (day 32 is in the next month)." * bool(past_the_end)
        columns.refuse(faulty[codes], "time", f"is not a date in the order {_ORDERS[fitting[0]]}.{remedy}")
    if len(fitting) > 1 and fitting[0] == "year-first":
        # Years vary less than days. With dashes, the year often leads.
        leeway = 10 * texts.str.match(r"\d\d-").any()
        excess = np.ptp(first[first >= 0]) - np.ptp(third[first >= 0])
        if excess >= 0:
            fitting = fitting[1:] + fitting[:1] * bool(excess <= leeway)
    if not (np.abs(first - second) > 0).any() and "day-first" in fitting:
        fitting = [order for order in fitting if order != "month-first"]
    if len(fitting) > 1:
        place, cell = columns.quote((np.abs(first - second) > 0)[codes], "time")
        raise ask(place, f"{cell} is ambiguous", {f"--date-order {order}": _ORDERS[order] for order in fitting})
    return fitting[0]


def _seconds(stamps: Any) -> Array:
    return (stamps - pd.Timestamp(0, tz="UTC")).dt.total_seconds().to_numpy(float, na_value=np.nan, copy=True)


def _by_the_hour(cells: Any) -> tuple[Any, Array]:
    """The cells with their clocks set back to the hour, and the seconds taken off.

    Free-form dates are slow to parse, and a stream has far fewer hours than events.
    """
    clocks = pc.extract_regex(cells, _CLOCK)
    minutes, seconds = (
        pc.utf8_lpad(pc.struct_field(clocks, part).fill_null(""), 1, "0").cast(pa.float64()).to_numpy()
        for part in ("minute", "second")
    )
    return pc.replace_substring_regex(cells, _CLOCK, r"\1:00\4", max_replacements=1), 60 * minutes + seconds


def _on_the_first(texts: pd.Series, order: str) -> tuple[pd.Series, Array]:
    """The dates set back to the first of their month, and the days taken off."""
    before = ("day-first", "month-first", "year-first").index(order)
    parts = texts.str.extract(rf"^((?:\d\d?[-/.]){{{before}}})(\d\d?)(\D.*|$)")
    return (parts[0] + "01" + parts[2]).fillna(texts), parts[1].astype(float).fillna(1).to_numpy() - 1


def _dates(columns: Columns, options: DataOptions) -> Array:
    for kind in (pa.timestamp("us"), pa.timestamp("us", "UTC")):  # ISO 8601, at Arrow's speed
        try:
            return columns.cells["time"].cast(kind).cast(pa.int64()).to_numpy() / 1e6
        except pa.ArrowInvalid:
            continue
    spellings, rows = distinct_texts(columns.cells["time"])
    # Or the time of day in 06/01/1998-07:55 would be taken for a zone.
    spellings = spellings.str.replace(r"^(\d+[-/.]\d+[-/.]\d+)[-_](\d\d?:)", r"\1 \2", regex=True)
    hours, past_the_hour = _by_the_hour(pa.chunked_array([pa.array(spellings.to_numpy(object), pa.string())]))
    texts, codes = distinct_texts(hours)
    seconds = np.full(len(texts), np.nan)
    numeric = texts.str.match(_THREE_FIELDS).to_numpy()
    # A cell with no year would silently get the current one.
    whole = texts.str.contains(r"\d{4}\D|\D\d{4}|\d+\W+\w+\W+\d+|[A-Za-z]{3}\W+\d+\W+\d+").to_numpy()
    order = _order(columns, texts, codes[rows], options) if numeric.any() else None
    days = np.zeros(len(texts))
    if options.times == "roll-over" and order:
        texts, days = _on_the_first(texts, order)
    with warnings.catch_warnings(action="ignore"):
        for chosen, rule in ((numeric, order), (whole & ~numeric, None)):
            if chosen.any():
                firsts = {"dayfirst": rule == "day-first", "yearfirst": rule == "year-first"}
                seconds[chosen] = _seconds(
                    pd.to_datetime(texts[chosen], format="mixed", utc=True, errors="coerce", **firsts)
                )
    return ((seconds + days * _DAY)[codes] + past_the_hour)[rows]


def _run_together(values: Array, digits: int) -> Array:
    """yyyymm, yyyymmdd and so on up to the second, as seconds. NaN where there is no such date."""
    fits = (values >= 1900 * 10 ** (digits - 4)) & (values < 2101 * 10 ** (digits - 4))
    full = np.where(fits, values, 0).astype(np.int64) * 10 ** (14 - digits) + 10**6 * (digits == 6)
    month, day, hour, minute, second = (full // 10**power % 100 for power in (8, 6, 4, 2, 0))
    months = ((full // 10**10 - 1970) * 12 + month - 1).astype("datetime64[M]")
    start, stop = (edge.astype("datetime64[D]").astype(np.int64) for edge in (months, months + 1))
    fits &= (
        (month >= 1) & (month <= 12) & (day >= 1) & (day <= stop - start) & (hour < 24) & (minute < 60) & (second < 60)
    )
    return np.where(fits, (start + day - 1) * _DAY + hour * 3600 + minute * 60 + second, np.nan)


def _with_dashes(values: Array, digits: int, is_date: bool) -> Any:
    """ddmmyyyy and, under a heading that says date, yymmdd, as text whose order is yet to be settled."""
    size = 100 if digits <= 6 else 10_000
    if not 5 <= digits <= 8 or (size == 100 and not is_date) or not 0 < values.min() <= values.max() < 10_000 * size:
        return None
    first, second, third = (part.astype(int) for part in (values // (100 * size), values // size % 100, values % size))
    fits = (second >= 1) & (second <= 31) & (np.minimum(first, second) <= 12)
    if size > 100:
        fits &= (first >= 1) & (first <= 31) & (third >= 1950) & (third <= 2100)
    if not fits.all():
        return None
    parts = (pc.utf8_lpad(pa.array(part).cast(pa.string()), 2, "0") for part in (first, second, third))
    return pa.chunked_array([pc.binary_join_element_wise(*parts, "-")])


def _from_numbers(columns: Columns, options: DataOptions) -> Times:
    """A number that spells a date is a date."""
    values = numbers(columns, "time")
    if options.times == "numbers" or not np.isfinite(values).all():
        return Times(values, dated=False)
    is_date = says(columns.heading("time"), "date datetime")
    serial = _SERIAL_RANGE[0] <= values.min() <= values.max() <= _SERIAL_RANGE[1]
    if options.times == "serial-days" or (serial and is_date):
        return Times(np.round((values - _SERIAL_1970) * _DAY, 3), dated=True)
    place, cell = columns.quote([True], "time")
    if serial:
        date = written(np.floor(values[:1] - _SERIAL_1970) * _DAY, dated=True)[0]
        meanings = {"--times serial-days": f"it is {date}", "--times numbers": "it is a plain number"}
        raise ask(place, f"{cell} and all others could be a spreadsheet's serial dates", meanings)
    typical = str(int(abs(np.median(values[:: len(values) // 1000 + 1]))))
    if len(typical) > 14 or (values != np.rint(values)).any():
        return Times(values, dated=False)
    texts = _with_dashes(values, len(typical), is_date)
    if len(typical) in (6, 8, 10, 12, 14) and "1900" <= typical[:4] <= "2100":
        seconds = _run_together(values, len(typical))
        faulty = np.isnan(seconds)
        if not faulty.any():
            return Times(seconds, dated=True)
        if faulty.mean() <= 0.5 and texts is None:
            place, cell = columns.quote(faulty, "time")
            raise BenchError(
                f"{place}: {cell} is not a date, as the others are. Mend it, or add --times numbers (if none is)."
            )
    if texts is not None:
        return Times(_dates(replace(columns, cells={"time": texts}), options), dated=True)
    return Times(values, dated=False)


def times(columns: Columns, options: DataOptions) -> Times:
    cells = columns.cells["time"]
    sample = cells[:: len(cells) // 1000 + 1].cast(pa.string())

    def mostly(pattern: str) -> bool:
        return pc.mean(pc.match_substring_regex(sample, pattern)).as_py() > 0.5

    if pa.types.is_timestamp(cells.type):
        found = Times(_seconds(pd.to_datetime(cells.to_pandas(), utc=True)), dated=True)
    elif mostly(r"^\d{8}[ _-]\d{4}(\d\d)?$"):
        joined = pc.replace_substring_regex(cells, r"^(\d{8})[ _-]", r"\1")
        found = _from_numbers(replace(columns, cells={"time": joined}), options)
    elif mostly(r"\d[-/:T]\d|\d\.\d\d?\.\d|[A-Za-z]{3}.*\d"):
        found = Times(_dates(columns, options), dated=True)
    else:
        found = _from_numbers(columns, options)
    if (faulty := ~np.isfinite(found.values)).any():
        columns.refuse(faulty, "time", f"is not a {'date' if found.dated else 'number or a date'}.")
    return found


def intervals(columns: Columns, options: DataOptions) -> tuple[Times, Array]:
    """Each row's start and end, read by one rule. An empty end is the last time of all."""
    starts, ends = (columns.cells[role].cast(pa.string()).fill_null("") for role in ("time", "end"))
    lasting = pc.is_in(pc.utf8_lower(ends), pa.array([*MISSING, "inf", "-"]))
    cells = {"time": pa.chunked_array(starts.chunks + pc.if_else(lasting, starts, ends).chunks)}
    both, dated = times(replace(columns, cells=cells, place=lambda row: columns.place(row % len(starts))), options)
    start, end = np.split(both, 2)
    if (end < start).any():
        columns.refuse(end < start, "end", "comes before its start.")
    return Times(start, dated), np.where(lasting.to_numpy(), both.max(), end)


def restored(values: Array, dated: bool) -> Array:
    if dated:
        return np.round(np.asarray(values) * 1e6).astype("datetime64[us]")
    whole = not (values % 1).any() and np.abs(values).max(initial=0) < 2**63
    return values.astype(np.int64) if whole else values


def written(values: Array, dated: bool) -> list[Any]:
    """Numbers, or ISO dates that are as short as all of them allow."""
    if not dated:
        return restored(values, dated).tolist()
    unit: Any = "D" if not (values % _DAY).any() else "s" if not (values % 1).any() else "us"
    return np.datetime_as_string(restored(values, dated), unit).tolist()
