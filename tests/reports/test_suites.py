from pathlib import Path

import pytest

import bench
from bench.core import protocols
from bench.discovery.views import as_labelled, narrowed
from bench.store import suites

SUITE = """
[[table]]
title = "Links"
task = "link-prediction"
metrics = ["{metric}"]
methods = ["node2vec"]
datasets = ["sbm[nodes=40,snapshots=6]", "collegemsg"]
"""


def mine(snapshots, rng):
    for snapshot in snapshots:
        yield rng.random((snapshot.num_nodes, 4))


def grids(name, methods=None, datasets=None, tasks=None):
    suite = narrowed(suites.read(name), methods, datasets, tasks)
    return [(grid.methods, grid.datasets, grid.tasks) for grid in suite.grids()]


def test_an_unknown_metric_is_refused_before_any_work():
    Path("suite.toml").write_text(SUITE.format(metric="acu"))
    with pytest.raises(bench.BenchError, match=r"Unknown metric of link-prediction .* 'acu'. Did you mean 'auc'"):
        bench.run(suite="suite.toml")
    assert not Path("results").exists()


def test_a_users_method_takes_the_place_of_the_suites_own_beside_the_baselines():
    Path("suite.toml").write_text(SUITE.format(metric="auc"))
    rows = bench.run(mine, "sbm[nodes=40,snapshots=6]", suite="suite.toml", debug=True, quiet=True)
    table = Path("results/tables/links-auc.md").read_text()
    assert rows["dataset"].nunique() == 1 and "node2vec" not in set(rows["method"])
    assert "| mine |" in table and "EdgeBank" in table


def test_the_axes_narrow_a_suite():
    task = "link-prediction[operator=hadamard]"
    assert grids("dyglib", ["random"], ["uci", "own.csv"], [task]) == [(["random"], ["uci", "own.csv"], [task])]
    # Contact is in the paper's anomaly tables alone, and sweeps and changes go with the paper's methods.
    assert grids("paper", ["random"], ["contact"]) == [(["random"], ["contact"], ["anomaly"])] * 2
    assert len(grids("paper", ["random"], ["st-ov"])) == 2
    with pytest.raises(bench.BenchError, match="Nothing in the suite"):
        grids("tgb", tasks=["timing"])


@pytest.mark.parametrize("name", ["paper", "leaderboard"])
def test_the_built_in_tables_name_known_things(name):
    suite = suites.read(name)
    labelled = as_labelled(suite, protocols.named(suite.protocol or protocols.DEFAULT.name))
    assert labelled.views == suite.views


def test_a_failing_methods_control_characters_stay_out_of_the_terminal(capsys):
    def noisy(snapshots, rng):
        raise ValueError("\x1b[2Jwiped\x07")
        yield

    bench.run(noisy, "sbm[nodes=40,snapshots=6]", "timing", baselines=False, jobs=1)
    printed = "".join(capsys.readouterr())
    assert "wiped" in printed and not set(printed) & set("\x1b\x07")
