"""From columns of names and times to a graph that does not depend on the order of the rows."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bench.core.arrays import Array, distinct
from bench.core.errors import BenchError
from bench.core.events import Events
from bench.core.graph import TemporalGraph, Truth

from . import checks, event_labels, features, nodes
from .columns import ROLES, Columns
from .cutting import Periods, TooMany, periods, spread
from .options import DataOptions
from .roles import REMOVES
from .times import intervals, times
from .values import as_names, distinct_texts, weights


class Source(NamedTuple):
    """What was found in the user's data."""

    edges: Columns
    # The number of snapshots, where the times are their indices already.
    snapshots: int | None = None
    labels: Columns | None = None
    node_features: Columns | None = None


@dataclass
class _Stream:
    """Events in the file's order. A node is a position in `names`, plus their number on a second side."""

    events: Events
    labels: Array | None
    ends: Array | None
    # Where each event stands among the columns' rows.
    rows: Array
    names: Array
    dated: bool
    bipartite: bool
    dropped: Counter[str]

    def keep(self, chosen: Array) -> None:
        self.events, self.rows = self.events.take(chosen), self.rows[chosen]
        self.labels, self.ends = (None if part is None else part[chosen] for part in (self.labels, self.ends))


def _dictionary(ids: Any) -> tuple[list[Array], Any]:
    """Each id's position among the distinct ones, in chunks. Small plain numbers need no hashing, which is slow."""
    lengths = pc.binary_length(ids)
    if pc.max(lengths).as_py() <= 7 and pc.all(pc.ascii_is_decimal(ids)).as_py():
        padded = pc.and_(pc.starts_with(ids, "0"), pc.greater(lengths, 1))
        if not pc.any(padded).as_py():
            numbers = ids.cast(pa.int32()).to_numpy()
            present = np.zeros(numbers.max() + 1, bool)
            present[numbers] = True
            positions = np.cumsum(present, dtype=np.int32) - 1
            return [positions[numbers]], pa.array(np.flatnonzero(present)).cast(pa.string())
    encoded = ids.dictionary_encode()
    return [chunk.indices.to_numpy() for chunk in encoded.chunks], encoded.chunks[-1].dictionary


def _encoded(columns: Columns) -> tuple[Array, Array, Any]:
    """Sources and targets as positions among the sorted names."""
    chunks, ids = _dictionary(pa.chunked_array(columns.cells["source"].chunks + columns.cells["target"].chunks))
    spellings = as_names(ids).dictionary_encode()
    names = spellings.dictionary
    order = pc.sort_indices(names).to_numpy()
    rank = np.argsort(order).astype(np.int32)[spellings.indices.to_numpy()]
    source, target = np.split(np.concatenate([rank[chunk] for chunk in chunks]), 2)
    return source, target, names.take(order)


def _removals(columns: Columns) -> Array:
    if "change" not in columns.cells:
        return np.zeros(len(columns), bool)
    texts, rows = distinct_texts(columns.cells["change"])
    return (texts.str.lower().isin(REMOVES) | texts.str.match(r"-\d")).to_numpy()[rows]


def _stream(columns: Columns, options: DataOptions) -> _Stream:
    (time, dated), ends = intervals(columns, options) if "end" in columns.cells else (times(columns, options), None)
    checks.no_rival_time(columns, time, options)
    weight = weights(columns) if options.weighted and "weight" in columns.cells else np.ones(len(time), np.float32)
    labels = event_labels.read(columns, options.event_labels) if "label" in columns.cells else columns.event_labels
    matrix = features.encoded(columns, roles) if (roles := columns.having("feature")) else columns.features
    source, target, names = _encoded(columns)
    checks.whole_ids(columns, names)
    aside = {"comment": checks.commented_out(source, target, names), "removal": _removals(columns)}
    columns.cells.clear()
    pa.default_memory_pool().release_unused()

    bipartite = columns.bipartite if options.bipartite is None else options.bipartite
    if bipartite is None:
        bipartite = checks.two_sided(columns, source, target, names)
    events = Events(source, target + np.int32(len(names) * bipartite), time, weight)
    events = events if matrix is None else replace(events, features=matrix)
    dropped = columns.dropped + Counter({reason: int(rows.sum()) for reason, rows in aside.items()})
    spelled = np.array(names.to_pylist(), object)
    stream = _Stream(events, labels, ends, np.arange(len(time), dtype=np.int32), spelled, dated, bipartite, dropped)
    if (unwanted := np.logical_or(*aside.values())).any():
        stream.keep(~unwanted)
    if not len(stream.events):
        raise BenchError(f"{columns.name} has only comments and removals.")
    return stream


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
    if width := events.features.shape[1]:  # never by label, which the order would then give away
        bits = np.ascontiguousarray(events.features[rows]).view(np.uint32)
        ties = ties.append_column("features", [np.einsum("ij,j->i", bits, np.arange(1, width + 1, dtype=np.uint32))])
    order[tied] = rows[pc.sort_indices(ties, [(name, "ascending") for name in ties.column_names]).to_numpy()]
    return order, written


