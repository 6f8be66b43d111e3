"""A method that plays back vectors computed elsewhere."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from bench.core.arrays import Array
from bench.core.errors import ContractError
from bench.core.graph import Snapshot, TemporalGraph
from bench.core.plugins import Method
from bench.store import vector_files


def _play(rows: vector_files.Named, snapshots: Iterator[Snapshot], graph: TemporalGraph) -> Iterator[Array]:
    advice = "Were the vectors made for this dataset, with the same cut?"
    if rows.snapshot.min(initial=0) < 0 or rows.snapshot.max(initial=0) >= len(graph):
        raise ContractError(f"The file's snapshots are not all within 0 to {len(graph) - 1}. {advice}")
    nodes = pd.Index(graph.names).get_indexer(pd.Index(rows.node))
    matrix = np.zeros((len(graph.names), rows.vectors.shape[1]), np.float32)
    known = np.zeros(len(matrix), bool)
    for snapshot in snapshots:
        now = (rows.snapshot == snapshot.index) & (nodes >= 0)
        matrix[nodes[now]], known[nodes[now]] = rows.vectors[now], True
        if len(lacking := snapshot.active[~known[snapshot.active]]):
            name = graph.names[lacking[0]]
            raise ContractError(f"The file has no vector for node {name!r} by snapshot {snapshot.index}. {advice}")
        yield matrix[: snapshot.num_nodes]


def precomputed(path: Path) -> Method:
    rows = vector_files.read(path)

    def play(snapshots: Iterator[Snapshot], rng: np.random.Generator, *, graph: Any = None) -> Iterator[Array]:
        return _play(rows, snapshots, graph)

    return Method(play, path.stem, precomputed=True)
