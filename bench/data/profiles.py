"""A dataset in numbers and in the user's own times, for `bench inspect`, the report and exports."""

from typing import Any

import numpy as np

from bench.core.arrays import Array, pair_keys
from bench.core.graph import TemporalGraph

from .times import restored, written


def as_written(graph: TemporalGraph, times: Array) -> Array:
    """Some of a graph's times as the user gave them: datetime64 in UTC for dates, else integers or floats."""
    return restored(np.asarray(times, float), graph.notes.get("dated", False))


def _spans(graph: TemporalGraph) -> dict[str, Any]:
    """The times of each snapshot's first and last event."""
    filled = np.flatnonzero(np.diff(graph.bounds))
    rows = np.concatenate([graph.bounds[filled], graph.bounds[filled + 1] - 1])
    times = written(graph.events.time[rows].astype(float), graph.notes.get("dated", False))
    starts, ends = (dict(zip(filled, part, strict=True)) for part in (times[: len(filled)], times[len(filled) :]))
    return {
        "first_time": times[0] if times else None,
        "last_time": times[-1] if times else None,
        "snapshot_starts": [starts.get(index) for index in range(len(graph))],
        "snapshot_ends": [ends.get(index) for index in range(len(graph))],
    }


def dropped_in_words(facts: dict[str, Any]) -> str:
    return ", ".join(f"{count:,} ({reason})" for reason, count in facts["dropped"].items()) or "nothing"


def _reading(facts: dict[str, Any]) -> str:
    sides = " on two sides" * ("bipartite" in facts["traits"])
    parts = [
        f"{facts['events']:,} events among {facts['nodes']:,} nodes{sides}, "
        f"from {facts['first_time']} to {facts['last_time']}, in {facts['snapshots']:,} snapshots"
    ]
    if facts["events_to_find"] is not None:
        parts.append(f"{facts['events_to_find']:,} to find ({facts['inferred'].get('to find', 'labelled 1')})")
    if unused := facts["unused_columns"]:
        parts.append(f"unused: {', '.join(unused[:5])}" + f" and {len(unused) - 5} more" * (len(unused) > 5))
    return "; ".join([*parts, f"dropped {dropped_in_words(facts)}"])


def profile(graph: TemporalGraph) -> dict[str, Any]:
    events, count, marks = graph.events, len(graph), graph.truth.event_labels
    firsts = np.unique(pair_keys(events.source, events.target, graph.directed), return_index=True)[1]
    firsts = firsts[events.source[firsts] != events.target[firsts]]  # a self-loop belongs to no snapshot
    first_seen = np.diff(np.searchsorted(np.sort(firsts), graph.bounds))
    edges = np.array([len(graph.edge_keys(index)) for index in range(count)])
    facts: dict[str, Any] = {"nodes": len(graph.names), "events": len(events), "cut": "as given", "dated": False}
    facts |= {"dropped": {}, "inferred": {}, "unused_columns": []} | graph.notes | _spans(graph)
    facts |= {
        "snapshots": count,
        "history": graph.history,
        "first_scored": graph.scored_steps.start,
        "traits": sorted(graph.traits),
        "classes": len(graph.truth.classes),
        "class_names": graph.truth.classes,
        "node_features": graph.node_features.values.shape[1],
        "event_features": events.features.shape[1],
        "labelled_events": None if marks is None else int((marks >= 0).sum()),
        "events_to_find": None if marks is None else int((marks == 1).sum()),
        "edges_per_snapshot": edges.tolist(),
        "active_per_snapshot": [len(graph.active(index)) for index in range(count)],
        "new_nodes_per_snapshot": np.diff(graph.nodes_seen, prepend=0).tolist(),
        "repeated_edges_per_snapshot": (edges - first_seen).tolist(),
        "fingerprint": graph.fingerprint,
    }
    return facts | {"reading": _reading(facts)}
