"""Reads a column of cells as times or as weights."""

import warnings
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from bench.core.arrays import Array
from bench.core.errors import BenchError

from .columns import Columns

_DAY_AND_MONTH = r"^(\d\d?)[-/.](\d\d?)[-/.](?:\d{4}|\d\d)(?:\D|$)"
_CLOCK = r"(?P<hour>[ T]\d\d?):(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d(?:\.\d+)?))?(?P<rest>$|[^\d:.,])"


class Times(NamedTuple):
    """Numbers as they were written or, for dates, seconds since 1970 in UTC."""

    values: Array
    dated: bool


def _distinct(cells: Any) -> tuple[pd.Series, Array]:
    encoded = cells.dictionary_encode().combine_chunks()
    return encoded.dictionary.to_pandas().astype("str"), encoded.indices.to_numpy()


def _numbers(columns: Columns, role: str) -> Array:
    """NaN where a cell is no number. A column settles for itself whether its comma is a decimal one."""
    try:
        return columns.cells[role].cast(pa.float64(), safe=False).to_numpy()
    except pa.ArrowInvalid:
        texts, codes = _distinct(columns.cells[role])
    texts = texts.str.replace(r"(\d)[ '’\xa0\x{202f}](\d{3})", r"\1\2", regex=True).str.replace("−", "-")
    texts = texts.str.replace(r"^([\d,.]+)[ '’\xa0\x{202f}](\d{3})", r"\1\2", regex=True)
    readings = []
    for point, group in ((".", ","), (",", ".")):
        valid = texts.str.fullmatch(rf"[-+]?(\d*|[1-9]\d{{0,2}}(\{group}\d{{3}})+)(\{point}\d*)?([eE][-+]?\d+)?")
        plain = texts.where(valid).str.replace(group, "").str.replace(point, ".")
        readings.append(pd.to_numeric(plain, errors="coerce").to_numpy(float, na_value=np.nan))
    usual, continental = readings
    if np.isnan(usual).sum() == np.isnan(continental).sum() and (differ := np.abs(usual - continental) > 0).any():
        columns.refuse(differ[codes], role, "could have a decimal comma or a thousands separator. Write it without.")
    return min(readings, key=lambda numbers: np.isnan(numbers).sum())[codes]


def weights(columns: Columns) -> Array:
    values = _numbers(columns, "weight")
    if (faulty := ~((values >= 0) & (values <= np.finfo(np.float32).max))).any():
        columns.refuse(faulty, "weight", "is not a finite number of at least 0. Mend it, or leave out --weighted.")
    return values.astype(np.float32)


def _day_first(columns: Columns, texts: pd.Series, codes: Array, order: str | None) -> bool:
    first, second = texts.str.extract(_DAY_AND_MONTH).astype(float).to_numpy().T
    day_first = (first > 12).any() if order is None else order == "day-first"
    if (wrong := (second if day_first else first) > 12).any():
        columns.refuse(
            wrong[codes], "time", f"does not put the {'day' if day_first else 'month'} first, as other dates do."
        )
    if order is None and not day_first and not (second > 12).any() and (open_ := np.abs(first - second) > 0).any():
        columns.refuse(
            open_[codes],
            "time",
            "is ambiguous: it could be day/month or month/day. Add --date-order day-first or --date-order month-first.",
        )
    return bool(day_first)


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


def _dates(columns: Columns, order: str | None) -> Array:
    for kind in (pa.timestamp("us"), pa.timestamp("us", "UTC")):  # ISO 8601, at Arrow's speed
        try:
            return columns.cells["time"].cast(kind).cast(pa.int64()).to_numpy() / 1e6
        except pa.ArrowInvalid:
            continue
    hours, past_the_hour = _by_the_hour(columns.cells["time"])
    texts, codes = _distinct(hours)
    seconds = np.full(len(texts), np.nan)
    numeric = texts.str.contains(_DAY_AND_MONTH.replace("(\\", "(?:\\")).to_numpy()
    # A cell with no year would silently get the current one.
    whole = texts.str.contains(r"\d{4}\D|\D\d{4}|\d+\W+\w+\W+\d+|[A-Za-z]{3}\W+\d+\W+\d+").to_numpy()
    day_first = numeric.any() and _day_first(columns, texts, codes, order)
    with warnings.catch_warnings(action="ignore"):
        for rows, dayfirst in ((numeric, day_first), (whole & ~numeric, False)):
            if rows.any():
                seconds[rows] = _seconds(
                    pd.to_datetime(texts[rows], format="mixed", dayfirst=dayfirst, utc=True, errors="coerce")
                )
    return seconds[codes] + past_the_hour


def times(columns: Columns, order: str | None) -> Times:
    cells = columns.cells["time"]
    if pa.types.is_timestamp(cells.type):
        found = Times(_seconds(pd.to_datetime(cells.to_pandas(), utc=True)), dated=True)
    else:
        sample = cells[:1000].cast(pa.string())
        dated = pc.mean(pc.match_substring_regex(sample, r"\d[-/:T]\d|\d\.\d\d?\.\d|[A-Za-z]{3}.*\d")).as_py() > 0.5
        found = Times(_dates(columns, order) if dated else _numbers(columns, "time"), dated)
    if (faulty := ~np.isfinite(found.values)).any():
        columns.refuse(faulty, "time", f"is not a {'date' if found.dated else 'number or a date'}.")
    low, high = found.values.min(), found.values.max()
    if not found.dated and 1900_01_01 <= low <= high <= 2100_12_31 and (found.values % 1 == 0).all():
        days, codes = np.unique(found.values.astype(int), return_inverse=True)
        seconds = _seconds(pd.to_datetime(pd.Series(days).astype(str), format="%Y%m%d", utc=True, errors="coerce"))
        return found if np.isnan(seconds).any() else Times(seconds[codes], dated=True)
    return found


def require_rows(columns: Columns) -> None:
    if not len(next(iter(columns.cells.values()))):
        raise BenchError(f"{columns.name} has no rows.")
