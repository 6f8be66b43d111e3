"""What users say about nodes, in a second file or table: their labels and their features."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from bench.core.arrays import Array
from bench.core.errors import BenchError, existing
from bench.core.events import NodeFeatures
from bench.core.graph import UNLABELLED, TemporalGraph

from . import features
from .clues import FEATURES, LABELS, PERIODS, Form, named_columns, says
from .columns import Columns
from .containers import Member, only_file
from .conventions import numbered_nodes
from .formats import matrix_of, table_of
from .options import DataOptions
from .tables import Table, from_frame
from .times import times
from .values import as_names


def _table(given: Any, form: Form, name: str) -> Table:
    if isinstance(given, Member):
        return table_of(given, form)
    if not isinstance(given, pd.DataFrame):
        hint = " For a label per event, use event_labels=COLUMN." * (form is LABELS)
        raise BenchError(f"{name} must be a file, a mapping or a DataFrame, not a {type(given).__name__}.{hint}")
    return from_frame(given, form, f"the {name.replace('_', ' ')}")


def read_labels(given: Any, whole: bool = True) -> Columns:
    """Unless `whole` is unset, values beyond a node's label count as dropped."""
    if isinstance(given, Mapping | pd.Series):
        given = pd.DataFrame(list(given.items()), columns=["node", "label"])
    table = _table(only_file(existing(given)) if isinstance(given, str | Path) else given, LABELS, "labels")
    places = named_columns(table.header, LABELS)
    unnamed = [place for place, heading in enumerate(table.header) if not heading]
    free = [place for place in range(table.width) if place not in (*places.values(), *unnamed)]
    missing = [role for role in LABELS.required if role not in places]
    if missing and (len(free) < len(missing) or (places and len(free) > len(missing))):
        raise BenchError(
            f"{table.name}: no column of {', '.join(table.header)} is clearly the {missing[0]}. Rename it."
        )
    if not places and table.width == 3 and table.samples[2].could_be_time:
        raise BenchError(f"{table.name}: three columns and no header. Add one, such as node,label,time.")
    further = [
        place for place in free[len(missing) :] if not places or says(table.samples[place].heading, "label class")
    ]
    places |= dict(zip(missing, free, strict=False))
    columns = table.pull(places | {f"label {place}": place for place in further * whole})
    columns.dropped.clear()
    for role in columns.having("label"):
        filled = pc.not_equal(columns.cells.pop(role).cast("string"), "")
        columns.dropped["value after a node's first label"] += pc.sum(filled).as_py() or 0
    return columns


def _feature_frame(given: Any) -> Any:
    """A table whose nodes are a column."""
    if isinstance(given, Mapping | pd.Series):
        nodes, rows = list(given.keys()), [row for _, row in given.items()]
        rows = [row if isinstance(row, Mapping) else np.atleast_1d(np.asarray(row, object)).tolist() for row in rows]
        if len({len(row) for row in rows if isinstance(row, list)}) > 1:
            raise BenchError("node_features must give each node the same number of values.")
        return pd.DataFrame(rows).assign(node=nodes)
    if isinstance(given, pd.DataFrame) and "node" not in named_columns([*map(str, given.columns)], FEATURES):
        if not given.index.equals(pd.RangeIndex(len(given))) or given.index.name:
            return given.reset_index(names=["node", *given.index.names[1:]])
        if given.shape[1] and given.dtypes.iloc[0].kind in "biuf":
            raise BenchError("node_features has no column `node`. If its row numbers are the nodes, name its index.")
    return given


def read_features(given: Any) -> Columns:
    if isinstance(given, str | Path):
        given = only_file(existing(given))
        if ".npy" in given.path.suffixes:
            return numbered_nodes(matrix_of(given), given.name)
    elif hasattr(given, "__array__") and not isinstance(given, pd.DataFrame | pd.Series):
        return numbered_nodes(np.asarray(given), "node_features")
    table = _table(_feature_frame(given), FEATURES, "node_features")
    places = {"node": 0} | named_columns(table.header, FEATURES)
    if "time" in places:
        nodes, heading = table.pull({"node": places["node"]}).cells["node"], table.header[places["time"]].lower()
        # Where each node has one row, `year` describes it.
        if heading != "snapshot" and says(heading, PERIODS) and len(nodes.unique()) == len(nodes):
            del places["time"]
    described = [
        column
        for column in table.samples
        if column.place not in places.values() and (column.heading or column.place >= len(table.header))
    ]
    if not described:
        raise BenchError(f"{table.name} has no column of features.")
    columns = table.pull(places | {f"feature {column.title}": column.place for column in described})
    columns.features = features.encoded(columns, columns.having("feature"))
    columns.dropped.clear()
    return columns


