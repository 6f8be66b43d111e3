"""What the field's own formats say beyond their columns: KONECT's first line, JODIE's header, DyGLib's arrays."""

import re

import numpy as np
import pyarrow as pa

from bench.core.arrays import Array
from bench.core.errors import BenchError

from . import features
from .columns import Columns, Places
from .containers import Member
from .formats import matrix_of
from .options import DataOptions
from .tables import Table
from .values import numbers

DYGLIB_TABLE = re.compile(r"(ml_.+)\.csv(\.gz)?")


def _konect(table: Table) -> tuple[str, ...]:
    """Its kind of graph, and of edge."""
    match = re.match(r"% *(sym|asym|bip)\b *(\w*)", table.first_line)
    return match.groups() if match else ("", "")


def _is_dyglib(header: list[str]) -> bool:
    return {"u", "i", "ts", "label"} <= set(header)


def places(table: Table, taken: Places) -> Places:
    if not _konect(table)[0] or table.width != 4 or table.header:
        return {}
    weighed = _konect(table)[1] != "dynamic" and taken.get("label") != 2
    return {"source": 0, "target": 1, "time": 3} | ({"weight": 2} if weighed else {})


def brought(table: Table, options: DataOptions, taken: Places) -> Places:
    """The columns that a format brings without being asked."""
    found: Places = {}
    if _konect(table)[1] == "dynamic" and table.width == 4 and taken.get("label") != 2:
        return {"change": 2}
    if table.header[3:4] == ["state_label"]:  # JODIE
        found["state"] = 3
        if options.event_features is None and not any(role.startswith("feature") for role in taken):
            found |= {f"value {place + 1}": place for place in range(4, table.width) if table.samples[place].is_numbers}
    elif _is_dyglib(table.header):
        found["state"] = table.header.index("label")
        found |= {"index": table.header.index("idx")} if "idx" in table.header else {}
    if options.event_labels is not None or "label" in taken:
        found.pop("state", None)
    return {role: place for role, place in found.items() if place not in taken.values()}


def are_apart(source: Array, target: Array) -> bool:
    """DyGLib and PyTorch Geometric number the second side after the first."""
    return bool(len(source) > 2 and source.max() < target.min())


def two_classes(values: Array) -> Array | None:
    """Labels that a format brings. Most files fill the column with zeros."""
    return values.astype(np.int8) if set(np.unique(values)) == {0, 1} else None


def apply(columns: Columns, table: Table) -> None:
    """Turn the columns that were brought into labels and features, and settle the sides."""
    if "state" in columns.cells:
        columns.event_labels = two_classes(numbers(columns, "state"))
        if columns.event_labels is None:
            del columns.places["state"]
        else:
            columns.inferred["to find"] = f"{columns.title('state')} = 1"
    if roles := columns.having("value"):
        columns.features = features.unpadded(features.encoded(columns, roles))
    if _konect(table)[0]:
        columns.bipartite = _konect(table)[0] == "bip"
    elif _is_dyglib(table.header):
        columns.bipartite = are_apart(numbers(columns, "source"), numbers(columns, "target"))


def dyglib_arrays(columns: Columns, table: Member, beside: list[Member], options: DataOptions) -> Columns | None:
    """Add the events' features from ml_NAME.npy, and return the nodes' from ml_NAME_node.npy."""
    match = DYGLIB_TABLE.fullmatch(table.path.name)
    if not match or "index" not in columns.cells:
        return None
    files = {file.path.name.removesuffix(".gz"): file for file in beside if file.path.parent == table.path.parent}
    if (file := files.get(f"{match[1]}.npy")) and options.event_features is None and not columns.having("feature"):
        matrix, rows = features.unpadded(matrix_of(file)), numbers(columns, "index")
        if (faulty := ~((rows >= 0) & (rows < len(matrix)))).any():
            columns.refuse(faulty, "index", f"is not a row of {file.name}, which has {len(matrix):,}.")
        columns.features = features.checked(matrix[rows.astype(int)], file.name)
    if (file := files.get(f"{match[1]}_node.npy")) and (matrix := features.unpadded(matrix_of(file))).size:
        return numbered_nodes(matrix[1:], file.name, first=1)  # row 0 is padding
    return None


def numbered_nodes(matrix: Array, name: str, first: int = 0) -> Columns:
    """Features whose row is the node's id."""
    if matrix.dtype.kind not in "biuf":
        raise BenchError(f"{name} must hold numbers.")
    nodes = pa.chunked_array([first + np.arange(len(matrix))]).cast(pa.string())
    return Columns(
        name, {"node": nodes}, lambda row: f"{name}, row {first + row}", features=features.checked(matrix, name)
    )
