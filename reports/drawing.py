"""Draws a chart with matplotlib, one column of a two-column paper wide."""

import io
import warnings
from collections.abc import Callable, Iterator
from typing import Any

import matplotlib as mpl
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullLocator

from .model import Chart, Series

WIDTH = 3.4  # inches
_PLOT_HEIGHT, _LINE, _AXIS = 1.75, 0.135, 0.4
_MOST_CLASSES_IN_LEGEND = 15
_SETTINGS: Any = {
    "font.size": 7,
    "font.family": "sans-serif",
    "font.sans-serif": ["DejaVu Sans", "Verdana"],
    "text.parse_math": False,  # names stay text
    "svg.fonttype": "none",
    "svg.hashsalt": "bench",
    "pdf.fonttype": 42,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
    "axes.formatter.useoffset": False,
    "lines.linewidth": 1,
    "lines.markersize": 3.2,
}
# The axes, a point in their coordinates, and what hovering there says.
Hovers = Iterator[tuple[Any, float, float, str]]


def _short(label: str, length: int = 28) -> str:
    return label if len(label) <= length else f"{label[: length // 2 - 1]}…{label[-length // 2 :]}"


def _axes(figure: Figure, chart: Chart, height: float, left: float = 0.6, legend_rows: int = 0) -> Any:
    """Laid out by hand in inches, which is several times as fast as a layout engine."""
    below = _AXIS + legend_rows * _LINE + 0.05 * bool(legend_rows)
    total = below + height + 0.08
    figure.set_size_inches(WIDTH, total)
    axes = figure.add_axes((left / WIDTH, below / total, 1 - (left + 0.12) / WIDTH, height / total))
    axes.set(xlabel=chart.x_label, ylabel=chart.y_label)
    return axes


