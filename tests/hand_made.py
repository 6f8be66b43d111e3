"""Results built by hand, for the tests of reports."""

import os
import shutil
from pathlib import Path

import numpy as np
import pytest

import bench
from bench.core.outcomes import Hardware
from bench.reports.document import arranged, compose
from bench.store.manifest import CellRecord, DatasetRecord, Manifest, MethodRecord, TaskRecord
from bench.store.results import Results, table

MACHINE = Hardware("chip", 2, 8, "Linux")
AWKWARD = ["<b>x</b>", "a|b", "50%_$x$", "=1+1", "[a]\\b{", "日本", "</script>"]


def results(
    given, task="link-prediction", metric="auc", *, baselines=(), standard=False, lower=False, cost=False, **run
):
    """`given` has for each (method, dataset) a score, a score per seed, or a row of snapshots' scores per seed."""
    rows, steps, cells = [], [], []
    for (method, dataset), values in given.items():
        for seed, value in enumerate(np.atleast_1d(values)):
            cell = method, dataset, task, seed
            rows.append((*cell, metric, np.mean(value), "ok", ""))
            steps += [(*cell, at, metric, one) for at, one in enumerate(value if np.ndim(value) else [], 5)]
            cells.append(CellRecord(method=method, dataset=dataset, task=task, seed=seed, machine="m"))
    methods = {
        label: MethodRecord(title=label, name=label.partition("[")[0], built_in=True, baseline=label in baselines)
        for label, _ in given
    }
    metrics = [bench.Metric(metric, metric.upper(), lower_is_better=lower)]
    manifest = Manifest(
        **{"protocol": "strict"} | run,
        hardware=MACHINE,
        machines={"m": MACHINE},
        cells=cells,
        methods=methods,
        datasets={name: DatasetRecord(title=name, standard=standard) for _, name in given},
        tasks={task: TaskRecord(title=task, name=task, built_in=True, metrics=metrics, measures_cost=cost)},
    )
    tables = {"results": table("results", rows), "steps": table("steps", steps), "maps": table("maps", [])}
    return Results(manifest, tables)


def noisy(mean, seed, seeds=5, snapshots=12):
    """Scores by seed and snapshot whose seeds' means have a standard deviation of about 0.006."""
    return mean + np.random.default_rng(seed).normal(0, 0.006 * snapshots**0.5, (seeds, snapshots))


def document(found):
    return compose(arranged(found))


def first_table(found):
    return next(model for section in document(found).body for model in section.tables)


def texts(model):
    return [[cell.text for cell in row.cells] for row in model.rows]


def saved(found):
    found.write(Path("out"))
    return Path("out")


def rendered(found):
    return bench.report(saved(found), quiet=True).parent


def require(program):
    if not shutil.which(program) and not os.environ.get("CI"):
        pytest.skip(f"{program} is not installed")
    return shutil.which(program)
