"""`bench.embed()`: one method's vectors, written under the user's own node names."""

import os
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from bench.core.errors import BenchError, NotApplicable
from bench.core.event_feed import first_with_vectors
from bench.core.feed import matrices
from bench.core.graph import TemporalGraph
from bench.core.plugins import Kind, Method, Task
from bench.discovery.precomputed import remember_cut
from bench.discovery.registry import choose_one
from bench.engine.devices import check_device
from bench.engine.jobs import cached_vectors
from bench.engine.planning import Cell, Conditions
from bench.store import vector_files
from bench.store.cache import Cache, Vectors
from bench.store.machine import cores
from bench.store.ownership import claim, sparing

from .single_cell import MethodFailed, finished, inputs_of, loaded, protocol_for, refusal

# From this many active nodes in a snapshot, threads pay and rarely touch the same row.
LARGE_SNAPSHOT = 25_000


def _blocks(graph: TemporalGraph, vectors: Vectors, wanted: range) -> Iterator[vector_files.Named]:
    names = np.array(graph.names, object)
    for index, matrix in enumerate(matrices(vectors.updates())):
        if index in wanted and len(active := graph.active(index)):
            yield vector_files.Named(np.full(len(active), index), names[active], matrix[active])


def vectors_of(cell: Cell) -> Vectors:
    """A cell's vectors, from the cache or from a worker."""
    cache, job = Cache.default(), cell.job()
    if found := cached_vectors(job, cache):
        return found
    # The worker hands them over through the cache, so they pass through it whatever their size.
    with finished(cell, job, Cache(cache.root)):
        found = cache.vectors(job.key)
    if found is None:
        raise MethodFailed("The vectors were removed from the cache during the run. Run again.")
    cache.drop_if_too_large(job.key)
    cache.trim()
    return found


def _frame(blocks: Iterator[vector_files.Named]) -> pd.DataFrame:
    snapshot, node, vectors = map(np.concatenate, zip(*blocks, strict=True))
    coordinates = pd.DataFrame(vectors, columns=[f"x{index}" for index in range(vectors.shape[1])])
    return pd.concat([pd.DataFrame({"snapshot": snapshot, "node": node}), coordinates], axis=1)


def embed(
    method: Any,
    dataset: Any,
    out: str | os.PathLike[str] | None = None,
    *,
    seed: int = 0,
    snapshot: int | None = None,
    stars: bool = False,
    protocol: str | None = None,
    threads: int | None = None,
    device: str = "cpu",
    **data_options: Any,
) -> Any:
    """The active nodes' vectors in each snapshot, as a DataFrame of snapshot, node, x0, x1 and so on.

    With `out`, a .csv, .npz or word2vec (.txt, .vec, .emb) file, they are written there and its path is returned.
    An event method has vectors from the end of its validation split on, since it has trained on all before.
    """
    path, inputs = None if out is None else Path(out), inputs_of(dataset, data_options, method)
    if path:
        if path.suffix.lower() not in vector_files.SUFFIXES:
            raise BenchError(f"--out must end in one of {', '.join(vector_files.SUFFIXES)}, and {path.name} does not.")
        with sparing(inputs):
            claim(path, vector_files.is_export)
    choice = choose_one(Method, method)
    rules = protocol_for(choice.plugin, protocol)
    if choice.plugin.kind is Kind.SNAPSHOT_SCORER:
        raise BenchError(f"{choice.label} scores pairs and has no vectors.")
    check_device(device)
    data, read = loaded(choice, dataset, data_options, rules, path)
    if threads is None:
        large = max(len(data.graph.active(index)) for index in range(len(data.graph))) >= LARGE_SNAPSHOT
        threads = cores() if large else 1
    task = choose_one(Task, "anomaly" if stars else "link-prediction")
    cell = Cell(choice, data, task, seed, Conditions(rules, device, threads=threads))
    try:
        if cell.obstacle:
            raise NotApplicable(cell.obstacle)
        graph = task.plugin.stream(data.graph, seed, rules, task.values())
    except NotApplicable as error:
        raise refusal(cell, error) from None
    wanted = range(first_with_vectors(graph) if choice.plugin.kind is Kind.EVENT_SCORER else 0, len(graph))
    if snapshot is not None:
        if not (snapshot in wanted and len(graph.active(snapshot))):
            raise BenchError(f"--snapshot {snapshot} is empty or not within {wanted.start} to {len(graph) - 1}.")
        wanted = range(snapshot, snapshot + 1)
    with closing(vectors_of(cell)) as vectors, sparing([*inputs, *read, *vectors.record.used.files]):
        if path is None:
            return _frame(_blocks(graph, vectors, wanted))
        vector_files.write(path, _blocks(graph, vectors, wanted))
    remember_cut(path, data.graph)
    return path
