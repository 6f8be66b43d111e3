"""Writes the report's files into a results folder."""

import json
from pathlib import Path

from bench.store.files import key
from bench.store.folder import Folder
from bench.store.results import Results

from . import html, latex, markdown, pairs, protocol, spreadsheet
from .document import arranged, compose, name_apart
from .model import Chart, Document, Table
from .selection import Selection, chosen_views
from .tables import score_table

# What each figure was drawn from, so that an unchanged one is not drawn again.
_DIGESTS = ".report.json"
_FIGURE_FORMATS = ("svg", "pdf", "tex", "csv")
TABLE_FORMATS = {"tex": latex.table, "md": markdown.table, "csv": spreadsheet.table}


def _last_digests(out: Folder) -> dict[str, object]:
    try:
        found = json.loads(out.read(_DIGESTS) or "")
    except ValueError:
        return {}
    return found if isinstance(found, dict) else {}


def _write_figure(chart: Chart, out: Folder, last_digest: object, draw: bool) -> str | None:
    """Returns the digest of what the folder then holds, if it holds this figure."""
    digest = key(repr(chart), Path(__file__).with_name("drawing.py").read_text(encoding="utf-8"))
    stem = f"figures/{chart.name}"
    if digest != last_digest or not all(out.read(f"{stem}.{suffix}") for suffix in _FIGURE_FORMATS):
        if not draw:
            return None
        from . import drawing

        files: list[str | bytes] = [*drawing.draw(chart, "svg", "pdf"), latex.figure(chart), spreadsheet.chart(chart)]
        for suffix, content in zip(_FIGURE_FORMATS, files, strict=True):
            out.write(f"{stem}.{suffix}", content)
    chart.drawn = True
    return digest


def render(results: Results, out: Folder, figures: bool = True) -> Document:
    """Without `figures` it draws nothing new, which is quick enough for a run in progress or a Ctrl-C."""
    scores = arranged(results)
    document = compose(scores)
    before, digests = _last_digests(out), dict[str, str]()
    for chart in document.charts:
        stem = f"figures/{chart.name}"
        if digest := _write_figure(chart, out, before.get(stem), figures):
            digests[stem] = digest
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
