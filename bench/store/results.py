"""The results folder: reading it, merging others into it, and writing it."""

import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeVar

import pandas as pd
from filelock import FileLock

from bench.core.errors import BenchError, existing
from bench.core.outcomes import Status

from . import format_1
from .files import csv_text, read_csv, relative, write_text
from .folder import Folder
from .manifest import FORMAT, CellName, Manifest, PluginRecord, code_of, is_log_name
from .ownership import claim

R = TypeVar("R", bound=PluginRecord)
OUTDATED = "made by an earlier version of the method or task; run it again"
_SCORED = (Status.OK.value, Status.OUTDATED.value)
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


def _located(file: str, folder: Path) -> str:
    """A method's file, which run.json names from its own folder or, where that lies far off, from the working one."""
    is_far_off = not file.startswith("..") and not (folder / file).exists() and Path(file).exists()
    return os.path.normpath((Path.cwd() if is_far_off else folder.resolve()) / file)


def _read_table(path: Path) -> pd.DataFrame:
    """A table is written again from what is read here, so all of it must be understood."""
    columns = COLUMNS[path.stem]
    try:
        frame = read_csv(path, _TEXT)
        if list(frame) == columns and isinstance(frame.index, pd.RangeIndex):
            return frame.astype({column: _TYPES[column] for column in columns})
        added = [column for column in frame if column not in columns]
        fault = f"it has the new column {added[0]!r}" if added else "its columns have changed"
    except ValueError as error:
        fault = str(error).strip()
    if b";" in path.read_bytes().partition(b"\n")[0]:
        fault = "it was saved with semicolons"
    raise BenchError(
        f"{path} is not as we wrote it: {fault}. It is left alone. Keep your version under another name and "
        f"save this one with commas and the columns {','.join(columns)}, or run into another --out."
    )


