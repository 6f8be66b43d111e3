"""A table's or a figure's numbers as CSV, at full precision."""

from typing import Any

import pandas as pd

from bench.store.files import as_text, csv_text

from .model import Band, Chart, Table
from .wording import printable


def _text(columns: list[tuple[str, list[Any]]]) -> str:
    """Headings may repeat, and are users' text as much as the cells are."""
    frame = pd.DataFrame({str(place): values for place, (_, values) in enumerate(columns)})
    headings = pd.DataFrame([as_text(pd.Series([printable(heading) for heading, _ in columns]))])
    return headings.to_csv(index=False, header=False, lineterminator="\n") + csv_text(frame, header=False)


def table(model: Table) -> str:
    columns: list[tuple[str, list[Any]]] = []
    for at, heading in enumerate(model.header):
        cells = [row.cells[at] for row in model.rows]
        if model.is_numeric(at) and not any(" " in cell.text for cell in cells):
            columns.append((heading.text, [float("nan") if cell.value is None else cell.value for cell in cells]))
        else:
            texts = [f"{cell.text} ({cell.aside})" if cell.aside else cell.text for cell in cells]
            columns.append((heading.text, list(map(printable, texts))))
        if any(cell.deviation is not None for cell in cells):
            columns.append((f"{heading.text} sd", [cell.deviation for cell in cells]))
    if any(row.band is not Band.METHODS for row in model.rows):
        columns.append(("Group", [row.band.value for row in model.rows]))
    return _text(columns)


def chart(model: Chart) -> str:
    points = [(series, at) for series in model.series for at in range(len(series.y))]
    ticks = dict(model.ticks)
    places = [series.x[at] for series, at in points]
    columns: list[tuple[str, list[Any]]] = [("series", [printable(series.label) for series, _ in points])]
    if model.kind == "maps":
        columns.append(("snapshot", [series.frame for series, _ in points]))
    columns.append((model.x_label or "x", [ticks.get(x, x) for x in places]))
    if model.kind not in ("bars", "ranks"):
        columns.append((model.y_label or "y", [series.y[at] for series, at in points]))
    if any(series.deviations for series in model.series):
        columns.append(("sd", [series.deviations[at] if series.deviations else None for series, at in points]))
    return _text(columns)
