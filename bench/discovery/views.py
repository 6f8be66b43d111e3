"""Finds what the tables and figures of a suite name, and fits a suite to the user's own choices."""

from collections.abc import Iterator
from typing import Any, TypeVar

from bench.core.errors import BenchError, unknown
from bench.core.plugins import Method, Task
from bench.core.protocols import Protocol
from bench.store.suites import Cells, Figure, Suite, Table

from .loading import requests
from .registry import choose, choose_one

View = TypeVar("View", Table, Figure)
# Names, paths, or from Python the things themselves. None leaves an axis as the suite has it.
Axis = list[Any] | None


def _task_names(tasks: list[Any]) -> set[str]:
    return {choice.plugin.name for task in tasks for choice in choose(Task, task)}


def narrowed(suite: Suite, methods: Axis, datasets: Axis, tasks: Axis) -> Suite:
    """The suite with these methods in place of its own, on these datasets and tasks alone.

    A dataset that the suite does not know joins every table. A sweep or a table of changes is about the suite's own
    methods, and goes with them.
    """
    known = {dataset for grid in suite.grids() for dataset in grid.datasets or ()}

    def its_datasets(own: list[str] | None) -> Axis:
        if not (datasets and own):
            return datasets or own
        return [one for one in datasets if not isinstance(one, str) or one in own or one not in known]

    def its_tasks(own: list[str] | None) -> Axis:
        if not (tasks and own):
            return tasks or own
        return [task for task in tasks if _task_names([task]) & _task_names(own)]

    def fitted(views: list[View]) -> Iterator[View]:
        for view in views:
            kept = its_datasets(view.datasets)
            if kept and not (methods and view.compares_variants):
                for task in its_tasks([view.task]) or ():
                    yield view.model_copy(update={"methods": methods or view.methods, "datasets": kept, "task": task})

    grids = [
        Cells.model_construct(
            methods=methods or grid.methods, datasets=its_datasets(grid.datasets), tasks=its_tasks(grid.tasks)
        )
        for grid in suite.cells
    ]
    cells = [grid for grid in grids if grid.datasets != [] and grid.tasks != []]
    fit = suite.model_copy(update={"cells": cells, "table": [*fitted(suite.table)], "figure": [*fitted(suite.figure)]})
    if not any(fit.grids()):
        raise BenchError("Nothing in the suite is left by these -m, -d and -t. Leave one out, or run without --suite.")
    return fit


def _labelled(view: View, protocol: Protocol) -> View:
    task = choose_one(Task, view.task)
    offered = [metric.name for metric in task.plugin.metrics_under(protocol)]
    for metric in view.metrics:
        if metric not in offered:
            raise unknown(f"metric of {task.label} under the {protocol.name} protocol:", metric, offered)
    methods = [choice for method in view.methods for choice in choose(Method, method)]
    if isinstance(view, Figure) and view.parameter and any(choice.is_named for choice in methods):
        raise BenchError(f"{view.title}: the methods of a figure with a `parameter` cannot take NAME=.")
    labels: dict[str, Any] = {
        "task": task.label,
        "methods": [choice.label for choice in methods],
        "datasets": [request.label for request in requests(view.datasets, {})],
    }
    if isinstance(view, Table) and view.relative_to:
        labels["relative_to"] = choose_one(Method, view.relative_to).label
    return view.model_copy(update=labels)


def as_labelled(suite: Suite, protocol: Protocol) -> Suite:
    """The suite's views with each path replaced by the name that results give it, for the report."""
    tables = [_labelled(table, protocol) for table in suite.table]
    figures = [_labelled(figure, protocol) for figure in suite.figure]
    return suite.model_copy(update={"cells": [], "table": tables, "figure": figures})
