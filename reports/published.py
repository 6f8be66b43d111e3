"""The paper's figures beside ours, for the same dataset, method and protocol only."""

import tomllib
from pathlib import Path

from .model import Cell, Table
from .scores import PAPER_METHODS, Scores
from .tables import View, number, slug

PAPER = tomllib.loads(Path(__file__).with_name("published.toml").read_text(encoding="utf-8"))
LSTM, DEEPER = "lstm-node2vec", "lstm-node2vec[encoder_layers=2]"


def follows_paper(scores: Scores) -> bool:
    return scores.run.protocol == "paper" and not scores.run.tune


def published(scores: Scores, task: str, dataset: str, metric: str, relative_to: str | None = None) -> dict[str, float]:
    """The paper's column, by method. A user's file or function that borrows a name is not compared."""
    same = follows_paper(scores) and scores.run.datasets[dataset].standard and scores.run.tasks[task].built_in
    part = {None: "scores", LSTM: "depth"}.get(relative_to, "")
    values = PAPER.get(part, {}).get(task, {}).get(metric, {}).get(dataset) if same else None
    if values is None:
        return {}
    column = (
        dict(zip(PAPER_METHODS, values, strict=True))
        if isinstance(values, list)
        else {DEEPER if relative_to else LSTM: values}
    )
    return {
        method: value for method, value in column.items() if getattr(scores.run.methods.get(method), "built_in", False)
    }


def comparison(scores: Scores, view: View) -> Table | None:
    signed, rows, notes = view.relative_to is not None, [], dict[str, None]()
    for dataset, metric in view.columns:
        for method, theirs in published(scores, view.task, dataset, metric, view.relative_to).items():
            if method in view.methods and (entry := view.entry(scores, method, dataset, metric)):
                caveat = PAPER["approximate"].get(dataset)
                notes |= {f"(a) {caveat}": None} if caveat else {}
                figures = ((entry.mean, signed), (theirs, signed), (entry.mean - theirs, True))
                names = [
                    Cell(view.heading(scores, dataset, metric), mark="a" if caveat else ""),
                    Cell(scores.title("method", method)),
                ]
                rows.append(names + [Cell(number(value, metric, sign), value) for value, sign in figures])
    title = f"{view.title}, beside the paper"
    return (
        Table(slug(title), title, ["Dataset", "Method", "Measured", "Published", "Difference"], [rows], list(notes))
        if rows
        else None
    )
