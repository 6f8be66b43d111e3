"""Ordinary Python works in an adapter, and a run says what became of it."""

import json
import sys
import unicodedata
from functools import partial
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bench
import bench.cli
from bench.core.errors import is_library, printable
from bench.core.plugins import Method
from bench.discovery.registry import choose
from bench.engine.output import Log
from bench.store.results import Results
from in_process import quick
from support import TINY, adapter, cli, run, write

pytestmark = pytest.mark.usefixtures("no_figures")


def manifest():
    return Results.read(Path("results")).run


def test_a_library_outside_site_packages_is_imported_once(monkeypatch):
    once = "import builtins\nassert not hasattr(builtins, __name__), 'twice'\nsetattr(builtins, __name__, 1)\n"
    write("extra/installed/__init__.py", once), write("extra/checked_out/__init__.py", once)
    write("extra/installed-2.5.dist-info/METADATA", "Metadata-Version: 2.1\nName: installed\nVersion: 2.5\n")
    write("extra/installed-2.5.dist-info/RECORD", "installed/__init__.py,,\n")
    write("site-packages/own.py", "")
    assert [
        is_library(Path(name).resolve())
        for name in ("extra/installed/x.py", "extra/checked_out", "site-packages/own.py")
    ] == [True, False, False]
    method = adapter("mine", top="import installed, checked_out")
    monkeypatch.setenv("PYTHONPATH", ":".join([str(Path("extra").resolve()), *sys.path]))
    done = cli("run", "-m", method, "-d", TINY, "-t", "timing", "--seeds", 3, "--jobs", 1, "--no-baselines")
    assert done.returncode == 0, done.stderr
    assert manifest().versions["installed"] == "2.5"
    write("extra/checked_out/__init__.py", once + "EDITED = 1\n")
    assert "1 to run" in cli("run", "-m", method, "-d", TINY, "-t", "timing", "--no-baselines", "--dry-run").stdout


POOLS = {
    "joblib": "joblib.Parallel(2)(joblib.delayed(double)(x) for x in (1, 2))",
    "spawn": "multiprocessing.get_context('spawn').Pool(1).map(double, (1, 2))",
}


@pytest.mark.parametrize("pool", POOLS)
def test_a_pool_of_processes_can_call_the_adapter_s_functions(pool):
    write("helper.py", "TWO = 2\n")
    top = "import joblib, multiprocessing, helper\ndef double(x): return helper.TWO * x"
    Path(adapter("mine", f"assert graph.index or {POOLS[pool]} == [2, 4]", top)).rename("my-model.v2.py")
    rows = run("./my-model.v2.py", timeout=120)
    assert set(rows["status"]) == {"ok"}, rows["detail"].tolist()


def scaled(snapshots, rng, *, dim: int = 2, fill=len):
    for graph in snapshots:
        yield [[fill(graph.active)] * dim] * graph.num_nodes


class Model:
    def __call__(self, snapshots, rng, *, dim: int = 3):
        return scaled(snapshots, rng, dim=dim)


def test_partials_and_objects_are_methods():
    write(
        "variants.py",
        """
        from functools import partial
        from bench import method

        @method(refuses=["directed"])
        def base(snapshots, rng, *, dim: int = 2):
            for graph in snapshots:
                yield rng.normal(size=(graph.num_nodes, dim))

        wide = method(partial(base, dim=9), name="wide")
        """,
    )
    methods = [
        partial(scaled, dim=4),
        partial(bench.method(scaled), dim=5),
        {"Sum": partial(scaled, fill=sum)},
        Model(),
    ]
    assert set(quick([*methods, "./variants.py"])["status"]) == {"ok"}
    dims = {cell.method: cell.parameters["dim"] for cell in manifest().cells}
    assert dims == {"scaled[dim=4]": 4, "scaled[dim=5]": 5, "Sum": 2, "Model": 3, "base": 2, "wide": 9}
    assert choose(Method, "./variants.py:wide")[0].plugin.refuses == ["directed"]
    with pytest.raises(bench.BenchError, match="dim=wide is not valid"):
        quick(partial(scaled, dim="wide"))


def test_names_and_grids():
    def labels(wanted):
        return [(choice.label, choice.settings) for choice in choose(Method, wanted)]

    alone = [one for p in ("0.25", "4") for q in "12" for one in labels(f"node2vec[p={p},q={q}]")]
    assert labels("node2vec[p=0.25|4,q=1 | 2]") == alone and len(alone) == 4
    assert labels("Ours [1] (w/o x)=random[dim=3]") == [("Ours [1] (w/o x)", {"dim": 3})]
    assert [label for label, _ in labels("Ours=node2vec[p=1|4,q=2]")] == ["Ours[p=1]", "Ours[p=4]"]
    assert choose(Method, {"Ours": "node2vec"})[0].title == "Ours"
    Path(adapter("mine")).rename("lr=1.py")
    assert labels("lr=1.py[dim=2]") == [("mine[dim=2]", {"dim": 2})] and labels("A=lr=1.py") == [("A", {})]
    many = "|".join(map(str, range(1, 200)))
    for wanted, message in (
        (f"node2vec[p={many},q={many},dim={many}]", "limit is 1,000"),
        ("node2vec[p=1|]", "lacks a value"),
        ("node2vec[p=1|x]", "p=x is not valid"),
        ("=random", "cannot be a name"),
        (["A=random[dim=2]", "A=random[dim=3]"], "both named 'A'"),
    ):
        with pytest.raises(bench.BenchError, match=message):
            quick(wanted)


