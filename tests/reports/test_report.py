import os
import re
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import bench
from bench.reports.document import compose
from bench.store.manifest import FORMAT, Manifest
from bench.store.results import Results, table

AWKWARD = ["<b>x</b>", "a|b", "50%_$x$", "=1+1", "[a]\\b{", "日本"]
STEPS = np.arange(5, 35)


def results(means, task="link-prediction", metric="auc", baselines=(), standard=False, **run):
    """Results in which each (method, dataset) has its mean, plus a little noise at each step."""
    rng, rows, steps = np.random.default_rng(0), [], []
    for (method, dataset), mean in means.items():
        noise = rng.normal(0, 0.01, len(STEPS))
        steps += [
            (method, dataset, task, 0, step, metric, value)
            for step, value in zip(STEPS, mean + noise - noise.mean(), strict=True)
        ]
        rows.append((method, dataset, task, 0, metric, mean, "ok", ""))
    plugin = {"built_in": True, "version": "1", "citation": ""}
    machine = {"processor": "chip", "cores": 2, "memory_gib": 8, "system": "Linux"}
    run = {
        "format": FORMAT,
        "protocol": "paper",
        "tune": 0,
        "versions": {},
        "hardware": machine,
        "machines": {"m": machine},
    } | run
    run["methods"] = {
        name: plugin
        | {"title": name, "name": name, "baseline": name in baselines, "precomputed": False, "scores": None}
        for name, _ in means
    }
    run["datasets"] = {name: {"title": name, "standard": standard} for _, name in means}
    run["tasks"] = {
        task: plugin
        | {
            "title": task,
            "name": task,
            "metrics": [bench.Metric(metric, metric.upper(), lower_is_better=task == "timing")],
            "measures_cost": task == "timing",
        }
    }
    run["cells"] = [
        {
            "method": method,
            "dataset": dataset,
            "task": task,
            "seed": 0,
            "method_version": "1",
            "task_version": "1",
            "machine": "m",
        }
        for method, dataset in means
    ]
    return Results(
        Manifest(**run), {"results": table("results", rows), "steps": table("steps", steps), "maps": table("maps", [])}
    )


def tables(found):
    return [model for section in compose(found).sections for model in section.tables]


def rendered(found):
    found.write(Path("out"))
    return bench.report("out", quiet=True).parent


def test_bold_goes_to_the_best_and_to_all_that_cannot_be_told_from_it():
    means = {("a", "d"): 0.801, ("b", "d"): 0.8, ("c", "d"): 0.7}
    rows = tables(results(means))[0].bands[0]
    assert [(row[1].text, row[1].bold) for row in rows] == [("0.801", True), ("0.800", True), ("0.700", False)]
    assert all(0.002 < float(row[1].margin) < 0.01 for row in rows)


def test_a_baseline_that_wins_stands_apart_and_is_called_out():
    found = results({("a", "d"): 0.7, ("b", "d"): 0.6, ("count", "d"): 0.9}, baselines=["count"])
    methods, baselines = tables(found)[0].bands
    assert [(row[1].bold, row[1].underlined) for row in methods + baselines] == [
        (False, True),
        (False, False),
        (True, False),
    ]
    (finding,) = compose(found).sections[0].bullets
    assert "a leads on d (0.700; 0.100 ahead of b)" in finding
    assert "A baseline beats every method on d (count, by 0.200)" in finding


def test_ranks_use_shared_datasets_only_and_the_diagram_needs_six():
    means = {(method, f"d{at}"): score for at in range(6) for method, score in (("a", 0.9), ("b", 0.8), ("c", 0.7))}
    means |= {("b", "d6"): 0.1, ("c", "d6"): 0.9}
    model = tables(results(means))[0]
    assert (model.header[-1], [row[-1].value for row in model.bands[0]]) == ("Mean rank (6)", [1, 2, 3])
    assert (rendered(results(means)) / "figures/link-prediction-ranks.pdf").exists()
    del means["a", "d0"]
    assert not (rendered(results(means)) / "figures/link-prediction-ranks.pdf").exists()


def test_published_figures_stand_only_beside_the_same_dataset_and_protocol():
    means = {("node2vec", "radoslaw"): 0.7}
    (row,) = tables(results(means, standard=True))[1].bands[0]
    assert [cell.text for cell in row[2:]] == ["0.700", "0.674", "+0.026"]
    for other in (
        results(means),
        results(means, standard=True, protocol="strict"),
        results(means, standard=True, tune=3),
    ):
        assert not any("paper" in model.title for model in tables(other))


