"""Runs the manual's examples in order, as a reader would, in an empty folder."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from support import ROOT

# A block that follows "`NAME`:" is saved as that file. Other sh and python blocks are run.
BLOCK = re.compile(r"(?:`([\w.-]+\.\w+)`:\n\n)?^```(\w+)\n(.*?)^```", re.S | re.M)


PAGES = [
    f"docs/{name}.md" for name in ("your-method", "your-data", "extending", "event-methods", "predicting", "results")
]
# The manual of the last release, whose examples must keep running as they are.
PAGES += [f"tests/samples/manual/{path.name}" for path in sorted((ROOT / "tests/samples/manual").iterdir())]


@pytest.mark.parametrize("page", PAGES)
def test_examples(page):
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    runners, ran = {"sh": ["bash", "-e"], "python": [sys.executable]}, 0
    for name, language, code in BLOCK.findall((ROOT / page).read_text()):
        if name:
            Path(name).write_text(code)
        elif language in runners:
            done = subprocess.run(
                [*runners[language], "-c", code], capture_output=True, text=True, env=environment, check=False
            )
            assert done.returncode == 0, f"{code}\n{done.stdout}\n{done.stderr}"
            ran += 1
    assert ran


def test_links_lead_somewhere():
    for page in [ROOT / "README.md", *(ROOT / "docs").rglob("*.md")]:
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), f"{page.name}: {target}"
