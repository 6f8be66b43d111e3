"""One warm worker process, watched from outside for time, memory, output and crashes."""

import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from multiprocessing.connection import Pipe, wait
from typing import Any

import psutil

from bench.core.outcomes import Outcome, Status
from bench.discovery.importing import SCRATCH
from bench.store.cache import Cache

from ..jobs import Job
from ..output import Log
from .guardian import descendants, end, end_tree

OUTPUT_LIMIT_MIB = 64
_POLL_SECONDS = 0.1
# A search for a job's children reads the whole process table.
_SEARCH_SECONDS = 0.5
_THREAD_VARIABLES = [
    "BENCH_THREADS",
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
    "NUMBA_NUM_THREADS",
    "TF_NUM_INTRAOP_THREADS",
    "TF_NUM_INTEROP_THREADS",
]


def environment(threads: int) -> dict[str, str]:
    defaults = {
        "TF_CPP_MIN_LOG_LEVEL": "2",
        "TF_FORCE_GPU_ALLOW_GROWTH": "true",
        # Otherwise glibc returns each training step's buffers to the system, and faults them in again.
        "MALLOC_MMAP_THRESHOLD_": str(2**25),
        "MALLOC_TRIM_THRESHOLD_": str(2**27),
    }
    return {**defaults, **os.environ, **dict.fromkeys(_THREAD_VARIABLES, str(threads))}


@dataclass(frozen=True)
class Limits:
    timeout: float | None = None
    memory_gib: float | None = None
    threads: int = 1


class Worker:
    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self.connection, theirs = Pipe()
        # -P keeps the working folder off the import path, where a `random.py` could shadow a library.
        python = [sys.executable, "-P", "-u", "-m"]
        self.process = subprocess.Popen(
            [*python, "bench.engine.workers.serve", str(theirs.fileno())],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            pass_fds=[theirs.fileno()],
            env=environment(limits.threads) | {SCRATCH: self.scratch.name},
            start_new_session=True,
        )
        theirs.close()
        self.guardian = subprocess.Popen(
            [*python, "bench.engine.workers.guardian", str(self.process.pid)],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            start_new_session=True,
        )
        assert self.process.stdout
        self.output = self.process.stdout.fileno()
        os.set_blocking(self.output, False)
        self.children: set[psutil.Process] = set()
        self.log, self.next_search = Log(), 0.0
        self.alive = True

    def kill(self) -> None:
        """Safe from any thread; `run` then ends on its own."""
        if self.alive:
            self.alive = False
            end_tree(self.process.pid)
            end(self.children.copy())

    def close(self) -> None:
        self.kill()
        self.guardian.kill()
        for process in (self.guardian, self.process):
            with process:  # closes its pipes and waits
                pass
        self.connection.close()
        self.scratch.cleanup()

    def _read_output(self) -> None:
        with suppress(BlockingIOError):
            self.log.add(os.read(self.output, 1 << 20))

    def _with_log(self, outcome: Outcome) -> Outcome:
        self._read_output()
        return replace(outcome, log=self.log.text(with_noise=not outcome.status.is_final))

    def _resident_gib(self) -> float:
        total = 0
        for pid in (self.process.pid, *(child.pid for child in self.children)):
            with suppress(psutil.Error):
                total += psutil.Process(pid).memory_info().rss
        return total / 2**30

    def _breach(self, seconds: float) -> Outcome | None:
        timeout, memory = self.limits.timeout, self.limits.memory_gib
        if memory or seconds >= self.next_search:
            self.next_search = seconds + _SEARCH_SECONDS
            self.children = {child for child in self.children if child.is_running()}
            self.children.update(descendants(self.process.pid))
        if self.process.poll() is not None:
            return self._crash()
        if timeout and seconds > timeout:
            return Outcome(Status.TIMEOUT, f"Stopped at the time limit of {timeout:g} s (--timeout).")
        if memory and self._resident_gib() > memory:
            return Outcome(Status.OUT_OF_MEMORY, f"Stopped at the memory limit of {memory:g} GiB (--memory).")
        if self.log.printed > OUTPUT_LIMIT_MIB * 2**20:
            return Outcome(Status.FAILED, f"Stopped after it printed more than {OUTPUT_LIMIT_MIB} MiB of output.")
        return None

    def _crash(self) -> Outcome:
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(5)
        code = self.process.returncode
        if code == -signal.SIGKILL:
            return Outcome(Status.FAILED, "The worker was killed (SIGKILL), as a system does when memory runs out.")
        if code is not None and code < 0:
            return Outcome(Status.FAILED, f"The worker crashed with {signal.Signals(-code).name}.")
        return Outcome(Status.FAILED, f"The method or task exited its process, with status {code}.")

    def run(
        self, job: Job, cache: Cache, must_leave: Callable[[float], bool] | None = None
    ) -> Iterator[tuple[str, Outcome]]:
        """An outcome for each part of the job, whatever happens to the process.

        `must_leave` is told the job's GiB as it runs. If it says yes, the remaining parts get none.
        """
        pending, fault = set(job.parts), None
        self.log, self.next_search = Log(), 0.0
        start = checked = time.monotonic()
        try:
            self.connection.send((job, cache))
            while not fault:
                ready: list[Any] = wait([self.connection, self.output], _POLL_SECONDS)
                self._read_output()
                if self.connection in ready:
                    if (message := self.connection.recv()) is None:
                        break
                    pending.discard(message[0])
                    yield message[0], self._with_log(message[1])
                elif (now := time.monotonic()) - checked >= _POLL_SECONDS:
                    checked, fault = now, self._breach(now - start)
                    if not fault and must_leave and must_leave(self._resident_gib()):
                        self.kill()
                        return
        except (EOFError, OSError):
            fault = self._crash()
        # Whatever a job started ends with it. A worker may depend on it, so the worker goes too.
        if fault or descendants(self.process.pid):
            self.kill()
        if fault:
            yield from ((part, self._with_log(fault)) for part in pending)
