"""Chooses what each figure shows."""

from collections.abc import Iterator
from typing import Any

from bench.store.suites import Figure

from .columns import Entry
from .model import Chart, Series
from .scores import Scores
from .statistics import critical_difference
from .styles import style, styles
from .views import View
from .wording import slug

# On paper, more curves than this cannot be told apart, so the others are drawn faint.
_CURVES_IN_COLOUR = 5
_FEWEST_DATASETS_TO_RANK = 6


def _deviations(entries: list[Entry]) -> list[float] | None:
    deviations = [entry.deviation for entry in entries]
    return None if set(deviations) == {None} else [deviation or 0.0 for deviation in deviations]


def _groups(ranks: list[float], least: float) -> list[tuple[int, int]]:
    """The longest runs of rising ranks that lie within the critical difference."""
    groups, reached = [], 0
    for first, rank in enumerate(ranks):
        last = max(row for row, other in enumerate(ranks) if other - rank < least)
        if last > max(reached, first):
            groups.append((first, last))
            reached = last
    return groups


class Charts:
    def __init__(self, scores: Scores) -> None:
        self.scores, self.looks = scores, styles(scores)

    def _series(self, method: str, x: list[float], y: list[float], **more: Any) -> Series:
        about = self.scores.run.methods.get(method)  # a swept method is in the folder only with its values
        label = (about.title + " (baseline)" * about.baseline) if about else method
        return Series(label, self.looks.get(method, style(0)), x, y, method, **more)

    def _chart(
        self, title: str, dataset: str, kind: Any, series: list[Series], x: str = "", y: str = "", remark: str = ""
    ) -> Chart:
        if any(one.deviations for one in series):
            remark += " Error bars are standard deviations over seeds."
        caption = f"{title}: {self.scores.run.datasets[dataset].title}.{remark}"
        return Chart(slug(f"{title} {dataset}"), caption, kind, series, x, y)

    def _title(self, view: View, metric: str) -> str:
        return f"{view.title}, {self.scores.metric(view.task, metric).title}" if len(view.metrics) > 1 else view.title

    def _hardware(self, task: str, dataset: str) -> str:
        unlike = self.scores.on_unlike_hardware(task, dataset, self.scores.methods)
        return " Measured on unlike hardware." if unlike else ""

    def over_time(self, view: View) -> Iterator[Chart]:
        scores = self.scores
        for dataset in view.datasets:
            column = scores.column(view.task, dataset)
            ranked = [method for method in column.ranked(view.methods) if column[method].curve()]
            contenders = [method for method in ranked if not scores.is_baseline(method)]
            users_first = sorted(contenders, key=lambda method: scores.run.methods[method].built_in)
            shown = users_first[:_CURVES_IN_COLOUR] + list(filter(scores.is_baseline, ranked))[:1]
            curves = {method: column[method].curve() for method in view.methods if method in ranked}
            series = [self._series(m, [*curve], [*curve.values()], faint=m not in shown) for m, curve in curves.items()]
            if series:
                yield self._chart(f"{view.title} over time", dataset, "curves", series, "snapshot", column.metric.title)

    def bars(self, view: View) -> Iterator[Chart]:
        for dataset, metric in view.columns:
            column = self.scores.column(view.task, dataset, metric)
            series = [
                self._series(method, [column[method].mean], [0], deviations=_deviations([column[method]]))
                for method in view.methods
                if method in column
            ]
            if series:
                remark = self._hardware(view.task, dataset)
                yield self._chart(
                    self._title(view, metric), dataset, "bars", series, column.metric.title, remark=remark
                )

    def sweep(self, view: View, figure: Figure) -> Iterator[Chart]:
        numeric = not any(isinstance(value, str) for value in figure.values)
        places = {value: float(value if numeric else index) for index, value in enumerate(figure.values)}
        for dataset, metric in view.columns:
            column, series = self.scores.column(view.task, dataset, metric), []
            for method in figure.methods:
                labels = {x: figure.swept(method, value) for value, x in places.items()}
                found = {x: column[label] for x, label in labels.items() if label in column}
                if entries := list(found.values()):
                    means = [entry.mean for entry in entries]
                    series.append(self._series(method, list(found), means, deviations=_deviations(entries)))
            if series:
                axes = str(figure.parameter), column.metric.title
                chart = self._chart(self._title(view, metric), dataset, "curves", series, *axes)
                chart.ticks = [(x, str(value)) for value, x in places.items()]
                yield chart

    def quality_against_cost(self, view: View) -> Iterator[Chart]:
        scores = self.scores
        for cost_task in filter(scores.measures_cost, scores.run.tasks):
            for dataset in view.datasets:
                quality, cost = scores.column(view.task, dataset), scores.column(cost_task, dataset)
                series = [
                    self._series(method, [cost[method].mean], [quality[method].mean])
                    for method in view.methods
                    if method in quality and method in cost
                ]
                if len(series) < 2:
                    continue
                remark = self._hardware(cost_task, dataset)
                title = f"{view.title} against {scores.run.tasks[cost_task].title.lower()}"
                yield self._chart(
                    title, dataset, "scatter", series, cost.metric.title, quality.metric.title, remark=remark
                )

    def ranks(self, view: View) -> Iterator[Chart]:
        ranks, shared = self.scores.mean_ranks(view.task, view.datasets, view.metrics[0], view.methods)
        if shared >= _FEWEST_DATASETS_TO_RANK and len(ranks) > 1:
            series = [self._series(method, [ranks[method]], [0]) for method in sorted(ranks, key=ranks.__getitem__)]
            title, least = f"{view.title} ranks", critical_difference(len(ranks), shared)
            caption = f"{title} over {shared} datasets. A grey bar joins methods within the critical difference"
            groups = _groups(sorted(ranks.values()), least)
            yield Chart(
                slug(title), f"{caption}, {least:.1f}.", "ranks", series, "mean rank (1 is best)", groups=groups
            )

    def maps(self, view: View) -> Iterator[Chart]:
        scores = self.scores
        points = scores.maps[scores.maps["task"] == view.task]
        for dataset in view.datasets:
            ranked = scores.column(view.task, dataset).ranked(view.methods)
            best = [method for method in ranked if not scores.is_baseline(method)][:1]
            rows = points[(points["dataset"] == dataset) & points["method"].isin(best)]
            if rows.empty:
                continue
            classes = list(dict.fromkeys([*scores.run.datasets[dataset].class_names, *rows["label"]]))
            series = [
                Series(label, style(classes.index(label)), [*group["x"]], [*group["y"]], best[0], frame=int(snapshot))
                for (snapshot, label), group in rows.groupby(["snapshot", "label"])
            ]
            yield self._chart(
                f"{scores.run.methods[best[0]].title} in two principal components", dataset, "maps", series
            )
