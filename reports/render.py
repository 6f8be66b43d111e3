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

# Lists the tables and figures that we wrote, so that outdated ones go and unchanged ones are not drawn again.
_INDEX = ".report.json"
_SUFFIXES = {"figures": ("svg", "pdf", "tex", "csv"), "tables": ("tex", "md", "csv")}
TABLE_FORMATS = {"tex": latex.table, "md": markdown.table, "csv": spreadsheet.table}


def _index(out: Folder, name: str) -> dict[str, object]:
    try:
        found = json.loads(out.read(name) or "")
    except ValueError:
        return {}
    return found if isinstance(found, dict) else {}


def _write_figure(chart: Chart, out: Folder, last_digest: object, draw: bool) -> str | None:
    """Returns the digest of what the folder then holds, if it holds this figure."""
    digest = key(repr(chart), Path(__file__).with_name("drawing.py").read_text(encoding="utf-8"))
    stem = f"figures/{chart.name}"
    if digest != last_digest or not all(out.read(f"{stem}.{suffix}") for suffix in _SUFFIXES["figures"]):
        if not draw:
            return None
        from . import drawing

        files: list[str | bytes] = [*drawing.draw(chart, "svg", "pdf"), latex.figure(chart), spreadsheet.chart(chart)]
        for suffix, content in zip(_SUFFIXES["figures"], files, strict=True):
            out.write(f"{stem}.{suffix}", content)
    chart.drawn = True
    return digest


def render(results: Results, out: Folder, figures: bool = True) -> Document:
    """Without `figures` it draws nothing new, which is quick enough for a run in progress or a Ctrl-C."""
    scores = arranged(results)
    document = compose(scores)
    before, index = _index(out, _INDEX), dict[str, str]()
    for chart in document.charts:
        stem = f"figures/{chart.name}"
        if digest := _write_figure(chart, out, before.get(stem), figures):
            index[stem] = digest
    for table in document.tables:
        index[f"tables/{table.name}"] = ""
        for suffix, written in TABLE_FORMATS.items():
            out.write(f"tables/{table.name}.{suffix}", written(table))
    if not all(chart.drawn for chart in document.charts):
        document.subtitle += ". The run is unfinished: `bench report` draws the missing figures."
    for stem in before.keys() - index.keys():
        for suffix in _SUFFIXES.get(stem.partition("/")[0], ()):
            out.remove(f"{stem}.{suffix}")
    out.write(_INDEX, json.dumps(index))
    out.write("comparisons.csv", pairs.as_csv(scores))
    out.write("tables/protocol.tex", latex.escape(document.protocol) + "\n")
    out.write("tables/references.bib", "\n\n".join(document.bibliography) + "\n")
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
    pictures = []
    for chart in document.charts:
        pictures.append(f"{chart.name}.svg")
        out.write(f"{name}/{pictures[-1]}", *drawing.draw(chart, "svg"))
        chart.drawn = True
    for picture in _index(out, f"{name}/{_INDEX}").keys() - set(pictures):
        out.remove(f"{name}/{Path(picture).name}")
    out.write(f"{name}/{_INDEX}", json.dumps(dict.fromkeys(pictures, "")))
    out.write(f"{name}.md", markdown.page(document, figures=name))
