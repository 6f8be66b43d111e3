"""Every pair of methods, compared on each task's main metric."""

from collections.abc import Iterator
from itertools import combinations
from typing import Any

import pandas as pd

from bench.store.files import csv_text

from .columns import Comparison
from .scores import Scores

_HEADER = ["task", "dataset", "metric", "method", "other", "difference", "p_value", "steps_won", "steps"]


def _pairs(scores: Scores, task: str, dataset: str) -> Iterator[tuple[str, str, Comparison]]:
    column = scores.column(task, dataset)
    for method, other in combinations([method for method in scores.methods if method in column], 2):
        if not scores.on_unlike_hardware(task, dataset, [method, other]):
            yield method, other, column.compare(method, other)


def _places(scores: Scores) -> list[tuple[str, str]]:
    return [(task, dataset) for task in scores.run.tasks for dataset in scores.datasets_of(task)]


def as_csv(scores: Scores) -> str:
    rows = []
    for task, dataset in _places(scores):
        where = task, dataset, scores.main_metric(task).name
        for method, other, found in _pairs(scores, task, dataset):
            rows.append((*where, method, other, found.difference, found.p_value, found.steps_won, found.steps))
    return csv_text(pd.DataFrame(rows, columns=_HEADER).astype({"p_value": float}))


def for_page(scores: Scores) -> list[dict[str, Any]]:
    """The same in little space: methods go by their places in `scores.methods`."""
    places = {method: place for place, method in enumerate(scores.methods)}
    columns = []
    for task, dataset in _places(scores):
        metric, pairs = scores.main_metric(task), {}
        for method, other, found in _pairs(scores, task, dataset):
            p_value = None if found.p_value is None else float(f"{found.p_value:.3g}")
            counts = found.steps_won, found.steps_lost, found.steps
            pairs[f"{places[method]} {places[other]}"] = round(found.difference, metric.digits), p_value, *counts
        columns.append(
            {
                "task": f"{scores.run.tasks[task].title} ({metric.title})",
                "dataset": scores.run.datasets[dataset].title,
                "digits": metric.digits,
                "lowerIsBetter": bool(metric.lower_is_better),
                "pairs": pairs,
            }
        )
    return columns
