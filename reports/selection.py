"""Tables of the rows, columns and names that a user picks from a finished folder."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from bench.core.errors import BenchError, unknown

from .published import PublishedRow
from .scores import Scores
from .views import View, whole_task

_PUBLISHED = "published"


@dataclass(frozen=True)
class Selection:
    """Each axis in the order wanted. An empty one means all, or for metrics the main one."""

    methods: Sequence[str] = ()
    datasets: Sequence[str] = ()
    tasks: Sequence[str] = ()
    metrics: Sequence[str] = ()


def _picked(kind: str, wanted: Sequence[str], titles: Mapping[str, str]) -> dict[str, str]:
    """The label that each "LABEL" or "NAME=LABEL" stands for, with its new name. A title serves as a label."""
    labels = {title: label for label, title in titles.items()} | {label: label for label in titles}
    picked: dict[str, str] = {}
    for text in wanted:
        # Both a name and a label may hold "=", so try each place.
        splits = [("", text)] + [(text[:at], text[at + 1 :]) for at, mark in enumerate(text) if mark == "="]
        found = [(name.strip(), labels[rest.strip()]) for name, rest in splits if rest.strip() in labels]
        if not found:
            named = "=" in text.partition("[")[0]
            raise unknown(kind, text.partition("=")[2].strip() if named else text, titles)
        name, label = found[0]
        if label in picked:
            raise BenchError(f"The {kind} {label!r} is named twice.")
        picked[label] = name
    return picked


def _key(row: PublishedRow) -> str:
    return f"{_PUBLISHED}:{row.name}"


def _rows(view: View, picked: dict[str, str]) -> list[str | PublishedRow]:
    quoted = {_key(row): row for row in view.rows if isinstance(row, PublishedRow)}
    rows: list[str | PublishedRow] = []
    for label, name in picked.items():
        if label in quoted:
            rows.append(replace(quoted[label], name=name or quoted[label].name))
        elif label == _PUBLISHED and quoted:
            rows += [row for key, row in quoted.items() if key not in picked]
        elif label != _PUBLISHED and not label.startswith(f"{_PUBLISHED}:"):
            rows.append(label)
    return rows


def chosen_views(scores: Scores, selection: Selection) -> list[View]:
    """One for each task that has any of the scores asked for."""
    run = scores.run
    tasks = _picked("task", selection.tasks, {label: about.title for label, about in run.tasks.items()})
    datasets = _picked("dataset", selection.datasets, {label: about.title for label, about in run.datasets.items()})
    wholes = [whole_task(scores, task) for task in tasks or run.tasks]
    quoted = [_key(row) for view in wholes for row in view.rows if isinstance(row, PublishedRow)]
    titles = {label: about.title for label, about in run.methods.items()}
    titles |= {key: key for key in ([_PUBLISHED, *quoted] if quoted else [])}
    methods = _picked("method", selection.methods, titles)
    offered = {view.task: {one.name: one.title for one in scores.metrics_with_scores(view.task)} for view in wholes}
    metrics = _picked("metric", selection.metrics, {k: v for one in offered.values() for k, v in one.items()})
    if any(metrics.values()):
        raise BenchError("A metric keeps its own name. Methods, datasets and tasks take NAME=LABEL.")

    views = []
    for whole in wholes:
        view = replace(
            whole,
            title=tasks.get(whole.task) or whole.title,
            metrics=[name for name in metrics if name in offered[whole.task]] if metrics else whole.metrics,
            rows=_rows(whole, methods) if methods else whole.rows,
            method_names=methods,
            dataset_names=datasets,
        )
        filled = [
            dataset
            for dataset in datasets or whole.datasets
            if any(scores.column(view.task, dataset, metric).keys() & view.methods for metric in view.metrics)
        ]
        if filled:
            views.append(replace(view, datasets=list(datasets) or filled))
    if not views:
        raise BenchError("The folder has no score of those methods, datasets, tasks and metrics together.")
    return views
