"""A job is one method on one stream with one seed. This is the code that a worker runs for it."""

import traceback
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import numpy as np

from .cache import Cache
from .errors import BenchError, ContractError, NotApplicable, describe, is_disk_full
from .evaluation import Cost, Evaluation, Point
from .feed import Feed, snapshots_of
from .graph import TemporalGraph
from .memory import PeakMemory
from .parameters import arguments
from .planted import planted
from .plugins import Method, Task
from .provenance import hardware
from .registry import Parcel

# How a cell ended: `status` and `detail`, and for a scored cell `scores`, `points` and `hardware`.
Outcome = dict[str, Any]
_warm_methods: set[str] = set()


@dataclass(frozen=True)
class Scoring:
    """One task's part in a job."""

    key: str
    task: Parcel
    values: dict[str, Any]
    strict: bool


@dataclass
class Job:
    # The cache keys of its vectors and of its graph.
    key: str
    graph: str
    method: Parcel
    values: dict[str, Any]
    seed: int
    cost: float = 0
    # The task that prepares the stream, if any, and its parameter values.
    stream: tuple[Parcel, dict[str, Any]] | None = None
    scorings: dict[str, Scoring] = field(default_factory=dict)

    @property
    def parts(self) -> list[str]:
        """The keys that will get an outcome. A job without tasks reports on its vectors."""
        return list(self.scorings) or [self.key]


def failure(error: BaseException) -> Outcome:
    if isinstance(error, NotApplicable):
        return {"status": "not-applicable", "detail": str(error)}
    traceback.print_exception(error)
    if is_disk_full(error):
        return {"status": "failed", "detail": "The disk is full. Free some space, or move BENCH_CACHE."}
    return {"status": "out-of-memory" if isinstance(error, MemoryError) else "failed", "detail": describe(error)}


@lru_cache(maxsize=1)
def _graph(cache: Cache, name: str) -> TemporalGraph:
    graph = cache.graph(name)
    if graph is None:
        raise BenchError("The dataset was removed from the cache during the run. Run again.")
    for array in (*graph.events, graph.bounds, graph.labels):
        array.flags.writeable = False  # the next job gets the same object
    return graph


def prepared(graph: TemporalGraph, task: Task, values: dict[str, Any], seed: int) -> TemporalGraph:
    """The stream that a task wants embedded."""
    return task.prepare(graph, seed, **arguments(task.prepare, 2, values)) if task.prepare else graph


def _warm_up(method: Method, job: Job) -> None:
    """Pay for imports and compilation on a toy stream, off the clock."""
    name = repr((job.method.address, job.values))
    if method.precomputed or job.stream or name in _warm_methods:
        return
    with suppress(Exception):  # a real fault will show on the real stream
        toy = planted(nodes=24, snapshots=3, degree=4)
        for _ in Feed(method, job.values, np.random.default_rng(0)).updates(snapshots_of(toy)):
            pass
    if not job.method.sources.local and not isinstance(job.method.address, bytes):
        _warm_methods.add(name)  # users' modules are imported afresh for each job


def _embed(method: Method, job: Job, graph: TemporalGraph, cache: Cache) -> dict[str, Any]:
    values = {"graph": graph} if method.precomputed else job.values
    feed = Feed(method, values, np.random.default_rng(job.seed))
    record: dict[str, Any] = {"seconds": feed.seconds, "hardware": hardware()}
    with PeakMemory() as peak:
        cache.store_vectors(job.key, feed.updates(snapshots_of(graph)), lambda: record | {"peak": peak.mib})
    return record | {"peak": peak.mib}


def _score(task: Task, values: dict[str, Any], evaluation: Evaluation) -> Outcome:
    scores, points = [], []
    for item in task(evaluation, **arguments(task.function, Task.given, values)):
        if isinstance(item, Point):
            points.append(list(item))
            continue
        snapshot, metric, value = item
        if not np.isfinite(value):
            raise ContractError(f"The task gave {metric}={value}. It should leave an undefined step out.")
        scores.append([None if snapshot is None else int(snapshot), str(metric), float(value)])
    if all(metric != task.metrics[0] for _, metric, _ in scores):
        raise NotApplicable(f"no step has a defined {task.metrics[0]}")
    return {"status": "ok", "detail": "", "scores": scores, "points": points}


def execute(job: Job, cache: Cache, debug: bool = False) -> Iterator[tuple[str, Outcome]]:
    """Embed the stream unless its vectors are cached, then score each task. `debug` lets errors out."""
    caught = NotApplicable if debug else Exception
    with ExitStack() as stack:
        try:
            graph = _graph(cache, job.graph)
            if job.stream:
                with job.stream[0].opened() as task:
                    graph = prepared(graph, task, job.stream[1], job.seed)
            method = stack.enter_context(job.method.opened())
            answers: dict[str, Any]
            record: dict[str, Any]
            if method.scores:
                record = {"hardware": hardware()}
                answers = {
                    "scorers": lambda: Feed(method, job.values, np.random.default_rng(job.seed)).scorers(
                        snapshots_of(graph)
                    )
                }
            else:
                stored = cache.vectors_record(job.key)
                if stored is None and not debug:
                    _warm_up(method, job)
                record = stored or _embed(method, job, graph, cache)
                answers = {"updates": lambda: cache.updates(job.key), "cost": Cost(record["seconds"], record["peak"])}
        except caught as error:
            outcome = failure(error)
            yield from ((part, outcome) for part in job.parts)
            return
        if not job.scorings:
            yield job.key, {"status": "ok", "detail": ""}
        for scoring in job.scorings.values():
            try:
                with scoring.task.opened() as task:
                    outcome = _score(task, scoring.values, Evaluation(graph, job.seed, scoring.strict, **answers))
            except caught as error:
                outcome = failure(error)
            yield scoring.key, outcome | {"hardware": record["hardware"]}
