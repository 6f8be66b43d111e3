"""Draws a chart with matplotlib, one column of a two-column paper wide."""

import io
import warnings
from collections.abc import Callable
from typing import Any

import matplotlib as mpl
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullLocator

from .model import Chart, Series
from .wording import printable

WIDTH = 3.4  # inches
_PLOT_HEIGHT, _LINE, _AXIS = 1.75, 0.135, 0.4
_MOST_CLASSES_IN_LEGEND = 15
_TIMELESS = {"svg": {"Date": None, "Creator": None}, "pdf": {"CreationDate": None}}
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


def _short(label: str, length: int = 28) -> str:
    label = printable(label)
    return label if len(label) <= length else f"{label[: length // 2 - 1]}…{label[-length // 2 :]}"


def _axes(figure: Figure, chart: Chart, height: float, left: float = 0.6, legend_rows: int = 0) -> Any:
    """Laid out by hand in inches, which is several times as fast as a layout engine."""
    below = _AXIS + legend_rows * _LINE + 0.05 * bool(legend_rows)
    total = below + height + 0.08
    figure.set_size_inches(WIDTH, total)
    axes = figure.add_axes((left / WIDTH, below / total, 1 - (left + 0.12) / WIDTH, height / total))
    axes.set(xlabel=printable(chart.x_label), ylabel=printable(chart.y_label))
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


def _curves(figure: Figure, chart: Chart) -> None:
    named = sum(not series.faint for series in chart.series) + any(series.faint for series in chart.series)
    axes, handles = _axes(figure, chart, _PLOT_HEIGHT, legend_rows=-(-named // 2)), {}
    for series in sorted(chart.series, key=lambda series: series.faint):
        (line,) = axes.plot(series.x, series.y, markevery=max(1, len(series.x) // 14), **_look(series))
        handles["others" if series.faint else series.label] = line
        if series.deviations:
            axes.errorbar(
                series.x, series.y, series.deviations, fmt="none", color=series.style.colour, linewidth=0.6, capsize=2
            )
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    axes.yaxis.set_major_locator(MaxNLocator(5))
    if chart.ticks:
        axes.set_xticks(*zip(*chart.ticks, strict=True))
    _legend(figure, handles)


def _rows(figure: Figure, chart: Chart) -> Any:
    """Axes with a named row per series."""
    labels = [_short(series.label) for series in chart.series]
    axes = _axes(figure, chart, 0.16 * len(labels) + 0.1, left=0.2 + 0.062 * max(map(len, labels)))
    axes.set_yticks(range(len(labels)), labels)
    axes.set_ylim(len(labels) - 0.4, -0.6)
    axes.xaxis.set_major_locator(MaxNLocator(5))
    return axes


def _bars(figure: Figure, chart: Chart) -> None:
    axes = _rows(figure, chart)
    for row, series in enumerate(chart.series):
        bar = axes.barh(row, series.x[0], 0.7, xerr=series.deviations, color=series.style.colour)
        axes.bar_label(bar, [f"{series.x[0]:.3g}"], padding=2, fontsize=6)
    axes.margins(x=0.2)


def _ranks(figure: Figure, chart: Chart) -> None:
    axes, ranks = _rows(figure, chart), [series.x[0] for series in chart.series]
    for row, series in enumerate(chart.series):
        axes.hlines(row, 0.5, ranks[row], color="#dddddd", linewidth=0.5)
        axes.plot(ranks[row], row, **_look(series) | {"markersize": 4.5})
    for at, (first, last) in enumerate(chart.groups):
        place = len(ranks) + 0.7 + 0.035 * len(ranks) * at
        axes.bar(place, last - first + 0.4, 0.018 * len(ranks), bottom=first - 0.2, color="#777777")
    axes.set_xticks(sorted({1, *range(0, len(ranks) + 1, max(1, len(ranks) // 4))} - {0}))
    axes.set_xlim(left=0.5)


def _scatter(figure: Figure, chart: Chart) -> None:
    axes, handles = _axes(figure, chart, _PLOT_HEIGHT, legend_rows=-(-len(chart.series) // 2)), {}
    for series in chart.series:
        look = _look(series) | {"linestyle": "", "markersize": 5}
        (handles[series.label],) = axes.plot(series.x, series.y, **look)
    times = [series.x[0] for series in chart.series]
    axes.set_xscale("log" if max(times) > 20 * min(times) > 0 else "linear")
    axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    axes.xaxis.set_minor_locator(NullLocator())
    _legend(figure, handles)


def _maps(figure: Figure, chart: Chart) -> None:
    frames, classes = sorted({series.frame or 0 for series in chart.series}), {series.label for series in chart.series}
    columns = 2 if max(map(len, classes)) > 12 else 3
    below = _LINE * -(-len(classes) // columns) + 0.08 if len(classes) <= _MOST_CLASSES_IN_LEGEND else 0
    rows = -(-len(frames) // 2)
    figure.set_size_inches(WIDTH, height := below + 1.3 * rows)
    panels, handles = {}, {}
    for place, frame in enumerate(frames):
        box = (0.02 + place % 2 / 2, 1 - (place // 2 * 1.3 + 1.27) / height, 0.46, 1.08 / height)
        panels[frame] = figure.add_axes(box, xticks=[], yticks=[])
        panels[frame].set_title(f"snapshot {frame}", fontsize=7, y=1, pad=2)
    for series in chart.series:
        look: dict[str, Any] = _look(series) | {"linestyle": "", "markeredgewidth": 0, "alpha": 0.8}
        (handles[series.label],) = panels[series.frame or 0].plot(series.x, series.y, **look)
    if below:
        _legend(figure, dict(sorted(handles.items())), columns)


_KINDS: dict[str, Callable[[Figure, Chart], None]] = {
    "curves": _curves,
    "bars": _bars,
    "ranks": _ranks,
    "scatter": _scatter,
    "maps": _maps,
}


def draw(chart: Chart, *formats: str) -> list[bytes]:
    """The figure as "svg", "pdf" or both."""
    pictures = []
    with mpl.rc_context(_SETTINGS), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # a browser finds a font for any script
        figure = Figure()
        _KINDS[chart.kind](figure, chart)
        for suffix in formats:
            file = io.BytesIO()
            figure.savefig(file, format=suffix, metadata=_TIMELESS[suffix])
            pictures.append(file.getvalue())
    return pictures
