"""Collects a run's outcomes as rows and provenance for the results folder."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from bench.core.errors import printable
from bench.core.outcomes import Outcome, Status, Usage
from bench.core.plugins import Kind, Method, Task
from bench.core.protocols import Protocol
from bench.data.profiles import profile
from bench.discovery.loading import Data
from bench.discovery.registry import Choice
from bench.discovery.sources import releases
from bench.store import format_1
from bench.store.files import file_name, key, relative
from bench.store.manifest import (
    CellRecord,
    DatasetRecord,
    Manifest,
    MethodRecord,
    PluginRecord,
    TaskRecord,
    code_of,
    version_with,
)
from bench.store.provenance import hardware, versions
from bench.store.results import CELL, COLUMNS, Results, table
from bench.store.suites import Suite

from .output import LOG_BYTES
from .planning import Cell, Gap, Plan
from .usage import ABSENT, digest

_PRIVATE_FOLDERS = re.compile(r"(?<![\w:/.])/(?:[^\s/'\"]+/)+")


def _about(choice: Choice[Any]) -> dict[str, Any]:
    return {
        "title": choice.title,
        "name": choice.plugin.name,
        "built_in": choice.entry.built_in,
        "version": key(choice.entry.version, choice.values())[:12],
        "citation": choice.plugin.citation,
        "summary": choice.plugin.summary,
    }


def _method_record(choice: Choice[Method], protocol: Protocol) -> MethodRecord:
    method, file = choice.plugin, choice.entry.file
    return MethodRecord(
        **_about(choice),
        baseline=method.baseline,
        precomputed=method.precomputed,
        scores=method.scores,
        takes_events=method.under(protocol).kind is Kind.EVENT_SCORER,
        file=str(file) if file else None,
    )


def _task_record(choice: Choice[Task], protocol: Protocol) -> TaskRecord:
    task, values = choice.plugin, choice.values()
    return TaskRecord(
        **_about(choice),
        metrics=task.metrics_under(protocol),
        measures_cost=task.measures_cost,
        parameters=values,
        description=task.describe(protocol, values) if task.describe else "",
    )


def _dataset_record(data: Data) -> DatasetRecord:
    return DatasetRecord(
        title=data.title,
        standard=data.standard,
        citation=data.citation,
        parameters=data.values,
        fingerprint_1=format_1.fingerprint(data.graph),
        **profile(data.graph),
    )


def _home(choice: Choice[Any]) -> Path:
    return Path(choice.entry.sources.folder or Path.cwd())


def _files(choice: Choice[Any], used: Usage) -> dict[str, str]:
    """By names that hold no private folder, and that stay the same when the project moves."""
    names = {}
    for text, content in used.files.items():
        path, name = Path(text), relative(Path(text), _home(choice))
        leads_there = os.path.normpath(_home(choice) / name) == text
        names[name if leads_there else f"{path.name} ({key(text)[:6]})"] = content
    return names


def _versions(libraries: Iterable[str]) -> dict[str, str]:
    return {package: version for name in libraries for package, version in releases(name).items()}


class Recorder:
    def __init__(self, plan: Plan, protocol: Protocol, tune: int, suite: Suite | None, command: str) -> None:
        self.logs: dict[str, bytes] = {}
        self.rows: dict[str, list[Any]] = {name: [] for name in COLUMNS}
        asked: list[Cell | Gap] = [*plan.cells, *plan.gaps]
        methods = {one.method.label: one.method for one in asked}
        tasks = {one.task.label: one.task for one in asked}
        self.choices: list[Choice[Any]] = [*methods.values(), *tasks.values()]
        libraries = {
            name for one in self.choices if not one.entry.built_in for name in one.entry.parcel.sources.libraries()
        }
        datasets = {cell.data.label: cell.data for cell in plan.cells}
        self.run = Manifest(
            protocol=protocol.name,
            protocol_summary=protocol.summary,
            tune=tune,
            suite=suite,
            hardware=hardware(),
            commands=[command],
            versions=versions() | _versions(sorted(libraries)),
            methods={label: _method_record(method, protocol) for label, method in methods.items()},
            tasks={label: _task_record(task, protocol) for label, task in tasks.items()},
            datasets={label: _dataset_record(data) for label, data in datasets.items()},
        )
        for gap in plan.gaps:
            self.run.datasets[gap.request.label] = DatasetRecord(title=gap.request.title, standard=True)
            record = CellRecord(
                method=gap.method.label, dataset=gap.request.label, task=gap.task.label, seed=0, gap=True
            )
            self._add(record, Outcome(Status.NOT_APPLICABLE, gap.reason))

    def _record_of(self, choice: Choice[Any], run: Manifest) -> PluginRecord | None:
        return (run.methods if isinstance(choice.plugin, Method) else run.tasks).get(choice.label)

    def review(self, before: Manifest) -> None:
        """Look again at the files that earlier cells read, which this run's may not get as far as."""
        for choice in self.choices:
            old, new = self._record_of(choice, before), self._record_of(choice, self.run)
            if old and new and code_of(old.version) == code_of(new.version):
                now = {name: digest(_home(choice) / name) for name in old.files}
                new.has_read({name: content for name, content in now.items() if content != ABSENT})

    def add(self, cell: Cell, outcome: Outcome) -> None:
        method, task = self.run.methods[cell.method.label], self.run.tasks[cell.task.label]
        method_files, task_files = _files(cell.method, outcome.method_used), _files(cell.task, outcome.task_used)
        method.has_read(method_files)
        task.has_read(task_files)
        self.run.versions |= _versions([*outcome.method_used.libraries, *outcome.task_used.libraries])
        record = CellRecord(
            method=cell.method.label,
            dataset=cell.data.label,
            task=cell.task.label,
            seed=cell.seed,
            parameters=cell.values,
            tuned=list(cell.tuned),
            trials=cell.trials,
            method_version=version_with(method.version, method_files),
            task_version=version_with(task.version, task_files),
            method_files=method_files,
            task_files=task_files,
            workers=outcome.workers,
            gap=outcome.gap,
        )
        if outcome.hardware:
            record.machine = key(outcome.hardware.processor, outcome.hardware.system)[:8]
            self.run.machines[record.machine] = outcome.hardware
        if outcome.log:
            record.log = f"logs/{file_name(*cell.name)}.log"
            self.logs[record.log] = outcome.log.encode()[-LOG_BYTES:]
        self._add(record, outcome)

    def _add(self, record: CellRecord, outcome: Outcome) -> None:
        self.run.cells.append(record)
        main, status = self.run.tasks[record.task].metrics[0].name, outcome.status.value
        # Results get shared, and folders carry user names.
        detail = _PRIVATE_FOLDERS.sub("", printable(outcome.detail))[:2000]
        if outcome.status is not Status.OK:
            self.rows["results"].append((*record.name, main, None, status, detail))
            return
        means = outcome.means()
        steps = [score for score in outcome.scores if score.snapshot is not None]
        if scored := {score.snapshot for score in steps if score.metric == main}:
            means["steps_scored"] = len(scored)
        if self.run.methods[record.method].precomputed:
            detail = f"not checked for leakage {detail}".strip()
        self.rows["results"] += [(*record.name, metric, value, status, detail) for metric, value in means.items()]
        self.rows["steps"] += [(*record.name, *score) for score in steps]
        self.rows["maps"] += [(*record.name, *point) for point in outcome.points]

    def results(self) -> Results:
        tables = {name: table(name, rows) for name, rows in self.rows.items()}
        ordered = {name: frame.sort_values(CELL, kind="stable", ignore_index=True) for name, frame in tables.items()}
        return Results(self.run, ordered, self.logs)
