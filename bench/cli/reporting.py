"""The commands that render: report, table and page."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

import bench

commands = Typer()
Names = list[str] | None
Folder = Annotated[Path, Argument(help="A results folder.")]


@commands.command()
def report(
    folders: Annotated[list[Path] | None, Argument(help="Results folders (results).")] = None,
    out: Annotated[Path | None, Option(help="Where to merge them (the first).")] = None,
) -> None:
    """Render a results folder again, or merge several."""
    bench.report(*folders or [Path("results")], out=out)


@commands.command()
def table(
    folder: Folder = Path("results"),
    methods: Annotated[Names, Option("-m", "--method", help="A row, in order, as in -m node2vec -m Ours=mine.")] = None,
    datasets: Annotated[Names, Option("-d", "--dataset", help="A column, in order. NAME= renames it.")] = None,
    tasks: Annotated[Names, Option("-t", "--task", help="A table (one for each task).")] = None,
    metrics: Annotated[Names, Option("--metric", help="A column under each dataset (the main one).")] = None,
    out: Annotated[Path | None, Option(help="A .tex, .md, .csv or .pdf file (print the LaTeX).")] = None,
) -> None:
    """Make a table of your choice from a results folder."""
    text = bench.table(folder, methods, datasets, tasks, metrics, out=out)
    if out is None:
        print(text, end="")


@commands.command()
def page(
    out: Annotated[Path, Option(help="A .md file. Its figures go into a folder of the same name.")],
    folder: Folder = Path("results"),
) -> None:
    """Write a results folder's report as a Markdown page, for a repository."""
    print(f"Wrote {bench.page(folder, out)}")
