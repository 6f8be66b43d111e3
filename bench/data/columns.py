"""Pulls the wanted columns out of a file or a table, and remembers where each row came from."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NoReturn

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from bench.core.arrays import Array
from bench.core.errors import BenchError

from . import layout as layouts
from .layout import MARKERS, SEPARATORS, Form, Layout
from .rows import SPACES, Block, blocks, decode, read_bytes


@dataclass
class Columns:
    """Arrow columns by role."""

    name: str
    cells: dict[str, Any]
    # Where a row stands, such as "edges.csv, line 7".
    place: Callable[[int], str]
    dropped: Counter[str] = field(default_factory=Counter)
    inferred: dict[str, str] = field(default_factory=dict)
    bipartite: bool = False
    # Whether the time column is headed `snapshot`.
    indexed: bool = False
    features: Array | None = None
    event_labels: Array | None = None

    def refuse(self, faulty: Any, role: str, fault: str) -> NoReturn:
        row = int(np.argmax(faulty))
        raise BenchError(f"{self.place(row)}: the {role} {self.cells[role][row].as_py()!r} {fault}")


def _is_indexed(header: list[str], places: dict[str, int]) -> bool:
    return [word.lower() for word in header[places.get("time", len(header)) :][:1]] == ["snapshot"]


def _mask(values: Any) -> Array:
    return values.to_numpy(zero_copy_only=False)


def _select(block: Block, layout: Layout, form: Form, name: str, dropped: Counter[str]) -> tuple[Array, dict[str, Any]]:
    cells, offsets = pc.utf8_trim_whitespace(block.cells.flatten()), _mask(block.cells.offsets)
    cells = pa.concat_arrays([cells, pa.array([""])])  # what a short row has in its missing columns
    starts, widths = offsets[:-1], np.diff(offsets)
    filled = np.concatenate([[0], np.cumsum(_mask(pc.binary_length(cells)) > 0)])

    def column(place: int) -> Any:
        return cells.take(np.where(place < widths, starts + place, len(cells) - 1))

    first, chosen = column(0), {role: column(place) for role, place in layout.columns.items()}
    beyond = filled[offsets[1:]] > filled[starts + np.minimum(widths, layout.width)]
    lacking = {role: _mask(pc.equal(chosen[role], "")) for role in form.required if role != "label"}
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
            for role, place in layout.columns.items()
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


def from_text(text: str, form: Form, name: str, given: str | None = None) -> Columns:
    text = text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
    layout = layouts.infer(text, form, name, given)
    dropped = Counter({"title": layout.titles})
    parts = [
        _select(block, layout, form, name, dropped) for block in blocks(text, layout.separator, layout.first_line, name)
    ]
    lines = np.concatenate([part[0] for part in parts])
    cells = {role: pa.chunked_array([part[1][role] for part in parts]) for role in layout.columns}
    if "clock" in cells:
        cells["time"] = pc.binary_join_element_wise(cells["time"], cells.pop("clock"), " ")
    inferred = {
        "separator": SEPARATORS[layout.separator],
        "header": ", ".join(layout.header[:8]) or "none",
        "columns": f"{layout.describe()}, from line {layout.first_line}",
    }
    indexed = _is_indexed(layout.header, layout.columns)
    return Columns(name, cells, lambda row: f"{name}, line {lines[row]}", dropped, inferred, layout.bipartite, indexed)


def from_frame(frame: pd.DataFrame, form: Form, name: str, given: str | None = None) -> Columns:
    header, blank = [str(word) for word in frame.columns], frame.isna().all(axis=1).to_numpy()
    numbers, frame = np.flatnonzero(~blank), frame[~blank]
    if len(header) < len(form.required) or frame.empty:
        raise BenchError(f"{name} needs rows with the columns {', '.join(form.required)}.")
    if given:
        places = layouts.given_columns(given, header, form)
    else:
        sample = [[str(cell) for cell in row] for row in frame.head(2000).itertuples(index=False)]
        places = layouts.header_columns(header, sample, len(header), form, name)
    if max(places.values()) >= len(header):
        raise BenchError(f"--columns {given} names more columns than the {len(header)} of {name}.")
    columns = Columns(name, {}, lambda row: f"{name}, row {numbers[row] + 1}", Counter({"empty row": int(blank.sum())}))
    for role, place in places.items():
        values = frame.iloc[:, place]
        if role in form.required and role != "label" and values.isna().any():
            raise BenchError(f"{columns.place(int(values.isna().argmax()))}: the row has no {role}.")
        cells = pa.chunked_array(
            pa.Table.from_pandas((values if values.dtype.kind in "iufM" else values.astype("str")).to_frame("x"))["x"]
        )
        columns.cells[role] = cells if role in ("time", "weight") else pc.fill_null(cells.cast(pa.string()), "")
    columns.indexed = _is_indexed(header, places)
    columns.inferred["columns"] = ", ".join(f"{header[place]} as {role}" for role, place in places.items())
    return columns


def from_file(path: Path, form: Form, given: str | None = None) -> Columns:
    if path.suffix.lower() not in (".parquet", ".pq"):
        return from_text(decode(read_bytes(path), str(path)), form, str(path), given)
    try:
        frame = pd.read_parquet(path)
    except pa.ArrowException as error:
        raise BenchError(f"Cannot read {path}: {error}") from None
    return from_frame(frame, form, str(path), given)
