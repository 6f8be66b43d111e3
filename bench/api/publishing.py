"""Adds results to a folder, and shows them."""

from pathlib import Path

from rich.console import Console

from bench.reports import terminal
from bench.reports.model import Document
from bench.reports.render import render
from bench.store.results import Results, locked


def publish(results: Results, out: Path, figures: bool) -> Document:
    """Add results to a folder, under its lock, and render all that it then holds."""
    with locked(out) as folder:
        if before := Results.at(out):
            before.check_fits(results, str(out))
            results = before.merged(results)
        results = results.marked()
        results.write(out)
        return render(results, folder, figures=figures)


def show(document: Document, out: Path) -> None:
    console = Console(markup=False, highlight=False)
    terminal.show(document, console)
    console.print(f"\nReport: {out / 'report.html'} and {out / 'report.md'}", soft_wrap=True)
