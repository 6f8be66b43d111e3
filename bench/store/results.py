"""The results folder: reading it, merging others into it, and writing it."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd
from filelock import FileLock

from bench.core.errors import BenchError, existing

from . import format_1
from .files import csv_text, read_csv, write_text
from .manifest import FORMAT, Manifest

CELL = ["method", "dataset", "task", "seed"]
COLUMNS = {
    "steps": [*CELL, "snapshot", "metric", "value"],
    "maps": [*CELL, "snapshot", "label", "x", "y"],
    "results": [*CELL, "metric", "value", "status", "detail"],
}
_TEXT = ["method", "dataset", "task", "metric", "status", "detail", "label"]
_TYPES = dict.fromkeys(_TEXT, "str") | {"seed": int, "snapshot": int, "value": float, "x": float, "y": float}


def table(name: str, rows: list[Any]) -> pd.DataFrame:
    return pd.DataFrame(rows, columns=COLUMNS[name]).astype({column: _TYPES[column] for column in COLUMNS[name]})


@dataclass
class Results:
    """The content of run.json, and the tables beside it."""

    run: Manifest
    tables: dict[str, pd.DataFrame] = field(default_factory=lambda: {name: table(name, []) for name in COLUMNS})

    @classmethod
    def read(cls, folder: Path) -> "Results":
        if not (existing(folder) / "run.json").is_file():
            raise BenchError(f"{folder} is not a results folder: it has no run.json.")
        try:
            run = json.loads((folder / "run.json").read_bytes())
            if run["format"] > FORMAT:
                raise BenchError(f"{folder} has format {run['format']}. Upgrade dyngraph-bench to read it.")
            found = cls(format_1.migrated(run) if run["format"] == 1 else Manifest.model_validate(run))
            for name in COLUMNS:
                if (folder / f"{name}.csv").exists():
                    frame = read_csv(folder / f"{name}.csv", _TEXT)[COLUMNS[name]]
                    found.tables[name] = frame.astype(found.tables[name].dtypes)
        except (ValueError, KeyError, TypeError) as error:
            raise BenchError(
                f"{folder} holds files that are damaged or not ours ({type(error).__name__}: {error}). "
                "Choose another folder with --out."
            ) from None
        return found

    @classmethod
    def at(cls, folder: Path) -> "Results | None":
        """What a run into this folder would add to. It must not overwrite a stranger's files."""
        if (folder / "run.json").exists():
            return cls.read(folder)
        if folder.exists() and not folder.is_dir():
            raise BenchError(f"{folder} is a file. --out takes a folder.")
        for name in (*(f"{name}.csv" for name in COLUMNS), "report.md", "report.html"):
            if (folder / name).exists():
                raise BenchError(f"{folder / name} is not ours and would be overwritten. Choose another --out.")
        return None

    def check_fits(self, other: "Results", where: str) -> None:
        """Numbers in one table must be comparable."""
        advice = "Use another folder (--out), or delete that one."
        for setting, flag in (("protocol", "--protocol"), ("tune", "--tune")):
            ours, theirs = getattr(self.run, setting), getattr(other.run, setting)
            if ours != theirs:
                raise BenchError(f"{where} holds results of {flag} {ours}, not {theirs}. {advice}")
        for name in self.run.datasets.keys() & other.run.datasets.keys():
            if not self.run.datasets[name].may_be(other.run.datasets[name]):
                raise BenchError(
                    f"{where} holds other data, or another cut, under the name {name!r}. {advice} "
                    f"A setting in brackets, as in FILE[snapshots=20], gives a dataset a name of its own."
                )

    def merged(self, newer: "Results") -> "Results":
        """All cells of both. Where both have one, the newer stands, unless it only lacks its dataset."""
        old_run, new_run = self.run, newer.run
        cells = {record.name: record for record in old_run.cells}
        fresh = {record.name: record for record in new_run.cells if record.name not in cells or not record.gap}
        read = {name: new for name, new in new_run.datasets.items() if new.was_read or name not in old_run.datasets}
        run = new_run.model_copy(
            update={
                "commands": list(dict.fromkeys(old_run.commands + new_run.commands)),
                "suite": new_run.suite or old_run.suite,
                "cells": list((cells | fresh).values()),
                "machines": old_run.machines | new_run.machines,
                "methods": old_run.methods | new_run.methods,
                "tasks": old_run.tasks | new_run.tasks,
                "datasets": old_run.datasets | read,
            }
        )

        def is_fresh(frame: pd.DataFrame) -> Any:
            return pd.MultiIndex.from_frame(frame[CELL]).isin(list(fresh))

        tables = {}
        for name, old in self.tables.items():
            new = newer.tables[name]
            rows = pd.concat([old[~is_fresh(old)], new[is_fresh(new)]])
            tables[name] = rows.sort_values(CELL, kind="stable", ignore_index=True)
        return Results(run, tables)

    def write(self, folder: Path) -> None:
        # run.json marks the folder as ours, so a new one gets it first. Later it goes last: a crash
        # between the files may then show a new number as outdated, but never an old one as current.
        manifest = json.dumps(self.run.model_dump(exclude_none=True), indent=1, default=repr, ensure_ascii=False)
        if not (folder / "run.json").exists():
            write_text(folder / "run.json", manifest)
        for name, frame in self.tables.items():
            write_text(folder / f"{name}.csv", csv_text(frame))
        write_text(folder / "run.json", manifest)


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / ".lock"):
        yield
