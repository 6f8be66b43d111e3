"""A results folder, arranged for a report."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import pandas as pd

from bench.core.outcomes import Status
from bench.core.plugins import Metric
from bench.store.results import Results

from .columns import Column, Entry
from .wording import printable

_OUTDATED = "made by an earlier version of the method or task; run it again"
# A method, a dataset and a task.
Place = tuple[str, str, str]


class Problem(NamedTuple):
    """Why some seed of a cell has no score."""

    status: str
    detail: str
    log: str
    lacks_dataset: bool


class Scores:
    def __init__(self, results: Results, familiar: Sequence[str] = ()) -> None:
        """The `familiar` built-in methods come first, and look the same in every report."""
        self.run, self.maps, self.familiar = results.run, results.tables["maps"], familiar
        self.records = {record.name: record for record in self.run.cells}
        self.places = {name[:3] for name in self.records}
        self.problems: dict[Place, Problem] = {}
        # What a task said of a cell that it scored, by seed.
        self.remarks: defaultdict[Place, dict[int, str]] = defaultdict(dict)
        self._columns: dict[tuple[str, str, str], Column] = {}
        for row in results.tables["results"].to_numpy(object):
            self._add(*row)
        for method, dataset, task, seed, snapshot, metric, value in results.tables["steps"].to_numpy(object):
            column = self._columns.get((task, dataset, metric))
            if column and method in column and seed in column[method].by_seed and math.isfinite(value):
                column[method].by_seed_and_snapshot[seed, snapshot] = value

    def _add(
        self, method: str, dataset: str, task: str, seed: int, metric: str, value: float, status: str, detail: str
    ) -> None:
        record = self.records.get((method, dataset, task, seed))
        if record is None:
            return
        if status == Status.OUTDATED or (status == Status.OK and not self.run.is_current(record)):
            status, detail = Status.OUTDATED.value, _OUTDATED
        if status != Status.OK:
            lacks_dataset = record.gap and not self.run.datasets[dataset].was_read
            self.problems[method, dataset, task] = Problem(status, printable(detail), record.log or "", lacks_dataset)
        elif math.isfinite(value):
            self.column(task, dataset, metric).setdefault(method, Entry()).by_seed[seed] = value
            if detail:
                self.remarks[method, dataset, task][seed] = detail

    def column(self, task: str, dataset: str, metric: str | None = None) -> Column:
        """Of the task's main metric, unless another is named."""
        name = metric or self.main_metric(task).name
        if (task, dataset, name) not in self._columns:
            self._columns[task, dataset, name] = Column(self.metric(task, name))
        return self._columns[task, dataset, name]

    def main_metric(self, task: str) -> Metric:
        return self.run.tasks[task].metrics[0]

    def metric(self, task: str, name: str) -> Metric:
        for metric in self.run.tasks[task].metrics:
            if metric.name == name:
                return metric
        return Metric(name, name, "detail", self.main_metric(task).lower_is_better)

    def metrics_with_scores(self, task: str) -> list[Metric]:
        """The declared ones in their order, then any others that the task gave."""
        found = [name for (its_task, _, name), column in self._columns.items() if its_task == task and column]
        declared = [metric.name for metric in self.run.tasks[task].metrics if metric.name in found]
        return [self.metric(task, name) for name in dict.fromkeys(declared + found)]

    def is_baseline(self, method: str) -> bool:
        return self.run.methods[method].baseline

    def is_built_in(self, method: str) -> bool:
        """Whether a label stands for our method of that name, and not for a user's that borrows it."""
        about = self.run.methods.get(method)
        return about is not None and about.built_in and about.name == method.partition("[")[0]

    @cached_property
    def methods(self) -> list[str]:
        """The familiar ones, the other built-in ones, users' own, and the baselines."""

        def place(label: str) -> tuple[Any, ...]:
            about = self.run.methods[label]
            rank = [*self.familiar, about.name].index(about.name) if about.built_in else len(self.familiar) + 1
            return about.baseline, rank, about.name, len(label), label

        return sorted(self.run.methods, key=place)

    def datasets_of(self, task: str) -> list[str]:
        found = {dataset for _, dataset, its_task in self.places if its_task == task}
        return [dataset for dataset in self.run.datasets if dataset in found]

    def methods_of(self, task: str, datasets: Sequence[str]) -> list[str]:
        """Those that were run on a task, without the ones that are made for another and so have no score."""

        def belongs(method: str, dataset: str) -> bool:
            suits = self.run.methods[method].scores in (None, self.run.tasks[task].name)
            return (method, dataset, task) in self.places and (suits or method in self.column(task, dataset))

        return [method for method in self.methods if any(belongs(method, dataset) for dataset in datasets)]

    def mean_ranks(
        self, task: str, datasets: list[str], metric: str, methods: list[str]
    ) -> tuple[dict[str, float], int]:
        """Mean ranks over the datasets on which every method with any score has one, and their number."""
        losses = {}
        for dataset in datasets:
            column = self.column(task, dataset, metric)
            losses[dataset] = {method: -column.sign * column[method].mean for method in methods if method in column}
        shared = pd.DataFrame(losses, dtype=float).dropna(axis=1)
        return shared.round(12).rank().mean(axis=1).dropna().to_dict(), shared.shape[1]

    def measures_cost(self, task: str) -> bool:
        return self.run.tasks[task].measures_cost

    def on_unlike_hardware(self, task: str, dataset: str, methods: Iterable[str]) -> bool:
        """Whether these methods' costs were measured on more than one kind of machine."""
        if not self.measures_cost(task):
            return False
        return len({machine for method in methods for machine in self.machines(task, dataset, method)}) > 1

    def machines(self, task: str, dataset: str, method: str) -> set[str]:
        seeds = self.column(task, dataset).get(method, Entry()).by_seed
        return {self.records[method, dataset, task, seed].machine or "" for seed in seeds}
