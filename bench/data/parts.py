"""Joins the files of a folder or an archive: each is a snapshot, unless their own times say otherwise."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pyarrow as pa

from bench.core.errors import BenchError

from . import conventions
from .assembling import Source
from .clues import EDGES, PART, PERIODS, ask, named_columns, says
from .columns import Columns, columns_flag
from .containers import Member
from .cutting import MAX_SNAPSHOTS
from .formats import table_of
from .layout import SAMPLE_ROWS, NoRows
from .options import DataOptions
from .roles import edge_roles
from .tables import Table
from .times import times

_YEAR = r"(?:19|20)\d\d"
# A date in a file's name that does not sort as it is written.
_BACKWARDS = re.compile(rf"(?<!\d)(\d\d?([-_./])\d\d?\2{_YEAR}|[0-3]\d[0-3]\d{_YEAR}|\d\d([-_.])\d\d\3\d\d)(?!\d)")


def _dates_in(names: list[str], where: str, options: DataOptions) -> list[float] | None:
    found = [_BACKWARDS.search(name) for name in names]
    if not all(match and not re.search(_YEAR, match.string[: match.start()]) for match in found):
        return None
    texts = [re.sub("[_./]", "-", match[0]) for match in found if match]
    dates = Columns(where, {"time": pa.chunked_array([texts])}, lambda row: f"{where}, the name {names[row]}")
    return times(dates, replace(options, times=None)).values.tolist()


def in_order(files: list[Member], where: str, options: DataOptions) -> list[Member]:
    """By the numbers in their paths. Numbers that spell a date are a date."""
    names = [str(file.path) for file in files]
    if len(shapes := {re.sub(r"\d+", "N", name.lower()): name for name in names}) > 1:
        raise BenchError(
            f"{where}: the order of {' and '.join(list(shapes.values())[:2])} is unclear. Name the one file that you "
            "mean, or keep one file per snapshot, named alike and numbered in order of time."
        )
    keys: list[list[float]] = [[int(number) for number in re.findall(r"\d+", name)] for name in names]
    fields = list(zip(*keys, strict=True))
    years = [field for field in fields if all(1900 <= number <= 2100 for number in field)]
    if len(fields) == 2 and not years and max(fields[0]) <= 12 and max(fields[1]) < 100:
        months = [month + 12 * year for month, year in keys]  # 11-19, 12-19, 01-20 run on without a gap
        years = [fields[1]] * (max(months) - min(months) == len(months) - 1)
    if leading := _dates_in(names, where, options) or (years and years[0]):
        keys = [[first, *key] for first, key in zip(leading, keys, strict=True)]
    return [files[index] for index in sorted(range(len(files)), key=keys.__getitem__)]


def joined(name: str, parts: Sequence[Columns | None]) -> Columns:
    """The rows of all parts. None stands for an empty one."""
    some = [part for part in parts if part is not None]
    if not some or len(parts) > MAX_SNAPSHOTS:
        raise BenchError(f"{name} must have some edges, in at most {MAX_SNAPSHOTS:,} snapshots.")
    if any("weight" in part.cells for part in some):
        for part in some:
            part.cells.setdefault("weight", pa.chunked_array([np.ones(len(part))]))
    cells = {
        role: pa.chunked_array(chunk.cast(pa.string()) for part in some for chunk in part.cells[role].chunks)
        for role in some[0].cells
        if all(role in part.cells for part in some)
    }
    starts = np.cumsum([0, *map(len, some)])

    def place(row: int) -> str:
        part = int(np.searchsorted(starts, row, "right")) - 1
        return some[part].place(row - starts[part])

    whole = replace(
        some[0], name=name, cells=cells, place=place, dropped=sum((part.dropped for part in some), Counter())
    )
    whole.places = {role: place for role, place in whole.places.items() if role in cells or role.startswith("clock")}
    if matrices := [part.features for part in some if part.features is not None]:
        if len(matrices) < len(some) or len({matrix.shape[1] for matrix in matrices}) > 1:
            raise BenchError(f"{name}: all snapshots must have the same number of features.")
        whole.features = np.concatenate(matrices)
    return whole


def as_snapshots(whole: Columns, parts: Sequence[Columns | None]) -> Source:
    """Each part is a snapshot, and its position is the time."""
    for role in ("time", "end", *whole.having("rival")):
        whole.cells.pop(role, None)
        whole.places.pop(role, None)
    sizes = [0 if part is None else len(part) for part in parts]
    whole.cells["time"] = pa.chunked_array([np.repeat(np.arange(len(parts)), sizes)])
    return Source(whole, len(parts))


def _is_shard(file: Member) -> bool:
    """Spark and Dask write one table as part-0, part-1 and so on."""
    return says(file.path.name, "part chunk shard")


def _pulled(files: list[Member], options: DataOptions) -> tuple[list[Columns | None], Table | None]:
    tables: dict[int, Table] = {}
    for index, file in enumerate(files):
        with suppress(NoRows):
            tables[index] = table_of(file, PART)
    parts: list[Columns | None] = [None] * len(files)
    first = None
    # Files of one shape are read by one rule, for which all give a sample.
    for shape in dict.fromkeys((*table.header, table.width) for table in tables.values()):
        alike = {index: table for index, table in tables.items() if (*table.header, table.width) == shape}
        rows = [row for table in alike.values() for row in table.rows[: max(10, SAMPLE_ROWS // len(alike))]]
        together = replace(next(iter(alike.values())), rows=rows)
        spare = together.width - 2 - ("weight" in named_columns(together.header, PART))
        timed = _is_shard(files[0]) and spare > 0 and not options.columns
        first, places = first or together, edge_roles(together, EDGES if timed else PART, options)
        for index, table in alike.items():
            with suppress(NoRows):
                parts[index] = table.pull(dict(places))
    return parts, first


def _goes_by_time(whole: Columns, parts: list[Columns | None], file: Member, options: DataOptions) -> bool:
    """Whether the files are pieces of one table, which has a time. `file` is one of them."""
    if options.columns or _is_shard(file) or "end" in whole.cells:
        return True
    time, dated = times(whole, options)
    pieces = np.split(time, np.cumsum([len(part) for part in parts if part is not None])[:-1])
    if all(early.max() <= late.min() for early, late in pairwise(pieces)):
        return bool(options.snapshots or options.equal_count)
    names_period = says(file.path.name, PERIODS) or re.search(_YEAR, str(file.path))
    if dated or time.min() >= 1e8 or (options.snapshots and not names_period):
        return True
    untimed = {role: place for role, place in whole.places.items() if role != "time"}
    offers = {
        columns_flag(whole.places, len(whole.headings)): f"the files are one table, timed by {whole.title('time')}",
        columns_flag(untimed, len(whole.headings)): "each file is a snapshot",
    }
    offers = dict(reversed(offers.items())) if names_period else offers
    raise ask(whole.name, f"{whole.title('time')} contradicts the order of the files", offers)


def read_parts(files: list[Member], where: str, options: DataOptions) -> Source:
    if len(files) > MAX_SNAPSHOTS:
        raise BenchError(f"{where} has {len(files):,} files; the limit is {MAX_SNAPSHOTS:,}.")
    files = in_order(files, where, options)
    parts, table = _pulled(files, options)
    whole = joined(where, parts)
    assert table
    conventions.apply(whole, table)
    whole.inferred["files"] = f"{len(files):,}, from {files[0].path} to {files[-1].path}"
    if "time" in whole.cells and _goes_by_time(whole, parts, files[0], options):
        return Source(whole)
    return as_snapshots(whole, parts)
