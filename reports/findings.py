"""The report's opening sentences: who wins each task, by how much, and whether a baseline does better."""

from collections import defaultdict
from statistics import fmean, median

from .scores import Scores
from .tables import View, listed, number


def _winners(scores: Scores, view: View, methods: list[str]) -> str:
    metric, wins = view.metrics[0], defaultdict(list)
    for dataset in view.datasets:
        column, ranked = (
            scores.columns[view.task, dataset, metric],
            scores.ranked(view.task, dataset, metric, methods),
        )
        if not ranked:
            continue
        words = number(column[ranked[0]].mean, metric)
        if len(ranked) > 1:
            lead = number(abs(column[ranked[0]].mean - column[ranked[1]].mean), metric)
            doubt = ", not significant" if ranked[1] in scores.leaders(view.task, dataset, metric, methods) else ""
            words += f"; {lead} ahead of {scores.title('method', ranked[1])}{doubt}"
        wins[ranked[0]].append(f"{scores.title('dataset', dataset)} ({words})")
    verb = "leads" if len(methods) > 1 else "is the only method,"
    return " ".join(f"{scores.title('method', method)} {verb} on {listed(where)}." for method, where in wins.items())


def _baselines(scores: Scores, view: View, methods: list[str]) -> str:
    metric, ahead, gaps = view.metrics[0], [], []
    for dataset in view.datasets:
        column = scores.columns[view.task, dataset, metric]
        groups = (methods, filter(scores.is_baseline, view.methods))
        best, baseline = (scores.ranked(view.task, dataset, metric, group)[:1] for group in groups)
        if best and baseline:
            gaps.append(gap := scores.sign(view.task) * (column[baseline[0]].mean - column[best[0]].mean))
            if gap > 0:
                where = f"{scores.title('method', baseline[0])}, by {number(gap, metric)}"
                ahead.append(f"{scores.title('dataset', dataset)} ({where})")
    if ahead:
        return f" A baseline beats every method on {listed(ahead)}."
    return f" No baseline does better: the best trails by {number(-fmean(gaps), metric)} on average." if gaps else ""


def _speed(scores: Scores, view: View, methods: list[str]) -> str:
    ratios = defaultdict(list)
    for dataset in view.datasets:
        column = scores.columns[view.task, dataset, view.metrics[0]]
        ranked = scores.ranked(view.task, dataset, view.metrics[0], methods)
        if not scores.on_unlike_hardware(view.task, dataset, ranked):
            for method in ranked:
                ratios[method].append(column[method].mean / max(column[ranked[0]].mean, 1e-9))
    if len(ratios) < 2:
        return ""
    first, *_, last = sorted(ratios, key=lambda method: median(ratios[method]))
    times = median(ratios[last]) / median(ratios[first])
    fastest, slowest = (scores.title("method", method) for method in (first, last))
    return f"{fastest} is the fastest. The slowest, {slowest}, takes {times:,.1f} times as long."


def findings(scores: Scores, views: list[View]) -> list[str]:
    sentences = []
    for view in views:
        methods = [method for method in view.methods if not scores.is_baseline(method)]
        if scores.is_timing(view.task):
            text = _speed(scores, view, methods)
        else:
            text = _winners(scores, view, methods) + _baselines(scores, view, methods)
        if text:
            sentences.append(
                f"{scores.title('task', view.task)} ({scores.metric(view.task, view.metrics[0]).title}): {text}"
            )
    lacking = [status for status, _, _ in scores.problems.values() if status != "not-applicable"]
    if lacking:
        sentences.append(f"Cells that failed or are outdated: {len(lacking)}. Their causes are at the end.")
    return sentences
