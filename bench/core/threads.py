"""How many threads a job may use."""

import os


def threads() -> int:
    """One, except in the worker of `bench embed` on a large graph."""
    return int(os.environ.get("BENCH_THREADS", "1"))
