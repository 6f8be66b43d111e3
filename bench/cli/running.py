"""The commands that compute: run, embed, predict and check."""

import pdb
import signal
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option, Typer, secho

import bench
from bench.core.errors import BenchError, printable

from .data_flags import with_data_flags

commands = Typer()
Names = list[str] | None
Device = Annotated[str, Option(help="cpu or cuda, for the neural methods.")]
_PRINTED_ROWS = 50


@contextmanager
def _exit_on_failure() -> Iterator[None]:
    from bench.api.single_cell import MethodFailed

    try:
        yield
    except MethodFailed as error:
        print(str(error).strip(), file=sys.stderr)
        raise Exit(1) from None


@commands.command()
@with_data_flags
def run(
    everything: Annotated[bool, Option("--all", help="Every method, dataset at hand and task.")] = False,
    methods: Annotated[
        Names, Option("-m", "--method", help="A name or a file, as in 'node2vec[p=1|4]' or 'Ours=./mine.py'.")
    ] = None,
    datasets: Annotated[Names, Option("-d", "--dataset", help="A name, a file or a folder.")] = None,
    tasks: Annotated[Names, Option("-t", "--task", help="A name or a file.")] = None,
    suite: Annotated[str | None, Option(help="A suite's name, or a TOML file.")] = None,
    out: Annotated[Path, Option(help="The results folder. A run adds to it.")] = Path("results"),
    seeds: Annotated[int, Option(help="How many seeds.")] = 1,
    jobs: Annotated[int | None, Option(help="Worker processes (as many as fit).")] = None,
    timeout: Annotated[float | None, Option(help="Seconds per job.")] = None,
    memory: Annotated[float | None, Option(help="GiB per job.")] = None,
    protocol: Annotated[
        str | None, Option(help="strict, paper, dyglib or tgb (the folder's own, else strict).")
    ] = None,
    tune: Annotated[int, Option(help="Trials per method, dataset and task, on validation steps.")] = 0,
    device: Device = "cpu",
    scheduler: Annotated[str | None, Option(help="The address of a Dask scheduler.")] = None,
    baselines: Annotated[bool, Option(help="Add the baselines to every table.")] = True,
    export: Annotated[bool, Option("--export", help="Also write each scored pair with its score.")] = False,
    debug: Annotated[bool, Option("--debug", help="Run in this process; open pdb on an error.")] = False,
    dry_run: Annotated[bool, Option("--dry-run", help="List the cells, and which are cached.")] = False,
    **data: Any,
) -> None:
    """Run methods on datasets and tasks, and write the report. An axis left out means all of it."""
    keywords = {name: value for name, value in locals().items() if name not in ("everything", "data")}
    if not (everything or methods or datasets or tasks or suite):
        raise BenchError("Say what to run: --all, --suite paper, or a selection with -m, -d and -t.")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # a batch system's stop is a Ctrl-C
    try:
        rows = bench.run(**keywords, **data)
    except Exception as error:
        if not debug or isinstance(error, BenchError):
            raise
        print(printable("".join(traceback.format_exception(error)), lines=True), end="", file=sys.stderr)
        if sys.stdin.isatty():
            pdb.post_mortem(error.__traceback__)
        raise Exit(1) from None
    if dry_run:
        print(rows.drop(columns="detail").to_string(index=False))
        print(", ".join(f"{count} {status}" for status, count in rows["status"].value_counts().items()))
    elif not rows["status"].isin(["ok", "not-applicable"]).all():
        raise Exit(1)


@commands.command()
@with_data_flags
def embed(
    method: Annotated[str, Option("-m", "--method", help="A name or a file.")],
    dataset: Annotated[str, Option("-d", "--dataset", help="A name, a file or a folder.")],
    out: Annotated[Path, Option(help="A .csv or .npz file, or word2vec text (.txt, .vec, .emb).")],
    seed: Annotated[int, Option(min=0)] = 0,
    snapshot: Annotated[int | None, Option(help="Write this snapshot alone.")] = None,
    stars: Annotated[bool, Option("--stars", help="Embed the anomaly task's stream.")] = False,
    protocol: Annotated[str | None, Option(help="Whose stream: as for run (strict).")] = None,
    threads: Annotated[int | None, Option(min=1, help="All cores on a large graph, else 1.")] = None,
    device: Device = "cpu",
    **data: Any,
) -> None:
    """Write one method's vectors under your own node names."""
    settings: dict[str, Any] = {"seed": seed, "snapshot": snapshot, "stars": stars, "threads": threads}
    with _exit_on_failure():
        print(f"Wrote {bench.embed(method, dataset, out, protocol=protocol, device=device, **settings, **data)}")


@commands.command()
@with_data_flags
def predict(
    method: Annotated[str, Option("-m", "--method", help="A name or a file.")],
    dataset: Annotated[str, Option("-d", "--dataset", help="A name, a file or a folder.")],
    task: Annotated[
        str, Option("-t", "--task", help="link-prediction, event-classification or anomaly.")
    ] = "link-prediction",
    out: Annotated[Path | None, Option(help="A .csv file. Without it, the first rows are printed.")] = None,
    top: Annotated[int | None, Option(help="Links per source (10), or events (all).")] = None,
    sources: Annotated[Names, Option("--source", help="Predict for this node alone. Repeat it for more.")] = None,
    new: Annotated[bool, Option("--new", help="Leave out pairs that have been linked before.")] = False,
    seed: Annotated[int, Option(min=0)] = 0,
    protocol: Annotated[str | None, Option(help="As for run (strict, or tgb for an event method).")] = None,
    device: Device = "cpu",
    **data: Any,
) -> None:
    """Give each source's likeliest next links, or the latest period's events by suspicion."""
    keywords = {name: value for name, value in locals().items() if name != "data"}
    with _exit_on_failure():
        rows = bench.predict(**keywords, **data)
    if out:
        print(f"Wrote {len(rows):,} rows to {out}")
    else:
        print(printable(rows.head(_PRINTED_ROWS).to_string(index=False), lines=True))
        if len(rows) > _PRINTED_ROWS:
            print(f"... and {len(rows) - _PRINTED_ROWS:,} more, which --out FILE.csv would have.")


@commands.command()
def check(method: Annotated[str, Argument(help="A name or a file.")]) -> None:
    """Test that a method keeps the contract."""
    from bench.api.checks import verdicts

    failed = False
    for name, status, detail in verdicts(method):
        colour = {"passed": "green", "failed": "red"}.get(status)
        secho(f"{status:8}{name}{': ' if detail else ''}{detail}", fg=colour)
        failed |= status == "failed"
    raise Exit(int(failed))
