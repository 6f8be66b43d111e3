"""Tables of scores in the paper's style: methods down, datasets across."""

from collections.abc import Iterable
from dataclasses import dataclass

from bench.store.files import file_name

from .model import Cell, Table
from .scores import Entry, Scores

_SHORT = {"not-applicable": "n/a", "out-of-memory": "memory"}


@dataclass(frozen=True)
class View:
    """Which cells a table shows."""

    title: str
    task: str
    metrics: list[str]
    methods: list[str]
    datasets: list[str]
    relative_to: str | None = None

    @property
    def columns(self) -> list[tuple[str, str]]:
        return [(dataset, metric) for dataset in self.datasets for metric in self.metrics]

    def heading(self, scores: Scores, dataset: str, metric: str) -> str:
        return scores.title("dataset", dataset) + (
            f" {scores.metric(self.task, metric).title}" if len(self.metrics) > 1 else ""
        )

    def entry(self, scores: Scores, method: str, dataset: str, metric: str) -> Entry | None:
        column = scores.columns[self.task, dataset, metric]
        if self.relative_to is None or method not in column:
            return column.get(method)
        return column[method].minus(column[self.relative_to]) if self.relative_to in column else None


def number(value: float, metric: str, signed: bool = False) -> str:
    digits = 0 if metric == "peak_mib" else 2 if metric.startswith("seconds") and abs(value) >= 0.1 else 3
    return f"{value:{'+' if signed else ''}z,.{digits}f}".replace("-", "−")


def listed(words: Iterable[str]) -> str:
    *first, last = words
    return f"{', '.join(first)} and {last}" if first else last


class _Notes:
    """Footnotes, lettered in order of first use."""

    def __init__(self) -> None:
        self.marks: dict[str, str] = {}

    def mark(self, text: str) -> str:
        count = len(self.marks)
        return self.marks.setdefault(text, chr(ord("a") + count % 26) * (1 + count // 26))

    def lines(self) -> list[str]:
        return [f"({mark}) {text}" for text, mark in self.marks.items()]


def _column(scores: Scores, view: View, dataset: str, metric: str, notes: _Notes) -> dict[str, Cell]:
    compared = view.methods if view.relative_to is None and len(view.methods) > 1 else []
    leaders = scores.leaders(view.task, dataset, metric, compared)
    methods = [method for method in compared if not scores.is_baseline(method)]
    best_method = scores.ranked(view.task, dataset, metric, methods)[: len(methods) > 1]
    unlike = scores.on_unlike_hardware(view.task, dataset, view.methods)
    seeds = max((len(entry.means) for entry in scores.columns[view.task, dataset, metric].values()), default=0)
    cells = {}
    for method in view.methods:
        entry = view.entry(scores, method, dataset, metric)
        status, detail, _ = scores.problems.get((method, dataset, view.task), ("", "", ""))
        if entry is None:
            gap = getattr(scores.records.get((method, dataset, view.task, 0)), "gap", False)
            reason = "The dataset is not available; see the end of the report." if gap else f"{status}: {detail[:200]}"
            cells[method] = Cell(_SHORT.get(status, status), mark=notes.mark(reason)) if status else Cell("–")
            continue
        remarks = [f"Over {len(entry.means)} of the {seeds} seeds."] if len(entry.means) < seeds else []
        remarks += [f"Some seed has no score ({status})."] if status else []
        if unlike:
            machines = scores.machines(view.task, dataset, method)
            processors = sorted(scores.run.machines[machine].processor for machine in machines)
            remarks.append(f"Timed on {listed(processors)}; unlike hardware is not comparable.")
        margin = number(entry.estimate.margin, metric) if entry.values and entry.estimate else ""
        cells[method] = Cell(
            number(entry.mean, metric, signed=view.relative_to is not None),
            entry.mean,
            margin,
            bold=method in leaders and not unlike,
            underlined=method in best_method and not unlike,
            mark=",".join(map(notes.mark, remarks)),
        )
    return cells


def score_table(scores: Scores, view: View) -> Table:
    notes = _Notes()
    header = ["Method", *(view.heading(scores, *column) for column in view.columns)]
    columns = [_column(scores, view, *column, notes) for column in view.columns]
    ranks, shared = scores.mean_ranks(view.task, view.datasets, view.metrics[0], view.methods)
    if shared > 1 and len(ranks) > 2 and len(view.metrics) == 1 and not scores.is_timing(view.task):
        header.append(f"Mean rank ({shared})")
        columns.append({m: Cell(f"{ranks[m]:.1f}", ranks[m]) if m in ranks else Cell("–") for m in view.methods})
    bands: list[list[list[Cell]]] = [[], []]
    for method in view.methods:
        unchecked = scores.run.methods[method].precomputed
        name = Cell(
            scores.title("method", method),
            mark=notes.mark("Precomputed: not checked for leakage.") if unchecked else "",
        )
        bands[scores.is_baseline(method)].append([name, *(column[method] for column in columns)])
    title = view.title + (f" ({scores.metric(view.task, view.metrics[0]).title})" if len(view.metrics) == 1 else "")
    return Table(slug(title), title, header, bands, notes.lines())


def slug(title: str) -> str:
    """A file name: the title's words where they are plain, and with a hash where they are not."""
    plain = title.lower().translate(str.maketrans(" ", "-", ".,:()'"))
    return file_name(plain)


def text_table(title: str, header: list[str], rows: Iterable[Iterable[str | int | Cell]]) -> Table:
    def cell(item: str | int | Cell) -> Cell:
        return item if isinstance(item, Cell) else Cell(item) if isinstance(item, str) else Cell(f"{item:,}", item)

    return Table(slug(title), title, header, [[[cell(item) for item in row] for row in rows]])
