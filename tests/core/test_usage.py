"""No stale or leaked number: the cache knows what a job used."""

import gc
import json
import os
import random
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import bench
from bench.core.seeding import seeded_globals
from bench.engine.usage import digest
from bench.store.results import Results
from in_process import quick
from support import TINY, run, write

pytestmark = pytest.mark.usefixtures("no_figures")
FIRST_ENTRY = """
    from bench import Score, task

    @task
    def first_entry(evaluation):
        yield Score(None, "score", next(evaluation.answers())[0, 0] * {factor})
    """


def constant(name, value, top="", body="pass"):
    """An adapter whose vectors, and so its score, are the value of an expression."""
    write("first_entry.py", FIRST_ENTRY.format(factor=1))
    code = (
        f"import glob, importlib, json, os, subprocess, sys\nfrom pathlib import Path\nimport numpy as np\n{top}\n"
        f"from bench import method\n@method\ndef {Path(name).stem}(snapshots, rng):\n    {body}\n"
        f"    for graph in snapshots:\n        yield np.full((graph.num_nodes, 1), {value})\n"
    )
    return f"./{write(name, code)}"


def values(methods, runner=run, **options):
    rows = runner(methods, TINY, "./first_entry.py", protocol="paper", **options)
    assert set(rows["status"]) == {"ok"}, rows["detail"].tolist()
    return rows.query("metric == 'score'").groupby("method")["value"].mean().to_dict()


def waiting(methods, **options):
    rows = run(methods, TINY, "./first_entry.py", protocol="paper", dry_run=True, **options)
    return sorted(rows.query("status == 'to run'")["method"])


def test_whatever_a_job_has_read_gives_a_new_score_once_it_changes():
    def inputs(number):
        for name in ("lib/model.py", "late.py", "script.py"):
            write(name, f"VALUE = {number}\nprint(VALUE) if __name__ == '__main__' else None\n")
            os.utime(name, (1e9, 1e9))  # so that stale bytecode would pass for current
        write("config.json", str(number)), write("weights.txt", str(number)), write(f"parts/{number}.txt", "")
        pd.DataFrame({"x": [number]}).to_parquet("table.parquet")

    inputs(1)
    subprocess.run([sys.executable, "-m", "compileall", "-q", "lib"], check=True)
    write("other/model.py", "VALUE = 7\n")
    methods = [
        constant("inserted.py", "model.VALUE", "sys.path.insert(0, 'lib')\nimport model"),
        constant("namesake.py", "model.VALUE", "sys.path.insert(0, 'other')\nimport model"),
        constant("dynamic.py", "importlib.import_module('la' + 'te').VALUE"),
        constant("at_import.py", "VALUE", "VALUE = json.load(open('config.json'))"),
        constant("by_library.py", "np.loadtxt(Path(__file__).with_name('weights.txt'))"),
        constant("listed.py", "len(glob.glob('parts/*'))"),
        constant("native.py", "pq.read_table('table.parquet')['x'][0].as_py()", "import pyarrow.parquet as pq"),
        constant("child.py", "x", body="x = int(subprocess.check_output([sys.executable, '-S', 'script.py']))"),
        constant("optional.py", "int(open('extra.json').read()) if os.path.exists('extra.json') else 1"),
    ]
    names = [Path(method).stem for method in methods]
    assert values(methods) == dict.fromkeys(names, 1) | {"namesake": 7}
    assert waiting(methods) == []
    inputs(2), write("extra.json", "2")
    assert waiting(methods) == sorted(set(names) - {"namesake"})
    assert values(methods) == dict.fromkeys(names, 2) | {"namesake": 7}
    write("lib/model.py", "# A comment.\n" + Path("lib/model.py").read_text())
    assert waiting(methods) == []
    assert str(Path.cwd()) not in Path("results/run.json").read_text()


def test_modules_that_a_job_s_threads_read_at_once_are_all_hashed():
    # Python 3.11.7 fails a parse that another interrupts. A pause in each garbage collection invites that.
    def pause(*_):
        time.sleep(1e-4)

    def hashed(depth, path):
        return hashed(depth - 1, path) if depth else digest(path)

    paths = [write(f"module_{number}.py", f"x = [{number}, (y, z)]\n" * 1000) for number in range(4)]
    gc.callbacks.append(pause)
    try:
        with ThreadPoolExecutor(4) as pool:
            assert len(set(pool.map(hashed, range(4), paths))) == 4
    finally:
        gc.callbacks.remove(pause)


def test_a_job_s_own_files_and_a_library_s_are_no_inputs():
    body = (
        "open('log.txt', 'a').write('x'); open('log.txt').read(); np.save('best.npy', [1]); np.load('best.npy'); "
        "os.system('date +%N > made.bin'); open('made.bin').read(); import sklearn.datasets as d; d.load_iris()"
    )
    method = constant("mine.py", 1, body=body)
    values(method, seeds=2)
    assert waiting(method, seeds=2) == []
    manifest = Results.read(Path("results")).run
    assert manifest.methods["mine"].files == {}
    assert set(pd.read_csv("results/results.csv")["status"]) == {"ok"}


