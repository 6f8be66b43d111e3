"""The report's tables and findings in the terminal."""

from rich import box
from rich.console import Console
from rich.style import Style
from rich.table import Table as RichTable
from rich.text import Text

from .model import TIED, Cell, Document, Table
from .wording import counted, printable

# With more tables than this, the terminal shows the first of each task, and the report the rest.
_MOST_TABLES = 6


def _cell(cell: Cell) -> Text:
    text = Text(printable(cell.text), Style(bold=cell.bold, underline=cell.underlined, italic=cell.italic))
    margin = f" ±{cell.margin}" if cell.margin else ""
    asides = "".join(f" ({printable(aside)})" for aside in (cell.aside, cell.mark) if aside)
    return Text.assemble(text, (margin + asides.replace(f" ({TIED})", TIED), "dim"))


def show_table(model: Table, console: Console) -> None:
    table = RichTable(box=box.HORIZONTALS, pad_edge=False, padding=(0, 1, 0, 0))
    for at, heading in enumerate(model.header):
        table.add_column(Text(printable(heading.text)), justify="right" if model.is_numeric(at) else "left")
    for label, rows in model.bands:
        if label:
            table.add_row(Text(label, "dim"))
        for row in rows:
            table.add_row(*map(_cell, row.cells))
        table.add_section()
    # A number must never be cut short, so a wide table overflows a narrow terminal.
    table.width = console.measure(table, options=console.options.update_width(10_000)).maximum
    console.print(Text(f"\n{printable(model.title)}", "bold"))
    console.print(table, crop=False)
    for note in filter(None, [model.caption, *model.notes]):
        console.print(printable(note), style="dim")


def show(document: Document, console: Console) -> None:
    """The findings come last, where they stay in view."""
    tables = [table for section in document.body for table in section.tables if table.in_terminal]
    shown = [table for table in tables if len(tables) <= _MOST_TABLES or not table.secondary]
    for table in [*shown, *document.findings.tables]:
        show_table(table, console)
    for bullet in document.findings.bullets:
        console.print(f"\n{printable(bullet)}")
    if len(shown) < len(tables):
        console.print(f"\nThe report has {counted(len(tables) - len(shown), 'more table')}, of other metrics.")
