"""`bench.run()`: plan, execute, record and render."""

import os
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import pandas as pd
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress, TimeElapsedColumn

from bench.core import protocols
from bench.core.outcomes import Outcome
from bench.discovery.loading import not_fetched
from bench.discovery.views import as_labelled, narrowed
from bench.engine.devices import check_device
from bench.engine.examples import in_users_terms, write_rows
from bench.engine.execution import Workers, cached, outcomes
from bench.engine.planning import Cell, Conditions, Grid, Plan, plan
from bench.engine.recording import Recorder
from bench.engine.sizes import check_numbers
from bench.engine.tuning import require_optuna, tuned
from bench.engine.workers.cluster import Cluster
from bench.engine.workers.foreground import Foreground
from bench.engine.workers.pool import Pool
from bench.engine.workers.process import Limits
from bench.engine.workers.room import default_workers
from bench.reports.wording import printable
from bench.store import suites
from bench.store.cache import Cache
from bench.store.files import file_name
from bench.store.machine import memory_gib
from bench.store.ownership import sparing
from bench.store.results import CELL, Results, locked

from . import notices
from .commands import command
from .inputs import check_fit, folders_read, named_files
from .publishing import publish, show

# Rewriting the report during a run takes no more than this share of the time.
_LIVE_SHARE = 0.02
# A log file cannot show the progress bar, so it gets a line now and then.
_SECONDS_PER_LINE = 60


def _listed(wanted: Any) -> list[Any] | None:
    if wanted is None or isinstance(wanted, list | tuple):
        return list(wanted) if wanted else None
    return [wanted]


@contextmanager
def _progress(console: Console, quiet: bool) -> Iterator[Progress]:
    columns = (*Progress.get_default_columns()[:2], MofNCompleteColumn(), TimeElapsedColumn())
    with Progress(*columns, console=console, transient=True, disable=quiet, refresh_per_second=2) as progress:
        yield progress


def _announce(console: Console, cell: Cell, outcome: Outcome) -> None:
    if not outcome.status.is_final:
        where = f"{cell.method.label} on {cell.data.label}, {cell.task.label}"
        console.print(f"{outcome.status}: {where}: {printable(outcome.detail[:2000])}", style="red", soft_wrap=True)


def _export(cell: Cell, outcome: Outcome, out: Path) -> None:
    if outcome.table is not None:
        with locked(out) as folder, folder.writing(f"examples/{file_name(*cell.name)}.csv") as file:
            write_rows(in_users_terms(outcome.table, cell.data.graph), file)


