"""The results, arranged by column: one task, dataset and metric, with an entry per method."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from statistics import fmean
from typing import Any

import numpy as np
import pandas as pd

from bench.core.arrays import Array
from bench.core.plugins import Metric
from bench.store.results import Results

from .statistics import Estimate, estimate, holm

PAPER_METHODS = ["deepwalk", "node2vec", "dyngraph2vec-ae", "dyngraph2vec-aernn", "lstm-node2vec"]
OUTDATED = "made by an earlier version of the method or task; run it again"


@dataclass
class Entry:
    """One method's values in one column, by seed and by (seed, snapshot)."""

    means: dict[int, float] = field(default_factory=dict)
    steps: dict[tuple[int, int], float] = field(default_factory=dict)

    @property
    def mean(self) -> float:
        return fmean(self.means.values())

    @property
    def values(self) -> dict[tuple[int, int], float]:
        return self.steps or {(seed, 0): value for seed, value in self.means.items()}

    @cached_property
    def estimate(self) -> Estimate | None:
        return estimate(_grid(self.values))

    def minus(self, other: "Entry") -> "Entry":
        """The paired differences, over the seeds and steps that both have."""
        ours, theirs = self.values, other.values
        steps = {key: ours[key] - theirs[key] for key in ours if key in theirs}
        seeds = {seed for seed, _ in steps}
        means = {seed: fmean(value for key, value in steps.items() if key[0] == seed) for seed in seeds}
        return Entry(means or {0: self.mean - other.mean}, steps)

    def over_time(self) -> tuple[list[float], list[float]]:
        return sorted({step for _, step in self.steps}), np.nanmean(_grid(self.steps), axis=0).tolist()


def _grid(values: dict[tuple[int, int], float]) -> Array:
    seeds, steps = (np.unique(part, return_inverse=True)[1] for part in zip(*values, strict=True))
    grid = np.full((seeds.max() + 1, steps.max() + 1), np.nan)
    grid[seeds, steps] = list(values.values())
    return grid


class Scores:
    def __init__(self, results: Results) -> None:
        self.run, self.maps = results.run, results.tables["maps"]
        self.records = {record.name: record for record in self.run.cells}
        self.columns: defaultdict[tuple[str, str, str], dict[str, Entry]] = defaultdict(dict)
        # Why a (method, dataset, task) lacks a score for some seed: its status, detail and log.
        self.problems: dict[tuple[str, str, str], tuple[str, str, str]] = {}
        for method, dataset, task, seed, metric, value, status, detail in results.tables["results"].to_numpy(object):
            record = self.records.get((method, dataset, task, seed))
            if record is None:
                continue
            if status == "ok" and not self.run.is_current(record):
                status, detail = "outdated", OUTDATED
            if status == "ok":
                self.columns[task, dataset, metric].setdefault(method, Entry()).means[seed] = value
            else:
                self.problems[method, dataset, task] = status, detail, record.log or ""
        for method, dataset, task, seed, step, metric, value in results.tables["steps"].to_numpy(object):
            entry = self.columns[task, dataset, metric].get(method)
            if entry and seed in entry.means:
                entry.steps[seed, step] = value

    def title(self, kind: str, label: str) -> str:
        record = getattr(self.run, f"{kind}s").get(label)
        return record.title if record else label

    def metric(self, task: str, name: str) -> Metric:
        declared = self.run.tasks[task].metrics
        undeclared = Metric(name, name, "detail", declared[0].lower_is_better)
        return next((metric for metric in declared if metric.name == name), undeclared)

    def is_baseline(self, method: str) -> bool:
        return self.run.methods[method].baseline

    @cached_property
    def methods(self) -> list[str]:
        """The paper's five in its order, then the other built-in ones, users' own, and the baselines."""

        def place(label: str) -> tuple[Any, ...]:
            about = self.run.methods[label]
            order = [*PAPER_METHODS, about.name].index(about.name) if about.built_in else len(PAPER_METHODS) + 1
            return about.baseline, order, about.name, len(label), label

        return sorted(self.run.methods, key=place)

    def datasets_of(self, task: str) -> list[str]:
        found = {name[1] for name in self.records if name[2] == task}
        return [dataset for dataset in self.run.datasets if dataset in found]

    def methods_of(self, task: str, datasets: Iterable[str]) -> list[str]:
        wanted = set(datasets)
        found = {name[0] for name in self.records if name[2] == task and name[1] in wanted}
        suited = (None, self.run.tasks[task].name)
        return [method for method in self.methods if method in found and self.run.methods[method].scores in suited]

    def main_metric(self, task: str) -> str:
        return self.run.tasks[task].metrics[0].name

    def sign(self, task: str) -> int:
        return -1 if self.run.tasks[task].metrics[0].lower_is_better else 1

    def ranked(self, task: str, dataset: str, metric: str, among: Iterable[str]) -> list[str]:
        """Those of the methods that have a score, the best first."""
        column = self.columns[task, dataset, metric]
        return sorted((method for method in among if method in column), key=lambda m: -self.sign(task) * column[m].mean)

    def leaders(self, task: str, dataset: str, metric: str, among: Iterable[str]) -> list[str]:
        """The best method, then all that a paired test cannot tell from it."""
        column, ranked = self.columns[task, dataset, metric], self.ranked(task, dataset, metric, among)
        p_values = {}
        for other in ranked[1:]:
            difference = column[ranked[0]].minus(column[other])
            if column[other].steps or len(column[other].means) > 1:
                test = difference.estimate if difference.steps else None
                p_values[other] = test.p_value if test else 1.0
        beaten = holm(p_values)
        return ranked[:1] + [method for method in p_values if method not in beaten]

    def mean_ranks(
        self, task: str, datasets: list[str], metric: str, methods: list[str]
    ) -> tuple[dict[str, float], int]:
        """Mean ranks over the datasets on which every method with any score has one, and their number."""
        means = {
            name: {m: entry.mean for m, entry in self.columns[task, name, metric].items() if m in methods}
            for name in datasets
        }
        shared = pd.DataFrame(means, dtype=float).dropna(axis=1)
        return (-self.sign(task) * shared).rank().mean(axis=1).dropna().to_dict(), shared.shape[1]

    def is_timing(self, task: str) -> bool:
        return self.run.tasks[task].measures_cost

    def on_unlike_hardware(self, task: str, dataset: str, methods: Iterable[str]) -> bool:
        """Whether these methods' timings come from more than one kind of machine."""
        return self.is_timing(task) and len({one for m in methods for one in self.machines(task, dataset, m)}) > 1

    def machines(self, task: str, dataset: str, method: str) -> set[str]:
        seeds = self.columns[task, dataset, self.main_metric(task)].get(method, Entry()).means
        return {self.records[method, dataset, task, seed].machine or "" for seed in seeds}
