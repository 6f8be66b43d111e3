"""We touch only what we wrote, and no score is lost."""

import json
import os
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

import bench
from bench.api.publishing import publish
from bench.cli import app
from bench.store.cache import Cache
from bench.store.folder import Folder
from bench.store.results import Results
from in_process import quick
from support import ROOT, TINY, adapter, run, write

pytestmark = pytest.mark.usefixtures("no_figures")
EDGES = "".join(f"{node},{(node * 7 + 1) % 40},{node % 5}\n" for node in range(40))


def contents(folder="."):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file() and "cache" not in path.parts}


def stored(folder="results"):
    return pd.read_csv(f"{folder}/results.csv").query("metric == 'seconds'").set_index(["method", "seed"])


@pytest.mark.parametrize(
    ("dataset", "options", "out"),
    [
        ("e.csv[snapshots=5]", {}, "e.csv"),
        ("link.csv", {}, "days/../e.csv"),
        ("e.csv", {}, "hard.csv"),
        ("e.csv[labels=labels.csv]", {}, "labels.csv"),
        ("e.csv", {"labels": Path("labels.csv")}, "labels.csv"),
        ("days", {}, "days/1.csv"),
        ("days", {}, "days/new.csv"),
        ("e.csv", {}, "notes.txt"),
        ("e.csv", {}, "gensim.txt"),
        ("e.csv", {}, "arrays.npz"),
    ],
)
def test_embed_writes_over_no_input_and_no_file_of_the_user(dataset, options, out):
    write("e.csv", EDGES), write("labels.csv", "1,a\n2,b\n"), write("days/1.csv", EDGES), write("notes.txt", "mine")
    write("gensim.txt", "1 2\nword 0.1 0.2\n"), np.savez("arrays.npz", vectors=[1])
    Path("link.csv").symlink_to("e.csv"), os.link("e.csv", "hard.csv")
    before = contents()
    with pytest.raises(bench.BenchError, match=r"input of this command|not ours"):
        bench.embed("random", dataset, out, **options)
    assert contents() == before


def test_embed_replaces_its_own_export_unless_it_reads_it():
    for name in ("z.csv", "z.npz", "z.txt"):
        first = bench.embed("random", TINY, name).read_bytes()
        assert bench.embed("random", TINY, name).read_bytes() == first or name == "z.npz"
    before = Path("z.csv").read_bytes()
    for method in ("./z.csv", adapter("reader", "open('z.csv').read()")):
        with pytest.raises(bench.BenchError, match="is an input"):
            bench.embed(method, TINY, "z.csv")
    assert Path("z.csv").read_bytes() == before


def test_clearing_deletes_our_entries_and_nothing_else(monkeypatch):
    monkeypatch.setenv("BENCH_CACHE", ".")
    theirs = [
        "graphs/karate.npz",
        f"graphs/{'a' * 32}.npz",
        f"scores/{'b' * 32}.json",
        "vectors/sub/x",
        "downloads/a.zip",
    ]
    for name in [
        *theirs,
        *(f"downloads/{form}".format("as-733.tar.gz") for form in ("{}", "{}.0123abcd.begun", ".ab_d1234/{}")),
        "graphs/.x.npz.0123abcd.part",
    ]:
        write(name, "[1, 2]")
    cache = Cache.default()
    cache.store_graph("c" * 64, bench.load(TINY)), cache.store_note("d" * 32, {"status": "ok"})
    np.savez(f"vectors/{'e' * 32}.npz", num_nodes_0=3)
    assert CliRunner().invoke(app, ["cache", "--clear", "--downloads"]).exit_code == 0
    assert sorted(map(str, contents())) == sorted(theirs)


@pytest.mark.parametrize("name", ["tables/references.bib", "report.html", "steps.csv", "comparisons.csv", "run.json"])
def test_a_file_of_the_user_stops_a_run_before_it_starts(name):
    write(name, "mine")
    with pytest.raises(bench.BenchError, match="not ours"):
        quick("random", out=".")
    assert contents() == {Path(name): b"mine"}


@pytest.mark.parametrize("name", ["tables/running-time-seconds.tex", "report.md"])
def test_a_file_that_the_user_has_edited_is_theirs(name):
    quick("random")
    write(f"results/{name}", "mine now")
    for again in (lambda: quick("fading-rp"), lambda: bench.report("results", quiet=True)):
        with pytest.raises(bench.BenchError, match="changed since"):
            again()
    assert Path("results", name).read_text() == "mine now"
    Path("results", name).unlink()
    quick("fading-rp")
    assert "fading-rp" in Path("results", name).read_text()


def test_an_example_that_is_an_input_stays():
    quick("random", tasks="link-prediction", export=True)
    (pairs,) = Path("results/examples").iterdir()
    quick("random", tasks="link-prediction", export=True)
    with pytest.raises(bench.BenchError, match="is an input"):
        quick("random", [TINY, f"{pairs}[columns=source,target,snapshot]"], "link-prediction", export=True)


@given(st.lists(st.tuples(st.sampled_from(["write", "remove", "edit", "tidy"]), st.sampled_from(["a", "b/c"]))))
def test_no_order_of_writes_loses_an_edit(steps):
    shutil.rmtree("folder", ignore_errors=True)
    held = {}
    for number, (step, name) in enumerate(steps):
        folder, theirs = Folder(Path("folder")), held.get(name, "").startswith("edit")
        if step == "edit":
            held[name] = write(f"folder/{name}", f"edit {number}").read_text()
        elif step == "write" and theirs:
            with pytest.raises(bench.BenchError):
                folder.write(name, "ours")
        elif step == "write":
            held[name] = f"ours {number}"
            folder.write(name, held[name])
        elif step == "remove":
            folder.remove(name)
            held = {other: text for other, text in held.items() if other != name or theirs}
        else:
            folder.tidy()
        assert {name: (folder.read(name) or b"").decode() for name in ("a", "b/c")} == {"a": "", "b/c": ""} | held


