"""A dataset in numbers, for `bench inspect` and the report."""

from typing import Any

import numpy as np

from bench.core.arrays import pair_keys
from bench.core.graph import TemporalGraph


def profile(graph: TemporalGraph) -> dict[str, Any]:
    events, count = graph.events, len(graph)
    keys = pair_keys(events.source, events.target, graph.directed)
    period = np.repeat(np.arange(count), np.diff(graph.bounds))
    first_seen = np.bincount(period[np.unique(keys, return_index=True)[1]], minlength=count)
    edges = np.array([len(graph.edge_keys(index)) for index in range(count)])
    counted = {"nodes": len(graph.names), "events": len(events), "dropped": {}, "cut": "as given"}
    return (
        counted
        | graph.notes
        | {
            "snapshots": count,
            "history": graph.history,
            "first_scored": graph.scored_steps.start,
            "traits": sorted(graph.traits),
            "classes": len(graph.truth.classes),
            "class_names": graph.truth.classes,
            "edges_per_snapshot": edges.tolist(),
            "active_per_snapshot": [len(graph.active(index)) for index in range(count)],
            "new_nodes_per_snapshot": np.diff(graph.nodes_seen, prepend=0).tolist(),
            "repeated_edges_per_snapshot": (edges - first_seen).tolist(),
            "fingerprint": graph.fingerprint,
        }
    )
