"""A text or a DataFrame as a table: a sample to look at, and a way to pull out whole columns."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from bench.core.arrays import Array
from bench.core.errors import BenchError

from .clues import Form, Sample
from .columns import Columns, Places
from .layout import MARKERS, SAMPLE_ROWS, SEPARATORS, Layout, NoRows, infer
from .rows import SPACES, Block, blocks

_NEVER_EMPTY = ("source", "target", "node", "time")
_NAMING = ("source", "target", "node", "label")


@dataclass
class Table:
    name: str
    header: list[str]
    width: int
    rows: list[list[str]]
    pull: Callable[[Places], Columns]
    first_line: str = ""

    @cached_property
    def samples(self) -> list[Sample]:
        rows = [row for row in self.rows if row != self.header]
        return [
            Sample(place, heading, [row[place] for row in rows if place < len(row) and row[place]])
            for place, heading in enumerate(_padded(self.header, self.width))
        ]


def _padded(header: list[str], width: int) -> list[str]:
    return header + [""] * (width - len(header))


def _mask(values: Any) -> Array:
    return values.to_numpy(zero_copy_only=False)


def _select(
    block: Block, layout: Layout, places: Places, name: str, dropped: Counter[str]
) -> tuple[Array, dict[str, Any]]:
    cells, offsets = pc.utf8_trim_whitespace(block.cells.flatten()), _mask(block.cells.offsets)
    cells = pa.concat_arrays([cells, pa.array([""])])  # what a short row has in its missing columns
    starts, widths = offsets[:-1], np.diff(offsets)
    filled = np.concatenate([[0], np.cumsum((_mask(pc.binary_length(cells)) > 0).astype(np.int32), dtype=np.int32)])

    def column(place: int) -> Any:
        return cells.take(np.where(place < widths, starts + place, len(cells) - 1))

    first, chosen = column(0), {role: column(place) for role, place in places.items()}
    beyond = filled[offsets[1:]] > filled[starts + np.minimum(widths, layout.width)]
    lacking = {role: _mask(pc.equal(chosen[role], "")) for role in _NEVER_EMPTY if role in chosen}
    broken = np.logical_or.reduce([beyond, *lacking.values()])
    if layout.separator == SPACES and "time" in chosen:  # with a cell missing, the others would shift
        broken |= widths < layout.width
    skipped = {"empty row": filled[offsets[1:]] == filled[starts], "comment": np.zeros(len(starts), bool)}
    marked = np.flatnonzero(np.logical_or.reduce([_mask(pc.starts_with(first, marker)) for marker in MARKERS]))
    # `#tag` in an ordinary row may be a node's name; `# words` is a comment.
    skipped["comment"][marked] = broken[marked] | _mask(
        pc.match_substring_regex(first.take(marked), r"^(#|%|//)(\W|$)")
    )
    if layout.header:
        again = (
            _mask(pc.equal(chosen[role], layout.header[place]))
            for role, place in places.items()
            if place < len(layout.header)
        )
        skipped["repeated header"] = np.logical_and.reduce(list(again))
    kept = ~np.logical_or.reduce(list(skipped.values()))
    dropped.update({reason: int(rows.sum()) for reason, rows in skipped.items() if rows.any()})
    if (broken & kept).any():
        row = int(np.argmax(broken & kept))
        absent = [role for role, rows in lacking.items() if rows[row]]
        fault = f"has no {absent[0]}" if absent else f"has {widths[row]} cells where others have {layout.width}"
        text = layout.separator.join(block.cells[row].as_py())
        raise BenchError(f"{name}, line {block.lines[row]}: the row {text[:80]!r} {fault}.")
    return block.lines[kept], {role: values.filter(kept) for role, values in chosen.items()}


def from_text(text: str, form: Form, name: str) -> Table:
    layout = infer(text, form, name)

    def pull(places: Places) -> Columns:
        dropped = Counter({"title": layout.titles})
        rows = blocks(text, layout.separator, layout.first_line, name)
        parts = [_select(block, layout, places, name, dropped) for block in rows]
        lines = np.concatenate([part[0] for part in parts])
        if not len(lines):
            raise NoRows(f"{name} has no rows.")
        cells = {role: pa.chunked_array([part[1][role] for part in parts]) for role in places}
        for role in [role for role in cells if role.startswith("clock")]:
            cells["time"] = pc.binary_join_element_wise(cells["time"], cells.pop(role), " ")
        inferred = {"separator": SEPARATORS[layout.separator], "header": ", ".join(layout.header[:8]) or "none"}
        headings = _padded(layout.header, layout.width)
        return Columns(name, cells, lambda row: f"{name}, line {lines[row]}", places, headings, dropped, inferred)

    return Table(name, layout.header, layout.width, layout.sample, pull, text[:200].partition("\n")[0])


def _cells(values: pd.Series, role: str, columns: Columns) -> Any:
    if role in _NEVER_EMPTY and values.isna().any():
        raise BenchError(f"{columns.place(int(values.isna().argmax()))}: the row has no {role}.")
    if role in _NAMING and values.dtype.kind == "f" and (values.dropna() % 1 == 0).all():
        # Ids that have been through floats must match those that have not.
        if (rounded := (values.abs() > 2 ** (24 if values.dtype.itemsize == 4 else 53)).fillna(False)).any():
            raise BenchError(
                f"{columns.place(int(rounded.argmax()))}: the {role} is a float too large to be exact. "
                "Read the ids as text or as integers."
            )
        values = values.astype("Int64")
    values = values if values.dtype.kind in "iufM" else values.astype("str")
    cells = pa.Table.from_pandas(values.to_frame("x"), preserve_index=False)["x"]
    return pc.fill_null(cells.cast(pa.string()), "") if role in _NAMING or values.dtype.kind not in "iufM" else cells


def from_frame(frame: pd.DataFrame, form: Form, name: str) -> Table:
    header, blank = [str(word) for word in frame.columns], frame.isna().all(axis=1).to_numpy()
    numbers, frame = np.flatnonzero(~blank), frame[~blank]
    if frame.empty or len(header) < len(form.required):
        kind = NoRows if frame.empty else BenchError
        raise kind(f"{name} needs rows with the columns {', '.join(form.required)}.")

    def pull(places: Places) -> Columns:
        dropped = Counter({"empty row": int(blank.sum())})
        columns = Columns(name, {}, lambda row: f"{name}, row {numbers[row] + 1}", places, header, dropped)
        columns.cells = {role: _cells(frame.iloc[:, place], role, columns) for role, place in places.items()}
        for role in [role for role in places if role.startswith("clock")]:
            parts = (columns.cells["time"].cast(pa.string()), columns.cells.pop(role))
            columns.cells["time"] = pc.binary_join_element_wise(*parts, " ")
        return columns

    some = frame.iloc[:: len(frame) // SAMPLE_ROWS + 1]
    return Table(name, header, len(header), some.astype("str").fillna("").to_numpy().tolist(), pull)
