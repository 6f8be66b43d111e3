"""Writes the report's files into a results folder."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from bench.store.files import key
from bench.store.folder import Folder
from bench.store.results import Results

from . import html, latex, markdown, pairs, protocol, spreadsheet
from .document import arranged, compose, name_apart
from .model import Chart, Document, Table
from .selection import Selection, chosen_views
from .tables import score_table

# What each figure and each table's PDF was drawn from, so that an unchanged one is not drawn again.
_DIGESTS = ".report.json"
TABLE_FORMATS = {"tex": latex.table, "md": markdown.table, "csv": spreadsheet.table}


def _last_digests(out: Folder) -> dict[str, object]:
    try:
        found = json.loads(out.read(_DIGESTS) or "")
    except ValueError:
        return {}
    return found if isinstance(found, dict) else {}


def _figure_files(chart: Chart) -> list[str | bytes]:
    from . import drawing

    return [*drawing.draw(chart, "svg", "pdf"), latex.figure(chart), spreadsheet.chart(chart)]


def table_pdf(table: Table) -> bytes:
    from . import pdf

    return pdf.table(table)


def _draw(document: Document, out: Folder, anew: bool) -> dict[str, str]:
    """Returns the digests of the drawings that the folder then holds. Without `anew` it only keeps those there."""
    before, digests = _last_digests(out), dict[str, str]()
    code = [Path(__file__).with_name(name).read_text(encoding="utf-8") for name in ("drawing.py", "pdf.py")]
    kinds: list[tuple[str, list[Any], tuple[str, ...], Callable[[Any], list[str | bytes]]]] = [
        ("figures", document.charts, ("svg", "pdf", "tex", "csv"), _figure_files),
        ("tables", document.tables, ("pdf",), lambda table: [table_pdf(table)]),
    ]
    for folder, models, suffixes, files in kinds:
        for model in models:
            stem, digest = f"{folder}/{model.name}", key(repr(model), code)
            names = [f"{stem}.{suffix}" for suffix in suffixes]
            if digest != before.get(stem) or not all(map(out.read, names)):
                if not anew:
                    continue
                for name, content in zip(names, files(model), strict=True):
                    out.write(name, content)
            model.drawn, digests[stem] = True, digest
    return digests


def render(results: Results, out: Folder, figures: bool = True) -> Document:
    """Without `figures` it draws nothing new, which is quick enough for a run in progress or a Ctrl-C."""
    scores = arranged(results)
    document = compose(scores)
    digests = _draw(document, out, figures)
    if not all(chart.drawn for chart in document.charts):
        document.subtitle += ". The run is unfinished: `bench report` draws the missing figures."
    files = {
        _DIGESTS: json.dumps(digests),
        "comparisons.csv": pairs.as_csv(scores),
        "tables/protocol.tex": latex.escape(document.protocol) + "\n",
        "tables/references.bib": "\n\n".join(document.bibliography) + "\n",
    }
    for table in document.tables:
        files |= {f"tables/{table.name}.{suffix}": written(table) for suffix, written in TABLE_FORMATS.items()}
    for name, content in files.items():
        out.write(name, content)
    for name in (*out.names("tables"), *out.names("figures")):
        if name not in files and name.rpartition(".")[0] not in digests:
            out.remove(name)
    out.write("report.md", markdown.page(document))
    out.write("report.html", html.page(document, scores))
    return document


def chosen_tables(results: Results, selection: Selection) -> tuple[list[Table], str]:
    """The tables that a user asked for, and the protocol paragraph that is true of them."""
    scores = arranged(results)
    views = chosen_views(scores, selection)
    tables = [score_table(scores, view) for view in views]
    name_apart(tables)
    return tables, protocol.paragraph(scores, views)


def write_page(results: Results, out: Folder, name: str) -> None:
    """The report as NAME.md, with its figures in the folder NAME beside it."""
    from . import drawing

    document = compose(arranged(results))
    for chart in document.charts:
        chart.drawn = True
    out.write(f"{name}.md", markdown.page(document, figures=name))
    pictures = {f"{name}/{chart.name}.svg": chart for chart in document.charts}
    for path, chart in pictures.items():
        out.write(path, *drawing.draw(chart, "svg"))
    for path in out.names(name):
        if path not in pictures:
            out.remove(path)
    out.tidy()
