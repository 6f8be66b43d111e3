"""A method that plays back vectors computed elsewhere."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from bench.core.arrays import Array
from bench.core.graph import Snapshot, TemporalGraph
from bench.core.plugins import Method
from bench.store import vector_files
from bench.store.cache import Cache
from bench.store.files import file_digest, key


def _cut(graph: TemporalGraph) -> str:
    return key(graph.bounds.tolist(), graph.cumulative)


def remember_cut(path: Path, graph: TemporalGraph) -> None:
    """The formats have no place for the cut, and two cuts may have the same active nodes."""
    cache, name = Cache.default(), key("export", file_digest(path))
    cuts = (cache.note(name) or {}).get("cuts", [])
    cache.store_note(name, {"cuts": sorted({*cuts, _cut(graph)})})


@dataclass(frozen=True)
class Playback:
    """Vectors made elsewhere."""

    rows: vector_files.Named
    digest: str

    def _by_snapshot(self, graph: TemporalGraph) -> Iterator[tuple[Array, Array]]:
        """Each snapshot's rows of the file and their nodes, less those that the graph does not have."""
        nodes = pd.Index(graph.names).get_indexer(pd.Index(self.rows.node))
        order = np.flatnonzero(nodes >= 0)
        order = order[np.argsort(self.rows.snapshot[order], kind="stable")]
        for rows in np.split(order, np.searchsorted(self.rows.snapshot[order], np.arange(1, len(graph)))):
            yield rows, nodes[rows]

    def misfit(self, graph: TemporalGraph) -> str | None:
        """What shows that they were made for other data or another cut. They would then hold the future."""
        first, last = self.rows.snapshot.min(initial=0), self.rows.snapshot.max(initial=0)
        if first < 0 or last >= len(graph) or graph.bounds[last + 1] < graph.bounds[-1]:
            return f"it has snapshots {first} to {last}, and the dataset has 0 to {len(graph) - 1}"
        for index, (_, nodes) in enumerate(self._by_snapshot(graph)):
            if len(lacking := np.setdiff1d(graph.active(index), nodes)):
                return f"it has no vector for node {graph.names[lacking[0]]!r}, which is active in snapshot {index}"
            # Some programs write every node each time.
            if len(nodes) < len(graph.names) and len(early := nodes[nodes >= graph.nodes_seen[index]]):
                return f"it has a vector for node {graph.names[early[0]]!r} in snapshot {index}, before its first edge"
        note = Cache.default().note(key("export", self.digest))
        return "`bench embed` made it from other snapshots" if note and _cut(graph) not in note["cuts"] else None

    def __call__(
        self, snapshots: Iterator[Snapshot], rng: np.random.Generator, *, graph: Any = None
    ) -> Iterator[Array]:
        matrix = np.zeros((len(graph.names), self.rows.vectors.shape[1]), np.float32)
        for (rows, nodes), snapshot in zip(self._by_snapshot(graph), snapshots, strict=False):
            matrix[nodes] = self.rows.vectors[rows]
            yield matrix[: snapshot.num_nodes]


def precomputed(path: Path) -> Method:
    return Method(Playback(vector_files.read(path), file_digest(path)), path.stem, precomputed=True)
