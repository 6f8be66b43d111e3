"""Puts the report together: which sections it has, and in what order."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from bench.core.outcomes import Status
from bench.store import suites
from bench.store.results import Results

from . import paper, protocol, views
from .background import background
from .charts import Charts
from .findings import findings
from .model import Chart, Document, Section, Table
from .scores import Place, Scores
from .tables import score_table
from .views import View
from .wording import counted, listed


def arranged(results: Results) -> Scores:
    return Scores(results, familiar=paper.METHODS)


def _tables(scores: Scores, view: View) -> list[Table]:
    return [score_table(scores, view), *paper.beside_ours(scores, view)]


def _suite_section(scores: Scores, charts: Charts, suite: suites.Suite) -> Section:
    section = Section("Results")
    for wanted in suite.views:
        view = views.of_suite(scores, wanted)
        if isinstance(wanted, suites.Table):
            section.tables += _tables(scores, view)
        else:
            section.tables.append(score_table(scores, view))
            section.charts += charts.sweep(view, wanted) if wanted.parameter else charts.bars(view)
    return section


def _without_idle_columns(scores: Scores, view: View) -> tuple[View, list[str]]:
    """A dataset on which no cell applies, for one reason, gets a note and no column, unless none would be left."""
    idle = defaultdict(list)
    for dataset in view.datasets:
        places = ((method, dataset, view.task) for method in view.methods)
        problems = [scores.problems[place] for place in places if place in scores.problems]
        reasons = {problem.detail[:200].rstrip(".") for problem in problems}
        is_idle = all(problem.status == Status.NOT_APPLICABLE and not problem.lacks_dataset for problem in problems)
        if is_idle and len(reasons) == 1 and not scores.column(view.task, dataset):
            idle[reasons.pop()].append(dataset)
    kept = [dataset for dataset in view.datasets if not any(dataset in group for group in idle.values())]
    notes = [
        f"Not applicable on {listed(scores.run.datasets[dataset].title for dataset in group)}: {reason}."
        for reason, group in idle.items()
    ]
    return (replace(view, datasets=kept), notes) if kept else (view, [])


def _task_section(scores: Scores, charts: Charts, view: View) -> Section:
    about = scores.run.tasks[view.task]
    section = Section(view.title, [text] if (text := about.description or about.summary) else [])
    metrics = [metric.name for metric in scores.metrics_with_scores(view.task) if metric.role == "score"]
    view, notes = _without_idle_columns(scores, view)
    for metric in dict.fromkeys(view.metrics + metrics):
        tables = _tables(scores, replace(view, metrics=[metric]))
        tables[0].notes += notes
        section.tables += [replace(table, secondary=metric not in view.metrics) for table in tables]
    section.charts += charts.bars(view) if about.measures_cost else charts.ranks(view)
    return section


def _tasks_beyond(scores: Scores, suite: suites.Suite) -> set[str]:
    """The tasks with cells that no table or figure of the suite shows."""
    shown: set[Place] = {
        (method, dataset, view.task) for view in suite.views for method in view.labels for dataset in view.datasets
    }
    return {task for method, _, task in scores.places - shown if not (shown and scores.is_baseline(method))}


def _variants(scores: Scores, suite: suites.Suite) -> set[str]:
    """A suite's swept and altered methods, which would crowd the findings, where their defaults ran too."""
    labels = {label for view in suite.views if view.compares_variants for label in view.labels}
    plain = {label for view in suite.views if not view.compares_variants for label in view.labels}
    return {label for label in labels - plain if label.endswith("]") and label.partition("[")[0] in scores.methods}


def name_apart(items: Sequence[Table | Chart]) -> None:
    seen = Counter(["protocol"])  # tables/protocol.tex is no table
    for item in items:
        seen[item.name] += 1
        if seen[item.name] > 1:
            item.name += f"-{seen[item.name]}"


def compose(scores: Scores) -> Document:
    run, charts = scores.run, Charts(scores)
    suite = run.suite or suites.Suite()
    tasks = [view for task in run.tasks if (view := views.whole_task(scores, task)).methods]
    variants, beyond = _variants(scores, suite), _tasks_beyond(scores, suite)
    plain = [replace(view, rows=[method for method in view.methods if method not in variants]) for view in tasks]
    quality = [view for view in plain if not scores.measures_cost(view.task)]
    paragraph = protocol.paragraph(scores, tasks)
    body = [
        _suite_section(scores, charts, suite),
        *(_task_section(scores, charts, view) for view in tasks if view.task in beyond),
        paper.claims_section(scores),
        Section("Scores over time", charts=[chart for view in quality for chart in charts.over_time(view)]),
        Section("Quality against time", charts=[one for view in quality for one in charts.quality_against_cost(view)]),
        Section("The vectors through time", charts=[chart for view in quality for chart in charts.maps(view)]),
        *background(scores, paragraph),
    ]
    remarks = paper.caveats(scores, quality)
    if variants:
        remarks.append("The suite's variants of a method are left out of these findings. Its defaults stand for it.")
    baselines = sum(about.baseline for about in run.methods.values())
    counts = {
        "method": len(run.methods) - baselines,
        "baseline": baselines,
        "dataset": len(run.datasets),
        "task": len(run.tasks),
    }
    sizes = ", ".join(counted(count, noun) for noun, count in counts.items() if count)
    document = Document(
        suite.title or "Dynamic graph embedding benchmark",
        f"{sizes}, under the {run.protocol} protocol",
        findings(scores, plain, remarks),
        body,
        paragraph,
        protocol.bibliography(scores, tasks),
    )
    name_apart(document.tables)
    name_apart(document.charts)
    return document
