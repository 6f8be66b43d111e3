"""Writes the report's files into a results folder."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

from bench.store.files import key
from bench.store.folder import Folder
from bench.store.results import Results

from . import html, latex, markdown
from .document import compose
from .model import Chart, Document

# Lists the tables and figures that we wrote, so that outdated ones go and others' files stay.
_INDEX = ".report.json"


def _ready(chart: Chart, out: Folder, index: dict[str, Any], draw: bool) -> dict[str, Any] | None:
    """Give a chart its picture, from the last report if it has not changed. Returns its index entry."""
    digest = key(asdict(chart), Path(__file__).with_name("drawing.py").read_text(encoding="utf-8"))
    svg, pdf = (f"figures/{chart.name}.{suffix}" for suffix in ("svg", "pdf"))
    entry = index.get(f"figures/{chart.name}")
    if not (entry and entry["digest"] == digest and out.read(svg) and out.read(pdf)):
        if not draw:
            return None
        from . import drawing

        *pictures, points = drawing.draw(chart)
        for path, picture in zip((svg, pdf), pictures, strict=True):
            out.write(path, picture)
        entry = {"digest": digest, "points": points}
    chart.svg, chart.points = out.read(svg) or b"", entry["points"]
    return entry


def render(results: Results, out: Folder, figures: bool = True) -> Document:
    """Without `figures` it draws nothing new, which is quick enough for a run in progress or a Ctrl-C."""
    document = compose(results)
    try:
        before = json.loads(out.read(_INDEX) or "")
    except ValueError:
        before = {}
    index: dict[str, Any] = {}
    undrawn = 0
    for section in document.sections:
        entries = {f"figures/{chart.name}": _ready(chart, out, before, figures) for chart in section.charts}
        index |= {name: entry for name, entry in entries.items() if entry}
        undrawn += sum(not chart.svg for chart in section.charts)
        section.charts = [chart for chart in section.charts if chart.svg]
        for table in section.tables:
            index[f"tables/{table.name}"] = None
            out.write(f"tables/{table.name}.tex", latex.table(table))
            out.write(f"tables/{table.name}.md", markdown.table(table) + "\n")
    if undrawn:
        document.subtitle += ". The run is unfinished: `bench report` draws the missing figures."
        document.sections = [section for section in document.sections if section.has_content]
    for name in before.keys() - index.keys():
        for suffix in {"figures": ("svg", "pdf"), "tables": ("tex", "md")}.get(name.partition("/")[0], ()):
            out.remove(f"{name}.{suffix}")
    out.write(_INDEX, json.dumps(index))
    out.write("tables/protocol.tex", latex.escape(document.protocol) + "\n")
    out.write("tables/references.bib", "\n\n".join(document.bibliography) + "\n")
    out.write("report.md", markdown.page(document))
    out.write("report.html", html.page(document))
    return document
