"""Collects a run's outcomes as rows and provenance for the results folder."""

import re
from collections import defaultdict
from pathlib import Path
from statistics import fmean
from typing import Any

from .cache import key
from .files import write_text
from .jobs import Outcome
from .planning import Cell, Plan
from .plugins import Method, Task
from .profiles import profile
from .provenance import hardware, versions
from .registry import Choice
from .results import CELL, COLUMNS, FORMAT, Results, table

_PRIVATE_FOLDERS = re.compile(r"(?<![\w:/.])/(?:[^\s/'\"]+/)+")


def _version(choice: Choice[Any]) -> str:
    return key(choice.entry.version, choice.values())[:12]


def _about(choice: Choice[Any]) -> dict[str, Any]:
    plugin = choice.plugin
    common = {"title": choice.title, "name": plugin.name, "built_in": choice.entry.built_in}
    common |= {"version": _version(choice), "citation": plugin.citation}
    if isinstance(plugin, Method):
        return common | {"baseline": plugin.baseline, "precomputed": plugin.precomputed, "scores": plugin.scores}
    assert isinstance(plugin, Task)
    values = choice.values()
    return common | {
        "metrics": list(plugin.metrics),
        "lower_is_better": plugin.lower_is_better,
        "parameters": values,
        "protocols": {name: text.format(**values) for name, text in plugin.protocols.items()},
    }


def file_name(*parts: Any) -> str:
    """A name that is safe on any file system, and distinct for distinct parts."""
    text = "-".join(map(str, parts))
    safe = re.sub(r"[^a-z0-9_-]+", "_", text.lower())
    return safe if safe == text else f"{safe[:80]}-{key(text)[:6]}"


class Recorder:
    def __init__(self, plan: Plan, protocol: str, tune: int, suite: dict[str, Any] | None, folder: Path) -> None:
        self.folder = folder
        self.rows: dict[str, list[Any]] = {name: [] for name in COLUMNS}
        self.run: dict[str, Any] = {"format": FORMAT, "protocol": protocol, "tune": tune, "suite": suite}
        self.run |= {"hardware": hardware(), "versions": versions(), "machines": {}, "cells": []}
        both: list[Any] = [*plan.cells, *plan.gaps]
        self.run["methods"] = {label: _about(one) for label, one in {c.method.label: c.method for c in both}.items()}
        self.run["tasks"] = {label: _about(one) for label, one in {c.task.label: c.task for c in both}.items()}
        self.run["datasets"] = {
            label: {"title": data.title, "standard": data.standard, "citation": data.citation}
            | {"parameters": data.values, **profile(data.graph)}
            for label, data in {cell.data.label: cell.data for cell in plan.cells}.items()
        }
        for gap in plan.gaps:
            self.run["datasets"][gap.request.label] = {"title": gap.request.title, "standard": True}
            name = (gap.method.label, gap.request.label, gap.task.label, 0)
            self.run["cells"].append(dict(zip(CELL, name, strict=True), gap=True))
            self._add_status(name, gap.task.plugin, "not-applicable", gap.reason)

    def _add_status(self, name: tuple[Any, ...], task: Task, status: str, detail: str) -> None:
        # Results get shared, and folders carry user names.
        self.rows["results"].append((*name, task.metrics[0], None, status, _PRIVATE_FOLDERS.sub("", detail)[:2000]))

    def add(self, cell: Cell, outcome: Outcome) -> None:
        record: dict[str, Any] = dict(zip(CELL, cell.name, strict=True))
        record |= {"parameters": cell.values, "tuned": list(cell.tuned)}
        record |= {f"{kind}_version": self.run[f"{kind}s"][record[kind]]["version"] for kind in ("method", "task")}
        if machine := outcome.get("hardware"):
            record["machine"] = key(machine["processor"], machine["system"])[:8]
            self.run["machines"][record["machine"]] = machine
        if outcome.get("log"):
            record["log"] = f"logs/{file_name(*cell.name)}.log"
            write_text(self.folder / record["log"], outcome["log"])
        self.run["cells"].append(record)
        if outcome["status"] != "ok":
            self._add_status(cell.name, cell.task.plugin, outcome["status"], outcome["detail"])
            return
        by_metric, steps = defaultdict(list), set()
        main = cell.task.plugin.metrics[0]
        for snapshot, metric, value in outcome["scores"]:
            by_metric[metric].append(value)
            if snapshot is not None:
                self.rows["steps"].append((*cell.name, snapshot, metric, value))
                steps |= {snapshot} if metric == main else set()
        note = "not checked for leakage" if cell.method.plugin.precomputed else ""
        means = {metric: fmean(values) for metric, values in by_metric.items()}
        means |= {"steps_scored": len(steps)} if steps else {}
        self.rows["results"] += [(*cell.name, metric, value, "ok", note) for metric, value in means.items()]
        self.rows["maps"] += [(*cell.name, *point) for point in outcome["points"]]

    def results(self) -> Results:
        tables = {name: table(name, rows) for name, rows in self.rows.items()}
        ordered = {name: frame.sort_values(CELL, kind="stable", ignore_index=True) for name, frame in tables.items()}
        return Results(self.run, ordered)
