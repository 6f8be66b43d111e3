"""`bench.run()` and `bench.report()`: plan, execute, record and render."""

import os
import shutil
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import pandas as pd
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress, TimeElapsedColumn

from . import suites
from .cache import Cache
from .devices import check_device
from .errors import BenchError, unknown
from .examples import export_examples
from .execution import Workers, outcomes
from .jobs import Outcome
from .loading import not_fetched
from .planning import Cell, Conditions, Grid, Plan, plan
from .provenance import cores, hardware
from .recording import Recorder
from .registry import folder_module
from .results import CELL, FAILURES, Results, locked
from .tuning import require_optuna, tuned
from .workers.cluster import Cluster
from .workers.foreground import Foreground
from .workers.pool import Pool
from .workers.process import Limits

PROTOCOLS = ("paper", "strict")
# Rewriting the report during a run takes no more than this share of the time.
_LIVE_SHARE = 0.02


def _listed(wanted: Any) -> list[Any] | None:
    if wanted is None or isinstance(wanted, list | tuple):
        return list(wanted) if wanted else None
    return [wanted]


def _publish(results: Results, out: Path, figures: bool) -> Any:
    """Add results to a folder, under its lock, and render all that it then holds."""
    with locked(out):
        if before := Results.at(out):
            before.check_fits(results, str(out))
            results = before.merged(results)
        results.write(out)
        return folder_module("reports.render").render(results, out, figures=figures)


def _show(document: Any, out: Path) -> None:
    console = Console(markup=False, highlight=False)
    folder_module("reports.terminal").show(document, console)
    console.print(f"\nReport: {out / 'report.html'} and {out / 'report.md'}", soft_wrap=True)


@contextmanager
def _progress(console: Console, quiet: bool) -> Iterator[Progress]:
    columns = (*Progress.get_default_columns()[:2], MofNCompleteColumn(), TimeElapsedColumn())
    with Progress(*columns, console=console, transient=True, disable=quiet, refresh_per_second=2) as progress:
        yield progress


def _announce(console: Console, cell: Cell, outcome: Outcome) -> None:
    if outcome["status"] in FAILURES:
        where = f"{cell.method.label} on {cell.data.label}, {cell.task.label}"
        console.print(f"{outcome['status']}: {where}: {outcome['detail'][:2000]}", style="red", soft_wrap=True)


def _preview(made: Plan, cache: Cache) -> pd.DataFrame:
    rows = [(g.method.label, g.request.label, g.task.label, 0, "not-applicable", g.reason) for g in made.gaps]
    for cell in made.cells:
        state = "not-applicable" if cell.obstacle else "cached" if cache.scores(cell.scores_key) else "to run"
        rows.append((*cell.name, state, cell.obstacle or ""))
    return pd.DataFrame(rows, columns=[*CELL, "status", "detail"])


def run(
    methods: Any = None,
    datasets: Any = None,
    tasks: Any = None,
    out: str | os.PathLike[str] = "results",
    *,
    suite: str | os.PathLike[str] | None = None,
    seeds: int = 1,
    jobs: int | None = None,
    timeout: float | None = None,
    memory: float | None = None,
    protocol: str | None = None,
    tune: int = 0,
    device: str = "cpu",
    scheduler: str | None = None,
    baselines: bool = True,
    export: bool = False,
    debug: bool = False,
    dry_run: bool = False,
    quiet: bool = False,
    **data_options: Any,
) -> pd.DataFrame:
    """Run every method on every dataset and task, write the report, and return this run's result rows.

    An axis left out means all of it. The keywords are the options of `bench run`.
    """
    for name, number in {"seeds": seeds, "jobs": jobs, "timeout": timeout, "memory": memory}.items():
        if number is not None and not number > 0:
            raise BenchError(f"--{name} must be above 0, not {number}.")
    if tune < 0:
        raise BenchError(f"--tune takes a number of trials, not {tune}.")
    grids, described = [Grid(_listed(methods), _listed(datasets), _listed(tasks))], None
    if suite:
        if any(grids[0]):
            raise BenchError("--suite names its own cells. Leave out -m, -d and -t, or copy the suite and edit it.")
        described = suites.read(Path(suite) if isinstance(suite, os.PathLike) else suite)
        grids = [Grid(cells.methods, cells.datasets, cells.tasks) for cells in described.grids()]
    protocol = protocol or (described and described.protocol) or "paper"
    if protocol not in PROTOCOLS:
        raise unknown("protocol", protocol, PROTOCOLS)
    check_device(device, here=not scheduler)
    if tune:
        require_optuna()
    out, cache, limits = Path(out), Cache.default(), Limits(timeout, memory)
    before = Results.at(out)

    conditions = Conditions(protocol == "strict", device, memory or hardware()["memory_gib"])
    made = plan(grids, data_options, seeds, conditions, baselines=baselines, allow_gaps=bool(suite))
    recorder = Recorder(made, protocol, tune, suites.as_labelled(described) if described else None, out)
    if before:
        before.check_fits(recorder.results(), str(out))
    if dry_run:
        return _preview(made, cache)
    out.mkdir(parents=True, exist_ok=True)

    workers: Workers
    if debug:
        workers = Foreground(cache)
    else:
        workers = Cluster(cache, scheduler, limits) if scheduler else Pool(cache, jobs or cores(), limits)
    console = Console(stderr=True, markup=False, highlight=False, quiet=quiet)
    try:
        with closing(workers), _progress(console, quiet or debug) as progress:
            cells = made.cells
            if tune:
                trials = progress.add_task("Tuning", total=tune)
                cells = tuned(cells, tune, workers, lambda: progress.advance(trials))
            bar, due = progress.add_task("Cells", total=len(cells)), time.monotonic() + 3
            for cell, outcome in outcomes(cells, workers, reuse=not debug):
                recorder.add(cell, outcome)
                _announce(console, cell, outcome)
                progress.advance(bar)
                if (now := time.monotonic()) > due:
                    _publish(recorder.results(), out, figures=False)
                    due = now + (time.monotonic() - now) / _LIVE_SHARE
        document = _publish(results := recorder.results(), out, figures=True)
    except KeyboardInterrupt:
        _publish(recorder.results(), out, figures=False)
        console.print(f"Stopped. The finished cells are in {out}; the same command resumes.", soft_wrap=True)
        raise
    if export:
        export_examples(made.cells, out)
    if not quiet:
        _show(document, out)
        if not suite and not grids[0].datasets and (missing := not_fetched()):
            console.print(f"More datasets: bench fetch {' '.join(missing)}", soft_wrap=True)
    return results.tables["results"]


def report(*folders: str | os.PathLike[str], out: str | os.PathLike[str] | None = None, quiet: bool = False) -> Path:
    """Render a results folder again. Several are merged into `out`, which defaults to the first."""
    first, *others = (Results.read(Path(folder)) for folder in folders)
    for other in others:
        first.check_fits(other, str(folders[0]))
        first = first.merged(other)
    target = Path(out or folders[0])
    Results.at(target)
    for logs in (Path(folder) / "logs" for folder in folders):
        if logs.is_dir() and logs.resolve() != (target / "logs").resolve():
            shutil.copytree(logs, target / "logs", dirs_exist_ok=True)
    document = _publish(first, target, figures=True)
    if not quiet:
        _show(document, target)
    return target / "report.html"
