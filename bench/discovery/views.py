"""Finds what the tables and figures of a suite name."""

from bench.core.plugins import Method, Task
from bench.store.suites import Suite, Table

from .loading import requests
from .registry import choose, choose_one


def as_labelled(suite: Suite) -> Suite:
    """The suite's views with each path replaced by the name that results give it, for the report."""

    suite = suite.model_copy(update={"cells": []}, deep=True)
    for view in suite.views:
        view.task = choose_one(Task, view.task).label
        view.methods = [choice.label for method in view.methods for choice in choose(Method, method)]
        view.datasets = [request.label for request in requests(view.datasets, {})]
        if isinstance(view, Table) and view.relative_to:
            view.relative_to = choose_one(Method, view.relative_to).label
    return suite
