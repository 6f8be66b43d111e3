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
        self.cache, self.size = cache, 1

    def run(self, jobs: Sequence[Job]) -> Outcomes:
        for job in jobs:
            with tempfile.TemporaryDirectory() as folder:
                (Path(folder) / "graphs").symlink_to(self.cache.root / "graphs")
                # The job ends first, so that its imports and its seeds are gone when the caller goes on.
                finished = list(execute(job, Cache(Path(folder), bound=0), debug=True))
            yield from finished

    def close(self) -> None:
        pass
