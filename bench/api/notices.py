"""What a run tells the user besides its tables."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from bench.core.outcomes import Status
from bench.store.results import Results


def replaced(before: Results, now: Results) -> Iterator[str]:
    """A line for each method whose earlier scores this run has changed the code of."""
    old_run, scored = before.run, before.scored()
    after = before.merged(now).run
    stale = [cell for cell in old_run.cells if cell.name in scored and not after.is_current(cell)]
    made = {cell.name for cell in now.run.cells if not cell.gap}
    gone = Counter(cell.method for cell in stale if cell.name in made)
    left = Counter(cell.method for cell in stale if cell.name not in made and old_run.is_current(cell))
    for method in sorted(gone | left):
        counts = [(gone[method], "replaced"), (left[method], "marked as outdated")]
        told = " and ".join(f"{fate} {count:,} cell{'s' * (count > 1)}" for count, fate in counts if count)
        yield f"{method}: {told} of an earlier version of the method or task."


def left_out(now: Results, named: set[str]) -> Iterator[str]:
    """Why a method is in no table, if the user named it, and what to install for any method."""
    rows = now.tables["results"]
    idle = rows["status"] == Status.NOT_APPLICABLE
    lacking = {cell.name for cell in now.run.cells if cell.gap and now.run.datasets[cell.dataset].was_read}
    absent = named - set(rows.loc[~idle, "method"])
    reasons: defaultdict[str, list[str]] = defaultdict(list)
    for row in rows[idle].itertuples():
        if row.method in absent or (row.method, row.dataset, row.task, row.seed) in lacking:
            reasons[str(row.method)].append(str(row.detail))
    for method, details in reasons.items():
        yield f"{method} was left out: {'; '.join(dict.fromkeys(details))}."
