"""Reads graphs that are in memory: networkx's, matrices, arrays of edges, and PyTorch Geometric's.

They are known by their attributes, so that none of those libraries is imported.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse

from bench.core.arrays import Array, pair_keys
from bench.core.errors import BenchError

from . import conventions, features
from .assembling import Source
from .clues import PART
from .columns import Columns
from .layout import NoRows
from .options import DataOptions
from .parts import as_snapshots, joined
from .roles import edge_roles
from .tables import from_frame


def _array(values: Any) -> Any:
    if hasattr(values, "detach"):
        values = values.detach().cpu()
        return values.to_dense().numpy() if values.is_sparse else values.numpy()
    return values


def _part(graph: Any, name: str) -> Any:
    return _array(getattr(graph, name, None))


def _columns(name: str, **values: Any) -> Columns:
    """Columns whose roles are certain."""
    frame = pd.DataFrame({role: column for role, column in values.items() if column is not None})
    columns = from_frame(frame, PART, name).pull({role: place for place, role in enumerate(frame)})
    columns.places, columns.headings = {}, []
    return columns


def _event_features(values: Array | None, count: int, name: str, options: DataOptions) -> Array | None:
    if values is None or options.event_features == "none":
        return None
    if len(values) != count:
        raise BenchError(f"{name} has {count:,} edges, and features for {len(values):,}.")
    return features.checked(values, name)


def _from_pairs(pairs: Array, graph: Any, name: str, options: DataOptions) -> Columns:
    source, target = pairs
    rows = np.arange(len(source))
    forth, back = np.sort(pair_keys(source, target, True)), np.sort(pair_keys(target, source, True))
    if not (options.directed or options.bipartite) and np.array_equal(forth, back):
        rows = np.flatnonzero(source <= target)  # or each edge would count twice
    weight = _part(graph, "edge_weight")
    columns = _columns(name, source=source[rows], target=target[rows], weight=None if weight is None else weight[rows])
    matrix = _event_features(_part(graph, "edge_attr"), len(source), name, options)
    columns.features = None if matrix is None else matrix[rows]
    return columns


def _edge_axis(graphs: Sequence[Any]) -> int | None:
    """The axis of length 2, if all are arrays of node numbers. An adjacency matrix has no such shape or values."""
    if not all(isinstance(graph, np.ndarray) and graph.ndim == 2 for graph in graphs):
        return None
    filled = [graph for graph in graphs if graph.size]
    if all(graph.dtype.kind in "iu" for graph in filled) and any(graph.max() > 1 for graph in filled):
        return next((axis for axis in (0, 1) if all(graph.shape[axis] == 2 for graph in graphs)), None)
    return None


def _snapshot(graph: Any, name: str, axis: int | None, options: DataOptions) -> Columns:
    if isinstance(graph, pd.DataFrame):
        table = from_frame(graph, PART, name)
        return table.pull(edge_roles(table, PART, options))
    if (pairs := _part(graph, "edge_index")) is not None:
        return _from_pairs(pairs, graph, name, options)
    if axis is not None:
        return _from_pairs((graph.T if axis else graph).astype(np.int64), None, name, options)
    if (sparse.issparse(graph) or isinstance(graph, np.ndarray)) and graph.ndim == 2:
        matrix = sparse.coo_array(graph, copy=True)
        matrix.eliminate_zeros()
        whole = options.directed or options.bipartite
        if not whole and matrix.shape[0] == matrix.shape[1] and not (matrix != matrix.T).nnz:
            matrix = sparse.triu(matrix)  # or each edge would count twice
        return _columns(name, source=matrix.row, target=matrix.col, weight=matrix.data.astype(float))
    if not hasattr(graph, "edges"):
        raise BenchError(
            f"{name.capitalize()} is a {type(graph).__name__}, not a graph, a matrix, an array of edges or a Data."
        )
    edges = [(str(u), str(v), weight) for u, v, weight in graph.edges(data="weight", default=1)]
    edges += [(v, u, weight) for u, v, weight in edges] if options.directed and not graph.is_directed() else []
    return _columns(name, **pd.DataFrame(edges, columns=["source", "target", "weight"]).to_dict("series"))


def _changes(graphs: Sequence[Any], attribute: str) -> tuple[Columns, Array] | None:
    """The rows of a node attribute that differ from the snapshot before, with their nodes and times."""
    nodes, moments, rows, before = [], [], list[Array](), np.empty((0, 0))
    for index, graph in enumerate(graphs):
        values = _part(graph, attribute)
        if values is None or not np.ndim(values) or len(values) != getattr(graph, "num_nodes", None):
            continue
        values = values.reshape(len(values), -1)
        if rows and values.shape[1] != before.shape[1]:
            raise BenchError(f"Snapshot {index}: `{attribute}` has {values.shape[1]} columns, not {before.shape[1]}.")
        changed, common = np.ones(len(values), bool), min(len(values), len(before))
        if common:
            changed[:common] = (values[:common] != before[:common]).any(axis=1)
        nodes.append(np.flatnonzero(changed))
        moments.append(np.full(changed.sum(), index))
        rows.append(values[changed])
        before = values
    if not rows:
        return None
    return _columns(f"`{attribute}`", node=np.concatenate(nodes), time=np.concatenate(moments)), np.concatenate(rows)


def from_list(graphs: Sequence[Any], options: DataOptions) -> Source:
    graphs = [_array(graph) if hasattr(graph, "is_sparse") else graph for graph in graphs]
    axis, parts = _edge_axis(graphs), list[Columns | None]()
    matrices = [graph for graph in graphs if axis is None and (sparse.issparse(graph) or isinstance(graph, np.ndarray))]
    oblong = any(matrix.shape[0] != matrix.shape[-1] for matrix in matrices)
    sided = replace(options, bipartite=True) if oblong and options.bipartite is None else options
    for index, graph in enumerate(graphs):
        parts.append(None)
        with suppress(NoRows):
            parts[index] = _snapshot(graph, f"snapshot {index}", axis, sided)
    whole = joined("the list", parts)
    whole.bipartite = oblong
    source = as_snapshots(whole, parts)
    if found := _changes(graphs, "x"):
        found[0].features = features.checked(found[1], "`x`")
        source = source._replace(node_features=found[0])
    if (found := _changes(graphs, "y")) and found[1].dtype.kind in "iub" and found[1].shape[1] == 1:
        classes = found[1][:, 0].astype(int)
        found[0].cells["label"] = pa.chunked_array([np.where(classes < 0, "", classes.astype(str))])
        source = source._replace(labels=found[0])
    return source


def from_temporal_data(data: Any, options: DataOptions) -> Source:
    source, target, time = (_part(data, name) for name in ("src", "dst", "t"))
    if time is None:
        raise BenchError("A TemporalData needs `src`, `dst` and `t`. For snapshots, give a list of Data.")
    columns = _columns("the TemporalData", source=source, target=target, time=time)
    columns.bipartite = conventions.are_apart(source, target)
    if (matrix := _event_features(_part(data, "msg"), len(time), columns.name, options)) is not None:
        columns.features = features.unpadded(matrix)
    if (labels := _part(data, "y")) is not None and labels.size == len(time) and options.event_labels != "none":
        columns.event_labels = conventions.two_classes(labels.ravel())
        columns.inferred |= {} if columns.event_labels is None else {"to find": "y = 1"}
    nodes = _part(data, "x")
    return Source(columns, node_features=None if nodes is None else conventions.numbered_nodes(nodes, "`x`"))
