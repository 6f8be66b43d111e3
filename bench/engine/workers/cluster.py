"""Runs jobs on a Dask cluster. Code and data travel with them, so no shared folder is needed."""

import queue
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from bench.core.errors import BenchError
from bench.core.outcomes import Outcome, Status
from bench.store.cache import Cache
from bench.store.files import key, replacing

from ..jobs import Job
from .pool import Outcomes, keep
from .process import Limits, Worker

# On a Dask worker: the warm processes that no thread is using.
_idle: dict[Limits, queue.SimpleQueue[Worker]] = {}


def _run_remotely(job: Job, graph: bytes, limits: Limits) -> list[tuple[str, Outcome]]:
    """Dask only carries the job. It runs in a watched process of ours, as it would locally."""
    from distributed import get_worker

    idle = _idle.setdefault(limits, queue.SimpleQueue())
    try:
        worker = idle.get_nowait()
    except queue.Empty:
        worker = Worker(limits)
    with tempfile.TemporaryDirectory(dir=get_worker().local_directory) as folder:
        cache = Cache(Path(folder), bound=0)
        with replacing(cache.graph_path(job.graph)) as file:
            file.write(graph)
        outcomes = list(worker.run(replace(job, remote=True), cache))
    if worker.alive:
        idle.put(worker)
    else:
        worker.close()
    return outcomes


class Cluster:
    def __init__(self, cache: Cache, address: str, limits: Limits) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise BenchError("--scheduler needs the `cluster` extra: pip install '.[cluster]'.") from None
        self.cache, self.limits = cache, limits
        try:
            self.client = Client(address, timeout=10, set_as_default=False)
        except (OSError, ValueError) as error:
            raise BenchError(f"No Dask scheduler answers at {address!r}: {error}") from None
        self.size = max(2, sum(self.client.nthreads().values()))  # more may join

    def run(self, jobs: Sequence[Job]) -> Outcomes:
        from distributed import as_completed

        # A graph is a task, not scattered data, so that the scheduler can send it again if a worker dies.
        graphs = {
            name: self.client.submit(bytes, self.cache.graph_path(name).read_bytes(), key=f"graph-{name}")
            for name in {job.graph for job in jobs}
        }
        running: dict[Any, Job] = {}
        for rank, job in enumerate(jobs):
            name = f"job-{key(job.key, job.parts, self.client.id)}"
            future = self.client.submit(_run_remotely, job, graphs[job.graph], self.limits, key=name, priority=-rank)
            running[future] = job
        for future in as_completed(list(running), loop=self.client.loop):
            job = running.pop(future)
            try:
                outcomes = future.result()
            except Exception as error:
                detail = f"The cluster could not run the job: {type(error).__name__}: {error}"
                outcomes = [(part, Outcome(Status.FAILED, detail)) for part in job.parts]
            for part, outcome in outcomes:
                keep(self.cache, job, part, outcome)
                yield part, outcome

    def close(self) -> None:
        self.client.close()
