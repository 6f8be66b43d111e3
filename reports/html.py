"""The report as one HTML file that works offline. Its scripts draw the figures from their numbers."""

from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from . import pairs
from .model import Band, Chart, Document
from .scores import Scores
from .wording import printable


def _short(values: list[float]) -> list[float]:
    return [int(value) if value == int(value) else float(f"{value:.6g}") for value in values]


def _chart(chart: Chart) -> dict[str, Any]:
    series = [
        {
            "label": printable(one.label),
            "method": one.method,
            **one.style._asdict(),
            "x": _short(one.x),
            "y": _short(one.y),
            "deviations": one.deviations and _short(one.deviations),
            "faint": one.faint,
            "frame": one.frame,
        }
        for one in chart.series
    ]
    labels = {"xLabel": printable(chart.x_label), "yLabel": printable(chart.y_label)}
    return {"kind": chart.kind, "series": series, "ticks": chart.ticks, "groups": chart.groups, **labels}


def _shown(value: object) -> object:
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def page(document: Document, scores: Scores) -> str:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        finalize=_shown,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    places = {method: place for place, method in enumerate(scores.methods)}
    data = {
        "methods": [{"label": label, "title": printable(scores.run.methods[label].title)} for label in places],
        "charts": {chart.name: _chart(chart) for chart in document.charts},
        "comparisons": pairs.for_page(scores),
    }
    return templates.get_template("report.html").render(
        document=document,
        methods=scores.run.methods,
        places=places,
        has_published=any(row.band is Band.PUBLISHED for table in document.tables for row in table.rows),
        data=data,
    )