def test_a_copy_of_a_project_reads_its_own_files(monkeypatch):
    monkeypatch.chdir(write("one/config.json", "1").parent)
    method = constant("mine.py", "json.load(open(Path(__file__).with_name('config.json')))")
    assert values(method) == {"mine": 1}
    monkeypatch.chdir(shutil.copytree(".", "../two"))
    write("config.json", "2")
    assert values(method) == {"mine": 2}


@pytest.mark.parametrize("name", ["config.json", "factor.json"])
def test_a_changed_file_makes_older_cells_outdated_until_it_is_changed_back(name):
    write("config.json", "3"), write("factor.json", "1")
    method = constant("mine.py", "json.load(open('config.json'))", "import networkx")
    write("first_entry.py", FIRST_ENTRY.format(factor="int(open('factor.json').read())"))

    def stored():
        rows = pd.read_csv("results/results.csv").query("metric == 'score'")
        manifest = json.loads(Path("results/run.json").read_text())
        assert "networkx" in manifest["versions"]
        versions = manifest["methods"]["mine"]["version"], manifest["tasks"]["first_entry"]["version"]
        return list(zip(rows["value"], rows["status"], strict=True)), versions

    values(method, quick, seeds=2)
    first, text = stored(), Path(name).read_text()
    write(name, str(2 * int(text)))
    values(method, quick)
    assert stored()[0] == [(6, "ok"), (3, "outdated")] and stored()[1] != first[1]
    assert "outdated" in Path("results/report.md").read_text()
    write(name, text)
    values(method, quick)
    assert stored() == first


class TestAnotherCut:
    @pytest.fixture(params=[10, 400], ids=["dense", "sparse"])
    def data(self, request):
        rng = np.random.default_rng(0)
        source, target = rng.integers(request.param, size=(2, 1500))
        pd.DataFrame({"source": source, "target": target, "time": rng.beta(2, 2, 1500) * 1e4}).to_csv(
            "e.csv", index=False
        )
        bench.embed("random", "e.csv", "z.npz", snapshots=5)
        return "e.csv"

    def test_vectors_are_scored_on_their_own_cut_alone(self, data, monkeypatch):
        for cut in ({"snapshots": 10}, {"snapshots": 4}, {"snapshots": 5, "equal_count": True}):
            with pytest.raises(bench.BenchError, match="not made for e as it is cut now"):
                run("./z.npz", data, "link-prediction", **cut)
        monkeypatch.setenv("BENCH_CACHE", "elsewhere")
        with pytest.raises(bench.BenchError, match="snapshots 0 to 4, and the dataset has 0 to 9"):
            run("./z.npz", data, "link-prediction", snapshots=10)
        assert not Path("results").exists()
        assert run("./z.npz", data, "link-prediction", snapshots=5, dry_run=True)["status"].tolist() == ["to run"]


def test_a_time_taken_beside_other_jobs_is_taken_again_alone():
    def seconds(jobs):
        return run("fading-rp", seeds=2, jobs=jobs).query("metric == 'seconds'")["value"].tolist()

    together, alone = seconds(2), seconds(1)
    assert not set(together) & set(alone)
    assert seconds(1) == seconds(2) == alone
    assert {cell.workers for cell in Results.read(Path("results")).run.cells} == {1}


def test_the_global_generators_follow_the_seed_and_the_caller_keeps_theirs():
    method = constant(
        "mine.py",
        "x",
        "import random\nrandom.seed(42), np.random.seed(42)",
        body="x = random.random() + np.random.rand()",
    )
    wanted = np.mean([random.Random(seed).random() + np.random.RandomState(seed).rand() for seed in (0, 1)])
    assert values(method, seeds=2)["mine"] == pytest.approx(wanted)
    random.seed(5), np.random.seed(5)
    assert values(method, quick, seeds=2)["mine"] == pytest.approx(wanted)
    assert (random.random(), np.random.rand()) == (random.Random(5).random(), np.random.RandomState(5).rand())


def test_torch_is_seeded_whenever_it_is_imported_and_never_imported_for_that():
    script = """
from bench.core.seeding import seeded_globals
import sys
with seeded_globals(1):
    pass
assert "torch" not in sys.modules
with seeded_globals(2), seeded_globals(3):
    import torch
    late = torch.rand(1)
torch.manual_seed(9)
with seeded_globals(3):
    assert late == torch.rand(1) == torch.rand(1, generator=torch.Generator().manual_seed(3))
assert torch.rand(1) == torch.rand(1, generator=torch.Generator().manual_seed(9))
"""
    subprocess.run([sys.executable, "-c", script], check=True)
    with seeded_globals(2**40):
        assert random.random() == random.Random(2**40).random()
