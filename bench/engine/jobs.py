"""A job is one method on one stream with one seed. This is the code that a worker runs for it."""

import traceback
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

import numpy as np

from bench.core.block_model import block_model
from bench.core.errors import BenchError, ContractError, NotApplicable, describe, is_disk_full
from bench.core.evaluation import Cost, Evaluation
from bench.core.feed import Feed, snapshots_of
from bench.core.graph import TemporalGraph
from bench.core.memory import PeakMemory
from bench.core.outcomes import Hardware, Outcome, Point, Remark, Score, Status
from bench.core.parameters import arguments
from bench.core.plugins import Kind, Method, Task
from bench.core.protocols import Protocol
from bench.discovery.registry import Parcel
from bench.store.cache import Cache, VectorsRecord
from bench.store.provenance import hardware

_warm_methods: set[str] = set()


@dataclass(frozen=True)
class Scoring:
    """One task's part in a job."""

    key: str
    task: Parcel
    values: dict[str, Any]


@dataclass
class Job:
    # The cache keys of its vectors and of its graph.
    key: str
    graph: str
    method: Parcel
    values: dict[str, Any]
    seed: int
    protocol: Protocol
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
        return Outcome(Status.NOT_APPLICABLE, str(error))
    traceback.print_exception(error)
    if is_disk_full(error):
        return Outcome(Status.FAILED, "The disk is full. Free some space, or move BENCH_CACHE.")
    return Outcome(Status.OUT_OF_MEMORY if isinstance(error, MemoryError) else Status.FAILED, describe(error))


@lru_cache(maxsize=1)
def _graph(cache: Cache, name: str) -> TemporalGraph:
    graph = cache.graph(name)
    if graph is None:
        raise BenchError("The dataset was removed from the cache during the run. Run again.")
    for array in (*graph.events.arrays, graph.bounds, graph.truth.labels):
        array.flags.writeable = False  # the next job gets the same object
    return graph


def _warm_up(method: Method, job: Job) -> None:
    """Pay for imports and compilation on a toy stream, off the clock."""
    name = repr((job.method.address, job.values))
    if method.precomputed or job.stream or name in _warm_methods:
        return
    with suppress(Exception):  # a real fault will show on the real stream
        toy = block_model(nodes=24, snapshots=3, degree=4)
        evaluation = Evaluation.of(method, job.values, job.protocol.stream(toy), 0, job.protocol)
        if evaluation.kind.has_vectors:
            list(evaluation.answers())
        else:
            for score in evaluation.event_scorers([evaluation.graph.splits[1]]):
                score(*tuple(evaluation.graph.events)[:3])
    if not job.method.sources.local and not isinstance(job.method.address, bytes):
        _warm_methods.add(name)  # users' modules are imported afresh for each job


def _embed(method: Method, job: Job, graph: TemporalGraph, cache: Cache) -> VectorsRecord:
    values = {"graph": graph} if method.precomputed else job.values
    feed, peak = Feed(method, values, np.random.default_rng(job.seed)), PeakMemory()

    def record() -> VectorsRecord:
        return VectorsRecord(Cost(feed.seconds, peak.mib), hardware())

    with peak:
        cache.store_vectors(job.key, feed.updates(snapshots_of(graph)), record)
    return record()


def _evaluation(
    method: Method, job: Job, graph: TemporalGraph, cache: Cache, debug: bool
) -> tuple[Evaluation, Hardware]:
    """What tasks score, and the machine on which the method ran. Vectors are made here unless they are cached."""
    evaluation = Evaluation.of(method, job.values, graph, job.seed, job.protocol)
    if not evaluation.kind.has_vectors:
        if evaluation.kind is Kind.EVENT_SCORER and not debug:
            _warm_up(method, job)
        return evaluation, hardware()
    stored = cache.vectors_record(job.key)
    if stored is None and not debug:
        _warm_up(method, job)
    record = stored or _embed(method, job, graph, cache)
    return replace(evaluation, updates=lambda: cache.updates(job.key), cost=record.cost), record.hardware


def _score(task: Task, values: dict[str, Any], evaluation: Evaluation) -> Outcome:
    scores, points, remarks = [], [], []
    for item in task(evaluation, **arguments(task.function, Task.given, values)):
        if isinstance(item, Point):
            points.append(item)
        elif isinstance(item, Remark):
            remarks.append(item.text)
        else:
            snapshot, metric, value = item
            if not np.isfinite(value):
                raise ContractError(f"The task gave {metric}={value}. It should leave an undefined step out.")
            scores.append(Score(None if snapshot is None else int(snapshot), str(metric), float(value)))
    main = task.metrics_under(evaluation.protocol)[0].name
    if all(score.metric != main for score in scores):
        raise NotApplicable(f"no step has a defined {main}")
    return Outcome(Status.OK, " ".join(remarks), scores, points)


def execute(job: Job, cache: Cache, debug: bool = False) -> Iterator[tuple[str, Outcome]]:
    """Embed the stream unless its vectors are cached, then score each task. `debug` lets errors out."""
    caught = NotApplicable if debug else Exception
    with ExitStack() as stack:
        try:
            graph = _graph(cache, job.graph)
            if job.stream:
                with job.stream[0].opened() as task:
                    graph = task.stream(graph, job.seed, job.protocol, job.stream[1])
            method = stack.enter_context(job.method.opened())
            evaluation, machine = _evaluation(method, job, graph, cache, debug)
        except caught as error:
            outcome = failure(error)
            yield from ((part, outcome) for part in job.parts)
            return
        if not job.scorings:
            yield job.key, Outcome(Status.OK)
        for scoring in job.scorings.values():
            try:
                with scoring.task.opened() as task:
                    outcome = _score(task, scoring.values, evaluation)
            except caught as error:
                outcome = failure(error)
            yield scoring.key, replace(outcome, hardware=machine)
