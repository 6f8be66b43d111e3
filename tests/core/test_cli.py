import json
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

import bench
from bench.cli import app
from bench.core.parameters import split
from bench.store.files import csv_text, read_csv
from support import TINY, cli, write


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("run -m nod2vec", "'nod2vec'. Did you mean 'node2vec'?"),
        ("run -d colegemsg", "Did you mean 'collegemsg'?"),
        ("run -t link-predicton", "Did you mean 'link-prediction'?"),
        ("run -m node2vec[dimm=8]", "'dimm'. Did you mean 'dim'?"),
        ("run -m node2vec[dim=0]", "dim=0 is not valid"),
        ("run -m node2vec[p=fast]", "p=fast is not valid"),
        ("run -m node2vec[trainer=gensm]", "'fast' or 'gensim'"),
        ("run -m node2vec[dim]", "as dim=VALUE"),
        ("run -d ./edgs.csv", "Did you mean 'edges.csv'?"),
        ("run -d ./edges.csv --labels edge.csv", "Did you mean 'edges.csv'?"),
        ("run -d sbm --directed", "applies to a data file"),
        ("run -m ./broken.py", "broken.py, line 1"),
        ("run --suite papr", "Did you mean 'paper'?"),
        ("run --suite bad.toml", "Did you mean 'methods'?"),
        ("run --all --protocol strikt", "Did you mean 'strict'?"),
        ("run --all --seeds 0", "--seeds must be above 0"),
        ("run", "--all"),
        ("embed -m recency -d sbm --out z.csv", "has no vectors"),
        ("embed -m random -d edges.csv --out edges.csv", "would be lost"),
        ("report nowhere", "No such file"),
        ("new broken", "exists already"),
    ],
)
def test_bad_usage_is_named_before_any_work(arguments, message, monkeypatch):
    monkeypatch.setattr("signal.signal", lambda *_: None)
    (
        write("edges.csv", "a,b,1\n"),
        write("broken.py", "import no_such_module\n"),
        write("bad.toml", "[[cells]]\nmetods = []\n"),
    )
    with pytest.raises(bench.BenchError) as caught:
        CliRunner().invoke(app, arguments.split(), catch_exceptions=False)
    assert message in str(caught.value)
    assert not Path("results").exists() and not Path("cache").exists()


def test_bad_usage_exits_2_without_a_traceback():
    done = cli("run", "-m", "nod2vec")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)


def test_cuda_without_a_gpu_is_refused():
    import torch

    if torch.cuda.is_available():
        pytest.skip("there is a GPU")
    with pytest.raises(bench.BenchError, match="finds no CUDA GPU"):
        bench.run("dysat", "sbm", device="cuda")


def test_listing_loads_no_heavy_library():
    code = "import sys; from bench.cli import app; app(['list'], standalone_mode=False); print(*sys.modules)"
    words = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert {"lstm-node2vec", "history=10", "radoslaw", "anomaly", "paper"} <= set(words)
    assert not {"torch", "tensorflow", "numba", "sklearn", "pandas", "matplotlib"} & set(words)


def test_inspect_run_and_cache():
    facts = json.loads(cli("inspect", write("e.csv", "a,b,1\nb,c,2\nc,c,2\n"), "--snapshots", "2", "--json").stdout)
    wanted = {
        "nodes": 3,
        "events": 3,
        "snapshots": 2,
        "edges_per_snapshot": [1, 1],
        "classes": 0,
        "dropped": {"self-loop": 1},
    }
    assert wanted.items() <= facts.items()
    output = cli("run", "-m", "random", "-d", TINY, "-t", "timing").stdout
    assert "Running time" in output and output.rstrip().endswith("results/report.md")
    write("cache/mine.txt", "keep")
    assert "1 files" in cli("cache").stdout
    assert "1 files" not in cli("cache", "--clear").stdout
    assert Path("cache/mine.txt").exists()


def test_settings_in_brackets():
    assert split("a.csv[columns=time,source,target, equal-count=true]") == (
        "a.csv",
        {"columns": "time,source,target", "equal_count": "true"},
    )


@given(st.lists(st.text("=+-@'\"\t\n ,1aNé", max_size=6), min_size=1))
def test_any_text_comes_back_from_csv_and_none_is_a_formula(texts):
    import tempfile

    import pandas as pd

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        path.write_text(csv_text(pd.DataFrame({"name": texts, "value": 1})))
        assert read_csv(path, ["name"])["name"].tolist() == texts
        cells = pd.read_csv(path, dtype=str, keep_default_na=False)["name"]
    assert not any(
        cell.startswith(tuple("=+@\t-")) and not cell[1:].replace(".", "0").isdigit() and cell != "-" for cell in cells
    )


def test_a_log_gets_the_progress_as_lines(monkeypatch, capsys):
    monkeypatch.setattr("bench.api.running._SECONDS_PER_LINE", 0)
    bench.run("random", TINY, "timing", seeds=2, debug=True)
    assert "1 of 2 cells\n2 of 2 cells" in capsys.readouterr().err
