"""`bench.embed()`: one method's vectors, written under the user's own node names."""

import os
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np

from bench.core.errors import BenchError, NotApplicable, printable
from bench.core.feed import matrices
from bench.core.graph import TemporalGraph
from bench.core.outcomes import Status
from bench.core.plugins import Method, Task
from bench.discovery.loading import load_one, requests
from bench.discovery.precomputed import remember_cut
from bench.discovery.registry import choose_one
from bench.engine.devices import check_device
from bench.engine.jobs import cached_vectors
from bench.engine.planning import Cell, Conditions
from bench.engine.watching import watching
from bench.engine.workers.pool import Pool
from bench.engine.workers.process import Limits
from bench.store import vector_files
from bench.store.cache import Cache, Vectors
from bench.store.machine import cores
from bench.store.ownership import claim, sparing

from .inputs import check_fit, folders_read, named_files

# From this many active nodes in a snapshot, threads pay and rarely touch the same row.
LARGE_SNAPSHOT = 25_000


class EmbeddingFailed(Exception):
    """The method did not finish."""


def _blocks(graph: TemporalGraph, vectors: Vectors, only: int | None) -> Iterator[vector_files.Named]:
    names = np.array(graph.names, object)
    for index, matrix in enumerate(matrices(vectors.updates())):
        if only in (None, index) and len(active := graph.active(index)):
            yield vector_files.Named(np.full(len(active), index), names[active], matrix[active])


def vectors_of(cell: Cell) -> Vectors:
    """A cell's vectors, from the cache or from a worker."""
    cache, job = Cache.default(), cell.job()
    if found := cached_vectors(job, cache):
        return found
    # The worker hands them over through the cache, so they pass through it whatever their size.
    pool = Pool(Cache(cache.root), 1, Limits(threads=cell.conditions.threads))
    with cache.sharing([cell.data.graph]), closing(pool):
        for _, outcome in pool.run([job]):
            if outcome.status is not Status.OK:
                raise EmbeddingFailed(
                    printable(f"{outcome.log}\n{cell.method.label} failed: {outcome.detail}", lines=True)
                )
            found = cache.vectors(job.key)
    if found is None:
        raise EmbeddingFailed("The vectors were removed from the cache during the run. Run again.")
    cache.drop_if_too_large(job.key)
    cache.trim()
    return found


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
    out = Path(out)
    if out.suffix.lower() not in vector_files.SUFFIXES:
        raise BenchError(f"--out must end in one of {', '.join(vector_files.SUFFIXES)}, and {out.name} does not.")
    inputs = [*named_files(method, dataset, data_options), *folders_read(requests([dataset], data_options))]
    with sparing(inputs):
        claim(out, vector_files.is_export)
    choice = choose_one(Method, method)
    if not choice.plugin.kind.has_vectors:
        raise BenchError(f"{choice.label} scores pairs and has no vectors.")
    check_device(device)
    with watching(out.exists()) as watch:  # a dataset's function may read the file too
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
    check_fit(choice, data.label, data.graph)
    with closing(vectors_of(cell)) as vectors, sparing([*inputs, *watch.read, *vectors.record.used.files]):
        vector_files.write(out, _blocks(graph, vectors, snapshot))
    remember_cut(out, data.graph)
    return out
