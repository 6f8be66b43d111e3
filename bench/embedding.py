"""`bench.embed()`: one method's vectors, written under the user's own node names."""

import os
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np

from . import vector_files
from .cache import Cache
from .devices import check_device
from .errors import BenchError, NotApplicable
from .execution import share
from .feed import matrices
from .graph import TemporalGraph
from .jobs import prepared
from .loading import load_one
from .planning import Cell, Conditions
from .plugins import Method, Task
from .provenance import cores
from .registry import choose_one
from .workers.pool import Pool
from .workers.process import Limits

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
    if choice.plugin.scores:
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
        graph = prepared(data.graph, task.plugin, task.values(), seed)
    except NotApplicable as error:
        raise BenchError(f"Cannot embed {data.label} with {choice.label}: {error}.") from None
    if snapshot is not None and not (0 <= snapshot < len(graph) and len(graph.active(snapshot))):
        raise BenchError(f"--snapshot {snapshot} is empty or not within 0 to {len(graph) - 1}.")
    if cache.vectors_record(cell.vectors_key) is None:
        share([data.graph], cache)
        with closing(Pool(cache, 1, Limits(threads=threads))) as pool:
            for _, outcome in pool.run([cell.job()]):
                if outcome["status"] != "ok":
                    raise EmbeddingFailed(f"{outcome.get('log', '')}\n{choice.label} failed: {outcome['detail']}")
    vector_files.write(out, _blocks(graph, cache, cell.vectors_key, snapshot))
    return out
