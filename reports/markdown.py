"""The report as GitHub-flavoured Markdown."""

import re
from collections.abc import Iterator

from .model import Cell, Document, Table


def escape(text: str) -> str:
    text = re.sub(r"[\\`*_\[\]<>|$&~#@]|(?<=www)\.|:(?=//)", r"\\\g<0>", " ".join(text.split()))
    return re.sub(r"^(\d*)([-+.)])(?= )", r"\1\\\2", text)  # or a line would start a list


def _cell(cell: Cell) -> str:
    text = escape(cell.text)
    text = f"**{text}**" if cell.bold else text
    text = f"<ins>{text}</ins>" if cell.underlined else text
    return text + (f" ±{cell.margin}" if cell.margin else "") + (f"<sup>{cell.mark}</sup>" if cell.mark else "")


def table(model: Table) -> str:
    rows = [
        list(map(escape, model.header)),
        ["--:" if model.is_numeric(at) else ":--" for at in range(len(model.header))],
    ]
    for place, band in enumerate(model.bands):
        rows += [["*Baselines*", *[""] * (len(model.header) - 1)]] if place and band else []
        rows += [list(map(_cell, row)) for row in band]
    lines = "\n".join(f"| {' | '.join(row)} |" for row in rows)
    return "\n\n".join([f"**{escape(model.title)}**", lines, *map(escape, model.notes)])


def _blocks(document: Document) -> Iterator[str]:
    yield f"# {escape(document.title)}"
    yield escape(document.subtitle)
    for section in document.sections:
        yield f"## {escape(section.title)}"
        yield from map(escape, section.paragraphs)
        yield "\n".join(f"- {escape(bullet)}" for bullet in section.bullets)
        yield from map(table, section.tables)
        for chart in section.charts:
            yield f"*{escape(chart.caption)}*\n\n![{escape(chart.caption)}](figures/{chart.name}.svg)"


def page(document: Document) -> str:
    return "\n\n".join(filter(None, _blocks(document))) + "\n"
