"""A job is one method on one stream with one seed. This is the code that a worker runs for it."""

import os
import traceback
from collections.abc import Callable, Iterator
from contextlib import ExitStack, chdir, closing, suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

import numpy as np

from bench.core.block_model import block_model
from bench.core.errors import BenchError, ContractError, NotApplicable, describe, is_disk_full
from bench.core.evaluation import Cost, Evaluation
from bench.core.event_feed import EventFeed
from bench.core.feed import Feed, snapshots_of
from bench.core.graph import TemporalGraph
from bench.core.memory import PeakMemory
from bench.core.outcomes import Outcome, Point, Remark, Rows, Score, Status, Usage, Wish
from bench.core.parameters import arguments
from bench.core.plugins import Kind, Method, Task
from bench.core.protocols import Protocol
from bench.core.seeding import seeded_globals
from bench.discovery.registry import Parcel
from bench.store.cache import Cache, Vectors, VectorsRecord
from bench.store.provenance import hardware

from .examples import named
from .libraries import lacking
from .output import rehearsal
from .usage import place, still_holds
from .watching import watching

_warm_methods: set[str] = set()


@dataclass(frozen=True)
class Scoring:
    """One task's part in a job."""

    key: str
    task: Parcel
    values: dict[str, Any]
    # Whether its examples are wanted too, or else its predictions in place of scores.
    export: bool = False
    wish: Wish | None = None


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
    # The memory that its method declares, and a key that its other seeds share.
    memory_gib: float = 0
    family: str = ""
    # How many jobs share the machine, and with how many its cached vectors may have been timed.
    workers: int = 1
    most_workers: float = float("inf")
    working_folder: str = field(default_factory=os.getcwd)
    # Whether it came through a cluster, and so may meet other versions than it was planned with.
    remote: bool = False

    @property
    def parts(self) -> list[str]:
        """The keys that will get an outcome. A job without tasks reports on its vectors."""
        return list(self.scorings) or [self.key]


def failure(error: BaseException, built_in: bool = False) -> Outcome:
    if built_in and (advice := lacking(error)):
        return Outcome(Status.NOT_APPLICABLE, advice, gap=True)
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
    with rehearsal(), suppress(Exception):  # a real fault will show on the real stream
        toy = block_model(nodes=24, snapshots=3, degree=4)
        evaluation = Evaluation.of(method, job.values, job.protocol.stream(toy), 0, job.protocol)
        if evaluation.kind.has_vectors:
            list(evaluation.answers())
        elif evaluation.kind is Kind.SNAPSHOT_SCORER:
            for index, score in enumerate(evaluation.answers()):
                score(*evaluation.graph.edges(index))
        else:
            for score in evaluation.event_scorers([evaluation.graph.splits[1]]):
                score(*tuple(evaluation.graph.events)[:3])
    if not job.method.sources.local and not isinstance(job.method.address, bytes):
        _warm_methods.add(name)  # users' modules are imported afresh for each job


def _embed(method: Method, job: Job, graph: TemporalGraph, cache: Cache, used: Callable[[], Usage]) -> Vectors:
    values = {"graph": graph} if method.precomputed else job.values
    peak, feeding = PeakMemory(), (method, values, np.random.default_rng(job.seed))
    feed = EventFeed(*feeding) if method.kind is Kind.EVENT_SCORER else Feed(*feeding)
    updates = feed.updates(graph) if isinstance(feed, EventFeed) else feed.updates(snapshots_of(graph))

    def record() -> VectorsRecord:
        return VectorsRecord(Cost(feed.seconds, peak.mib), hardware(), job.workers, used())

    with seeded_globals(job.seed), peak:
        return cache.store_vectors(job.key, updates, record)


def cached_vectors(job: Job, cache: Cache) -> Vectors | None:
    """The job's vectors, unless a file that it read has changed or it is to be timed in less company."""
    if vectors := cache.vectors(job.key):
        made = vectors.record
        if made.workers <= job.most_workers and still_holds(made.used, job.method, job.working_folder):
            return vectors
        vectors.close()
    return None


def _score(task: Task, scoring: Scoring, evaluation: Evaluation) -> Outcome:
    if scoring.wish:
        assert task.predict
        parts = list(task.predict(evaluation, scoring.wish, **arguments(task.predict, 2, scoring.values)))
        return Outcome(Status.OK, table=named(parts, evaluation.graph))
    scores, points, remarks, parts = [], [], [], []
    for item in task(evaluation, **arguments(task.function, Task.given, scoring.values)):
        if isinstance(item, Rows):
            parts += [item] if scoring.export else []
        elif isinstance(item, Point):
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
    return Outcome(
        Status.OK, " ".join(remarks), scores, points, table=named(parts, evaluation.graph) if parts else None
    )


def _scored(job: Job, scoring: Scoring, evaluation: Evaluation, caught: type[Exception]) -> Outcome:
    with watching(not scoring.task.built_in) as watch:
        try:
            with seeded_globals(job.seed), scoring.task.opened() as task:
                outcome = _score(task, scoring, evaluation)
        except caught as error:
            outcome = failure(error, job.method.built_in and scoring.task.built_in)
    used = watch.usage(scoring.task.sources, scoring.values.values(), place(scoring.task, job.working_folder))
    return replace(outcome, task_used=used)


def execute(job: Job, cache: Cache, debug: bool = False) -> Iterator[tuple[str, Outcome]]:
    """Embed the stream unless its vectors are cached, then score each task. `debug` lets errors out.

    New vectors get an outcome of their own, under the job's key, which keeps what the method printed.
    """
    caught = NotApplicable if debug else Exception
    is_ours = job.method.built_in and (not job.stream or job.stream[0].built_in)
    with chdir("."), watching(not is_ours) as watch, seeded_globals(job.seed), ExitStack() as stack:

        def used() -> Usage:
            return watch.usage(job.method.sources, job.values.values(), place(job.method, job.working_folder))

        try:
            graph = _graph(cache, job.graph)
            if job.stream:
                with job.stream[0].opened() as task:
                    graph = task.stream(graph, job.seed, job.protocol, job.stream[1])
            method = stack.enter_context(job.method.opened())
            evaluation = Evaluation.of(method, job.values, graph, job.seed, job.protocol)
            embeds = evaluation.kind.has_vectors or not job.scorings
            vectors = cached_vectors(job, cache) if embeds else None
            is_new = embeds and vectors is None
            if (is_new or not evaluation.kind.has_vectors) and not debug:
                _warm_up(method, job)
            if is_new:
                vectors = _embed(method, job, graph, cache, used)
            if vectors:
                stack.enter_context(closing(vectors))
                evaluation = replace(evaluation, updates=vectors.updates, cost=vectors.record.cost)
        except caught as error:
            outcome = replace(failure(error, job.method.built_in), method_used=used())
            yield from ((part, outcome) for part in job.parts)
            return
        if is_new or not job.scorings:
            yield job.key, Outcome(Status.OK)
        elif vectors and (earlier := cache.outcome(job.key)):
            print(earlier.log, end="")
        for scoring in job.scorings.values():
            outcome = _scored(job, scoring, replace(evaluation, exporting=scoring.export), caught)
            made = vectors.record if vectors else VectorsRecord(Cost([], 0), hardware(), job.workers, used())
            yield scoring.key, replace(outcome, hardware=made.hardware, workers=made.workers, method_used=made.used)
