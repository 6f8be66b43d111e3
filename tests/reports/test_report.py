import re
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given as for_any
from hypothesis import strategies as st
from scipy.stats import ttest_rel

import bench
from bench.reports.render import render
from bench.store.folder import Folder
from bench.store.manifest import Trial
from bench.store.results import Results
from bench.store.suites import Suite
from hand_made import AWKWARD, document, first_table, noisy, rendered, results, saved, texts

SEEDED = {("a", "d"): [0.80, 0.82, 0.84], ("b", "d"): [0.82, 0.80, 0.81], ("c", "d"): [0.60, 0.621, 0.64]}


def titled(found, title):
    return next(model for model in document(found).tables if model.title.startswith(title))


def test_bold_is_the_best_underline_the_second_and_a_dagger_those_not_told_from_the_best():
    model = first_table(results(SEEDED))
    assert [(c.text, c.margin, c.bold, c.underlined, c.mark) for _, c in (row.cells for row in model.rows)] == [
        ("0.820", "0.020", True, False, ""),
        ("0.810", "0.010", False, True, "†"),
        ("0.620", "0.020", False, False, ""),
    ]
    assert all(word in model.caption for word in ("standard deviation over 3 seeds", "Bold", "underline", "†"))


@pytest.mark.parametrize("seeds", [1, 2])
def test_few_seeds_get_no_margin_and_no_word_of_significance(seeds):
    folder = rendered(results({key: noisy(mean[0], 0, seeds) for key, mean in SEEDED.items()}))
    report = (folder / "report.md").read_text()
    assert not re.search("±|†|signific|t-test|clearly|told apart|to tell", report, re.I)
    assert "12 of 12" in report
    assert pd.read_csv(folder / "comparisons.csv")["p_value"].isna().all()


def test_comparisons_have_each_pair_once_and_count_snapshots_in_the_metrics_direction():
    low, high = np.array([[1, 1, 5, 2.0], [1, 2, 5, 2], [1, 3, 5, 2]]), np.tile([4, 4, 3, 2.0], (3, 1))
    folder = rendered(results({("a", "d"): low, ("b", "d"): high, ("c", "d"): high}, "drift", "move", lower=True))
    rows = pd.read_csv(folder / "comparisons.csv")
    assert ",".join(rows) == "task,dataset,metric,method,other,difference,p_value,steps_won,steps"
    p_value = pytest.approx(ttest_rel(low.mean(1), high.mean(1)).pvalue)
    assert rows.to_numpy().tolist() == [
        ["drift", "d", "move", "a", "b", -0.75, p_value, 2, 4],
        ["drift", "d", "move", "a", "c", -0.75, p_value, 2, 4],
        ["drift", "d", "move", "b", "c", 0, 1, 0, 4],
    ]


def test_findings_name_the_winner_the_best_baseline_and_whether_they_differ():
    means = {"a": (0.9, 0.7, 0.8), "b": (0.7, 0.6, 0.6), "count": (0.8, 0.9, 0.8), "coin": (0.5, 0.5, 0.5)}
    given = {(m, f"d{at}"): noisy(mean, len(m)) for m, row in means.items() for at, mean in enumerate(row)}
    findings = document(results(given, baselines=["count", "coin"])).findings
    assert "the baseline count wins on d1" in findings.bullets[0]
    assert "clearly ahead on d0 (count); too close to tell on d2 (count); clearly behind on d1" in findings.bullets[0]
    rows = findings.tables[0].rows
    assert [(row.cells[1].text, row.cells[3].text, row.cells[3].aside, row.cells[-1].text) for row in rows[:2]] == [
        ("a", "count", "runner-up, best baseline", "yes"),
        ("count", "a", "runner-up, best method", "yes"),
    ]
    assert (rows[0].cells[5].text, rows[2].cells[-1].text) == ("12 of 12", "no")


def test_a_baseline_that_ties_is_level_and_bold():
    found = results({("a", "d"): 0.9, ("b", "d"): 0.6, ("count", "d"): 0.9}, baselines=["count"])
    assert [row.cells[1].bold for row in first_table(found).rows] == [True, False, True]
    assert "a and the baseline count tie on d" in document(found).findings.bullets[0]
    assert "level on d (count)" in document(found).findings.bullets[0]


