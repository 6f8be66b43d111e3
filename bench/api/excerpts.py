"""`bench.table()` and `bench.page()`: parts of a finished folder, for a paper or a repository."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from rich.console import Console

from bench.core.errors import BenchError
from bench.reports import latex, terminal
from bench.reports.render import TABLE_FORMATS, chosen_tables, table_pdf, write_page
from bench.reports.selection import Selection
from bench.store.folder import Folder
from bench.store.results import COLUMNS, Results

Picks = str | Sequence[str] | Mapping[str, str] | None
_FOLDER_FILES = {"report.md", "comparisons.csv", *(f"{name}.csv" for name in COLUMNS)}


def _picks(wanted: Picks) -> list[str]:
    if isinstance(wanted, Mapping):
        return [f"{name}={label}" for name, label in wanted.items()]
    return [wanted] if isinstance(wanted, str) else list(wanted or ())


def _target(out: str | os.PathLike[str], suffixes: Sequence[str]) -> Path:
    path = Path(out).expanduser()
    if path.suffix.removeprefix(".") not in suffixes or path.is_dir():
        raise BenchError(f"--out takes a file that ends in .{' or .'.join(suffixes)}, not {out}.")
    if path.name in _FOLDER_FILES and path.resolve().with_name("run.json").exists():
        raise BenchError(f"{out} belongs to a results folder. Choose another --out.")
    return path


def table(
    folder: str | os.PathLike[str] = "results",
    methods: Picks = None,
    datasets: Picks = None,
    tasks: Picks = None,
    metrics: str | Sequence[str] | None = None,
    *,
    out: str | os.PathLike[str] | None = None,
    quiet: bool = False,
) -> str:
    """Make a table of your choice from a results folder, without running anything, and return its text.

    Bold, underline, † and ranks are worked out among the chosen rows. Several tasks give a table each.

    Args:
        methods: The rows in order, by their labels in results.csv. "Ours=mine", or a dict, gives a row a name.
            "published" stands for all published rows, and "published:TGN" for one. None means all.
        datasets, tasks: Likewise.
        metrics: A column for each of these under each dataset. None means the task's main one.
        out: A .tex, .md, .csv or .pdf file. NAME.tex comes with NAME-protocol.tex.
            For a PDF or no file, the text is LaTeX.
        quiet: Print nothing.
    """
    target = _target(out, [*TABLE_FORMATS, "pdf"]) if out else None
    selection = Selection(_picks(methods), _picks(datasets), _picks(tasks), _picks(metrics))
    tables, protocol = chosen_tables(Results.read(Path(folder)), selection)
    suffix = target.suffix.removeprefix(".") if target else "tex"
    if suffix in ("csv", "pdf") and len(tables) > 1:
        raise BenchError(f"A {suffix.upper()} file holds one table. Choose its task with -t.")
    text = "\n".join(map(TABLE_FORMATS.get(suffix, latex.table), tables))
    if target is None:
        return text
    files: dict[str, str | bytes] = {target.name: table_pdf(tables[0]) if suffix == "pdf" else text}
    if suffix == "tex":
        files[f"{target.stem}-protocol.tex"] = latex.escape(protocol) + "\n"
    home = Folder(target.parent)
    for name, content in files.items():
        home.write(name, content)
    home.tidy()
    console = Console(markup=False, highlight=False, quiet=quiet)
    for model in tables:
        terminal.show_table(model, console)
    console.print(f"\nWrote {' and '.join(str(target.with_name(name)) for name in files)}", soft_wrap=True)
    return text


def page(folder: str | os.PathLike[str], out: str | os.PathLike[str]) -> Path:
    """Write a folder's report as the Markdown file `out`, with its figures in a folder of the same name."""
    target = _target(out, ["md"])
    write_page(Results.read(Path(folder)), Folder(target.parent), target.stem)
    return target
