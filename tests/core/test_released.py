"""What users stored with an earlier release still opens."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

import bench
from bench.store.format_1 import UNCHANGED
from support import ROOT, adapter, run

STORED = ROOT / "tests/samples/format-1"
DATASET = "sbm[nodes=12,snapshots=4,degree=3]"


def test_a_folder_of_format_1_opens_whole():
    bench.report(STORED, out="again", quiet=True)
    for name in ("results.csv", "steps.csv", "maps.csv"):
        stored, again = (pd.read_csv(folder / name) for folder in (STORED, Path("again")))
        pd.testing.assert_frame_equal(again[stored.columns], stored)
    rows = pd.read_csv(STORED / "results.csv").query("metric == 'auc' and status == 'ok'")
    assert len(rows) and all(f"{value:.3f}" in Path("again/report.md").read_text() for value in rows["value"])


def test_a_folder_of_format_1_takes_a_new_run_on_the_same_data_only():
    shutil.copytree(STORED, "results")
    with pytest.raises(bench.BenchError, match="other data"):
        run("random", {DATASET: "sbm[nodes=13,snapshots=4,degree=3]"})
    run(adapter("mine"), DATASET, list(UNCHANGED["paper"]))
    stored, now = (pd.read_csv(folder / "results.csv") for folder in (STORED, Path("results")))
    pd.testing.assert_frame_equal(now[now["method"] == "fading-rp"], stored)
    table = Path("results/tables/link-prediction-auc.md").read_text()
    assert "mine" in table and "fading-rp" in table and "outdated" not in table


def test_the_tasks_that_count_as_unchanged_give_the_stored_scores():
    tasks = [task for task in UNCHANGED["paper"] if task != "timing"]
    run("fading-rp", DATASET, tasks, protocol="paper")
    stored, now = (pd.read_csv(folder / "steps.csv") for folder in (STORED, Path("results")))
    stored = stored[stored["task"].isin(tasks)]
    both = stored.merge(now, on=["task", "snapshot", "metric"])
    assert set(both["task"]) == set(tasks) and len(both) == len(stored)
    assert both["value_x"].tolist() == pytest.approx(both["value_y"].tolist())
