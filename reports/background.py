"""The closing sections: methods, datasets, tuning, cells without a score, the protocol and provenance."""

from collections import defaultdict
from statistics import median
from typing import Any

from bench.core.outcomes import Status
from bench.store.manifest import CellRecord

from .columns import Column
from .model import Band, Cell, Row, Section, Table, cells, plain_table
from .scores import Place, Scores
from .wording import capitalised, listed, score

_PLACE = {"Method": "What was run.", "Dataset": "What it was run on.", "Task": "How it was scored."}
_PROFILE = {
    "Dataset": "Its name.",
    "Nodes": "Distinct nodes in the whole stream.",
    "Events": "Timed edges in the whole stream.",
    "Snapshots": "How many parts the stream is cut into.",
    "First scored": "Where scoring starts, counted from 0, unless the protocol has a split of its own.",
    "Classes": "Distinct node labels.",
    "Median active": "Nodes with an edge in a snapshot.",
    "Median edges": "Distinct pairs in a snapshot.",
    "Repeated": "The share of the snapshots' edges that an earlier snapshot had too.",
    "Cut": "How the stream was cut, and what kind of graph it is.",
}


def _section(title: str, tables: list[Table], bullets: list[str] | None = None) -> Section:
    return Section(title, bullets=bullets or [], tables=[table for table in tables if table.rows])


def _titles(scores: Scores, place: Place) -> list[str]:
    method, dataset, task = place
    return [scores.run.methods[method].title, scores.run.datasets[dataset].title, scores.run.tasks[task].title]


def _methods(scores: Scores) -> Section:
    rows = []
    for method in scores.methods:
        about = scores.run.methods[method]
        band = Band.BASELINES if about.baseline else Band.METHODS
        rows.append(Row(cells(Cell(about.title, italic=about.baseline), method, about.summary), (method,), band))
    meanings = {
        "Method": "Its name in this report.",
        "Label": "Its name in commands and in results.csv.",
        "What it does": "The first line of its docstring.",
    }
    return _section("Methods", [plain_table("What the methods do", meanings, rows)])


def _profiles(scores: Scores) -> Table:
    rows = []
    for about in scores.run.datasets.values():
        if about.was_read and about.edges_per_snapshot:
            repeated = sum(about.repeated_edges_per_snapshot) / sum(about.edges_per_snapshot)
            sizes = about.nodes, about.events, about.snapshots, about.first_scored, about.classes
            medians = round(median(about.active_per_snapshot)), round(median(about.edges_per_snapshot))
            cut = ", ".join(filter(None, [about.cut, *about.traits]))
            rows.append(Row(cells(about.title, *sizes, *medians, Cell(f"{repeated:.0%}", repeated), cut)))
    return plain_table("Profiles", _PROFILE, rows)


def _share(column: Column) -> Cell:
    if not column:
        return Cell("–")
    means = sorted(entry.mean for entry in column.values())
    return Cell(" to ".join(dict.fromkeys(f"{mean:.0%}" for mean in (means[0], means[-1]))), median(means))


def _coverage(scores: Scores) -> Table:
    shares = {
        task: {capitalised(one.title): one.name for one in scores.metrics_with_scores(task) if one.role == "share"}
        for task in scores.run.tasks
    }
    titles = list(dict.fromkeys(title for by_title in shares.values() for title in by_title))
    rows = []
    for task, by_title in shares.items():
        for dataset in scores.datasets_of(task):
            about, entries = scores.run.datasets[dataset], scores.column(task, dataset).values()
            steps = sorted({snapshot for entry in entries for snapshot in entry.curve()})
            found = [_share(scores.column(task, dataset, by_title[one])) if one in by_title else "–" for one in titles]
            counts: list[str | int] = ["–"] * 3
            if steps:
                counts = [len(steps), steps[0], max(0, about.snapshots - steps[0] - len(steps))]
            if entries and (steps or by_title):
                rows.append(Row(cells(about.title, scores.run.tasks[task].title, *counts, *found)))
    meanings = {
        "Dataset": _PLACE["Dataset"],
        "Task": _PLACE["Task"],
        "Steps scored": "The snapshots that enter a score.",
        "From": "The first of them, counted from 0.",
        "Left out": "Later snapshots that have no score, such as those with nothing to find.",
    }
    meanings |= dict.fromkeys(titles, "A share that the task reports; a range where methods differ.")
    return plain_table("What was scored", meanings, rows)


