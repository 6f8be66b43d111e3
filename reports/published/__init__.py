"""Other people's tables, shown beside ours. Each file here has the name of the protocol that they followed."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from bench.store.manifest import Manifest


@dataclass(frozen=True)
class PublishedRow:
    name: str
    # Where the figures are from, then what to mind about them.
    notes: list[str]
    citation: str
    digits: int
    # A mean, and perhaps a standard deviation, by dataset and metric.
    figures: dict[tuple[str, str], tuple[float, float | None]]


@cache
def _files() -> dict[str, dict[str, Any]]:
    return {path.stem: tomllib.loads(path.read_text(encoding="utf-8")) for path in Path(__file__).parent.glob("*.toml")}


def _file(run: Manifest, task: str) -> dict[str, Any]:
    found, about = _files().get(run.protocol, {}), run.tasks[task]
    return found if about.built_in and about.name == found.get("task") else {}


def _standard(run: Manifest) -> list[str]:
    return [name for name, about in run.datasets.items() if about.standard]


def rows(run: Manifest, task: str) -> list[PublishedRow]:
    """The rows of this protocol and task, with their figures on the folder's standard datasets."""
    file, found = _file(run, task), []
    for name, row in file.get("rows", {}).items():
        figures = {}
        for metric, values in row["scores"].items():
            by_dataset = dict(zip(file["datasets"], values, strict=True))
            for dataset in _standard(run):
                if given := by_dataset.get(file["same_events"].get(dataset, dataset)):
                    mean, *deviation = (value / file["out_of"] for value in given)
                    figures[dataset, metric] = mean, deviation[0] if deviation else None
        source = file["sources"][row["source"]]
        if figures:
            notes = [source["words"], *row.get("notes", [])]
            found.append(PublishedRow(name, notes, source["citation"], file["digits"], figures))
    return found


def dataset_caveats(run: Manifest, task: str) -> dict[str, str]:
    """Why a dataset's published figures differ from ours in kind, or are left out."""
    return {name: text for name, text in _file(run, task).get("caveats", {}).items() if name in _standard(run)}


def general_caveat(run: Manifest, task: str) -> str:
    file = _file(run, task)
    batch = run.tasks[task].parameters.get("reveal")
    return f"{file['caveat']} {file['ours_in_batches'].format(batch) if batch else file['ours_by_time']}"
