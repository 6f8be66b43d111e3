"""Holds the paper's claims against the figures of this run."""

import re
from collections.abc import Iterator

from ..columns import Column, Comparison
from ..model import Row, Section, cells, plain_table
from ..scores import Scores
from ..statistics import LEVEL
from ..wording import number
from .figures import DEEPER, LSTM, METHODS, follows_paper, published

# Per claim: where it was tried, whether it held there, and the evidence.
Trials = Iterator[tuple[str, bool, str]]
_MAIN = {"anomaly": ["auc"], "link-prediction": ["auc"], "node-classification": ["macro_f1", "micro_f1"]}
_SMALL = 0.01
_MEANINGS = {
    "Claim": "What the paper says.",
    "Where": "The dataset, task and metric.",
    "Verdict": "Whether our figures agree.",
    "Evidence": "Our figures.",
}


def _columns(scores: Scores) -> Iterator[tuple[str, Column, dict[str, float]]]:
    """Each of our columns in words, itself, and the paper's."""
    for task, metrics in _MAIN.items():
        for dataset in scores.datasets_of(task):
            for metric in metrics:
                column = scores.column(task, dataset, metric)
                where = f"{scores.run.datasets[dataset].title} {task.split('-')[0]} {column.metric.title}"
                yield where, column, published(scores, task, dataset, metric)


def _words(change: Comparison) -> str:
    words = number(change.difference, 3, signed=True)
    if change.p_value is not None:
        words += f" ± {change.deviation:.3f}, p = {change.p_value:.2g}"
    return words + (f", ahead in {change.steps_won} of {change.steps} snapshots" if change.steps else "")


def _same_winner(scores: Scores) -> Trials:
    for where, column, theirs in _columns(scores):
        if len(theirs) == len(METHODS) and theirs.keys() <= column.keys():
            winner, ours = max(theirs, key=theirs.__getitem__), column.ranked(METHODS)[0]
            doubt = "; the test cannot tell them apart" if column.told_from_best(METHODS).get(winner) is False else ""
            there, here = (scores.run.methods[method].title for method in (winner, ours))
            yield where, winner == ours, f"{there} there, {here} here{doubt}"


def _stars_get_easier(scores: Scores) -> Trials:
    for dataset in scores.datasets_of("anomaly"):
        ages = [scores.column("anomaly", dataset, f"auc_{age}").get(LSTM) for age in ("first", "second", "third")]
        if len(means := [entry.mean for entry in ages if entry]) == len(ages):
            yield scores.run.datasets[dataset].title, means == sorted(means), ", ".join(f"{one:.3f}" for one in means)


def _history_helps(scores: Scores) -> Trials:
    for where, column, _ in _columns(scores):
        swept = {
            int(match[1]): label for label in column if (match := re.fullmatch(rf"{LSTM}\[history=(\d+)\]", label))
        }
        if len(swept) > 1:
            change = column.compare(swept[max(swept)], swept[min(swept)])
            stands = change.difference >= _SMALL if change.p_value is None else change.p_value <= LEVEL
            yield where, stands and change.difference > 0, f"From L = {min(swept)} to {max(swept)}: {_words(change)}"


def _depth_is_idle(scores: Scores) -> Trials:
    for where, column, _ in _columns(scores):
        if {LSTM, DEEPER} <= column.keys():
            change = column.compare(DEEPER, LSTM)
            yield where, abs(change.difference) < _SMALL, _words(change)


def _order_of_times(scores: Scores) -> Trials:
    for dataset in scores.datasets_of("timing"):
        column, four = scores.column("timing", dataset, "seconds_4_steps"), METHODS[1:]
        if set(four) <= column.keys() and not scores.on_unlike_hardware("timing", dataset, four):
            order = column.ranked(four)
            words = " < ".join(scores.run.methods[method].title for method in order)
            yield scores.run.datasets[dataset].title, order[:2] == ["node2vec", LSTM], words


_CLAIMS = {
    "The paper's winner wins the column": _same_winner,
    "A star gets easier to find with each snapshot": _stars_get_easier,
    "Scores rise with L": _history_helps,
    "A second encoder layer changes little": _depth_is_idle,
    "LSTM-Node2vec is slower than node2vec and faster than both dyngraph2vec models": _order_of_times,
}


def claims_section(scores: Scores) -> Section:
    """It is empty for a run with none of the paper's columns."""
    section = Section("The paper's claims")
    if not follows_paper(scores) or not any(column and theirs for _, column, theirs in _columns(scores)):
        return section
    rows = [
        Row(cells(claim, where, "holds" if held else "not shown", evidence))
        for claim, trials in _CLAIMS.items()
        for where, held, evidence in trials(scores)
    ]
    table = plain_table("Claims", _MEANINGS, rows)
    table.caption = (
        f"Little means under {_SMALL}. A rise must pass a paired t-test or, below three seeds, reach {_SMALL}."
    )
    section.tables = [table] if rows else []
    return section
