"""Puts the report together: which sections it has, and in what order."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from bench.store import suites
from bench.store.results import Results

from .background import READING, background, protocol
from .charts import Charts
from .claims import claims
from .findings import findings
from .model import Chart, Document, Section, Table
from .published import comparison
from .scores import Scores
from .tables import View, score_table, text_table


def _whole_task(scores: Scores, task: str) -> View:
    datasets = scores.datasets_of(task)
    return View(
        scores.title("task", task), task, [scores.main_metric(task)], scores.methods_of(task, datasets), datasets
    )


def _suite_view(scores: Scores, wanted: suites.Table | suites.Figure) -> View:
    task, metrics = wanted.task, wanted.metrics or [scores.main_metric(wanted.task)]
    if isinstance(wanted, suites.Figure):
        return View(wanted.title, task, metrics, wanted.labels, wanted.datasets)
    baselines = filter(scores.is_baseline, [] if wanted.relative_to else scores.methods_of(task, wanted.datasets))
    methods = list(dict.fromkeys([*wanted.methods, *baselines]))
    return View(wanted.title, task, metrics, methods, wanted.datasets, wanted.relative_to)


def _with_comparison(scores: Scores, view: View) -> list[Table]:
    return [score_table(scores, view), *filter(None, [comparison(scores, view)])]


def _task_tables(scores: Scores, view: View) -> Iterator[Table]:
    for place, metric in enumerate(one.name for one in scores.run.tasks[view.task].metrics if one.role == "score"):
        if not place or any(scores.columns[view.task, dataset, metric] for dataset in view.datasets):
            yield from _with_comparison(scores, replace(view, metrics=[metric]))


def _name_apart(items: list[Table] | list[Chart]) -> None:
    seen = Counter[str]()
    for item in items:
        seen[item.name] += 1
        item.name += f"-{seen[item.name]}" if seen[item.name] > 1 else ""


def compose(results: Results) -> Document:
    scores = Scores(results)
    run, charts = scores.run, Charts(scores)
    suite = run.suite or suites.Suite()
    tasks = [view for task in run.tasks if (view := _whole_task(scores, task)).methods]

    tables, figures, shown, swept = list[Table](), list[Chart](), set[tuple[str, str, str]](), set[str]()
    for wanted in suite.views:
        view = _suite_view(scores, wanted)
        shown |= {
            (method, dataset, view.task)
            for method in (*view.methods, view.relative_to or "")
            for dataset in view.datasets
        }
        if isinstance(wanted, suites.Table):
            tables += _with_comparison(scores, view)
        else:
            tables.append(score_table(scores, view))
            figures += charts.sweep(view, wanted) if wanted.parameter else charts.bars(view)
        if view.relative_to or getattr(wanted, "parameter", None):  # variants would crowd the findings
            swept |= {method for method in view.methods if method != run.methods[method].name}
    sections = [Section("Results", [READING] if tables else [], tables=tables, charts=figures, in_terminal=True)]

    # Tasks with cells that no view of the suite shows get tables of their own.
    unshown = {
        name[2] for name in scores.records if name[:3] not in shown and not (shown and scores.is_baseline(name[0]))
    }
    for view in tasks:
        if view.task in unshown:
            own = list(charts.bars(view)) if scores.is_timing(view.task) else list(charts.ranks(view))
            reading = [] if any(section.tables for section in sections) else [READING]
            sections.append(
                Section(view.title, reading, tables=list(_task_tables(scores, view)), charts=own, in_terminal=True)
            )

    tasks = [replace(view, methods=[method for method in view.methods if method not in swept]) for view in tasks]
    tested, quality = claims(scores), [view for view in tasks if not scores.is_timing(view.task)]
    sections = [
        Section("Findings", bullets=findings(scores, tasks)),
        *sections,
        Section(
            "The paper's claims",
            tables=[text_table("Claims", ["Claim", "Where", "Verdict", "Evidence"], tested)] if tested else [],
        ),
        Section("Scores over time", charts=[chart for view in quality for chart in charts.over_time(view)]),
        Section(
            "Quality against time", charts=[chart for view in quality for chart in charts.quality_against_time(view)]
        ),
        Section("The vectors through time", charts=[chart for view in quality for chart in charts.maps(view)]),
        *background(scores),
    ]
    sections = [section for section in sections if section.has_content]
    _name_apart([table for section in sections for table in section.tables])
    _name_apart([chart for section in sections for chart in section.charts])
    counts = ", ".join(
        f"{len(getattr(run, kind))} {kind if len(getattr(run, kind)) != 1 else kind[:-1]}"
        for kind in ("methods", "datasets", "tasks")
    )
    citations = {about.citation for kind in ("methods", "datasets", "tasks") for about in getattr(run, kind).values()}
    return Document(
        suite.title or "Dynamic graph embedding benchmark",
        f"{counts}, under the {run.protocol} protocol",
        sections,
        protocol(scores),
        sorted(citations - {""}),
    )
