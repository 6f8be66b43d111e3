"""Reads users' data in each form that it comes in: a file, a folder, a table, or a list of graphs."""

import re
import tarfile
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse

from bench.core.errors import BenchError, existing
from bench.core.graph import TemporalGraph

from .assembling import assemble
from .columns import Columns, from_file, from_frame, from_text
from .cutting import MAX_SNAPSHOTS
from .layout import EDGES as TIMED_EDGES
from .layout import LABELS, UNTIMED_EDGES
from .options import DataOptions
from .rows import decode, read_bytes, tar_members


def joined(name: str, parts: Sequence[Columns | None]) -> Columns:
    """One list of events from a list of edges per snapshot. None stands for an empty snapshot."""
    filled = {index: part for index, part in enumerate(parts) if part}
    if not filled or len(parts) > MAX_SNAPSHOTS:
        raise BenchError(f"{name} must have some edges, in at most {MAX_SNAPSHOTS:,} snapshots.")
    sizes, some = [len(part.cells["source"]) for part in filled.values()], list(filled.values())
    roles = [role for role in ("source", "target", "weight") if any(role in part.cells for part in some)]
    cells = {
        role: pa.chunked_array(
            chunk.cast(pa.string())
            for part, size in zip(some, sizes, strict=True)
            for chunk in part.cells.get(role, pa.chunked_array([np.ones(size)])).chunks
        )
        for role in roles
    }
    cells["time"], starts = pa.chunked_array([np.repeat(list(filled), sizes)]), np.cumsum([0, *sizes])

    def place(row: int) -> str:
        part = int(np.searchsorted(starts, row, "right")) - 1
        return some[part].place(row - starts[part])

    return Columns(name, cells, place, sum((part.dropped for part in some), Counter()), some[0].inferred)


def snapshot_file(data: bytes, name: str, given: str | None = None) -> Columns | None:
    text = decode(data, name)
    rows = re.findall(r"^\s*[^#%\s].*", text[:65536], re.M)
    only_header = len(rows) == 1 and re.match(r"\W*(source|src|from)\b", rows[0], re.I)
    return from_text(text, UNTIMED_EDGES, name, given) if rows and not only_header else None


def _in_order(names: Iterable[str], where: Path) -> list[str]:
    """The files of a folder or an archive, one per snapshot, in order of time."""

    def natural(name: str) -> list[Any]:
        return [int(part) if part.isdecimal() else part.lower() for part in re.split(r"(\d+)", name)]

    names = sorted((name for name in names if not name.lower().startswith((".", "readme", "licen"))), key=natural)
    if len(shapes := {re.sub(r"\d+", "N", name.lower()): name for name in names}) > 1:
        raise BenchError(
            f"{where}: the order of {' and '.join(list(shapes.values())[:2])} is unclear. "
            "It must hold one file per snapshot, named alike and numbered in order of time."
        )
    if any(re.search(r"(?<!\d)\d\d?[-_.]\d\d?[-_.]\d{4}", name) for name in names):
        raise BenchError(f"{where}: put the year first in the files' names, so that their order is that of time.")
    return names


def _folder(folder: Path, options: DataOptions, labels: Any) -> list[Columns | None]:
    label_file = Path(labels).resolve() if isinstance(labels, str | Path) else None
    names = (path.name for path in folder.iterdir() if path.is_file() and path.resolve() != label_file)
    return [
        from_file(path, UNTIMED_EDGES, options.columns)
        if path.suffix.lower() == ".parquet"
        else snapshot_file(read_bytes(path), str(path), options.columns)
        for path in map(folder.joinpath, _in_order(names, folder))
    ]


def _archive(path: Path, options: DataOptions) -> list[Columns | None]:
    try:
        members = dict(tar_members(path))
    except (tarfile.TarError, EOFError) as error:
        raise BenchError(f"Cannot read {path}: {error}") from None
    return [snapshot_file(members.pop(name), name, options.columns) for name in _in_order(members, path)]


def _edges_of(graph: Any, index: int, directed: bool) -> Columns | None:
    roles = ["source", "target", "weight"]
    if sparse.issparse(graph) or isinstance(graph, np.ndarray):
        matrix = sparse.coo_array(graph, copy=True)
        matrix.eliminate_zeros()
        if directed is False and matrix.shape[0] == matrix.shape[1] and not (matrix != matrix.T).nnz:
            matrix = sparse.triu(matrix)  # or each edge would count twice
        frame = pd.DataFrame(dict(zip(roles, (matrix.row, matrix.col, matrix.data.astype(float)), strict=True)))
    elif hasattr(graph, "is_directed"):
        edges = [(str(u), str(v), weight) for u, v, weight in graph.edges(data="weight", default=1)]
        edges += [(v, u, weight) for u, v, weight in edges] if directed and not graph.is_directed() else []
        frame = pd.DataFrame(edges, columns=roles)
    else:
        raise BenchError(f"Snapshot {index} is a {type(graph).__name__}, not a networkx graph or a scipy matrix.")
    return from_frame(frame, UNTIMED_EDGES, f"snapshot {index}") if len(frame) else None


def _labels(labels: Any) -> Columns | None:
    if labels is None or isinstance(labels, Columns):
        return labels
    if isinstance(labels, str | Path):
        return from_file(existing(labels), LABELS)
    if isinstance(labels, Mapping | pd.Series):
        labels = pd.DataFrame(list(labels.items()), columns=["node", "label"])
    if not isinstance(labels, pd.DataFrame):
        raise BenchError(f"labels must be a file, a mapping or a DataFrame, not a {type(labels).__name__}.")
    return from_frame(labels, LABELS, "the labels")


def read(source: Any, options: DataOptions, labels: Any = None) -> TemporalGraph:
    if isinstance(source, str | Path):
        source = existing(source)
        packed = source.name.lower().endswith((".tar", ".tar.gz", ".tgz"))
        if source.is_file() and not packed:
            return assemble(from_file(source, TIMED_EDGES, options.columns), options, _labels(labels))
        name, parts = str(source), _archive(source, options) if packed else _folder(source, options, labels)
    elif isinstance(source, pd.DataFrame):
        return assemble(from_frame(source, TIMED_EDGES, "the table", options.columns), options, _labels(labels))
    elif isinstance(source, list | tuple):
        shapes = {graph.shape for graph in source if hasattr(graph, "shape")}
        options = replace(options, bipartite=options.bipartite or any(shape[0] != shape[-1] for shape in shapes))
        whole = options.directed or options.bipartite
        name, parts = (
            "the list",
            [_edges_of(graph, index, whole if shapes else options.directed) for index, graph in enumerate(source)],
        )
    else:
        raise BenchError(f"A {type(source).__name__} is not a dataset. Give a path, a DataFrame or a list of graphs.")
    return assemble(joined(name, parts), options, _labels(labels), given=len(parts))
