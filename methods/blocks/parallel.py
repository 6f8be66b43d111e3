"""Splits compiled work over the job's threads."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from bench.core.threads import threads


def in_slices(work: Callable[[slice], object], count: int) -> None:
    """Call `work` on equal slices of range(count), one per thread."""
    parts = threads()
    if parts == 1:
        work(slice(0, count))
        return
    with ThreadPoolExecutor(parts) as pool:
        list(pool.map(work, [slice(count * part // parts, count * (part + 1) // parts) for part in range(parts)]))
