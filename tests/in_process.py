"""Runs that start no worker, for tests that need neither one nor the cache."""

from support import TINY, run


def quick(methods, datasets=TINY, tasks="timing", **options):
    return run(methods, datasets, tasks, debug=True, **options)
