"""Runs jobs in this very process, where pdb can reach them."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from bench.store.cache import Cache

from ..jobs import Job, execute
from .pool import Outcomes


class Foreground:
    """Nothing is cached: a breakpoint must be reached every time, and it spoils the timing."""

    def __init__(self, cache: Cache) -> None:
        self.cache = cache

    def run(self, jobs: Sequence[Job]) -> Outcomes:
        for job in jobs:
            with tempfile.TemporaryDirectory() as folder:
                (Path(folder) / "graphs").symlink_to(self.cache.root / "graphs")
                yield from execute(job, Cache(Path(folder)), debug=True)

    def close(self) -> None:
        pass
