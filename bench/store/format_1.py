"""Opens results folders of format 1. What that format left to the code of its day is spelled out here."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from bench.core.graph import TemporalGraph
from bench.core.plugins import Metric

from .files import file_name
from .manifest import Manifest, is_log_name

_TITLES = {
    "auc": "AUC",
    "auc_first": "AUC, first",
    "auc_second": "AUC, second",
    "auc_third": "AUC, third",
    "auc_historical": "AUC against historical negatives",
    "auc_new": "AUC on new links",
    "auc_repeated": "AUC on repeated links",
    "ap": "AP",
    "mrr": "MRR",
    "macro_f1": "macro-F1",
    "micro_f1": "micro-F1",
    "seconds_4_steps": "seconds for the last 4 steps",
    "peak_mib": "peak MiB",
}
_FORMS = {"tables": ("tex", "md"), "figures": ("svg", "pdf")}
_DIGITS = {"seconds": 2, "seconds_4_steps": 2, "peak_mib": 0}
_UNLISTED = {
    "anomaly": [Metric(name, _TITLES[name], "detail", False) for name in ("auc_first", "auc_second", "auc_third")],
    "link-prediction": [
        Metric("coverage", "edges covered", "share", False),
        Metric("historical_shortfall", "historical negatives topped up", "share", False),
    ],
}
_SUMMARIES = {"strict": "Vectors were aligned across snapshots by orthogonal Procrustes."}
# Under these protocols, these tasks still give the scores that they gave then. A test holds them to it.
UNCHANGED = {"paper": ("link-prediction", "node-classification", "timing"), "strict": ("timing",)}


def migrated(run: dict[str, Any]) -> Manifest:
    for task in run["tasks"].values():
        name, lower = task["name"] if task["built_in"] else "", task["lower_is_better"]
        listed = [Metric(one, _TITLES.get(one, one), "score", lower, _DIGITS.get(one, 3)) for one in task["metrics"]]
        task["metrics"] = listed + _UNLISTED.get(name, [])
        task["measures_cost"] = name == "timing"
        task["description"] = task["protocols"].get(run["protocol"], "")
    for dataset in run["datasets"].values():
        dataset["fingerprint_1"] = dataset.pop("fingerprint", None)
    del run["format"]
    manifest = Manifest.model_validate(run | {"protocol_summary": _SUMMARIES.get(run["protocol"], "")})
    for cell in manifest.cells:
        task = manifest.tasks[cell.task]
        if task.built_in and task.name in UNCHANGED[manifest.protocol] and cell.task_version == task.version:
            cell.task_version = None
    return manifest


def fingerprint(graph: TemporalGraph) -> str:
    """What format 1 would have recorded for this graph."""
    stream = hashlib.sha256(repr(sorted(graph.traits)).encode())
    for array in (*graph.events, graph.bounds):
        stream.update(np.ascontiguousarray(array).data)
    text = json.dumps([stream.hexdigest(), graph.history, graph.names, graph.truth.classes])
    return hashlib.sha256(text.encode() + graph.truth.labels.tobytes()).hexdigest()


def _report_files(folder: Path, is_format_1: bool) -> list[str]:
    """The tables and figures that a report's index lists or, without the index, those that come in both forms."""
    index = folder / ".report.json"
    present = {f"{part}/{path.name}" for part in _FORMS for path in (folder / part).glob("*")}
    listed = json.loads(index.read_bytes()) if index.is_file() else None
    found = []
    for name in present:
        stem, _, suffix = name.rpartition(".")
        forms = _FORMS[name.partition("/")[0]]
        is_ours = all(f"{stem}.{form}" in present for form in forms) if listed is None else stem in listed
        if is_ours and (suffix in forms or not is_format_1):
            found.append(name)
    return found


def written(folder: Path, report: Iterable[str]) -> list[str]:
    """Our files in a folder that has no ledger: one of format 1, or a copy made without its hidden files."""
    try:
        run = json.loads((folder / "run.json").read_bytes())
        cells, is_format_1 = run["cells"], run["format"] == 1
        names = [cell["log"] for cell in cells if is_log_name(cell.get("log"))]
        names += [f"examples/{file_name(cell['dataset'], cell['task'], cell['seed'])}.csv" for cell in cells]
        if (folder / ".report.json").is_file() or (folder / "report.html").is_file():
            names += [name for name in report if not (is_format_1 and name in ("comparisons.csv", "snapshots.csv"))]
            names += _report_files(folder, is_format_1)
    except (OSError, ValueError, KeyError, TypeError):
        return []
    return [name for name in dict.fromkeys(names) if (folder / name).is_file()]
