import re
import subprocess
from pathlib import Path

import pytest
from typer.testing import CliRunner

import bench
from bench.cli import app
from bench.reports import pdf
from bench.reports.model import Row, cells, plain_table
from hand_made import AWKWARD, noisy, rendered, require, results, saved

MEANS = {"mine[dim=8]": 0.8, "walks": 0.7, "strong": 0.95, "count": 0.75, "deep": 0.6}


@pytest.fixture
def folder():
    given = {(m, d): noisy(mean, len(m)) for m, mean in MEANS.items() for d in ("x", "uci")}
    found = results(given, metric="ap", baselines=["count"], protocol="dyglib", standard=True)
    found.run.methods["deep"].scores = found.run.methods["count"].scores = "link-prediction"
    return saved(found)


def row_names(latex):
    return [re.sub(r"\\textsuperscript.*", "", name) for name in re.findall(r"^(\S.*?) & ", latex, re.M)[1:]]


def compile_latex(*paths):
    inputs = "".join(rf"\input{{{path}}}\clearpage" for path in paths)
    preamble = r"\documentclass{article}\usepackage{booktabs,graphicx}\graphicspath{{out/}}"
    Path("paper.tex").write_text(rf"{preamble}\begin{{document}}{inputs}\end{{document}}")
    done = subprocess.run([require("pdflatex"), "-interaction=nonstopmode", "paper.tex"], capture_output=True)
    assert done.returncode == 0, done.stdout.decode(errors="replace")


def test_one_command_gives_four_chosen_methods_with_ours_last(folder):
    command = "table out -m walks -m count -m Deep=deep -m Ours=mine[dim=8] -d Mail=x --out t.tex"
    assert CliRunner().invoke(app, command.split()).exit_code == 0
    latex = Path("t.tex").read_text()
    assert row_names(latex) == ["walks", r"\textit{count}", "Deep", "Ours"]
    assert r"Method & Mail \\" in latex and r"Ours & \textbf{" in latex
    caption = re.search(r"\\caption.*", latex)[0]
    assert all(words in caption for words in ("standard deviation over 5 seeds", "Bold", "Baselines are in italics"))
    assert "count and Deep gave their own scores" in Path("t-protocol.tex").read_text()
    compile_latex("t.tex", "t-protocol.tex")


def test_the_protocol_names_only_the_methods_in_the_table(folder):
    bench.table(folder, ["walks", "strong"], out="t.tex", quiet=True)
    assert "own scores" not in Path("t-protocol.tex").read_text()


def test_published_rows_are_picked_like_others(folder):
    latex = bench.table(folder, {"TGN (2020)": "published:TGN", "Ours": "strong"}, "uci")
    assert row_names(latex) == ["TGN (2020)", "Ours"] and "0.923" in latex
    assert "DyGFormer" in bench.table(folder, ["published", "strong"])


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        ({"methods": "Ours=wakls"}, "Unknown method 'wakls'. Did you mean 'walks'"),
        ({"metrics": "apr"}, "Did you mean 'ap'"),
        ({"methods": ["walks", "W=walks"]}, "named twice"),
        ({"methods": "published"}, "no score"),
        ({"out": "t.docx"}, "ends in .tex"),
        ({"out": "out/results.csv"}, "belongs to a results folder"),
    ],
)
def test_a_wrong_choice_is_refused(folder, choice, message):
    with pytest.raises(bench.BenchError, match=message):
        bench.table(folder, **choice)


def test_all_the_latex_of_a_folder_compiles_whatever_the_names():
    given = {(m, AWKWARD[2]): noisy(0.5, at) for at, m in enumerate(AWKWARD)}
    compile_latex(*rendered(results(given, baselines=AWKWARD[:1])).rglob("*.tex"))


def pdf_text(path):
    return subprocess.run([require("pdftotext"), "-layout", path, "-"], capture_output=True, text=True).stdout


def test_a_tables_pdf_has_its_rows_and_caption_and_names_stay_text(folder):
    names = ['<img src="x"/>', "<b>&amp;", "图"]
    bench.table(folder, dict(zip(names, ["walks", "count", "strong"], strict=True)), "x", out="t.pdf", quiet=True)
    text = pdf_text("t.pdf")
    rows = re.findall(r"^ *(\S.*?) +(0\.\d+) ±", text, re.M)
    means = [f"{noisy(MEANS[method], len(method)).mean():.3f}" for method in ("walks", "count", "strong")]
    assert rows == list(zip([*names[:2], "(U+56FE)"], means, strict=True))
    assert "standard deviation over 5 seeds" in " ".join(text.split())
    assert b"Helvetica" not in Path("t.pdf").read_bytes()


def test_a_long_pdf_repeats_its_header_and_loses_no_row():
    rows = [Row(cells(f"row-{at}", "word " * (2000 if at == 7 else 1))) for at in range(600)]
    Path("long.pdf").write_bytes(pdf.table(plain_table("Failures", {"Cell": "", "Cause": ""}, rows)))
    pages = pdf_text("long.pdf").split("\f")[:-1]
    assert len(pages) > 10 and all(re.search(r"Cell +Cause", page) for page in pages)
    assert list(map(int, re.findall(r"row-(\d+)", "".join(pages)))) == list(range(600))
    assert "".join(pages).count("word") == 2599


def test_a_page_has_its_figures_beside_it_and_drops_old_ones(folder):
    page = bench.page(folder, "docs/my results.md")
    pictures = re.findall(r"\]\((.+\.svg)\)", page.read_text())
    assert len(pictures) == 2 and all(Path("docs", name.replace("%20", " ")).exists() for name in pictures)
    bench.page(saved(results({("a", "x"): noisy(0.5, 0)})), page)
    assert len(list(Path("docs/my results").glob("*.svg"))) == 1


def test_a_users_own_files_are_never_replaced(folder):
    for name, write in {"paper.tex": bench.table, "README.md": bench.page}.items():
        Path(name).write_text("mine")
        with pytest.raises(bench.BenchError, match="not ours"):
            write(folder, out=name)
        assert Path(name).read_text() == "mine"
