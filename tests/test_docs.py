"""Runs the manual's examples in order, as a reader would, in an empty folder."""

import os
import re
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from support import ROOT, write

# A block that follows "`NAME`:" is saved as that file. Other sh and python blocks are run.
BLOCK = re.compile(r"(?:`([\w.-]+\.\w+)`:\n\n)?^```(\w+)\n(.*?)^```", re.S | re.M)
RUNNERS = {"sh": ["bash", "-e"], "python": [sys.executable]}
# tests/samples/manual is the last release's, whose examples must keep running as they are.
MANUAL = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("tests/samples/manual/*.md"))]
PAGES = [page.relative_to(ROOT).as_posix() for page in MANUAL if BLOCK.search(page.read_text())]
# These need what a test cannot have: an install of their own, or Slurm.
LEFT_OUT = ("make run", "SLURMCluster")
ON_REAL_DATA = ("docs/datasets.md", "docs/leaderboard.md", "docs/reproduction.md")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return str(server.getsockname()[1])


def as_tested(code):
    """A test starts its servers on ports of its own, and only plans the long suites."""
    ports = {port: free_port() for port in re.findall(r"127\.0\.0\.1:(\d+)", code)}
    code = re.sub(r"\d+", lambda number: ports.get(number[0], number[0]), code)
    return re.sub(r"--suite (paper|leaderboard)", r"\g<0> --dry-run", code)


def execute(command, environment):
    """Whatever the example leaves running in the background ends with it."""
    with Path("printed.log").open("wb") as log:
        process = subprocess.Popen(command, stdout=log, stderr=log, env=environment, start_new_session=True)
        try:
            return process.wait(timeout=400)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


@pytest.mark.parametrize("page", PAGES)
def test_examples(page, request):
    if page in ON_REAL_DATA:
        request.getfixturevalue("mirror")
    if page == "README.md":
        write(".venv/bin/activate", "")
        write("edges.csv", "".join(f"{event % 11},{event * event % 13},{event // 20}\n" for event in range(80)))
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    ran = 0
    for name, language, code in BLOCK.findall((ROOT / page).read_text()):
        assert language in (*RUNNERS, "csv", "toml"), f"no {language} block is run"
        if name:
            Path(name).write_text(code)
        elif language in RUNNERS and not any(words in code for words in LEFT_OUT):
            status = execute([*RUNNERS[language], "-c", as_tested(code)], environment)
            assert status == 0, f"{code}\n{Path('printed.log').read_text()}"
            ran += 1
    assert ran


def test_the_manual_fits_in_ten_thousand_words():
    result_pages = ("leaderboard", "reproduction", "performance")
    pages = [ROOT / "README.md", *(page for page in ROOT.glob("docs/*.md") if page.stem not in result_pages)]
    assert sum(len(page.read_text().split()) for page in pages) <= 10_000


def test_links_lead_somewhere():
    for page in [ROOT / "README.md", *(ROOT / "docs").rglob("*.md")]:
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), f"{page.name}: {target}"
