"""`bench.embed()`: one method's vectors, written under the user's own node names."""

import os
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np

from bench.core.errors import BenchError, NotApplicable
from bench.core.feed import matrices
from bench.core.graph import TemporalGraph
from bench.core.outcomes import Status
from bench.core.plugins import Method, Task
from bench.discovery.loading import load_one
from bench.discovery.registry import choose_one
from bench.engine.devices import check_device
from bench.engine.execution import share
from bench.engine.planning import Cell, Conditions
from bench.engine.workers.pool import Pool
from bench.engine.workers.process import Limits
from bench.store import vector_files
from bench.store.cache import Cache
from bench.store.provenance import cores

# From this many active nodes in a snapshot, threads pay and rarely touch the same row.
LARGE_SNAPSHOT = 25_000


class EmbeddingFailed(Exception):
    """The method did not finish."""


def _blocks(graph: TemporalGraph, cache: Cache, name: str, only: int | None) -> Iterator[vector_files.Named]:
    names = np.array(graph.names, object)
    for index, matrix in enumerate(matrices(cache.updates(name))):
        if only in (None, index) and len(active := graph.active(index)):
            yield vector_files.Named(np.full(len(active), index), names[active], matrix[active])


def embed(
    method: Any,
    dataset: Any,
    out: str | os.PathLike[str],
    *,
    seed: int = 0,
    snapshot: int | None = None,
    stars: bool = False,
    threads: int | None = None,
    device: str = "cpu",
    **data_options: Any,
) -> Path:
    """Write the active nodes' vectors to a .csv, .npz or word2vec (.txt, .vec, .emb) file."""
    out, cache = Path(out), Cache.default()
    if out.suffix.lower() not in vector_files.SUFFIXES:
        raise BenchError(f"--out must end in one of {', '.join(vector_files.SUFFIXES)}, and {out.name} does not.")
    if isinstance(dataset, str | os.PathLike) and out.exists() and Path(dataset).resolve() == out.resolve():
        raise BenchError(f"--out {out} is the dataset itself, which would be lost.")
    choice = choose_one(Method, method)
    if not choice.plugin.kind.has_vectors:
        raise BenchError(f"{choice.label} scores pairs and has no vectors.")
    check_device(device)
    data = load_one(dataset, data_options)
    if threads is None:
        large = max(len(data.graph.active(index)) for index in range(len(data.graph))) >= LARGE_SNAPSHOT
        threads = cores() if large else 1
    task = choose_one(Task, "anomaly" if stars else "link-prediction")
    cell = Cell(choice, data, task, seed, Conditions(device=device, threads=threads))
    try:
        if cell.obstacle:
            raise NotApplicable(cell.obstacle)
        graph = task.plugin.stream(data.graph, seed, cell.conditions.protocol, task.values())
    except NotApplicable as error:
        raise BenchError(f"Cannot embed {data.label} with {choice.label}: {error}.") from None
    if snapshot is not None and not (0 <= snapshot < len(graph) and len(graph.active(snapshot))):
        raise BenchError(f"--snapshot {snapshot} is empty or not within 0 to {len(graph) - 1}.")
    if cache.vectors_record(cell.vectors_key) is None:
        share([data.graph], cache)
        with closing(Pool(cache, 1, Limits(threads=threads))) as pool:
            for _, outcome in pool.run([cell.job()]):
                if outcome.status is not Status.OK:
                    raise EmbeddingFailed(f"{outcome.log}\n{choice.label} failed: {outcome.detail}")
    vector_files.write(out, _blocks(graph, cache, cell.vectors_key, snapshot))
    return out
