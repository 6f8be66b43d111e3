"""Tests the paper's claims against the figures of this run."""

import re
from collections.abc import Iterator

from .published import DEEPER, LSTM, follows_paper, published
from .scores import PAPER_METHODS, Entry, Scores
from .statistics import LEVEL
from .tables import number

# Per claim: where it was tested, whether it held there, and the evidence.
Tests = Iterator[tuple[str, bool, str]]
_MAIN = {"anomaly": ["auc"], "link-prediction": ["auc"], "node-classification": ["macro_f1", "micro_f1"]}


def _columns(scores: Scores) -> Iterator[tuple[str, tuple[str, str, str], dict[str, Entry]]]:
    for task, metrics in _MAIN.items():
        for dataset in scores.datasets_of(task):
            for metric in metrics:
                where = f"{scores.title('dataset', dataset)} {task.split('-')[0]} {scores.metric(task, metric).title}"
                yield where, (task, dataset, metric), scores.columns[task, dataset, metric]


def _change(later: Entry, earlier: Entry) -> tuple[bool, float, str]:
    """Whether a paired test sees a difference, its size, and both in words."""
    difference = later.minus(earlier)
    test = difference.estimate if difference.steps else None
    margin = f" ± {test.margin:.3f}" if test else ""
    return (bool(test and test.p_value < LEVEL), difference.mean, number(difference.mean, "", signed=True) + margin)


def _same_winner(scores: Scores) -> Tests:
    for where, key, column in _columns(scores):
        theirs = published(scores, *key)
        if len(theirs) == len(PAPER_METHODS) and theirs.keys() <= column.keys():
            winner, ours = max(theirs, key=theirs.__getitem__), scores.ranked(*key, PAPER_METHODS)[0]
            tie = ", not significantly" if winner != ours and winner in scores.leaders(*key, PAPER_METHODS) else ""
            yield (
                where,
                winner == ours,
                f"{scores.title('method', winner)} there, {scores.title('method', ours)} here{tie}",
            )


def _stars_get_easier(scores: Scores) -> Tests:
    for dataset in scores.datasets_of("anomaly"):
        ages = [scores.columns["anomaly", dataset, f"auc_{age}"].get(LSTM) for age in ("first", "second", "third")]
        if len(means := [entry.mean for entry in ages if entry]) == len(ages):
            yield (scores.title("dataset", dataset), means == sorted(means), ", ".join(f"{mean:.3f}" for mean in means))


def _history_helps(scores: Scores) -> Tests:
    for where, _, column in _columns(scores):
        swept = {
            int(match[1]): column[label]
            for label in column
            if (match := re.fullmatch(rf"{LSTM}\[history=(\d+)\]", label))
        }
        if len(swept) > 1:
            clear, size, words = _change(swept[max(swept)], swept[min(swept)])
            yield where, clear and size > 0, f"{words} from L = {min(swept)} to {max(swept)}"


def _depth_is_idle(scores: Scores) -> Tests:
    for where, _, column in _columns(scores):
        if {LSTM, DEEPER} <= column.keys():
            clear, size, words = _change(column[DEEPER], column[LSTM])
            yield where, not clear or abs(size) < 0.01, words


def _order_of_times(scores: Scores) -> Tests:
    for dataset in scores.datasets_of("timing"):
        column, four = scores.columns["timing", dataset, "seconds_4_steps"], PAPER_METHODS[1:]
        if set(four) <= column.keys() and not scores.on_unlike_hardware("timing", dataset, four):
            order = scores.ranked("timing", dataset, "seconds_4_steps", four)
            words = " < ".join(scores.title("method", method) for method in order)
            yield scores.title("dataset", dataset), order[:2] == ["node2vec", LSTM], words


_CLAIMS = {
    "The paper's winner wins the column": _same_winner,
    "A star gets easier to find with each snapshot": _stars_get_easier,
    "Scores rise with L": _history_helps,
    "A second encoder layer changes little": _depth_is_idle,
    "LSTM-Node2vec is slower than node2vec and faster than both dyngraph2vec models": _order_of_times,
}


def claims(scores: Scores) -> list[list[str]]:
    """Rows of claim, place, verdict and evidence. A run with none of the paper's columns has none."""
    if not follows_paper(scores) or not any(published(scores, *key) and column for _, key, column in _columns(scores)):
        return []
    return [
        [claim, where, "holds" if held else "not shown", evidence]
        for claim, test in _CLAIMS.items()
        for where, held, evidence in test(scores)
    ]
