"""Runs contenders side by side, each in a fresh process on one thread, and prints the comparison."""

import multiprocessing
import os
import resource
import time
from concurrent.futures import ProcessPoolExecutor

from bench.engine.workers.process import environment


def _measure(contender, arguments):
    """A contender prepares and warms up, then returns the work to time and a judge of its result."""
    work, judge = contender(*arguments)
    start = time.perf_counter()
    result = work()
    seconds = time.perf_counter() - start
    return seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024, judge(result)


def compare(title, contenders, *arguments, quality):
    """The first contender is ours. A ratio is the other's time over ours."""
    os.environ.update(environment(threads=1), RAYON_NUM_THREADS="1", TF_CPP_MIN_LOG_LEVEL="2")
    print(f"\n{title}\n{'':28}{'seconds':>9}{'ratio':>8}{'peak MiB':>10}  {quality}", flush=True)
    ours = None
    for name, contender in contenders.items():
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            seconds, mib, score = pool.submit(_measure, contender, arguments).result()
        ours = ours or seconds
        print(f"{name:28}{seconds:9.2f}{seconds / ours:7.1f}x{mib:10.0f}  {score}", flush=True)
