"""Measures a job's peak memory from inside its process."""

import ctypes
import threading

import psutil


class PeakMemory:
    """Within a `with` block, `mib` is the highest resident size so far, above the starting one."""

    def __init__(self) -> None:
        self._process, self._done = psutil.Process(), threading.Event()
        self._watcher = threading.Thread(target=self._watch, daemon=True)
        self._start = self._peak = 0

    def _sample(self) -> None:
        self._peak = max(self._peak, self._process.memory_info().rss)

    def _watch(self) -> None:
        while not self._done.wait(0.01):
            self._sample()

    @property
    def mib(self) -> float:
        self._sample()
        return (self._peak - self._start) / 2**20

    def __enter__(self) -> "PeakMemory":
        # Memory that an earlier job freed would be reused here unseen, so glibc gives it back first.
        if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
            trim(0)
        self._start = self._peak = self._process.memory_info().rss
        self._watcher.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._done.set()
        self._watcher.join()
