"""Ends a worker and all that it started once the run is gone, even if the run was killed outright.

It is a process of its own because a hung worker cannot be trusted to notice anything.
"""

import os
import signal
import sys
from collections.abc import Iterable
from contextlib import suppress

import psutil


def descendants(pid: int) -> list[psutil.Process]:
    try:
        return psutil.Process(pid).children(recursive=True)
    except psutil.Error:
        return []


def end(processes: Iterable[psutil.Process]) -> None:
    for process in processes:
        with suppress(psutil.Error):
            process.kill()


def end_tree(pid: int) -> None:
    """End a worker's process group, and the descendants that have left it."""
    strays = descendants(pid)
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(pid, signal.SIGKILL)
    end(strays)


if __name__ == "__main__":
    sys.stdin.buffer.read()  # returns when the run's end of the pipe closes
    end_tree(int(sys.argv[1]))