def test_a_method_with_too_few_seeds_is_marked_and_not_tested():
    model = first_table(results(SEEDED | {("e", "d"): 0.815}))
    assert (model.rows[-1].cells[1].mark, model.notes) == (
        "a",
        ["(a) Over 1 of the 3 seeds, which is too few to test."],
    )


def test_a_task_where_lower_is_better_keeps_its_curve_and_rank():
    given = {(m, d): noisy(mean, 0, 1) for m, mean in {"a": 0.5, "b": 0.1, "c": 0.3}.items() for d in "xy"}
    found = results(given, "stability", "drift", lower=True)
    assert [row[-1] for row in texts(first_table(found))] == ["3.0", "1.0", "2.0"]
    assert [chart.kind for chart in document(found).charts] == ["curves", "curves"]
    assert "b wins on x and y" in document(found).findings.bullets[0]


def test_small_scores_do_not_all_print_as_zero():
    assert texts(first_table(results({("a", "d"): 0.00012, ("b", "d"): 0.00034}))) == [
        ["a", "0.00012"],
        ["b", "0.00034"],
    ]


def test_a_change_has_its_snapshots_and_its_test():
    suite = Suite(table=[{"title": "T", "task": "t", "methods": ["a", "b"], "relative_to": "c", "datasets": ["d"]}])
    given = {("a", "d"): noisy(0.8, 0), ("b", "d"): noisy(0.7, 1), ("c", "d"): noisy(0.7, 2)}
    better, same = (row.cells[1] for row in first_table(results(given, "t", suite=suite)).rows)
    assert better.value == pytest.approx(np.mean(given["a", "d"] - given["c", "d"]))
    assert (better.aside, better.mark, same.mark) == ("12/12", "", "†")


def test_remarks_shares_and_readings_are_shown_and_undeclared_details_are_not():
    found = results({("a", "d"): 0.7, ("b", "d"): 0.6})
    found.run.tasks["link-prediction"].metrics.append(bench.Metric("kept", "pairs kept", "share"))
    found.run.datasets["d"].reading = "read 9 rows and dropped 2"
    rows = found.tables["results"]
    rows.loc[0, "detail"] = "A batch splits a time."
    extra = [rows.assign(metric="kept", value=[0.4, 0.5]), rows.assign(metric="inner", value=0.123)]
    found.tables["results"] = pd.concat([rows, *extra])
    model = first_table(found)
    assert ([row.cells[1].mark for row in model.rows], model.notes) == (["a", ""], ["(a) A batch splits a time."])
    assert texts(titled(found, "What was scored"))[0][-1] == "40% to 50%"
    report = (rendered(found) / "report.md").read_text()
    assert "d: read 9 rows and dropped 2" in report and "0.123" not in report


def test_an_outdated_value_is_not_shown():
    found = results({("a", "d"): 0.7, ("b", "d"): 0.6})
    found.tables["results"].loc[0, "status"] = "outdated"
    assert texts(first_table(found)) == [["a", "outdated"], ["b", "0.600"]]


def test_the_findings_say_why_a_method_has_no_cell():
    found = results({("a", "d"): 0.7, ("b", "d"): 0.6})
    found.run.methods["b"].scores = "anomaly"
    found.tables["results"].loc[1, ["status", "detail"]] = "not-applicable", "it scores anomaly only"
    assert "No cell applies to b: it scores anomaly only." in document(found).findings.bullets


def test_ranks_use_shared_datasets_only_and_the_diagram_needs_six():
    means = {(method, f"d{at}"): score for at in range(6) for method, score in (("a", 0.9), ("b", 0.8), ("c", 0.7))}
    means |= {("b", "d6"): 0.1, ("c", "d6"): 0.9}
    model = first_table(results(means))
    assert [row.cells[-1].value for row in model.rows] == [1, 2, 3] and "over the 6 datasets" in model.caption
    assert (rendered(results(means)) / "figures/link-prediction-ranks.pdf").exists()
    del means["a", "d0"]
    found = results(means)
    assert not (rendered(found) / "figures/link-prediction-ranks.pdf").exists()


