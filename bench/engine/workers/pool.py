"""Spreads jobs over warm worker processes on this machine."""

import queue
import threading
from collections import deque
from collections.abc import Generator, Sequence
from typing import Any

from bench.core.outcomes import Outcome
from bench.store.cache import Cache

from ..jobs import Job
from .process import Limits, Worker

Outcomes = Generator[tuple[str, Outcome], None, None]


def keep(cache: Cache, job: Job, part: str, outcome: Outcome) -> None:
    """Cache a cell that has its final answer. A failed one is tried again by the next run."""
    if part in job.scorings and outcome.status.is_final:
        cache.store_outcome(part, outcome)


class Pool:
    def __init__(self, cache: Cache, size: int, limits: Limits) -> None:
        self.cache, self.limits = cache, limits
        self.workers: list[Worker | None] = [None] * size
        self.threads: list[threading.Thread] = []
        self.lock, self.closed = threading.Lock(), False

    def _worker(self, slot: int) -> Worker | None:
        with self.lock:
            worker = self.workers[slot]
            if self.closed:
                return None
            if worker is None or not worker.alive or worker.process.poll() is not None:
                if worker:
                    worker.close()
                self.workers[slot] = Worker(self.limits)
            return self.workers[slot]

    def _work(self, slot: int, waiting: deque[Job], finished: queue.SimpleQueue[Any]) -> None:
        try:
            while True:
                with self.lock:
                    job = waiting.popleft() if waiting else None
                if job is None or (worker := self._worker(slot)) is None:
                    return
                for part, outcome in worker.run(job, self.cache):
                    keep(self.cache, job, part, outcome)
                    finished.put((part, outcome))
        except BaseException as error:
            finished.put(error)
        finally:
            finished.put(None)

    def run(self, jobs: Sequence[Job]) -> Outcomes:
        """Start the jobs in order, and yield outcomes as they come."""
        waiting, finished = deque(jobs), queue.SimpleQueue[Any]()
        slots = range(min(len(self.workers), len(jobs)))
        self.threads = [threading.Thread(target=self._work, args=(slot, waiting, finished)) for slot in slots]
        for thread in self.threads:
            thread.start()
        for _ in slots:
            while (message := finished.get()) is not None:
                if isinstance(message, BaseException):
                    raise message
                yield message

    def close(self) -> None:
        with self.lock:
            self.closed = True
        workers = [worker for worker in self.workers if worker]
        for worker in workers:
            worker.kill()
        for thread in self.threads:
            thread.join()
        for worker in workers:
            worker.close()
