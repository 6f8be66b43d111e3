"""The report's tables and findings in the terminal."""

from rich import box
from rich.console import Console
from rich.style import Style
from rich.table import Table as RichTable
from rich.text import Text

from .model import Cell, Document, Table


def _plain(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text)


def _cell(cell: Cell) -> Text:
    text = Text(_plain(cell.text), Style(bold=cell.bold, underline=cell.underlined))
    return Text.assemble(
        text, (f" ±{cell.margin}" if cell.margin else "", "dim"), f" ({cell.mark})" if cell.mark else ""
    )


def _print(model: Table, console: Console) -> None:
    table = RichTable(box=box.HORIZONTALS, pad_edge=False, padding=(0, 1, 0, 0))
    for at, heading in enumerate(model.header):
        table.add_column(Text(_plain(heading)), justify="right" if model.is_numeric(at) else "left")
    for band in model.bands:
        for row in band:
            table.add_row(*map(_cell, row))
        table.add_section()
    # A number must never be cut short, so a wide table overflows a narrow terminal.
    table.width = console.measure(table, options=console.options.update_width(10_000)).maximum
    console.print(Text(f"\n{_plain(model.title)}", "bold"))
    console.print(table, crop=False)
    for note in model.notes:
        console.print(_plain(note), style="dim")


def show(document: Document, console: Console) -> None:
    for section in document.sections:
        for table in section.tables if section.in_terminal else []:
            _print(table, console)
    for section in document.sections[:1]:
        console.print(*(f"\n{_plain(bullet)}" for bullet in section.bullets), sep="\n")
