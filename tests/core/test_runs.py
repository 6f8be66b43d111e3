import json
import os
import shutil
from contextlib import closing
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import bench
from bench.core.errors import Unavailable
from bench.store.cache import Cache
from bench.store.results import Results
from support import EMBEDDERS, ROOT, TINY, adapter, cli, run, scores_of, write

COUNTED = "open('calls', 'a').write(f'{graph.index} ')"


def embeddings_made():
    return Path("calls").read_text().split().count("0")


def to_run(*arguments, **options):
    rows = run(*arguments, dry_run=True, **options)
    return sorted(map(" ".join, rows[rows["status"] == "to run"][["method", "dataset"]].to_numpy()))


def edges(name, last="39,3,2"):
    return write(name, "".join(f"{node},{(node * 7 + 1) % 40},{node % 3}\n" for node in range(40)) + f"{last}\n")


def test_a_run_scores_what_applies_says_why_not_elsewhere_and_repeats_from_the_cache():
    method, data = adapter("mine", COUNTED), [TINY, edges("edges.csv")]
    rows = run(method, data, None, baselines=True)
    assert list(rows) == ["method", "dataset", "task", "seed", "metric", "value", "status", "detail"]
    mine = rows[rows["method"] == "mine"]
    assert set(mine[(mine["dataset"] == TINY) & (mine["status"] == "ok")]["task"]) == {
        "anomaly",
        "link-prediction",
        "node-classification",
        "timing",
    }
    assert "the dataset has no labels" in set(mine[mine["dataset"] == "edges"]["detail"])
    assert set(rows[rows["task"] == "anomaly"]["method"]) == {"mine", "random", "degree-jump", "new-edge"}
    made = embeddings_made()
    assert made <= 4  # a plain and a starred stream per dataset, whatever the number of tasks
    steps = pd.read_csv("results/steps.csv").query("method == 'mine' and task == 'link-prediction' and metric == 'auc'")
    assert mine.query("task == 'link-prediction' and metric == 'auc'")["value"].iloc[-1] == pytest.approx(
        steps[steps["dataset"] == TINY]["value"].mean()
    )
    pd.testing.assert_frame_equal(run(method, data, None, baselines=True), rows)
    assert embeddings_made() == made
    pd.testing.assert_frame_equal(Results.read(Path("results")).tables["results"], rows)
    assert str(Path.cwd()) not in Path("results/run.json").read_text()


def test_every_method_gives_the_same_bits_with_any_jobs_and_hash_seed(monkeypatch):
    def stored(name, jobs, seeds):
        monkeypatch.setenv("BENCH_CACHE", name)
        monkeypatch.setenv("PYTHONHASHSEED", str(jobs))
        assert set(
            run(EMBEDDERS, "sbm[nodes=30,snapshots=3]", jobs=jobs, seeds=seeds, out=f"{name}-out")["status"]
        ) == {"ok"}
        cache = Cache.default()

        def opened(name):
            with closing(cache.vectors(name)) as vectors:
                yield from vectors.updates()

        names = (path.stem for path in (cache.root / "vectors").iterdir())
        return {name: b"".join(update.vectors.tobytes() for update in opened(name)) for name in names}

    alone, together = stored("one", 1, 1), stored("two", 2, 2)
    assert len(alone) == len(EMBEDDERS)
    assert alone.items() <= together.items()
    assert len(set(together.values())) == 2 * len(EMBEDDERS)  # another seed differs


def test_an_edit_makes_only_the_cells_that_it_touches_run_again():
    write("helpers/scale.py", "SCALE = 1\n")
    methods = [adapter("one", "from helpers.scale import SCALE"), adapter("two")]
    data = [edges("a.csv"), edges("b.csv", "38,3,2")]
    run(methods, data)
    assert to_run(methods, data) == []
    assert to_run([methods[0], "./two.py[dim=5]", "./two.py[dim=4]"], data) == ["two[dim=5] a", "two[dim=5] b"]
    write("helpers/scale.py", "SCALE = 2\n")
    assert to_run(methods, data) == ["one a", "one b"]
    write("helpers/scale.py", "SCALE = 1\n")
    adapter("two", "x = 1")
    assert to_run(methods, data) == ["two a", "two b"]
    edges("a.csv", "39,4,2")
    assert to_run(methods[:1], data, out="elsewhere") == ["one a"]


