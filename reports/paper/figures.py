"""The paper's figures beside ours, for the same dataset, method and protocol only."""

import tomllib
from pathlib import Path

from ..model import Cell, Row, Table, plain_table
from ..scores import Scores
from ..views import View
from ..wording import number

_PAPER = tomllib.loads(Path(__file__).with_name("figures.toml").read_text(encoding="utf-8"))
METHODS = ["deepwalk", "node2vec", "dyngraph2vec-ae", "dyngraph2vec-aernn", "lstm-node2vec"]
LSTM, DEEPER = "lstm-node2vec", "lstm-node2vec[encoder_layers=2]"
_MEANINGS = {
    "Dataset": "The paper's column.",
    "Method": "The paper's row.",
    "Measured": "Our mean score.",
    "Published": "The paper's score.",
    "Difference": "Ours minus the paper's.",
}


def follows_paper(scores: Scores) -> bool:
    return scores.run.protocol == "paper" and not scores.run.tune


def published(scores: Scores, task: str, dataset: str, metric: str, relative_to: str | None = None) -> dict[str, float]:
    """The paper's column, by method. A user's file or function that borrows a name is not compared."""
    if not (follows_paper(scores) and scores.run.datasets[dataset].standard and scores.run.tasks[task].built_in):
        return {}
    part = {None: "scores", LSTM: "depth"}.get(relative_to, "")
    values = _PAPER.get(part, {}).get(task, {}).get(metric, {}).get(dataset)
    if values is None:
        return {}
    if isinstance(values, list):
        column = dict(zip(METHODS, values, strict=True))
    else:
        column = {DEEPER if relative_to else LSTM: values}
    return {method: value for method, value in column.items() if scores.is_built_in(method)}


def beside_ours(scores: Scores, view: View) -> list[Table]:
    """A table, if the paper has any of this view's cells."""
    rows, notes, reference = [], set(), view.relative_to
    for dataset, metric in view.columns:
        column, caveat = scores.column(view.task, dataset, metric), _PAPER["approximate"].get(dataset)
        for method, theirs in published(scores, view.task, dataset, metric, reference).items():
            if method not in view.methods or method not in column or (reference and reference not in column):
                continue
            ours = column.compare(method, reference).difference if reference else column[method].mean
            names = [
                Cell(view.heading(scores, dataset, metric), mark="a" if caveat else ""),
                Cell(scores.run.methods[method].title),
            ]
            figures = (ours, bool(reference)), (theirs, bool(reference)), (ours - theirs, True)
            numbers = [Cell(number(value, column.metric.digits, signed), value) for value, signed in figures]
            rows.append(Row(names + numbers, (method,)))
            if caveat:
                notes.add(f"(a) {caveat}")
    table = plain_table(f"{view.title}, beside the paper", _MEANINGS, rows)
    table.notes, table.in_terminal = sorted(notes), True
    return [table] if rows else []