def test_the_terminal_says_why_a_named_method_has_no_cell(capsys):
    quick(["recency", "random"], tasks="node-classification", quiet=False)
    told = capsys.readouterr().err
    assert "recency was left out: it scores link-prediction only." in told and "random" not in told


def test_a_hand_built_graph_runs():
    made = bench.load(TINY)
    rows = quick("random", bench.TemporalGraph(made.events, made.bounds, made.names), "link-prediction")
    assert set(rows["status"]) == {"ok"}


def test_what_a_method_prints_is_kept_also_from_the_cache():
    talks = adapter("talks", "print('loss', graph.index)", top="print('ready')")
    write("talks.py", Path(talks).read_text().replace("    for graph", "    print('start')\n    for graph"))
    noise = "print('I0000 00:00:1700000000.1  123 port.cc:153] oneDNN custom operations are on.', file=sys.stderr)"
    wanted = "ready\nstart\n" + "".join(f"loss {index}\n" for index in range(8))
    for task, out in (("timing", "first"), ("timing", "cached"), ("link-prediction", "same-vectors")):
        run([talks, adapter("silent", noise), "random"], tasks=task, out=out)
        (log,) = Path(out, "logs").iterdir()
        assert log.read_text().endswith(wanted) and log.read_text().count("start") == 1
    run(adapter("talks"), out="first")
    assert not list(Path("first/logs").iterdir())


@given(st.lists(st.integers(0, 40), max_size=5))
def test_a_log_loses_the_warm_up_however_the_output_is_cut(cuts):
    output, log = b"one\n\0warm-up\0toy\n\0warmed\0two\n", Log()
    for start, stop in zip([0, *sorted(cuts)], [*sorted(cuts), None], strict=True):
        log.add(output[start:stop])
    assert log.text(with_noise=False) == "one\ntwo\n"


def test_control_characters_reach_neither_the_terminal_nor_the_table(capsys):
    text = r"'a\x1b[2J\x1b]0;title\x07b\rc\x9b\u202ed\ud800'"
    rows = run(
        [
            adapter("bad", f"raise ValueError({text})"),
            adapter("idle", f"raise NotApplicable({text})", "from bench import NotApplicable"),
        ],
        quiet=False,
    )
    assert [detail[-7:] for detail in rows["detail"]] == ["ab c d "] * 2
    assert not set("\x1b\x07\r\x9b\u202e") & set("".join(capsys.readouterr()))


@given(st.text())
def test_printable_text_has_no_control_character(text):
    assert all(unicodedata.category(character) != "Cc" for character in printable(text))


def test_a_missing_library_disables_only_the_built_in_methods_that_need_it(monkeypatch, capsys):
    write("blocked/sitecustomize.py", "import sys\nsys.modules.update(torch=None, gensim=None, tensorflow=None)\n")
    monkeypatch.setenv("PYTHONPATH", ":".join([str(Path("blocked").resolve()), *sys.path]))
    methods = ["dysat", "dyngem", "deepwalk[trainer=gensim]", "random", adapter("mine", "import gensim")]
    rows = run(methods, quiet=False).drop_duplicates("method").set_index("method")
    assert rows["status"].to_dict() == dict.fromkeys(methods[:3], "not-applicable") | {"random": "ok", "mine": "failed"}
    assert "dysat was left out: it needs torch" in capsys.readouterr().err
    assert [detail.partition("pip install ")[2] for detail in rows.loc[methods[:3], "detail"]] == [
        "torch",
        "tensorflow keras",
        "gensim",
    ]
    assert run("dysat", dry_run=True)["status"].tolist() == ["to run"]


def test_each_distinct_command_is_recorded_without_private_folders(monkeypatch, tmp_path_factory):
    far = write(tmp_path_factory.mktemp("ann smith") / "e.csv", "a,b,1\nb,c,2\n")
    words = ["run", "-m", f"Ours={Path(adapter('mine')).resolve()}[dim=2]", f"-d{far}", "-t", "timing", "--debug"]
    monkeypatch.setattr("signal.signal", lambda *_: None)
    monkeypatch.setattr("sys.argv", ["bench", *words, f"--out={Path.cwd()}/results"])
    for _ in range(2):
        with pytest.raises(SystemExit, match="0"):
            bench.cli.main()
    table = pd.DataFrame({"source": [1, 2], "target": [2, 3], "time": [1, 2]})
    bench.run(partial(scaled, dim=3), [far, table], "timing", debug=True, quiet=True)
    assert manifest().commands == [
        "bench run -m 'Ours=./mine.py[dim=2]' -de.csv -t timing --debug --out=./results",
        "bench.run(methods=partial(scaled, dim=3), datasets=['e.csv', <DataFrame>], tasks='timing', debug=True)",
    ]
    assert "smith" not in json.dumps(json.loads(Path("results/run.json").read_text()))
