"""Reads users' data in each form that it comes in: a file, a folder, a table, or graphs in memory."""

from pathlib import Path
from typing import Any

import pandas as pd

from bench.core.errors import BenchError, existing
from bench.core.graph import TemporalGraph

from . import conventions, nodes, objects
from .assembling import Source, assemble
from .clues import EDGES
from .columns import Columns
from .containers import Member, data_files, members, only_file
from .formats import table_of
from .options import DataOptions
from .parts import read_parts
from .roles import edge_roles
from .tables import Table, from_frame


def _edges(table: Table, options: DataOptions) -> Columns:
    columns = table.pull(edge_roles(table, EDGES, options))
    conventions.apply(columns, table)
    return columns


def from_files(files: list[Member], where: str, options: DataOptions) -> Source:
    """One table, DyGLib's table with its arrays, or several parts."""
    tables = [file for file in files if conventions.DYGLIB_TABLE.fullmatch(file.path.name)]
    chosen = tables if len(tables) == 1 else data_files(files)
    if not chosen:
        raise BenchError(f"{where} holds no data.")
    if len(chosen) > 1:
        return read_parts(chosen, where, options)
    columns = _edges(table_of(chosen[0], EDGES), options)
    if chosen[0].name != where:
        columns.inferred = {"file": str(chosen[0].path)} | columns.inferred
    return Source(columns, node_features=conventions.dyglib_arrays(columns, chosen[0], files, options))


def _from_path(path: Path, options: DataOptions, beside: list[Any]) -> Source:
    files = members(path)
    if path.is_dir():
        others = {Path(given).expanduser().resolve() for given in beside if isinstance(given, str | Path)}
        files = [file for file in files if Path(file.name).resolve() not in others]
    elif match := conventions.DYGLIB_TABLE.fullmatch(path.name):
        arrays = (
            path.with_name(match[1] + ending + packed) for ending in (".npy", "_node.npy") for packed in ("", ".gz")
        )
        files += [only_file(array) for array in arrays if array.is_file()]
    return from_files(files, str(path), options)


def _source(data: Any, options: DataOptions, beside: list[Any]) -> Source:
    if isinstance(data, str | Path):
        return _from_path(existing(data), options, beside)
    if isinstance(data, pd.DataFrame):
        return Source(_edges(from_frame(data, EDGES, "the table"), options))
    if isinstance(data, list | tuple):
        source = objects.from_list(data, options)
    elif hasattr(data, "src") or hasattr(data, "edge_index"):
        source = objects.from_temporal_data(data, options)
    else:
        raise BenchError(f"A {type(data).__name__} is not a dataset. Give a path, a DataFrame or a list of graphs.")
    if not source.edges.headings and {options.event_features, options.event_labels} - {None, "none"}:
        raise BenchError("event_features and event_labels name columns, and only files and DataFrames have them.")
    return source


def _is_per_event(labels: Any, data: Any, count: int) -> bool:
    if not isinstance(labels, pd.Series) or len(labels) != count:
        return False
    return isinstance(labels.index, pd.RangeIndex) or (
        isinstance(data, pd.DataFrame) and labels.index.equals(data.index)
    )


def read(data: Any, options: DataOptions, labels: Any = None, node_features: Any = None) -> TemporalGraph:
    """From Python, `labels` and `node_features` may be tables or mappings, which options cannot hold."""
    source = _source(data, options, [labels, node_features])
    if _is_per_event(labels, data, len(source.edges)):
        raise BenchError(
            "labels has a row per event, and must have one per node. For event labels, name their column: "
            "event_labels=COLUMN. If its index does name the nodes, pass labels.to_dict()."
        )
    if labels is not None:
        source = source._replace(labels=labels if isinstance(labels, Columns) else nodes.read_labels(labels))
    if node_features is not None:
        unwanted = isinstance(node_features, str) and node_features == "none"
        source = source._replace(node_features=None if unwanted else nodes.read_features(node_features))
    return assemble(source, options)
