"""The report as GitHub-flavoured Markdown."""

import re
from collections.abc import Iterator
from urllib.parse import quote

from .model import Cell, Document, Table
from .wording import printable


def escape(text: str) -> str:
    text = re.sub(r"[\\`*_\[\]<>|$&~#@]|(?<=www)\.|:(?=//)", r"\\\g<0>", " ".join(printable(text).split()))
    return re.sub(r"^(\d*)([-+.)])(?= )", r"\1\\\2", text)  # or a line would start a list


def _cell(cell: Cell) -> str:
    text = escape(cell.text)
    text = f"**{text}**" if cell.bold else text
    text = f"<ins>{text}</ins>" if cell.underlined else text
    text = f"*{text}*" if cell.italic else text
    text += f" ±{cell.margin}" if cell.margin else ""
    text += f" ({escape(cell.aside)})" if cell.aside else ""
    return text + (f"<sup>{cell.mark}</sup>" if cell.mark else "")


def table(model: Table) -> str:
    lines = [
        [escape(heading.text) for heading in model.header],
        ["--:" if model.is_numeric(at) else ":--" for at in range(len(model.header))],
    ]
    for label, rows in model.bands:
        if label:
            lines.append([f"**{label}**", *[""] * (len(model.header) - 1)])
        lines += [list(map(_cell, row.cells)) for row in rows]
    grid = "\n".join(f"| {' | '.join(line)} |" for line in lines)
    heading = f"**{escape(model.title)}** {escape(model.caption)}".strip()
    return "\n\n".join([heading, grid, *map(escape, model.notes)]) + "\n"


def _blocks(document: Document, figures: str) -> Iterator[str]:
    yield f"# {escape(document.title)}"
    yield escape(document.subtitle)
    for section in document.sections:
        if section.bullets or section.tables or any(chart.drawn for chart in section.charts):
            yield f"## {escape(section.title)}"
        yield from map(escape, section.paragraphs)
        yield "\n".join(f"- {escape(bullet)}" for bullet in section.bullets)
        yield from (table(model).rstrip() for model in section.tables)
        for chart in section.charts:
            if chart.drawn:
                yield f"*{escape(chart.caption)}*\n\n![{escape(chart.caption)}]({quote(figures)}/{chart.name}.svg)"


def page(document: Document, figures: str = "figures") -> str:
    """`figures` is the folder beside the page that has its pictures."""
    return "\n\n".join(filter(None, _blocks(document, figures))) + "\n"