def _cut(stream: _Stream, order: Array, columns: Columns, options: DataOptions) -> Periods:
    time = stream.events.time[order]
    try:
        cut = periods(time, stream.dated, options)
    except TooMany:
        checks.no_stray_time(columns, time, stream.rows[order], stream.dated)
        raise
    harmless = options.equal_count or (options.drop_empty and not str(options.snapshots or 0).isdecimal())
    if not harmless and 2 * np.count_nonzero(np.bincount(cut.numbers)) <= len(cut.openings):
        checks.no_stray_time(columns, time, stream.rows[order], stream.dated)
    return cut


def _notes(stream: _Stream, columns: Columns, options: DataOptions) -> dict[str, Any]:
    used = {role: place for role, place in columns.places.items() if role != "weight" or options.weighted}
    titles = [heading or f"column {place + 1}" for place, heading in enumerate(columns.headings)]
    roles = [f"{titles[used[role]]} as {role}" for role in ROLES if role in used]
    indexed = any(columns.headings) and not columns.headings[0]  # by the DataFrame that it was saved from
    ends = np.concatenate([stream.events.source, stream.events.target])
    return {
        "nodes": int(np.count_nonzero(np.bincount(ends))),
        "events": len(stream.events),
        "dated": stream.dated,
        "inferred": columns.inferred | ({"columns": ", ".join(roles)} if roles else {}),
        "unused_columns": [titles[place] for place in range(indexed, len(titles)) if place not in used.values()],
    }


def _by_first_appearance(events: Events, size: int) -> tuple[Array, Array]:
    """Each node's new number, and the nodes that appear, in their new order."""
    never = 2 * len(events)
    seen = np.full(size, never, np.uint32)
    for side, ends in enumerate((events.source, events.target)):
        np.minimum.at(seen, ends, np.arange(side, never, 2, dtype=np.uint32))
    order = np.argsort(seen)
    return np.argsort(order).astype(np.int32), order[: np.count_nonzero(seen < never)]


def _graph(
    stream: _Stream, rows: Array, bounds: Array, notes: dict[str, Any], source: Source, options: DataOptions
) -> TemporalGraph:
    """The graph of these events, with its nodes numbered by first appearance."""
    events = stream.events.take(rows)
    numbers, first = _by_first_appearance(events, len(stream.names) * (1 + stream.bipartite))
    graph = TemporalGraph(
        replace(events, source=numbers[events.source], target=numbers[events.target]),
        bounds,
        stream.names[first % len(stream.names)].tolist(),
        options.directed,
        options.weighted,
        options.cumulative,
        options.history,
        target_side=first >= len(stream.names) if stream.bipartite else None,
        truth=Truth(event_labels=None if stream.labels is None else stream.labels[rows]),
        notes=notes,
    )
    if source.labels is not None:
        graph = nodes.with_labels(graph, source.labels, options)
    if source.node_features is not None:
        graph = nodes.with_features(graph, source.node_features, options)
    if graph.target_side is not None and len(set(graph.names)) < len(graph.names):
        sides = np.where(graph.target_side, "target", "source")
        graph = replace(graph, names=[f"{side}:{name}" for side, name in zip(sides, graph.names, strict=True)])
    return graph


def assemble(source: Source, options: DataOptions) -> TemporalGraph:
    columns = source.edges
    stream = _stream(columns, options)
    notes = _notes(stream, columns, options)
    if stream.ends is not None:
        rows, time, cut = spread(stream.events.time, stream.ends, stream.dated, options)
        stream.keep(rows)
        stream.events = replace(stream.events, time=time)
    events = stream.events
    order, written = _orders(events)
    if stream.ends is not None:
        cut = cut._replace(numbers=np.sort(cut.numbers))
    elif source.snapshots and not options.snapshots:
        cut = Periods(events.time[order].astype(int), np.arange(source.snapshots), "as given")
    else:
        cut = _cut(stream, order, columns, options)
    notes["cut"] = cut.words + ", without empty ones" * options.drop_empty

    loops, weightless = events.source == events.target, events.weight == 0
    kept = ~(loops | weightless)[order]
    if not kept.any():
        raise BenchError(
            f"{columns.name} has no edge between two different nodes. "
            "If its two columns count separately, add --bipartite."
        )
    shown = distinct(cut.numbers[kept]) if options.drop_empty else np.arange(len(cut.openings))

    def graph_of(order: Array, kept: Array, dropped: dict[str, Array]) -> TemporalGraph:
        bounds = np.concatenate([[0], np.searchsorted(cut.numbers[kept], shown[:-1], "right"), [kept.sum()]])
        counts = stream.dropped + Counter({reason: int(rows.sum()) for reason, rows in dropped.items()})
        return _graph(stream, order[kept], bounds, notes | {"dropped": dict(counts)}, source, options)

    graph = graph_of(order, kept, {"self-loop": loops, "zero weight": weightless & ~loops})
    if np.array_equal(order[kept], written[~weightless[written]]):
        return graph
    return replace(graph, recorded=graph_of(written, ~weightless[written], {"zero weight": weightless}))