@dataclass
class Results:
    """The content of run.json, and the tables beside it."""

    run: Manifest
    tables: dict[str, pd.DataFrame] = field(default_factory=lambda: {name: table(name, []) for name in COLUMNS})
    # By their paths within the folder.
    logs: dict[str, bytes] = field(default_factory=dict)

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
                    found.tables[name] = _read_table(folder / f"{name}.csv")
        except (ValueError, KeyError, TypeError) as error:
            raise BenchError(
                f"{folder} holds files that are damaged or not ours ({type(error).__name__}: {error}). "
                "Choose another folder with --out."
            ) from None
        for method in found.run.methods.values():
            method.file = method.file and _located(method.file, folder)
        for cell in found.run.cells:
            if cell.log and is_log_name(cell.log) and (folder / cell.log).is_file():
                found.logs[cell.log] = (folder / cell.log).read_bytes()
        return found

    @classmethod
    def at(cls, folder: Path) -> "Results | None":
        """What a run into this folder would add to. It must not overwrite a stranger's files."""
        if folder.exists() and not folder.is_dir():
            raise BenchError(f"{folder} is a file. --out takes a folder.")
        found = cls.read(folder) if (folder / "run.json").exists() else None
        for name in ("run.json", *(f"{name}.csv" for name in COLUMNS)):
            claim(folder / name, lambda _: found is not None)  # what has been read whole is written again whole
        Folder(folder).check()
        return found

    def check_fits(self, other: "Results", where: str) -> None:
        """Numbers in one table must be comparable."""
        advice = "Use another folder (--out), or delete that one."
        for setting, flag in (("protocol", "--protocol"), ("tune", "--tune")):
            held, asked = getattr(self.run, setting), getattr(other.run, setting)
            if held != asked:
                raise BenchError(f"{where} holds results of {flag} {held}, not {asked}. {advice}")
        for name in self.run.datasets.keys() & other.run.datasets.keys():
            if not self.run.datasets[name].may_be(other.run.datasets[name]):
                raise BenchError(
                    f"{where} holds other data, or another cut, under the name {name!r}. {advice} "
                    f"A setting in brackets, as in FILE[snapshots=20], gives a dataset a name of its own."
                )
        for name in self.run.methods.keys() & other.run.methods.keys():
            ours, theirs = self.run.methods[name], other.run.methods[name]
            if ours.is_another(theirs):
                origin = relative(Path(ours.file), Path.cwd()) if ours.file else ours.name
                typed = f"./{relative(Path(theirs.file), Path.cwd())}" if theirs.file else "METHOD"
                raise BenchError(
                    f"{where} holds results of another method ({origin}) under the name {name!r}, which would be "
                    f"lost. Give this one a name of its own, as in -m 'Other={typed}', or use another --out."
                )

    def scored(self) -> set[CellName]:
        """The cells that have a score, though it may be outdated."""
        rows = self.tables["results"]
        return set(rows.loc[rows["status"].isin(_SCORED), CELL].itertuples(index=False, name=None))

    def merged(self, newer: "Results") -> "Results":
        """All cells of both. The newer stands, but a score yields neither to a gap nor to the same code's failure."""
        old_run, new_run = self.run, newer.run
        cells = {record.name: record for record in old_run.cells}
        read = {name: new for name, new in new_run.datasets.items() if new.was_read or name not in old_run.datasets}
        # A machine that lacks a method's library says nothing of its latest version.
        idle = {cell.method for cell in new_run.cells if cell.gap} - {
            cell.method for cell in new_run.cells if not cell.gap
        }
        tried = {label: one for label, one in new_run.methods.items() if label not in idle & old_run.methods.keys()}
        run = new_run.model_copy(
            update={
                "commands": list(dict.fromkeys(old_run.commands + new_run.commands)),
                "suite": new_run.suite or old_run.suite,
                "versions": old_run.versions | new_run.versions,
                "machines": old_run.machines | new_run.machines,
                "methods": _latest(old_run.methods, tried),
                "tasks": _latest(old_run.tasks, new_run.tasks),
                "datasets": old_run.datasets | read,
            }
        )
        at_risk = self.scored() - newer.scored()
        fresh = {
            record.name: record
            for record in new_run.cells
            if not (record.name in at_risk and (record.gap or run.is_current(cells[record.name])))
        }
        run.cells = list((cells | fresh).values())
        tables = {}
        for name, old in self.tables.items():
            new = newer.tables[name]
            rows = pd.concat([old[~_among(old, fresh)], new[_among(new, fresh)]])
            tables[name] = rows.sort_values(CELL, kind="stable", ignore_index=True)
        logs = {cell.log: (newer if cell.name in fresh else self).logs.get(cell.log) for cell in run.cells if cell.log}
        return Results(run, tables, {name: log for name, log in logs.items() if log is not None})

    def marked(self) -> "Results":
        """These results with each score's status saying whether it is outdated."""
        return replace(self, tables=self.tables | {"results": _marked(self.tables["results"], self.run)})

    def _manifest_text(self, folder: Path) -> str:
        run = self.run.model_dump(exclude_none=True)
        for method in run["methods"].values():
            if "file" in method:
                method["file"] = relative(Path(method["file"]), folder, Path.cwd())
        return json.dumps(run, indent=1, default=repr, ensure_ascii=False)

    def _snapshot_times(self) -> pd.DataFrame:
        """What joins the tables' and exports' snapshots to the user's own times."""
        rows = [
            (label, index, *span)
            for label, dataset in self.run.datasets.items()
            for index, span in enumerate(zip(dataset.snapshot_starts, dataset.snapshot_ends, strict=True))
        ]
        return pd.DataFrame(rows, columns=["dataset", "snapshot", "first_time", "last_time"], dtype=object).fillna("")

    def write(self, root: Path) -> None:
        """Only once `at` has passed the folder, and what it held is merged into these results."""
        folder = Folder(root)
        folder.open_ledger()
        # run.json marks the folder as ours, so a new one gets it first. Later it goes last: a crash
        # between the files may then show a new number as outdated, but never an old one as current.
        manifest = self._manifest_text(root)
        if not (root / "run.json").exists():
            write_text(root / "run.json", manifest)
        for name, frame in self.tables.items():
            write_text(root / f"{name}.csv", csv_text(frame))
        write_text(root / "run.json", manifest)
        folder.write("snapshots.csv", csv_text(self._snapshot_times()))
        for name in set(folder.names("logs")) - self.logs.keys():
            folder.remove(name)
        for name, log in self.logs.items():
            folder.write(name, log)


def _latest(old: dict[str, R], new: dict[str, R]) -> dict[str, R]:
    """The newer records, each with the files that earlier cells of the same code have read."""
    latest = old | new
    for label in old.keys() & new.keys():
        if code_of(old[label].version) == code_of(new[label].version):
            latest[label] = new[label].model_copy()
            latest[label].has_read(old[label].files | new[label].files)
    return latest


def _among(frame: pd.DataFrame, cells: Iterable[CellName]) -> Any:
    return pd.MultiIndex.from_frame(frame[CELL]).isin(list(cells))


def _marked(rows: pd.DataFrame, run: Manifest) -> pd.DataFrame:
    """Each score as outdated or not. It is good again once the edit is undone."""
    scored = rows["status"].isin(_SCORED)
    stale = scored & _among(rows, (cell.name for cell in run.cells if not run.is_current(cell)))
    detail = rows["detail"].str.removeprefix(OUTDATED).str.removeprefix(". ")
    return rows.assign(
        status=rows["status"].mask(scored, Status.OK.value).mask(stale, Status.OUTDATED.value),
        detail=detail.mask(stale, (f"{OUTDATED}. " + detail).str.removesuffix(". ")),
    )


@contextmanager
def locked(folder: Path) -> Iterator[Folder]:
    """The folder, which no other run writes into before the block ends."""
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / ".bench-lock"):
        opened = Folder(folder)
        yield opened
        opened.tidy()
