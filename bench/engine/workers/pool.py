"""Spreads jobs over warm worker processes on this machine."""

import queue
import threading
from collections import deque
from collections.abc import Generator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any

from bench.core.outcomes import Outcome
from bench.store.cache import Cache
from bench.store.machine import free_gib

from ..jobs import Job
from .process import Limits, Worker
from .room import Room

Outcomes = Generator[tuple[str, Outcome], None, None]
_LOOK_AHEAD = 8


def keep(cache: Cache, job: Job, part: str, outcome: Outcome) -> None:
    """Cache a cell that has its final answer, and the output that goes with new vectors.

    A cell that failed or lacked a library is tried again by the next run.
    """
    is_worth_it = part in job.scorings or outcome.log or cache.outcome(part)
    is_prediction = part in job.scorings and job.scorings[part].wish
    if outcome.status.is_final and not outcome.gap and is_worth_it and not is_prediction:
        cache.store_outcome(part, replace(outcome, table=None))


class Pool:
    def __init__(self, cache: Cache, size: int, limits: Limits) -> None:
        self.cache, self.size, self.limits = cache, size, limits
        self.room = Room(free_gib())
        self.workers: dict[int, Worker] = {}
        self.threads: list[threading.Thread] = []
        # The slot that first ran each method.
        self.homes: dict[Any, int] = {}
        self.turn, self.closed = threading.Condition(), False

    def _pick(self, slot: int, waiting: deque[Job]) -> int:
        """The first of the next few jobs whose method no other worker has imported, compiled and traced."""
        homes = (self.homes.get(job.method.address, slot) for job in islice(waiting, _LOOK_AHEAD * self.size))
        return next((place for place, home in enumerate(homes) if home == slot), 0)

    def _next(self, slot: int, waiting: deque[Job]) -> tuple[Job, Worker] | None:
        """The next job, once there is room for it, and a live worker."""
        with self.turn:
            while waiting and not self.closed:
                place = self._pick(slot, waiting)
                fits, worker = self.room.enter(slot, waiting[place]), self.workers.get(slot)
                # A worker that waits would hold memory that the others need.
                if worker and not (fits and worker.alive and worker.process.poll() is None):
                    self.workers.pop(slot).close()
                if fits:
                    if slot not in self.workers:
                        self.workers[slot] = Worker(self.limits)
                    job = waiting[place]
                    del waiting[place]
                    self.homes.setdefault(job.method.address, slot)
                    return job, self.workers[slot]
                self.turn.wait()
        return None

    def _must_leave(self, slot: int, resident: float) -> bool:
        with self.turn:
            return self.room.must_leave(slot, resident)

    def _work(self, slot: int, waiting: deque[Job], finished: queue.SimpleQueue[Any]) -> None:
        try:
            while taken := self._next(slot, waiting):
                job, worker = taken
                left = set(job.parts)
                for part, outcome in worker.run(job, self.cache, partial(self._must_leave, slot)):
                    keep(self.cache, job, part, outcome)
                    finished.put((part, outcome))
                    left.discard(part)
                with self.turn:
                    if left:  # it made way, and will have the room to itself
                        scorings = {part: one for part, one in job.scorings.items() if part in left}
                        waiting.append(replace(job, scorings=scorings, memory_gib=self.room.gib))
                    self.room.leave(slot)
                    self.turn.notify_all()
        except BaseException as error:
            finished.put(error)
        finally:
            finished.put(None)

    def run(self, jobs: Sequence[Job]) -> Outcomes:
        """Start the jobs about in order, and yield outcomes as they come."""
        waiting, finished = deque(jobs), queue.SimpleQueue[Any]()
        slots = range(min(self.size, len(jobs)))
        self.threads = [threading.Thread(target=self._work, args=(slot, waiting, finished)) for slot in slots]
        for thread in self.threads:
            thread.start()
        for _ in slots:
            while (message := finished.get()) is not None:
                if isinstance(message, BaseException):
                    raise message
                yield message

    def close(self) -> None:
        with self.turn:
            self.closed = True
            self.turn.notify_all()
        workers = list(self.workers.values())
        for worker in workers:
            worker.kill()
        for thread in self.threads:
            thread.join()
        for worker in workers:
            worker.close()