def test_costs_from_unlike_hardware_are_marked_and_have_no_winner():
    found = results({("a", "d"): 1.0, ("b", "d"): 2.0}, "timing", "seconds", lower=True, cost=True)
    assert "b needs the most, 2.0 times" in document(found).findings.bullets[0]
    found.run.machines["n"] = replace(found.run.hardware, processor="other chip")
    found.run.cells[1].machine = "n"
    model = first_table(found)
    assert [(row.cells[1].mark, row.cells[1].bold) for row in model.rows] == [("a", False), ("b", False)]
    assert "other chip" in model.notes[1] and not document(found).findings.bullets


def test_quality_against_cost_is_per_dataset_and_has_the_baselines():
    quality = results({(m, d): 0.7 for m in ("a", "count") for d in "xy"}, baselines=["count"])
    joules = {("a", "x"): 2.0, ("a", "y"): 3.0, ("count", "x"): 0.5, ("count", "y"): 0.5}
    found = quality.merged(results(joules, "cost", "joules", lower=True, cost=True, baselines=["count"]))
    charts = [chart for chart in document(found).charts if chart.kind == "scatter"]
    assert [[(one.label, one.x) for one in chart.series] for chart in charts] == [
        [("a", [cost]), ("count (baseline)", [0.5])] for cost in (2, 3)
    ]


def test_trials_commands_and_each_citation_once():
    found = results({("a", "d"): 0.7, ("b", "d"): 0.6}, tune=2, commands=["bench run -m a --tune 2"])
    cell = found.run.cells[0]
    cell.parameters, cell.tuned = {"dim": 8}, ["dim"]
    cell.trials = [Trial(values={"dim": 4}, score=0.5), Trial(values={"dim": 8}, score=0.6)]
    found.run.methods["a"].citation = "@misc{one,\n title={1}\n}\n\n@misc{two,\n title={2}\n}"
    found.run.datasets["d"].citation = "@misc{two,\n title={2}\n}"
    assert [(row.cells[-2].text, row.cells[-1].bold) for row in titled(found, "Trials").rows] == [
        ("dim=4", False),
        ("dim=8", True),
    ]
    folder = rendered(found)
    assert re.findall(r"@misc{(\w+)", (folder / "tables/references.bib").read_text()) == ["one", "two"]
    assert "bench run -m a --tune 2" in (folder / "report.html").read_text()


@pytest.mark.parametrize(
    ("status", "columns", "note"),
    [("not-applicable", ["x"], "Not applicable on y: no labels."), ("failed", ["x", "y"], "(a) failed: no labels")],
)
def test_a_dataset_on_which_nothing_applies_gets_a_note_and_no_column(status, columns, note):
    found = results({(method, dataset): 0.7 for method in "ab" for dataset in "xy"})
    rows = found.tables["results"]
    rows.loc[rows["dataset"] == "y", ["status", "detail"]] = status, "no labels"
    model = first_table(found)
    assert [heading.text for heading in model.header[1:]] == columns and model.notes == [note]


def test_a_margin_has_as_many_places_as_its_score():
    given = {("a", "d"): [0.7, 0.8, 0.9], ("b", "d"): [0.70001, 0.80002, 0.90003], ("c", "d"): [3e-4, 3.1e-4, 3.8e-4]}
    assert [(row.cells[1].text, row.cells[1].margin) for row in first_table(results(given)).rows][2] == (
        "0.00033",
        "0.00004",
    )
    wanted = {"title": "Gain", "task": "link-prediction", "methods": ["b"], "datasets": ["d"], "relative_to": "a"}
    (row,) = first_table(results(given, suite=Suite(table=[wanted]))).rows
    assert (row.cells[1].text, row.cells[1].margin) == ("+0.000", "0.000")


def test_control_characters_reach_no_output(capsys):
    found = results({("a", "d"): 0.7, ("b", "d"): 0.6})
    found.tables["results"].loc[1, ["status", "detail"]] = "failed", "\x1b[31mred\x1b[0m\x07\x1b]0;title\x07 \u202eend"
    folder = bench.report(saved(found)).parent
    written = [
        path.read_text() for path in (*folder.glob("report.*"), *folder.glob("tables/*")) if path.suffix != ".pdf"
    ]
    for text in (capsys.readouterr().out, *written):
        assert not set(text) & set("\x1b\x07\u202e") and "[31m" not in text
    assert "failed: red end" in (folder / "report.html").read_text()


