"""The command that renders: report."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

import bench

commands = Typer()


@commands.command()
def report(
    folders: Annotated[list[Path] | None, Argument(help="Results folders (results).")] = None,
    out: Annotated[Path | None, Option(help="Where to merge them (the first).")] = None,
) -> None:
    """Render a results folder again, or merge several."""
    bench.report(*folders or [Path("results")], out=out)
