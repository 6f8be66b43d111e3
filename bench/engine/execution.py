"""Gets each cell its outcome: from the plan, from the cache, or from a worker."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Protocol

from bench.core.graph import TemporalGraph
from bench.core.outcomes import Outcome, Status
from bench.store.cache import Cache

from .jobs import Job
from .planning import Cell, jobs_for
from .workers.pool import Outcomes


class Workers(Protocol):
    cache: Cache

    def run(self, jobs: Sequence[Job]) -> Outcomes: ...
    def close(self) -> None: ...


def share(graphs: Iterable[TemporalGraph], cache: Cache) -> None:
    """Put graphs where workers look for them."""
    for name, graph in {graph.fingerprint: graph for graph in graphs}.items():
        if cache.graph(name) is None:
            cache.store_graph(name, graph)


def outcomes(cells: Iterable[Cell], workers: Workers, reuse: bool = True) -> Iterator[tuple[Cell, Outcome]]:
    """Cells that differ in name alone share their work."""
    waiting: defaultdict[str, list[Cell]] = defaultdict(list)
    for cell in cells:
        if cell.obstacle:
            yield cell, Outcome(Status.NOT_APPLICABLE, cell.obstacle)
        elif reuse and (cached := workers.cache.outcome(cell.scores_key)):
            yield cell, cached
        else:
            waiting[cell.scores_key].append(cell)
    if waiting:
        distinct = [same[0] for same in waiting.values()]
        share((cell.data.graph for cell in distinct), workers.cache)
        for part, outcome in workers.run(jobs_for(distinct)):
            yield from ((cell, outcome) for cell in waiting.pop(part))
