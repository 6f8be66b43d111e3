"""The report as one HTML file that works offline."""

import base64
from pathlib import Path

import jinja2

from .model import Document


def page(document: Document) -> str:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    templates.filters["base64"] = lambda data: base64.b64encode(data).decode()
    return templates.get_template("report.html").render(document=document)