def test_a_function_is_keyed_by_its_code_and_by_what_it_closes_over():
    def scaled(factor):
        def mine(snapshots, rng):
            for graph in snapshots:
                yield factor * rng.normal(size=(graph.num_nodes, 3))

        return mine

    assert set(run(scaled(1))["status"]) == {"ok"}
    assert (to_run(scaled(1)), len(to_run(scaled(2)))) == ([], 1)


def test_two_adapters_may_each_have_a_helper_of_the_same_name():
    for folder, answer in (("p", "1"), ("q", "2")):
        write(f"{folder}/helper.py", f"ANSWER = {answer}\n")
        Path(adapter(folder, f"assert helper.ANSWER == {answer}", "import helper")).rename(f"{folder}/{folder}.py")
    assert set(run(["p/p.py", "q/q.py"])["status"]) == {"ok"}


def test_an_adapter_that_writes_into_its_snapshot_affects_no_other_cell():
    vandal = adapter(
        "vandal",
        "for a in (graph.adjacency.data, graph.active, *graph.events):\n    a.flags.writeable = True\n    a[:] = 0",
    )
    rows = run([vandal, "fading-rp"], tasks="link-prediction", seeds=2)
    Cache.default().clear("vectors"), Cache.default().clear("scores")
    alone = run("fading-rp", tasks="link-prediction", seeds=2, out="alone")
    pd.testing.assert_frame_equal(rows[rows["method"] == "fading-rp"], alone)


