"""Runs one cell outside a results folder, for `bench.embed()` and `bench.predict()`."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from bench.core import protocols
from bench.core.errors import BenchError, printable
from bench.core.outcomes import Outcome, Status
from bench.core.plugins import Kind, Method
from bench.discovery.loading import Data, load_one, requests
from bench.discovery.registry import Choice
from bench.engine.jobs import Job
from bench.engine.planning import Cell
from bench.engine.watching import watching
from bench.engine.workers.pool import Pool
from bench.engine.workers.process import Limits
from bench.store.cache import Cache

from .inputs import check_fit, folders_read, named_files


class MethodFailed(Exception):
    """The method did not finish."""


def protocol_for(method: Method, name: str | None = None) -> protocols.Protocol:
    """An event method needs splits to train on, and gets those that delete nothing."""
    if name:
        return protocols.named(name)
    return protocols.TGB if method.kind is Kind.EVENT_SCORER else protocols.DEFAULT


def inputs_of(dataset: Any, options: dict[str, Any], *plugins: Any) -> list[Any]:
    return [*named_files(*plugins, dataset, options), *folders_read(requests([dataset], options))]


def loaded(
    method: Choice[Method], dataset: Any, options: dict[str, Any], protocol: protocols.Protocol, out: Path | None
) -> tuple[Data, list[Any]]:
    """The data, and the files that loading it read, if `out` could be one of them."""
    with watching(bool(out and out.exists())) as watch:
        data = load_one(dataset, options)
    check_fit(method, data.label, data.graph)
    return replace(data, graph=protocol.stream(data.graph)), list(watch.read)


def refusal(cell: Cell, reason: object) -> BenchError:
    return BenchError(f"Cannot use {cell.method.label} on {cell.data.label}: {printable(str(reason))}.")


@contextmanager
def finished(cell: Cell, job: Job, cache: Cache) -> Iterator[Outcome]:
    """The outcome of a job's one part, from a worker."""
    with cache.sharing([cell.data.graph]), closing(Pool(cache, 1, Limits(threads=cell.conditions.threads))) as pool:
        outcome = dict(pool.run([job]))[job.parts[0]]
        if outcome.status is Status.NOT_APPLICABLE:
            raise refusal(cell, outcome.detail)
        if outcome.status is not Status.OK:
            raise MethodFailed(printable(f"{outcome.log}\n{cell.method.label} failed: {outcome.detail}", lines=True))
        yield outcome
