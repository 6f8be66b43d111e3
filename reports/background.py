"""The closing sections: datasets, tuned values, cells without a score, the protocol and provenance."""

from collections import defaultdict
from collections.abc import Iterator
from statistics import median

from .model import Cell, Section
from .scores import Scores
from .tables import listed, text_table

READING = (
    "A score is the mean over the scored steps and the seeds, with its 95% interval from a moving-block "
    "bootstrap over steps. The best method is underlined. Bold marks the best of a column, baselines included, "
    "and all that a paired test cannot tell from it (5% level, Holm's correction). With few steps it can tell "
    "little apart; more seeds help."
)


def protocol(scores: Scores) -> str:
    run = scores.run
    seeds = len({name[3] for name in scores.records})
    sentences = [
        f"We evaluated with dyngraph-bench {run.versions.get('dyngraph-bench', '')} under its {run.protocol} "
        f"protocol, with {seeds} seed{'s' * (seeds != 1)}. Each method received one snapshot at a time and answered "
        "before it saw the next, and all methods were scored on the same examples."
    ]
    if unchecked := [about.title for about in run.methods.values() if about.precomputed]:
        sentences.append(f"The vectors of {listed(unchecked)} were computed elsewhere and not checked for leakage.")
    if run.protocol_summary:
        sentences.append(run.protocol_summary)
    if run.tune:
        sentences.append(
            f"Each method with a search space had {run.tune} trials per dataset and task, "
            "on the steps before the scored ones."
        )
    sentences += [f"{about.title}: {text}" for about in run.tasks.values() if (text := about.description)]
    return " ".join([*sentences, "Scores are means over steps, with 95% moving-block bootstrap intervals."])


def _datasets(scores: Scores) -> Section:
    rows: list[list[str | int | Cell]] = []
    for about in scores.run.datasets.values():
        if about.was_read:
            repeated = sum(about.repeated_edges_per_snapshot) / sum(about.edges_per_snapshot)
            sizes = [getattr(about, name) for name in ("nodes", "events", "snapshots", "first_scored", "classes")]
            medians = [round(median(getattr(about, f"{name}_per_snapshot"))) for name in ("active", "edges")]
            rows.append(
                [
                    about.title,
                    *sizes,
                    *medians,
                    Cell(f"{repeated:.0%}", repeated),
                    ", ".join([about.cut, *about.traits]),
                ]
            )
    header = [
        "Dataset",
        "Nodes",
        "Events",
        "Snapshots",
        "First scored",
        "Classes",
        "Median active",
        "Median edges",
        "Repeated",
        "Cut",
    ]
    tables = [text_table("Profiles", header, rows)] if rows else []
    covered: list[list[str | int | Cell]] = []
    for (task, dataset, metric), column in list(scores.columns.items()):
        if metric == "steps_scored" and column:
            about, steps = (scores.run.datasets[dataset], round(median(entry.mean for entry in column.values())))
            shares = (
                next(iter(scores.columns[task, dataset, name].values()), None)
                for name in ("coverage", "historical_shortfall")
            )
            cells = [Cell(f"{entry.mean:.0%}", entry.mean) if entry else Cell("–") for entry in shares]
            covered.append(
                [
                    about.title,
                    scores.title("task", task),
                    steps,
                    about.snapshots - about.first_scored - steps,
                    *cells,
                ]
            )
    width = 6 if scores.run.protocol == "strict" else 5
    header = ["Dataset", "Task", "Steps scored", "Left out", "Edges covered", "Historical negatives topped up"]
    tables += [text_table("What was scored", header[:width], (row[:width] for row in covered))] if covered else []
    return Section("Datasets", tables=tables)


def _tuned(scores: Scores) -> Section:
    def words(value: object) -> str:
        return f"{value:.3g}" if isinstance(value, float) else str(value)

    rows = [
        [
            *(scores.title(kind, getattr(record, kind)) for kind in ("method", "dataset", "task")),
            ", ".join(f"{name}={words(record.parameters[name])}" for name in record.tuned),
        ]
        for name, record in sorted(scores.records.items(), key=lambda item: item[0])
        if record.tuned and not name[3]
    ]
    return Section(
        "Tuning", tables=[text_table("Chosen values", ["Method", "Dataset", "Task", "Values"], rows)] if rows else []
    )


def _problems(scores: Scores) -> Section:
    failures, reasons = [], defaultdict(set)
    for (method, dataset, task), (status, detail, log) in scores.problems.items():
        if status != "not-applicable":
            names = [
                scores.title(kind, label) for kind, label in (("method", method), ("dataset", dataset), ("task", task))
            ]
            failures.append([*names, status, detail, log])
        elif method in scores.methods_of(task, [dataset]):
            reasons[scores.title("dataset", dataset), detail].add(scores.title("task", task))
    bullets = [f"{dataset}, {listed(sorted(tasks)).lower()}: {detail}" for (dataset, detail), tasks in reasons.items()]
    tables = (
        [text_table("Failures", ["Method", "Dataset", "Task", "Status", "Cause", "Log"], failures)] if failures else []
    )
    return Section("Cells without a score", bullets=bullets, tables=tables)


def _provenance(scores: Scores) -> Section:
    machines = scores.run.machines.values() or [scores.run.hardware]
    bullets = [f"{one.processor}, {one.cores} cores, {one.memory_gib:g} GiB, {one.system}" for one in machines]
    bullets.append(", ".join(f"{name} {version}" for name, version in scores.run.versions.items()))
    bullets.append("run.json has every cell's parameters and each dataset's fingerprint.")
    return Section("Protocol and provenance", [protocol(scores)], bullets)


def background(scores: Scores) -> Iterator[Section]:
    return (section(scores) for section in (_datasets, _tuned, _problems, _provenance))