def _preview(made: Plan, cache: Cache, size: int) -> pd.DataFrame:
    rows = [(g.method.label, g.request.label, g.task.label, 0, "not-applicable", g.reason) for g in made.gaps]
    for cell in made.cells:
        state = "not-applicable" if cell.obstacle else "cached" if cached(cell, cache, size) else "to run"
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

    The rows are those of results.csv: method, dataset, task, seed, metric, value, status and detail.
    A cell that fails has its cause in `detail` and raises nothing. Bad input raises `BenchError`.

    Args:
        methods, tasks: Names such as "node2vec[p=1]", paths of Python files, or functions. None means all.
            A method may be "Ours=./mine.py", or a grid such as "node2vec[p=1|4]". A dict gives methods names.
        datasets: The same, or anything that `bench.load` takes. A dict gives them names.
        out: The results folder. A run adds to it.
        suite: A suite's name or TOML file. `methods` then replace its own, and `datasets` and `tasks` narrow it.
        seeds: How many seeds, from 0.
        jobs: How many worker processes. None means as many as the cores and the memory allow.
        timeout, memory: Limits per job, in seconds and GiB.
        protocol: "strict", "paper", "dyglib" or "tgb". None means the suite's, else the folder's, else "strict".
        tune: Trials per method, dataset and task, on validation steps.
        device: "cpu" or "cuda", for the neural methods.
        scheduler: The address of a Dask scheduler to run on.
        baselines: Whether the baselines join every table.
        export: Also write the scored examples.
        debug: Run in this process, without the cache, and let errors out.
        dry_run: Run nothing, and return each cell with whether it is cached.
        quiet: Print nothing.
        data_options: How to read data files, as for `bench.load`.
    """
    arguments = {name: value for name, value in locals().items() if name != "data_options"} | data_options
    check_numbers(seeds, tune, jobs=jobs, timeout=timeout, memory=memory)
    grids, described = [Grid(_listed(methods), _listed(datasets), _listed(tasks))], None
    if suite:
        described = suites.read(Path(suite) if isinstance(suite, os.PathLike) else suite)
        described = narrowed(described, *grids[0])
        grids = [Grid(cells.methods, cells.datasets, cells.tasks) for cells in described.grids()]
    check_device(device, here=not scheduler)
    if tune:
        require_optuna()
    out, cache, limits = Path(out), Cache.default(), Limits(timeout, memory)
    before = Results.at(out)
    # A folder keeps the protocol that it has.
    chosen = protocol or (described and described.protocol) or (before and before.run.protocol)
    rules = protocols.named(chosen) if chosen else protocols.DEFAULT

    labelled = as_labelled(described, rules) if described else None
    conditions = Conditions(rules, device, memory or memory_gib(), export=export)
    made = plan(grids, data_options, seeds, conditions, baselines=baselines, allow_gaps=bool(suite))
    recorder = Recorder(made, rules, tune, labelled, command(run, arguments))
    for cell in {cell.name[:2]: cell for cell in made.cells if not cell.obstacle}.values():
        check_fit(cell.method, cell.data.label, cell.data.graph)
    inputs = [*named_files(grids, suite, data_options), *folders_read(made.requests)]
    with sparing(inputs):
        Results.at(out)
    if before:
        before.check_fits(recorder.results(), str(out))
        recorder.review(before.run)
    size = jobs or default_workers()
    if dry_run:
        return _preview(made, cache, size)
    out.mkdir(parents=True, exist_ok=True)

    workers: Workers
    if debug:
        workers = Foreground(cache)
    else:
        workers = Cluster(cache, scheduler, limits) if scheduler else Pool(cache, size, limits)
    console = Console(stderr=True, markup=False, highlight=False, quiet=quiet)
    for label, dataset in recorder.run.datasets.items():
        if dataset.reading:
            console.print(f"{label}: {dataset.reading}", soft_wrap=True)
    try:
        with sparing(inputs), closing(workers), _progress(console, quiet or debug) as progress:
            cells = made.cells
            if tune:
                trials = progress.add_task("Tuning", total=tune)
                cells = tuned(cells, tune, workers, lambda: progress.advance(trials))
            bar, due = progress.add_task("Cells", total=len(cells)), time.monotonic() + 3
            logged = time.monotonic()
            for done, (cell, outcome) in enumerate(outcomes(cells, workers, reuse=not debug), 1):
                recorder.add(cell, outcome)
                _announce(console, cell, outcome)
                _export(cell, outcome, out)
                progress.advance(bar)
                if (now := time.monotonic()) > due:
                    publish(recorder.results(), out, figures=False)
                    due = now + (time.monotonic() - now) / _LIVE_SHARE
                if now > logged + _SECONDS_PER_LINE and not console.is_terminal:
                    console.print(f"{done:,} of {len(cells):,} cells")
                    logged = now
        with sparing(inputs):
            document = publish(results := recorder.results(), out, figures=True)
    except KeyboardInterrupt:
        publish(recorder.results(), out, figures=False)
        console.print(f"Stopped. The finished cells are in {out}; the same command resumes.", soft_wrap=True)
        raise
    finally:
        cache.trim()
    if not quiet:
        show(document, out)
        for line in (*(notices.replaced(before, results) if before else ()), *notices.left_out(results, made.named)):
            console.print(line, soft_wrap=True)
        if not suite and not grids[0].datasets and (missing := not_fetched()):
            console.print(f"More datasets: bench fetch {' '.join(missing)}", soft_wrap=True)
    return results.tables["results"]
