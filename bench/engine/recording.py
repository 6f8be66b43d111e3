"""Collects a run's outcomes as rows and provenance for the results folder."""

import re
from pathlib import Path
from typing import Any

from bench.core.outcomes import Outcome, Status
from bench.core.plugins import Method, Task
from bench.core.protocols import Protocol
from bench.data.profiles import profile
from bench.discovery.loading import Data
from bench.discovery.registry import Choice
from bench.store import format_1
from bench.store.files import file_name, key, write_text
from bench.store.manifest import CellRecord, DatasetRecord, Manifest, MethodRecord, TaskRecord
from bench.store.provenance import hardware, versions
from bench.store.results import CELL, COLUMNS, Results, table
from bench.store.suites import Suite

from .planning import Cell, Gap, Plan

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


def _method_record(choice: Choice[Method]) -> MethodRecord:
    method = choice.plugin
    return MethodRecord(
        **_about(choice), baseline=method.baseline, precomputed=method.precomputed, scores=method.scores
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


class Recorder:
    def __init__(self, plan: Plan, protocol: Protocol, tune: int, suite: Suite | None, folder: Path) -> None:
        self.folder = folder
        self.rows: dict[str, list[Any]] = {name: [] for name in COLUMNS}
        asked: list[Cell | Gap] = [*plan.cells, *plan.gaps]
        methods = {one.method.label: one.method for one in asked}
        tasks = {one.task.label: one.task for one in asked}
        datasets = {cell.data.label: cell.data for cell in plan.cells}
        self.run = Manifest(
            protocol=protocol.name,
            protocol_summary=protocol.summary,
            tune=tune,
            suite=suite,
            hardware=hardware(),
            versions=versions(),
            methods={label: _method_record(method) for label, method in methods.items()},
            tasks={label: _task_record(task, protocol) for label, task in tasks.items()},
            datasets={label: _dataset_record(data) for label, data in datasets.items()},
        )
        for gap in plan.gaps:
            self.run.datasets[gap.request.label] = DatasetRecord(title=gap.request.title, standard=True)
            record = CellRecord(
                method=gap.method.label, dataset=gap.request.label, task=gap.task.label, seed=0, gap=True
            )
            self._add(record, Outcome(Status.NOT_APPLICABLE, gap.reason))

    def add(self, cell: Cell, outcome: Outcome) -> None:
        record = CellRecord(
            method=cell.method.label,
            dataset=cell.data.label,
            task=cell.task.label,
            seed=cell.seed,
            parameters=cell.values,
            tuned=list(cell.tuned),
            method_version=self.run.methods[cell.method.label].version,
            task_version=self.run.tasks[cell.task.label].version,
        )
        if outcome.hardware:
            record.machine = key(outcome.hardware.processor, outcome.hardware.system)[:8]
            self.run.machines[record.machine] = outcome.hardware
        if outcome.log:
            record.log = f"logs/{file_name(*cell.name)}.log"
            write_text(self.folder / record.log, outcome.log)
        self._add(record, outcome)

    def _add(self, record: CellRecord, outcome: Outcome) -> None:
        self.run.cells.append(record)
        main, status = self.run.tasks[record.task].metrics[0].name, outcome.status.value
        # Results get shared, and folders carry user names.
        detail = _PRIVATE_FOLDERS.sub("", outcome.detail)[:2000]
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
        return Results(self.run, ordered)
