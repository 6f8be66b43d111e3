"""Where the paper's protocol ranks random vectors above methods."""

from ..scores import Scores
from ..views import View
from ..wording import listed

_RANDOM = "random"
_RETESTING_TASKS = ("anomaly", "node-classification")


def _places(scores: Scores, view: View) -> list[str]:
    places = []
    for dataset in view.datasets:
        column = scores.column(view.task, dataset)
        methods = [method for method in view.methods if method in column and not scores.is_baseline(method)]
        if _RANDOM in column and (beaten := sum(column[method].mean < column[_RANDOM].mean for method in methods)):
            places.append(f"{scores.run.datasets[dataset].title} ({beaten} of {len(methods)})")
    return places


def caveats(scores: Scores, views: list[View]) -> list[str]:
    if scores.run.protocol != "paper" or not scores.is_built_in(_RANDOM):
        return []
    where = []
    for view in views:
        about = scores.run.tasks[view.task]
        if about.built_in and about.name in _RETESTING_TASKS and (places := _places(scores, view)):
            where.append(f"at {view.title.lower()} on {listed(places)}")
    if not where:
        return []
    return [
        f"Random vectors beat methods {', and '.join(where)}, because the paper's protocol tests a classifier on "
        "nodes and star edges that it was trained on: any fixed vector lets it recognise them, and a fresh space at "
        "every snapshot defeats it."
    ]