def _legend(figure: Figure, handles: dict[str, Any], columns: int = 2) -> None:
    labels = [_short(label, 48 // columns) for label in handles]
    figure.legend(
        handles.values(),
        labels,
        loc="lower center",
        ncols=columns,
        frameon=False,
        fontsize=6.5,
        borderaxespad=0,
        columnspacing=1,
    )


def _look(series: Series) -> dict[str, Any]:
    if series.faint:
        return {"color": "#cccccc", "linewidth": 0.5, "zorder": 1}
    return dict(zip(("color", "marker", "linestyle"), series.style, strict=True))


def _curves(figure: Figure, chart: Chart) -> Hovers:
    named = sum(not series.faint for series in chart.series) + any(series.faint for series in chart.series)
    axes, handles = _axes(figure, chart, _PLOT_HEIGHT, legend_rows=-(-named // 2)), {}
    for series in sorted(chart.series, key=lambda series: series.faint):
        (line,) = axes.plot(series.x, series.y, markevery=max(1, len(series.x) // 14), **_look(series))
        handles["others" if series.faint else series.label] = line
        if series.margins:
            axes.errorbar(
                series.x, series.y, series.margins, fmt="none", color=series.style[0], linewidth=0.6, capsize=2
            )
        for x, y in zip(series.x, series.y, strict=True):
            yield axes, x, y, f"{series.label}, {chart.x_label} {x:g}: {y:.3f}"
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    axes.yaxis.set_major_locator(MaxNLocator(5))
    if "ticks" in chart.details:
        axes.set_xticks(*chart.details["ticks"])
    _legend(figure, handles)


def _rows(figure: Figure, chart: Chart) -> Any:
    """Axes with a named row per series."""
    labels = [_short(series.label) for series in chart.series]
    axes = _axes(figure, chart, 0.16 * len(labels) + 0.1, left=0.2 + 0.062 * max(map(len, labels)))
    axes.set_yticks(range(len(labels)), labels)
    axes.set_ylim(len(labels) - 0.4, -0.6)
    axes.xaxis.set_major_locator(MaxNLocator(5))
    return axes


def _bars(figure: Figure, chart: Chart) -> Hovers:
    axes = _rows(figure, chart)
    for row, series in enumerate(chart.series):
        margin = series.margins if series.margins and series.margins[0] else None
        bar = axes.barh(row, series.x[0], 0.7, xerr=margin, color=series.style[0])
        axes.bar_label(bar, [f"{series.x[0]:.3g}"], padding=2, fontsize=6)
        yield axes, series.x[0], row, f"{series.label}: {series.x[0]:.3g}"
    axes.margins(x=0.2)


def _ranks(figure: Figure, chart: Chart) -> Hovers:
    axes, ranks, reached = _rows(figure, chart), [series.x[0] for series in chart.series], 0
    for row, series in enumerate(chart.series):
        axes.hlines(row, 0.5, ranks[row], color="#dddddd", linewidth=0.5)
        axes.plot(ranks[row], row, **_look(series) | {"markersize": 4.5})
        last = max(other for other, rank in enumerate(ranks) if rank - ranks[row] < chart.details["least"])
        if last > max(reached, row):  # a group that no earlier one holds
            place, reached = len(ranks) + 0.7 + 0.035 * len(ranks) * len(axes.patches), last
            axes.bar(place, last - row + 0.4, 0.018 * len(ranks), bottom=row - 0.2, color="#777777")
        yield axes, ranks[row], row, f"{series.label}: mean rank {ranks[row]:.2f}"
    axes.set_xticks(sorted({1, *range(0, len(ranks) + 1, max(1, len(ranks) // 4))} - {0}))
    axes.set_xlim(left=0.5)


def _scatter(figure: Figure, chart: Chart) -> Hovers:
    axes, handles = _axes(figure, chart, _PLOT_HEIGHT, legend_rows=-(-len(chart.series) // 2)), {}
    for series in chart.series:
        (handles[series.label],) = axes.plot(series.x, series.y, **_look(series) | {"linestyle": "", "markersize": 5})
        yield axes, series.x[0], series.y[0], f"{series.label}: {series.y[0]:.3f} in {series.x[0]:.3g} s"
    times = [series.x[0] for series in chart.series]
    axes.set_xscale("log" if max(times) > 20 * min(times) > 0 else "linear")
    axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    axes.xaxis.set_minor_locator(NullLocator())
    _legend(figure, handles)


def _maps(figure: Figure, chart: Chart) -> Hovers:
    frames, classes = sorted(set(chart.details["frames"])), {series.label for series in chart.series}
    columns = 2 if max(map(len, classes)) > 12 else 3
    below = _LINE * -(-len(classes) // columns) + 0.08 if len(classes) <= _MOST_CLASSES_IN_LEGEND else 0
    rows = -(-len(frames) // 2)
    figure.set_size_inches(WIDTH, height := below + 1.3 * rows)
    panels, handles = {}, {}
    for place, frame in enumerate(frames):
        box = (0.02 + place % 2 / 2, 1 - (place // 2 * 1.3 + 1.27) / height, 0.46, 1.08 / height)
        panels[frame] = figure.add_axes(box, xticks=[], yticks=[])
        panels[frame].set_title(f"snapshot {frame}", fontsize=7, y=1, pad=2)
    for frame, series in zip(chart.details["frames"], chart.series, strict=True):
        look: dict[str, Any] = _look(series) | {"linestyle": "", "markeredgewidth": 0, "alpha": 0.8}
        (handles[series.label],) = panels[frame].plot(series.x, series.y, **look)
        yield from ((panels[frame], x, y, series.label) for x, y in zip(series.x, series.y, strict=True))
    if below:
        _legend(figure, dict(sorted(handles.items())), columns)


_KINDS: dict[str, Callable[[Figure, Chart], Hovers]] = {
    "curves": _curves,
    "bars": _bars,
    "ranks": _ranks,
    "scatter": _scatter,
    "maps": _maps,
}


def draw(chart: Chart) -> tuple[bytes, bytes, list[tuple[float, float, str]]]:
    """The SVG, the PDF, and the points for hovering."""
    with mpl.rc_context(_SETTINGS), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # a browser finds a font for any script
        figure, svg, pdf = Figure(), io.BytesIO(), io.BytesIO()
        hovers = list(_KINDS[chart.kind](figure, chart))
        figure.savefig(svg, format="svg", metadata={"Date": None, "Creator": None})
        figure.savefig(pdf, format="pdf", metadata={"CreationDate": None})
    to_share: dict[Any, Any] = {axes: (axes.transData + figure.transFigure.inverted()).frozen() for axes in figure.axes}
    shares = ((to_share[axes].transform((x, y)).tolist(), text) for axes, x, y, text in hovers)
    return svg.getvalue(), pdf.getvalue(), [(round(x, 4), round(1 - y, 4), text) for (x, y), text in shares]