def _rows(columns: Columns, dated: bool, options: DataOptions) -> pd.DataFrame:
    frame = pd.DataFrame({"node": as_names(columns.cells["node"]).to_pandas(), "time": -np.inf})
    if "time" in columns.cells:
        moments = times(columns, options if dated and not columns.indexed else replace(options, times="numbers"))
        if moments.dated != dated and not columns.indexed and moments.values.max() < 1e8:
            raise BenchError(
                f"{columns.name}: its times are numbers and the edges' are dates. "
                "For indices, name the column `snapshot`."
            )
        frame["time"] = moments.values
    return frame


def _known(graph: TemporalGraph, frame: pd.DataFrame, columns: Columns, what: str, absent: str) -> pd.DataFrame:
    """The rows whose node is in the graph, with its number, in order of time."""
    if (clash := frame.duplicated(["node", "time"])).any():
        rows = np.arange(len(columns)) == clash.idxmax()
        columns.refuse(rows, "node", f"has two {what}. If they change, add a `time` or `snapshot` column.")
    nodes = pd.DataFrame({"node": graph.names, "number": np.arange(len(graph.names))})
    if graph.target_side is not None:  # an id that both sides use means the source, unless it says `target:`
        prefixed = nodes.assign(node=np.where(graph.target_side, "target:", "source:") + nodes["node"])
        nodes = pd.concat([nodes.iloc[np.argsort(graph.target_side, kind="stable")], prefixed]).drop_duplicates("node")
    known = frame.reset_index(names="row").merge(nodes, on="node").sort_values(["time", "number"])
    if known.empty:
        raise BenchError(
            f"{columns.name} has {what} for no node of the graph: "
            f"it has {frame['node'].iloc[0]!r}, the graph {graph.names[0]!r}."
        )
    dropped = {absent: frame["node"].nunique() - known["node"].nunique(), **columns.dropped}
    graph.notes["dropped"] |= {reason: count for reason, count in dropped.items() if count}
    return known


def with_labels(graph: TemporalGraph, labels: Columns, options: DataOptions) -> TemporalGraph:
    """A label with a time holds from the snapshot that reaches it."""
    frame = _rows(labels, graph.notes["dated"], options).assign(label=as_names(labels.cells["label"]).to_pandas())
    known = _known(graph, frame.drop_duplicates(), labels, "labels", "labelled node with no edge")
    classes = sorted(set(known["label"]) - {""})
    if not classes:
        raise BenchError(f"{labels.name}: the label column is empty.")
    last_times = np.concatenate([[-np.inf], graph.events.time])[graph.bounds[1:]]
    snapshots = np.searchsorted(np.arange(len(graph)) if labels.indexed else last_times, known["time"])
    codes = known["label"].map({name: code for code, name in enumerate(classes)}).fillna(UNLABELLED)
    rows = np.column_stack([snapshots, known["number"], codes]).astype(np.int32)
    return replace(graph, truth=replace(graph.truth, classes=classes, labels=rows))


def with_features(graph: TemporalGraph, given: Columns, options: DataOptions) -> TemporalGraph:
    assert given.features is not None
    known = _known(
        graph, _rows(given, graph.notes["dated"], options), given, "sets of features", "node with features and no edge"
    )
    time: Array = known["time"].to_numpy()
    if given.indexed:
        first_times = np.append(graph.events.time, np.inf)[graph.bounds]
        time = first_times[np.searchsorted(np.arange(len(graph)), time)]
    values = given.features[known["row"].to_numpy()]
    return replace(graph, node_features=NodeFeatures(known["number"].to_numpy(np.int32), time, values))
