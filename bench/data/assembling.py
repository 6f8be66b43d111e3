"""From columns of names and times to a graph that does not depend on the order of the rows."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from bench.core.arrays import Array, distinct
from bench.core.errors import BenchError
from bench.core.events import Events
from bench.core.graph import UNLABELLED, TemporalGraph, Truth

from . import values
from .columns import Columns
from .cutting import Periods, periods
from .layout import MARKERS
from .options import DataOptions


def _as_names(ids: Any) -> Any:
    """Where all ids are whole numbers, `7.0` is 7 that has been through a column of floats."""
    if pc.any(pc.match_substring(ids, ".0")).as_py() and pc.all(pc.match_substring_regex(ids, r"^\d+(\.0+)?$")).as_py():
        return pc.replace_substring_regex(ids, r"\.0+$", "")
    return ids


def _encoded(columns: Columns) -> tuple[Array, Array, Any]:
    """Sources and targets as positions among the sorted names."""
    ends = pa.chunked_array(columns.cells["source"].chunks + columns.cells["target"].chunks).dictionary_encode()
    spellings = _as_names(ends.chunks[-1].dictionary).dictionary_encode()
    names = spellings.dictionary
    order = pc.sort_indices(names).to_numpy()
    rank = np.argsort(order).astype(np.int32)[spellings.indices.to_numpy()]
    source, target = np.split(np.concatenate([rank[chunk.indices.to_numpy()] for chunk in ends.chunks]), 2)
    return source, target, names.take(order)


def _commented_out(source: Array, target: Array, names: Any) -> Array:
    """`#ann,bob,3` is a row put aside if `ann` is a node and `#ann` is never a target. Else it is a hashtag."""
    bare = pc.replace_substring_regex(names, f"^({'|'.join(MARKERS)})", "")
    aside = pc.and_(pc.not_equal(bare, names), pc.or_(pc.is_in(bare, names), pc.utf8_is_digit(bare)))
    aside = aside.to_numpy(zero_copy_only=False, writable=True)
    aside[target] = False
    return aside[source]


def _orders(events: Events) -> tuple[Array, Array]:
    """Two orders of the rows by time: with ties by source name, target name and weight, and with ties as written."""
    order = np.argsort(events.time)
    time = events.time[order]
    same = time[1:] == time[:-1]
    tied = np.flatnonzero(np.append(same, False) | np.append(False, same))
    written = order.copy()
    rows = np.sort(order[tied])
    written[tied] = rows = rows[np.argsort(events.time[rows], kind="stable")]
    ties = pa.table({name: getattr(events, name)[rows] for name in ("time", "source", "target", "weight")})
    order[tied] = rows[pc.sort_indices(ties, [(name, "ascending") for name in ties.column_names]).to_numpy()]
    return order, written


def _with_labels(
    graph: TemporalGraph, labels: Columns, times: Array, dated: bool, options: DataOptions
) -> TemporalGraph:
    """`times` has the last time of each snapshot. A label with a time holds from the snapshot that reaches it."""
    frame = pd.DataFrame({role: _as_names(labels.cells[role]).to_pandas() for role in ("node", "label")})
    frame["time"] = -np.inf
    if "time" in labels.cells:
        moments = values.times(labels, options.date_order)
        if moments.dated != dated and not labels.indexed and moments.values.max() < 1e8:
            raise BenchError(
                f"{labels.name}: its times are numbers and the edges' are dates. "
                "For indices, name the column `snapshot`."
            )
        frame["time"], times = moments.values, np.arange(len(graph)) if labels.indexed else times
    frame = frame.drop_duplicates()
    if (clash := frame.duplicated(["node", "time"])).any():
        rows = np.arange(len(labels.cells["node"])) == clash.idxmax()
        labels.refuse(rows, "node", "has two labels. If labels change, add a `time` or `snapshot` column.")
    nodes = pd.DataFrame({"node": graph.names, "number": np.arange(len(graph.names))})
    if graph.target_side is not None:  # an id that both sides use means the source
        nodes = nodes.iloc[np.argsort(graph.target_side, kind="stable")].drop_duplicates("node")
    known = frame.merge(nodes, on="node").sort_values(["time", "number"])
    classes = sorted(set(known["label"]) - {""})
    if not classes and len(known):
        raise BenchError(f"{labels.name}: the label column is empty.")
    if not classes:
        raise BenchError(
            f"{labels.name} labels no node of the graph: "
            f"it has {frame['node'].iloc[0]!r}, the graph {graph.names[0]!r}."
        )
    codes = known["label"].map({name: code for code, name in enumerate(classes)}).fillna(UNLABELLED)
    rows = np.column_stack([np.searchsorted(times, known["time"]), known["number"], codes]).astype(np.int32)
    if unused := frame["node"].nunique() - known["node"].nunique():
        graph.notes["dropped"]["labelled node with no edge"] = unused
    return replace(graph, truth=Truth(classes, rows))


def assemble(
    columns: Columns, options: DataOptions, labels: Columns | None = None, given: int | None = None
) -> TemporalGraph:
    """`given` is the number of snapshots, where the times are their indices already."""
    values.require_rows(columns)
    time, dated = values.times(columns, options.date_order)
    weight = (
        values.weights(columns) if options.weighted and "weight" in columns.cells else np.ones(len(time), np.float32)
    )
    source, target, names = _encoded(columns)
    columns.cells.clear()
    pa.default_memory_pool().release_unused()
    bipartite, dropped = options.bipartite or columns.bipartite, +columns.dropped
    events, aside = Events(source, target, time, weight), _commented_out(source, target, names)
    marks = columns.event_labels
    if columns.features is not None:
        events = replace(events, features=columns.features)
    if aside.any():
        events, dropped["comment"] = events.take(~aside), dropped["comment"] + int(aside.sum())
        marks = None if marks is None else marks[~aside]
    events = replace(events, target=events.target + np.int32(len(names) * bipartite))
    del source, target, time, weight
    as_read = {
        "nodes": int(np.count_nonzero(np.bincount(np.concatenate([events.source, events.target])))),
        "events": len(events.time),
    }
    if not len(events.time):
        raise BenchError(f"{columns.name} has only comments.")
    order, written = _orders(events)
    cut = (
        Periods(events.time[order].astype(int), given, "as given")
        if given and not options.snapshots
        else periods(events.time[order], dated, options)
    )

    useless = {"self-loop": events.source == events.target}
    useless["zero weight"] = (events.weight == 0) & ~useless["self-loop"]
    dropped.update({reason: int(rows.sum()) for reason, rows in useless.items() if rows.any()})
    kept = ~np.logical_or(*useless.values())[order]
    if not kept.any():
        raise BenchError(
            f"{columns.name} has no edge between two different nodes. "
            "If its two columns count separately, add --bipartite."
        )
    shown = distinct(cut.numbers[kept]) if options.drop_empty else np.arange(cut.total)
    spelled = np.array(names.to_pylist(), object)

    def graph_of(order: Array, kept: Array) -> TemporalGraph:
        chosen = events.take(order[kept])
        bounds = np.concatenate([[0], np.searchsorted(cut.numbers[kept], shown[:-1], "right"), [len(chosen)]])
        numbers, first = pd.factorize(np.column_stack([chosen.source, chosen.target]).ravel())
        graph = TemporalGraph(
            replace(chosen, source=numbers[::2].astype(np.int32), target=numbers[1::2].astype(np.int32)),
            bounds,
            spelled[first % len(names)].tolist(),
            options.directed,
            options.weighted,
            options.cumulative,
            options.history,
            target_side=first >= len(names) if bipartite else None,
            notes=as_read | {"dropped": dict(dropped), "cut": cut.words + ", without empty ones" * options.drop_empty},
        )
        graph.notes["inferred"] = columns.inferred | {"times": "dates" if dated else "numbers"}
        if labels:
            last = np.concatenate([[-np.inf], chosen.time])[bounds[1:]]
            graph = _with_labels(graph, labels, last, dated, options)
        if marks is not None:
            graph = replace(graph, truth=replace(graph.truth, event_labels=marks[order[kept]]))
        if graph.target_side is not None and len(set(graph.names)) < len(graph.names):
            sides = np.where(graph.target_side, "target", "source")
            graph = replace(graph, names=[f"{side}:{name}" for side, name in zip(sides, graph.names, strict=True)])
        return graph

    graph, weighty = graph_of(order, kept), events.weight[written] != 0
    if np.array_equal(order[kept], written[weighty]):
        return graph
    recorded = graph_of(written, weighty)
    recorded.notes["dropped"].pop("self-loop", None)
    return replace(graph, recorded=recorded)
