import tomllib

import pandas as pd
import pytest

from bench.core.plugins import Dataset
from bench.discovery.registry import registered
from bench.reports.model import Band
from hand_made import document, first_table, rendered, results, texts
from support import ROOT


def quoted(found):
    model = first_table(found)
    return {row.cells[0].text: row.cells[1:] for row in model.rows if row.band is Band.PUBLISHED}


def test_published_rows_are_marked_and_win_nothing():
    given = {(m, d): [score] * 3 for m, score in {"mine": 0.6, "other": 0.5}.items() for d in ("uci", "wikipedia-bare")}
    found = results(given, metric="ap", protocol="dyglib", standard=True)
    rows, model = quoted(found), first_table(found)
    assert [(cell.text, cell.margin) for cell in rows["TGN"]] == [("0.9234", "0.0104"), ("0.9845", "0.0006")]
    assert not any(cell.bold or cell.underlined or cell.mark for row in rows.values() for cell in row)
    assert model.rows[0].cells[1].bold and "mine wins" in document(found).findings.bullets[0]
    for words in ("arXiv:2303.13047", "four variants", "without features", "none of the same time"):
        assert words in " ".join(model.notes)
    folder = rendered(found)
    assert set(pd.read_csv(folder / "comparisons.csv")["other"]) == {"other"}
    assert "yu2023towards" in (folder / "tables/references.bib").read_text()


def test_the_leaderboard_is_second_hand_and_for_wikipedia_alone():
    given = {("mine", "wikipedia-bare"): 0.5, ("mine", "uci"): 0.3}
    found = results(given, metric="mrr", protocol="tgb", standard=True)
    found.run.tasks["link-prediction"].parameters = {"reveal": 50}
    assert [cell.text for cell in quoted(found)["EdgeBank (unlimited)"]] == ["0.495", "–"]
    for words in ("second-hand", "two nodes", "batches of 50"):
        assert words in " ".join(first_table(found).notes)


def test_other_data_protocols_and_tasks_get_no_published_rows():
    given = {("mine", "uci"): 0.6}
    assert not quoted(results(given, metric="ap", protocol="dyglib"))
    assert not quoted(results(given, metric="ap", protocol="strict", standard=True))
    assert not quoted(results(given, "anomaly", "ap", protocol="dyglib", standard=True))


def test_published_figures_are_filed_under_the_catalogues_names():
    for path in (ROOT / "reports/published").glob("*.toml"):
        file = tomllib.loads(path.read_text())
        assert {*file["datasets"], *file["same_events"], *file["caveats"]} <= registered(Dataset).keys()


def beside_the_paper(found):
    return [texts(model) for model in document(found).tables if "paper" in model.title]


def test_the_papers_figures_stand_only_beside_the_same_dataset_method_and_protocol():
    given = {("node2vec", "radoslaw"): 0.7}
    found = results(given, standard=True, protocol="paper")
    assert beside_the_paper(found) == [[["radoslaw", "node2vec", "0.700", "0.674", "+0.026"]]]
    found.run.methods["node2vec"].name = "deepwalk"
    assert not beside_the_paper(found)
    assert not beside_the_paper(results(given, protocol="paper"))
    assert not beside_the_paper(results(given, standard=True))
    assert not beside_the_paper(results(given, standard=True, protocol="paper", tune=3))


def test_the_papers_claims_are_tested():
    given = {("lstm-node2vec", "radoslaw"): 0.7, ("lstm-node2vec[encoder_layers=2]", "radoslaw"): 0.75}
    given |= {("lstm-node2vec[history=2]", "radoslaw"): 0.6, ("lstm-node2vec[history=20]", "radoslaw"): 0.7}
    tables = document(results(given, standard=True, protocol="paper")).tables
    verdicts = {row[0]: row[2] for model in tables if model.title == "Claims" for row in texts(model)}
    assert verdicts == {"Scores rise with L": "holds", "A second encoder layer changes little": "not shown"}


@pytest.mark.parametrize(("protocol", "count"), [("paper", 1), ("strict", 0)])
def test_a_paper_report_says_where_random_vectors_beat_methods(protocol, count):
    given = {("a", "x"): 0.9, ("b", "x"): 0.3, ("random", "x"): 0.8, ("a", "y"): 0.9, ("random", "y"): 0.5}
    found = results(given, "node-classification", baselines=["random"], protocol=protocol)
    words = "Random vectors beat methods at node-classification on x (1 of 2), because"
    assert sum(bullet.startswith(words) for bullet in document(found).findings.bullets) == count


@pytest.mark.parametrize(("dataset", "warned"), [("canparl", True), ("uci", False)])
def test_canparls_published_figures_come_with_their_caveat(dataset, warned):
    found = results({("mine", dataset): 0.7}, metric="ap", protocol="dyglib", standard=True)
    assert ("pads true and false pairs apart" in " ".join(first_table(found).notes)) == warned
