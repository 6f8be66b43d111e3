"""Which scores a table or a figure shows."""

from dataclasses import dataclass, field

from bench.store import suites

from . import published
from .published import PublishedRow
from .scores import Scores


@dataclass(frozen=True)
class View:
    title: str
    task: str
    metrics: list[str]
    # Methods go by their labels.
    rows: list[str | PublishedRow]
    datasets: list[str]
    relative_to: str | None = None
    # Names of the user's choice, by label.
    method_names: dict[str, str] = field(default_factory=dict)
    dataset_names: dict[str, str] = field(default_factory=dict)

    @property
    def methods(self) -> list[str]:
        return [row for row in self.rows if isinstance(row, str)]

    @property
    def columns(self) -> list[tuple[str, str]]:
        return [(dataset, metric) for dataset in self.datasets for metric in self.metrics]

    @property
    def published(self) -> list[PublishedRow]:
        """The published rows that have a figure in some column."""
        rows = [row for row in self.rows if isinstance(row, PublishedRow)]
        return [row for row in rows if any(column in row.figures for column in self.columns)]

    def method_name(self, scores: Scores, method: str) -> str:
        return self.method_names.get(method) or scores.run.methods[method].title

    def heading(self, scores: Scores, dataset: str, metric: str) -> str:
        name = self.dataset_names.get(dataset) or scores.run.datasets[dataset].title
        return f"{name} {scores.metric(self.task, metric).title}" if len(self.metrics) > 1 else name


def whole_task(scores: Scores, task: str) -> View:
    datasets = scores.datasets_of(task)
    rows: list[str | PublishedRow] = [*scores.methods_of(task, datasets), *published.rows(scores.run, task)]
    return View(scores.run.tasks[task].title, task, [scores.main_metric(task).name], rows, datasets)


def of_suite(scores: Scores, wanted: suites.Table | suites.Figure) -> View:
    task = wanted.task
    metrics = wanted.metrics or [scores.main_metric(task).name]
    if isinstance(wanted, suites.Figure):
        return View(wanted.title, task, metrics, [*wanted.labels], wanted.datasets)
    if wanted.relative_to:
        return View(wanted.title, task, metrics, [*wanted.methods], wanted.datasets, wanted.relative_to)
    methods = dict.fromkeys([*wanted.methods, *filter(scores.is_baseline, scores.methods_of(task, wanted.datasets))])
    rows: list[str | PublishedRow] = [*sorted(methods, key=scores.is_baseline), *published.rows(scores.run, task)]
    return View(wanted.title, task, metrics, rows, wanted.datasets)
