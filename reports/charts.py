"""Chooses what each figure shows."""

from collections.abc import Iterator
from typing import Any

from bench.store.suites import Figure

from .model import Chart, Series
from .scores import Entry, Scores
from .statistics import critical_difference
from .styles import style, styles
from .tables import View, slug

# More curves than this cannot be told apart, so the others are drawn faint.
_CURVES_IN_COLOUR = 5
_FEWEST_DATASETS_TO_RANK = 6


def _margin(entry: Entry) -> float:
    return entry.estimate.margin if entry.estimate else 0.0


class Charts:
    def __init__(self, scores: Scores) -> None:
        self.scores, self.looks = scores, styles(scores)

    def _series(self, method: str, x: list[float], y: list[float], **more: Any) -> Series:
        return Series(self.scores.title("method", method), self.looks.get(method, style(0)), x, y, **more)

    def _chart(
        self, title: str, dataset: str, kind: str, series: list[Series], x: str = "", y: str = "", **details: Any
    ) -> Chart:
        caption = f"{title}: {self.scores.title('dataset', dataset)}"
        return Chart(slug(f"{title} {dataset}"), caption, kind, series, x, y, details)

    def over_time(self, view: View) -> Iterator[Chart]:
        scores, metric = self.scores, view.metrics[0]
        for dataset in view.datasets:
            column = scores.columns[view.task, dataset, metric]
            ranked = [
                method for method in scores.ranked(view.task, dataset, metric, view.methods) if column[method].steps
            ]
            shown = [method for method in ranked if not scores.is_baseline(method)][:_CURVES_IN_COLOUR]
            shown += list(filter(scores.is_baseline, ranked))[:1]
            series = [
                self._series(m, *column[m].over_time(), faint=m not in shown) for m in view.methods if m in ranked
            ]
            if series:
                yield self._chart(
                    f"{scores.title('task', view.task)} over time",
                    dataset,
                    "curves",
                    series,
                    "snapshot",
                    self.scores.metric(view.task, metric).title,
                )

    def bars(self, view: View) -> Iterator[Chart]:
        for dataset, metric in view.columns:
            column, title = self.scores.columns[view.task, dataset, metric], view.title
            series = [
                self._series(method, [column[method].mean], [0], margins=[_margin(column[method])])
                for method in view.methods
                if method in column and not (self.scores.is_timing(view.task) and self.scores.is_baseline(method))
            ]
            title += f", {self.scores.metric(view.task, metric).title}" if len(view.metrics) > 1 else ""
            if series:
                yield self._chart(
                    title + self._caveat(view.task, dataset),
                    dataset,
                    "bars",
                    series,
                    self.scores.metric(view.task, metric).title,
                )

    def _caveat(self, task: str, dataset: str) -> str:
        return ", on unlike hardware" if self.scores.on_unlike_hardware(task, dataset, self.scores.methods) else ""

    def sweep(self, view: View, figure: Figure) -> Iterator[Chart]:
        numeric = not any(isinstance(value, str) for value in figure.values)
        places = {value: float(value if numeric else index) for index, value in enumerate(figure.values)}
        for dataset, metric in view.columns:
            column, series = self.scores.columns[view.task, dataset, metric], []
            for method in figure.methods:
                found = {
                    x: column[label] for value, x in places.items() if (label := figure.swept(method, value)) in column
                }
                means, margins = [entry.mean for entry in found.values()], list(map(_margin, found.values()))
                series += [self._series(method, list(found), means, margins=margins)] if found else []
            title = view.title + (f", {self.scores.metric(view.task, metric).title}" if len(view.metrics) > 1 else "")
            ticks = [list(places.values()), list(map(str, places))]
            if series:
                yield self._chart(
                    title,
                    dataset,
                    "curves",
                    series,
                    str(figure.parameter),
                    self.scores.metric(view.task, metric).title,
                    ticks=ticks,
                )

    def quality_against_time(self, view: View) -> Iterator[Chart]:
        """Means over the datasets on which every timed method has both figures."""
        scores, metric = self.scores, view.metrics[0]
        pairs = {
            name: (scores.columns["timing", name, "seconds"], scores.columns[view.task, name, metric])
            for name in view.datasets
        }
        methods = [m for m in view.methods if any(m in time and m in quality for time, quality in pairs.values())]
        shared = [name for name, (time, quality) in pairs.items() if all(m in time and m in quality for m in methods)]
        if len(methods) < 2 or not shared:
            return
        series = [
            self._series(
                method, *([sum(pairs[name][axis][method].mean for name in shared) / len(shared)] for axis in (0, 1))
            )
            for method in methods
        ]
        title = f"{scores.title('task', view.task)} against time"
        caveat = max(self._caveat("timing", name) for name in shared)
        names = ", ".join(scores.title("dataset", name) for name in shared)
        yield Chart(
            slug(title),
            f"{title}{caveat}: means over {names}",
            "scatter",
            series,
            "seconds on one thread",
            self.scores.metric(view.task, metric).title,
        )

    def ranks(self, view: View) -> Iterator[Chart]:
        ranks, shared = self.scores.mean_ranks(view.task, view.datasets, view.metrics[0], view.methods)
        if shared >= _FEWEST_DATASETS_TO_RANK and len(ranks) > 1:
            series = [self._series(method, [ranks[method]], [0]) for method in sorted(ranks, key=ranks.__getitem__)]
            title, least = (f"{self.scores.title('task', view.task)} ranks", critical_difference(len(ranks), shared))
            caption = (
                f"{title} over {shared} datasets. A grey bar joins methods within the critical difference, {least:.1f}"
            )
            yield Chart(slug(title), caption, "ranks", series, "mean rank (lower is better)", details={"least": least})

    def maps(self, view: View) -> Iterator[Chart]:
        points = self.scores.maps[self.scores.maps["task"] == view.task]
        for dataset in view.datasets:
            methods = (method for method in view.methods if not self.scores.is_baseline(method))
            best = self.scores.ranked(view.task, dataset, view.metrics[0], methods)[:1]
            rows = points[(points["dataset"] == dataset) & points["method"].isin(best)]
            if rows.empty:
                continue
            classes = self.scores.run.datasets[dataset].class_names
            groups = list(rows.groupby(["snapshot", "label"]))
            series = [
                Series(label, style(classes.index(label)), list(group["x"]), list(group["y"]))
                for (_, label), group in groups
            ]
            title = f"{self.scores.title('method', best[0])} in two principal components"
            yield self._chart(title, dataset, "maps", series, frames=[int(frame) for (frame, _), _ in groups])