def test_the_papers_claims_are_tested():
    means = {("lstm-node2vec", "radoslaw"): 0.7, ("lstm-node2vec[encoder_layers=2]", "radoslaw"): 0.75}
    means |= {("lstm-node2vec[history=2]", "radoslaw"): 0.6, ("lstm-node2vec[history=20]", "radoslaw"): 0.7}
    (claims,) = (model for model in tables(results(means, standard=True)) if model.title == "Claims")
    verdicts = {row[0].text: row[2].text for row in claims.bands[0]}
    assert verdicts == {"Scores rise with L": "holds", "A second encoder layer changes little": "not shown"}


def test_timings_from_unlike_hardware_are_marked_and_have_no_winner():
    found = results({("a", "d"): 1.0, ("b", "d"): 2.0}, "timing", "seconds")
    found.run.machines["n"] = replace(found.run.hardware, processor="other chip")
    found.run.cells[1].machine = "n"
    model = tables(found)[0]
    assert [(row[1].mark, row[1].bold) for row in model.bands[0]] == [("a", False), ("b", False)]
    assert "other chip" in model.notes[1]


@pytest.fixture
def awkward():
    return rendered(
        results({(name, dataset): 0.5 + at / 20 for at, name in enumerate(AWKWARD) for dataset in AWKWARD[:3]})
    )


def test_names_stay_text_in_markdown_figures_and_csv(awkward):
    from markdown_it import MarkdownIt

    page = MarkdownIt("commonmark").enable("table").render((awkward / "report.md").read_text())
    for text in ("&lt;b&gt;x&lt;/b&gt;", "a|b", "50%_$x$", "=1+1", "[a]\\b{"):
        assert f">{text}</td>" in page
    figure = next((awkward / "figures").glob("*.svg")).read_text()
    assert ">50%_$x$<" in figure and ">a|b<" in figure
    assert "'=1+1" in set(pd.read_csv(awkward / "results.csv")["method"])
    assert set(Results.read(awkward).tables["results"]["method"]) == set(AWKWARD)


def test_markdown_html_and_latex_have_the_same_numbers(awkward):
    def numbers(text):
        return re.findall(r"(?<![\d.\"])0\.\d{3}(?!\d)", text)

    html = re.search(r"<table.*?</table>", (awkward / "report.html").read_text(), re.S)[0]
    markdown, latex = ((awkward / f"tables/link-prediction-auc.{suffix}").read_text() for suffix in ("md", "tex"))
    assert numbers(html) == numbers(markdown) == numbers(latex)
    assert len(numbers(html)) == 2 * 3 * len(AWKWARD)


def require(program):
    if not shutil.which(program) and not os.environ.get("CI"):
        pytest.skip(f"{program} is not installed")
    return shutil.which(program)


def test_the_latex_compiles(awkward):
    inputs = "".join(rf"\input{{{path}}}" for path in (awkward / "tables").glob("*.tex"))
    figure = next((awkward / "figures").glob("*.pdf"))
    Path("paper.tex").write_text(
        rf"\documentclass{{article}}\usepackage{{booktabs,graphicx}}\begin{{document}}{inputs}\includegraphics{{{figure}}}\end{{document}}"
    )
    done = subprocess.run(
        [require("pdflatex"), "-interaction=nonstopmode", "paper.tex"], capture_output=True, check=False
    )
    assert done.returncode == 0, done.stdout.decode(errors="replace")


def test_the_page_sorts_and_hovers_offline_without_errors(awkward):
    from playwright.sync_api import sync_playwright

    requests, errors, address = [], [], (awkward / "report.html").resolve().as_uri()
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=require("chromium")).new_page(offline=True)
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: errors.append(message.text))
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(address)
        page.locator("#link-prediction-auc th").nth(1).click()
        assert page.locator("#link-prediction-auc td:first-child").all_text_contents() == AWKWARD[::-1]
        image = page.locator("img").first
        across, down, text = image.evaluate("image => JSON.parse(image.dataset.points)")[3]
        page.set_viewport_size({"width": 1200, "height": 5000})  # scrolling would hide the tip
        box = image.bounding_box()
        image.hover(position={"x": across * box["width"], "y": down * box["height"]})
        assert page.locator("#tip").is_visible()
        assert page.locator("#tip").text_content() == text
        assert re.fullmatch(r".+, snapshot 8: 0\.\d{3}", text)
    assert (errors, [url for url in requests if not url.startswith("data:")]) == ([], [address])
