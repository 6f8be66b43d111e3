"""Gets each cell its outcome: from the plan, from the cache, or from a worker."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Protocol

from bench.core.errors import printable
from bench.core.outcomes import Outcome, Status
from bench.store.cache import Cache

from .jobs import Job
from .planning import Cell, jobs_for
from .usage import still_holds
from .workers.pool import Outcomes


class Workers(Protocol):
    cache: Cache
    # How many jobs it may run at once.
    size: int

    def run(self, jobs: Sequence[Job]) -> Outcomes: ...
    def close(self) -> None: ...


def cached(cell: Cell, cache: Cache, size: int) -> Outcome | None:
    """A cell's stored outcome, if it still holds for a run on `size` workers."""
    outcome = None if cell.exports else cache.outcome(cell.scores_key)
    if outcome is None or (cell.task.plugin.measures_cost and outcome.workers > size):
        return None
    uses = ((outcome.method_used, cell.method), (outcome.task_used, cell.task))
    return outcome if all(still_holds(used, choice.entry.parcel, str(Path.cwd())) for used, choice in uses) else None


def _outcomes(cells: Iterable[Cell], workers: Workers, reuse: bool) -> Iterator[tuple[Cell, Outcome]]:
    waiting: defaultdict[str, list[Cell]] = defaultdict(list)
    for cell in cells:
        if cell.obstacle:
            yield cell, Outcome(Status.NOT_APPLICABLE, cell.obstacle)
        elif reuse and (stored := cached(cell, workers.cache, workers.size)):
            yield cell, stored
        else:
            waiting[cell.scores_key].append(cell)
    distinct = [same[0] for same in waiting.values()]
    jobs, timed = jobs_for(distinct), {cell.vectors_key for cell in distinct if cell.task.plugin.measures_cost}
    for job in jobs:
        job.workers = min(workers.size, len(jobs))
        if job.key in timed:
            job.most_workers = workers.size
    with workers.cache.sharing(cell.data.graph for cell in distinct):
        for part, outcome in workers.run(jobs):
            yield from ((cell, outcome) for cell in waiting.pop(part, ()))


def outcomes(cells: Iterable[Cell], workers: Workers, reuse: bool = True) -> Iterator[tuple[Cell, Outcome]]:
    """Cells that differ in name alone share their work."""
    for cell, outcome in _outcomes(cells, workers, reuse):
        yield cell, replace(outcome, detail=printable(outcome.detail))