@pytest.fixture
def awkward():
    given = {(m, d): noisy(0.5 + at / 20, at) for at, m in enumerate(AWKWARD) for d in AWKWARD[2:4]}
    return rendered(results(given))


def test_names_stay_text_in_markdown_figures_and_csv(awkward):
    from markdown_it import MarkdownIt

    page = MarkdownIt("commonmark").enable("table").render((awkward / "report.md").read_text())
    for text in ("&lt;b&gt;x&lt;/b&gt;", "a|b", "50%_$x$", "=1+1", "[a]\\b{"):
        assert f">{text}</td>" in page
    assert ">[a]\\b{<" in next((awkward / "figures").glob("*.svg")).read_text()
    for path in awkward.rglob("*.csv"):
        assert not re.search(r"(^|,)\"?=", path.read_text(), re.M), path
    assert set(Results.read(awkward).tables["results"]["method"]) == set(AWKWARD)


def test_all_formats_have_the_same_numbers(awkward):
    def numbers(text):
        return re.findall(r"(?<![\d.\"])0\.\d{3}(?!\d)", text)

    html = re.search(r'<table id="link-prediction-auc.*?</table>', (awkward / "report.html").read_text(), re.S)[0]
    markdown, latex = ((awkward / f"tables/link-prediction-auc.{suffix}").read_text() for suffix in ("md", "tex"))
    exact = pd.read_csv(awkward / "tables/link-prediction-auc.csv").iloc[:, 1:5].to_numpy().ravel()
    assert numbers(html) == numbers(markdown) == numbers(latex) == [f"{value:.3f}" for value in exact]
    assert len(exact) == 2 * 2 * len(AWKWARD)


def test_findings_count_the_datasets_where_there_are_many():
    given = {(f"m{at}", f"d{d}"): noisy(0.9 - at / 20, at) for at in range(1, 8) for d in range(8)}
    given |= {("count", f"d{d}"): noisy(0.7 if d else 0.95, 0) for d in range(8)}
    assert document(results(given, baselines=["count"])).findings.bullets == [
        "link-prediction (AUC): m1 wins on 7 of 8 datasets; the baseline count wins on d0. Against the best baseline, "
        "the best method is clearly ahead on 7 of 8 datasets (count); clearly behind on d0 (count)."
    ]


SCORES = st.sampled_from([0.0, 0.5, 0.7, -3.0, 1e9, np.nan, np.inf])
SEEDS = st.lists(SCORES, min_size=1, max_size=4) | st.lists(st.tuples(SCORES, SCORES), min_size=1, max_size=4)
CELLS = st.dictionaries(st.tuples(st.sampled_from("abcd"), st.sampled_from("xy")), SEEDS, min_size=1)


@for_any(CELLS, st.sets(st.sampled_from("abcd")), st.sets(st.integers(0, 20)), st.booleans(), st.booleans())
def test_any_patchy_folder_renders_and_bold_is_the_best(given, baselines, failed, lower, cost):
    found = results(given, baselines=baselines, lower=lower, cost=cost)
    rows = found.tables["results"]
    rows.loc[rows.index.isin(failed), "status"] = "failed"
    with tempfile.TemporaryDirectory() as folder:
        render(found, Folder(Path(folder)), figures=False)
        assert not re.search(r"\b(nan|inf)\b", Path(folder, "report.md").read_text())
    means = rows[(rows["status"] == "ok") & np.isfinite(rows["value"])].groupby(["dataset", "method"])["value"].mean()
    model = first_table(found)
    for at, heading in enumerate(model.header):
        for cell in (row.cells[at] for row in model.rows if row.cells[at].bold):
            assert cell.value == pytest.approx(means[heading.text].min() if lower else means[heading.text].max())


def test_a_sweep_leaves_the_findings_only_where_its_defaults_ran():
    figure = {"title": "F", "task": "t", "methods": ["a"], "parameter": "k", "values": [1, 2], "datasets": ["d"]}
    given = {("a[k=1]", "d"): 0.8, ("a[k=2]", "d"): 0.9, ("count", "d"): 0.6}
    for more, winner in (({}, "a[k=2] wins"), ({("a", "d"): 0.7}, "a wins")):
        found = results(given | more, "t", baselines=["count"], suite=Suite(figure=[figure]))
        assert winner in document(found).findings.bullets[0]