def _datasets(scores: Scores) -> Section:
    readings = [f"{about.title}: {about.reading}" for about in scores.run.datasets.values() if about.reading]
    return _section("Datasets", [_profiles(scores), _coverage(scores)], readings)


def _settings(values: dict[str, Any]) -> str:
    return ", ".join(
        f"{name}={value:.3g}" if isinstance(value, float) else f"{name}={value}" for name, value in values.items()
    )


def _trials(scores: Scores, record: CellRecord) -> list[Row]:
    rows, digits = [], scores.main_metric(record.task).digits
    chosen = {name: record.parameters[name] for name in record.tuned}
    for place, trial in enumerate(record.trials, 1):
        result = Cell("none")
        if trial.score is not None:
            result = Cell(score(trial.score, digits), trial.score, bold=trial.values == chosen)
        row = cells(*_titles(scores, record.name[:3]), place, _settings(trial.values) or "the defaults", result)
        rows.append(Row(row, (record.method,)))
    return rows


def _tuning(scores: Scores) -> Section:
    chosen, tried = [], []
    for name, record in sorted(scores.records.items()):
        tried += _trials(scores, record)
        if record.tuned and not record.seed:
            values = _settings({parameter: record.parameters[parameter] for parameter in record.tuned})
            chosen.append(Row(cells(*_titles(scores, name[:3]), values), (record.method,)))
    meanings = {
        "Trial": "In the order tried. The first has the defaults.",
        "Values": "What was tried.",
        "Validation score": "The task's main metric, on data before the scored part.",
    }
    trials = plain_table("Trials", _PLACE | meanings, tried)
    trials.caption, trials.folded = "Bold marks the chosen values.", True
    return _section("Tuning", [plain_table("Chosen values", _PLACE | {"Values": "The best trial's."}, chosen), trials])


def _problems(scores: Scores) -> Section:
    failures, reasons = [], defaultdict(set)
    shown = {place: scores.methods_of(place[1], place[:1]) for place in {place[1:] for place in scores.problems}}
    for place, problem in scores.problems.items():
        names = _titles(scores, place)
        if problem.status != Status.NOT_APPLICABLE:
            failures.append(Row(cells(*names, problem.status, problem.detail, problem.log), place[:1]))
        elif place[0] in shown[place[1:]]:
            reasons[names[1], problem.detail].add(names[2])
    bullets = [f"{dataset}, {listed(sorted(tasks)).lower()}: {detail}" for (dataset, detail), tasks in reasons.items()]
    meanings = {"Status": "How the cell ended.", "Cause": "Why.", "Log": "The file with what it printed."}
    return _section("Cells without a score", [plain_table("Failures", _PLACE | meanings, failures)], bullets)


def _provenance(scores: Scores, protocol: str) -> Section:
    run = scores.run
    bullets = [f"Command: {command}" for command in run.commands]
    for machine in run.machines.values() or [run.hardware]:
        bullets.append(f"{machine.processor}, {machine.cores} cores, {machine.memory_gib:g} GiB, {machine.system}")
    if run.versions:
        bullets.append(", ".join(f"{name} {version}" for name, version in run.versions.items()))
    bullets.append("run.json has every cell's parameters and each dataset's fingerprint.")
    return Section("Protocol and provenance", [protocol], bullets)


def background(scores: Scores, protocol: str) -> list[Section]:
    return [_methods(scores), _datasets(scores), _tuning(scores), _problems(scores), _provenance(scores, protocol)]