@pytest.mark.parametrize("with_index", [True, False])
def test_a_report_of_the_release_is_still_ours(with_index):
    shutil.copytree(ROOT / "tests/samples/format-1", "results")
    ours = [
        "report.md",
        "report.html",
        "tables/references.bib",
        "tables/link-prediction-auc.tex",
        "tables/link-prediction-auc.md",
    ]
    for name in (*ours, "tables/mine.tex"):
        write(f"results/{name}", "before")
    if with_index:
        write("results/.report.json", json.dumps({"tables/link-prediction-auc": None}))
    bench.report("results", quiet=True)
    assert [path.name for path, text in contents().items() if text == b"before"] == ["mine.tex"]


def test_a_copy_without_its_hidden_files_is_still_ours():
    quick("random")
    shutil.copytree("results", "copy", ignore=shutil.ignore_patterns(".*"))
    quick("fading-rp", out="copy")
    assert "fading-rp" in Path("copy/tables/running-time-seconds.tex").read_text()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda frame: frame.assign(notes="mine").to_csv(index=False), "new column 'notes'"),
        (lambda frame: frame.to_csv(index=False, sep=";", decimal=","), "semicolons"),
        (lambda frame: frame.to_csv(index=False).rstrip() + ",a note\n", "not as we wrote it"),
        (lambda frame: frame.drop(columns="detail").to_csv(index=False), "columns have changed"),
    ],
)
def test_a_changed_table_gets_a_message_and_is_left_alone(change, message):
    quick("random")
    write("results/results.csv", change(pd.read_csv("results/results.csv")))
    before = contents()
    for again in (lambda: quick("random"), lambda: bench.report("results", quiet=True)):
        with pytest.raises(bench.BenchError, match=message):
            again()
    assert contents() == before


def test_a_score_never_yields_to_no_score_of_the_same_code(monkeypatch):
    body = "if os.environ.get('BREAK'): raise __import__('bench').NotApplicable('not today')"
    quick(adapter("mine", body), out="a")
    monkeypatch.setenv("BREAK", "1")
    quick("./mine.py", out="b")
    score = stored("a")
    for order in ("ab", "ba"):
        bench.report(*order, out=order, quiet=True)
        pd.testing.assert_frame_equal(stored(order), score)
    assert set(quick("./mine.py", out="a")["status"]) == {"not-applicable"}
    pd.testing.assert_frame_equal(stored("a"), score)
    quick(adapter("mine", body, top="EDITED = 1"), out="a")
    assert set(stored("a")["status"]) == {"not-applicable"}


def test_another_file_needs_another_name_but_a_moved_or_edited_one_does_not(monkeypatch, capsys):
    for folder in ("one", "two"):
        Path(adapter("mine", top=f"FOLDER = {folder!r}")).rename(write(f"project/{folder}/mine.py", ""))
    monkeypatch.chdir("project")
    quick("one/mine.py", seeds=2)
    with pytest.raises(bench.BenchError, match=r"another method \(one/mine.py\).*'Other=./two/mine.py'"):
        quick("two/mine.py")
    quick("Other=./two/mine.py")
    with pytest.raises(bench.BenchError, match="another method"):
        quick("Other=random")
    assert str(Path.cwd().parent) not in Path("results/run.json").read_text()
    monkeypatch.chdir(Path.cwd().rename(Path.cwd().with_name("moved")))
    write("one/mine.py", Path("one/mine.py").read_text() + "EDITED = 1\n")
    quick("one/mine.py", quiet=False)
    assert "mine: replaced 1 cell and marked as outdated 1 cell" in capsys.readouterr().err
    assert stored()["status"].to_dict() == {("Other", 0): "ok", ("mine", 0): "ok", ("mine", 1): "outdated"}
    assert stored()["value"].notna().all()
    assert Results.read(Path("results")).run.methods["mine"].file == str(Path("one/mine.py").resolve())


def test_a_results_folder_outside_the_home_folder_names_no_user_and_still_tells_files_apart(monkeypatch):
    out, home = Path("scratch").resolve(), write("ann/project/x", "").parent.parent.resolve()
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.chdir(home / "project")
    for folder in ("one", "two"):
        Path(adapter("mine", top=f"FOLDER = {folder!r}")).rename(write(f"{folder}/mine.py", ""))
    quick(Path("one/mine.py").resolve(), out=out)
    assert "ann/" not in (out / "run.json").read_text()
    with pytest.raises(bench.BenchError, match="another method"):
        quick("two/mine.py", out=out)


def test_a_merged_cell_has_its_own_log(monkeypatch):
    method = adapter("mine", "print('fine' if not os.environ.get('BREAK') else 1 / 0)")
    run(method, out="a")
    monkeypatch.setenv("BREAK", "1"), monkeypatch.setenv("BENCH_CACHE", "other-cache")
    assert set(run(method, out="b")["status"]) == {"failed"}
    publish(Results.read(Path("a")).merged(Results.read(Path("b"))), Path("both"), figures=False)
    (log,) = Path("both/logs").iterdir()
    assert log.read_text() == "fine\n" * 8 and set(stored("both")["status"]) == {"ok"}