@pytest.mark.parametrize(
    "damage", [lambda data: data[: len(data) // 2], lambda data: data[:200] + b"7" * 8 + data[208:]]
)
def test_a_damaged_cache_is_recomputed(damage):
    method = adapter("mine", COUNTED)
    before = run(method, tasks="link-prediction")
    for path in Path("cache").glob("*/*"):
        path.write_bytes(damage(path.read_bytes()))
    pd.testing.assert_frame_equal(run(method, tasks="link-prediction"), before)
    assert embeddings_made() == 2


def test_a_folder_keeps_other_cells_and_files_and_marks_outdated_ones():
    write("results/figures/mine.svg", "mine")
    method = adapter("mine")
    run([method, "random"], [TINY, edges("edges.csv")])
    adapter("mine", "x = 1")
    run(method)
    stored = pd.read_csv("results/results.csv")
    assert len(stored.groupby(["method", "dataset"])) == 4
    assert Path("results/figures/mine.svg").read_text() == "mine"
    (row,) = (
        line for line in Path("results/tables/running-time-seconds.md").read_text().splitlines() if "| mine" in line
    )
    assert row.count("outdated") == 1


def test_a_folder_refuses_what_would_not_be_comparable():
    run("random", edges("edges.csv"))
    before = Path("results/results.csv").read_text()
    for options, message in (({"protocol": "paper"}, "--protocol strict"), ({"snapshots": 2}, "another cut.*--out")):
        with pytest.raises(bench.BenchError, match=message):
            run("random", "edges.csv", **options)
    assert Path("results/results.csv").read_text() == before
    write("theirs/report.md", "my notes")
    with pytest.raises(bench.BenchError, match="not ours"):
        run("random", out="theirs")


def test_report_merges_folders():
    run("random", out="a")
    run(adapter("mine"), out="b")
    assert cli("report", "a", "b", "--out", "both").returncode == 0
    assert set(pd.read_csv("both/results.csv")["method"]) == {"random", "mine"}
    assert set(pd.read_csv("a/results.csv")["method"]) == {"random"}


def test_tuning_reports_what_won_on_validation_even_if_it_loses_later():
    write(
        "mine.py",
        """
        from bench import Score, method, task

        @method(search={"setting": ["B", "A"]})
        def mine(snapshots, rng, *, setting: str = "B"):
            for graph in snapshots:
                good = (setting == "A") == (graph.index < 4)
                yield [[float(good)]] * graph.num_nodes

        @task
        def first_entry(evaluation):
            for index, vectors in enumerate(evaluation.answers()):
                if index in evaluation.steps:
                    yield Score(index, "score", vectors[0, 0])
        """,
    )
    rows = run("./mine.py", tasks="./mine.py", tune=8)
    assert rows["value"].tolist() == [0, 4]
    (cell,) = json.loads(Path("results/run.json").read_text())["cells"]
    assert cell["parameters"] == {"setting": "A"}
    assert len(cell["trials"]) == 8 and cell["trials"][0] == {"values": {"setting": "B"}, "score": 0}
    assert all(trial["score"] == (trial["values"]["setting"] == "A") for trial in cell["trials"])
    assert "setting=A" in Path("results/report.md").read_text()


def test_a_suite_draws_its_views_and_marks_a_dataset_that_cannot_be_had():
    write(
        "far.py",
        """
        from bench import dataset
        from bench.core.errors import Unavailable

        @dataset
        def far():
            raise Unavailable("no connection")
        """,
    )
    view = f'task = "link-prediction"\nmethods = ["{adapter("mine")}"]\ndatasets = ["{TINY}", "./far.py"]\n'
    suite = write(
        "mine.toml",
        f'[[table]]\ntitle = "One"\n{view}[[figure]]\ntitle = "Two"\n{view}parameter = "dim"\nvalues = [2, 4]\n',
    )
    rows = bench.run(suite=suite, quiet=True, jobs=1)
    assert set(rows[rows["dataset"] == "far"]["status"]) == {"not-applicable"}
    assert {"mine", "mine[dim=2]", "mine[dim=4]", "recency"} <= set(rows[rows["status"] == "ok"]["method"])
    assert "The dataset is not available" in Path("results/tables/one-auc.md").read_text()
    assert len(list(Path("results/figures").glob("two-*.svg"))) == 1
    with pytest.raises(Unavailable):
        run("random", "./far.py")


def test_a_method_that_cannot_fit_says_so_before_it_starts():
    (row,) = run("dyngraph2vec-rnn", "pubmed", memory=0.6, dry_run=True).itertuples()
    assert (row.status, row.detail) == ("not-applicable", "it needs about 0.9 GiB, and a job has 0.6 (--memory)")
    (row,) = run("uase", "collegemsg[directed=true]", dry_run=True).itertuples()
    assert row.detail == "uase does not take a directed graph"


def test_plugins_come_from_entry_points():
    shutil.move(adapter("theirs"), write("site/theirs.py", ""))
    write("site/theirs-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: theirs\nVersion: 1\n")
    write("site/theirs-1.dist-info/entry_points.txt", "[dyngraph_bench.methods]\ntheir-method = theirs:theirs\n")
    done = cli("run", "-m", "their-method", "-d", TINY, "-t", "timing", env=os.environ | {"PYTHONPATH": "site"})
    assert done.returncode == 0, done.stderr
    assert "their-method" in done.stdout


@pytest.mark.parametrize("protocol", ["paper", "strict"])
def test_exported_examples_are_the_scored_ones(protocol):
    from sklearn.metrics import roc_auc_score

    def formula(u, v):
        return np.sin(1000 * np.minimum(u, v) + np.maximum(u, v))

    def scorer(snapshots, rng):
        for graph in snapshots:
            names = np.array(graph.names, int)
            yield lambda u, v, names=names: formula(names[u], names[v])

    tasks = ["link-prediction", "anomaly"]
    methods = [bench.method(scorer, name=task, scores=task) for task in tasks]
    run(methods, tasks=tasks, protocol=protocol)  # an export must not be lost to the cache
    run(methods, tasks=tasks, export=True, protocol=protocol)
    exported = {task: pd.read_csv(next(Path("results/examples").glob(f"{task}-*"))) for task in tasks}
    steps, graph = pd.read_csv("results/steps.csv").query("metric == 'auc'"), bench.load(TINY)
    assert set(steps["task"]) == set(tasks)
    for step in steps.itertuples():
        rows = exported[step.task].query(f"snapshot == {step.snapshot}")
        assert rows["score"].tolist() == pytest.approx(formula(rows["source"], rows["target"]).tolist())
        kinds = ("star", "real") if step.task == "anomaly" else ("positive", "negative")
        true, false = (formula(rows["source"], rows["target"])[rows["kind"] == kind] for kind in kinds)
        assert step.value == pytest.approx(roc_auc_score([1] * len(true) + [0] * len(false), [*true, *false]))
        real = set(formula(*(np.array(graph.names, int)[end] for end in graph.edges(step.snapshot))))
        present, absent = (false, true) if step.task == "anomaly" else (true, false)
        assert set(present) <= real and not set(absent) & real


class TestEmbeddings:
    NAMES = ("ann", "007", "7", "NA", "=1+1", "two words", "'quoted", "50%")

    @pytest.fixture
    def data(self):
        rng = np.random.default_rng(0)
        ends = rng.choice(self.NAMES, (2, 40))
        pd.DataFrame({"source": ends[0], "target": ends[1], "time": np.arange(40) // 8}).to_csv(
            "edges.csv", index=False
        )
        return "edges.csv"

    def test_names_and_vectors_come_back_from_every_export(self, data):
        from urllib.parse import unquote

        from gensim.models import KeyedVectors

        from bench.store import vector_files

        table, archive = (vector_files.read(bench.embed("random", data, f"z.{suffix}")) for suffix in ("csv", "npz"))
        assert set(table.node) == set(self.NAMES)
        assert all(np.array_equal(a, b) for a, b in zip(table, archive, strict=True))
        assert "'=1+1" in Path("z.csv").read_text()
        words = KeyedVectors.load_word2vec_format(bench.embed("random", data, "z.txt"))
        assert set(map(unquote, words.index_to_key)) == set(self.NAMES)
        assert np.array_equal(words["007"], table.vectors[table.node == "007"][-1])

    def test_shuffled_precomputed_vectors_score_the_same_and_are_marked(self, data):
        header, *lines = bench.embed("fading-rp", data, "z.csv").read_text().splitlines()
        write("shuffled.csv", "\n".join([header, *np.random.default_rng(0).permutation(lines)]))
        rows = run(["fading-rp", "./shuffled.csv"], data, ["link-prediction", "timing", "anomaly"])
        ours, theirs = (
            scores_of(rows[rows["method"] == name]).query("status == 'ok'") for name in ("fading-rp", "shuffled")
        )
        assert theirs["value"].tolist() == ours.query("task != 'anomaly'")["value"].tolist() != []
        assert set(rows.query("method == 'shuffled' and status == 'ok'")["task"]) == {"link-prediction"}
        assert "not checked for leakage" in Path("results/report.html").read_text()

    def test_the_stream_with_stars_differs_from_the_first_star_on(self):
        def degrees(snapshots, rng):
            for graph in snapshots:
                yield graph.adjacency.sum(axis=1).reshape(-1, 1)

        plain, starred = (
            pd.read_csv(bench.embed(degrees, TINY, "z.csv", stars=stars)).set_index(["snapshot", "node"]).sort_index()
            for stars in (False, True)
        )
        assert plain.query("snapshot < 2").equals(starred.query("snapshot < 2"))
        assert not plain.query("snapshot == 2").equals(starred.query("snapshot == 2"))

    def test_an_export_of_format_1_still_opens(self):
        rows = run(str(ROOT / "tests/samples/vectors.csv"), "sbm[nodes=12,snapshots=4,degree=3]", "link-prediction")
        assert set(rows["status"]) == {"ok"}


def test_a_default_may_be_any_object_and_the_standard_library_is_never_shadowed():
    write("json.py", "raise SystemExit('the wrong json')\n")
    write(
        "mine.py",
        """
        import json
        from bench import method

        @method
        def mine(snapshots, rng, *, rows=lambda count: [json.loads("[1]")] * count):
            for graph in snapshots:
                yield rows(graph.num_nodes)
        """,
    )
    assert set(run("./mine.py")["status"]) == {"ok"}
