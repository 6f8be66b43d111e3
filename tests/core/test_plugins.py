"""Declaring plugins, and what their cache keys cover."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import bench
from support import METHODS, ROOT, run, write


def plain(snapshots, rng, *, dim=2):
    yield


@pytest.mark.parametrize(
    ("decorator", "options", "message"),
    [
        (bench.method, {"refuses": "directed"}, "Did you mean refuses=['directed']?"),
        (bench.method, {"refuses": ["directd"]}, "Did you mean 'directed'?"),
        (bench.method, {"basline": True}, "Did you mean 'baseline'?"),
        (bench.method, {"baseline": "no"}, "True or False"),
        (bench.method, {"search": {"dimm": [1, 2]}}, "Did you mean 'dim'?"),
        (bench.method, {"search": {"dim": (1, 2, 3)}}, "(low, high)"),
        (bench.method, {"files": "weights.npy"}, "a list of paths"),
        (bench.task, {"metrics": "drift"}, "Did you mean metrics=['drift']?"),
        (bench.task, {"metrics": []}, "a list of names"),
        (bench.task, {"prepare": "stars"}, "a function"),
        (bench.dataset, {"license": "CC0"}, "Did you mean 'licence'?"),
    ],
)
def test_a_wrong_option_is_refused_where_it_is_declared(decorator, options, message):
    with pytest.raises(bench.BenchError) as caught:
        decorator(**options)(plain)
    assert message in str(caught.value)


def test_a_method_must_score_a_task_that_exists():
    with pytest.raises(bench.BenchError, match="Did you mean 'link-prediction'"):
        run(bench.method(plain, scores="link_prediction"))


def test_a_key_covers_the_code_that_runs_and_no_wording():
    for folder in ("bench", "methods", "datasets", "tasks", "reports"):
        shutil.copytree(ROOT / folder, Path("copy", folder), ignore=shutil.ignore_patterns("__pycache__"))
    write("copy/pyproject.toml", "")
    script = (
        "import json; from bench.core.plugins import Method; from bench.discovery.registry import registered\n"
        "print(json.dumps({name: entry.version for name, entry in registered(Method).items()}))"
    )

    def versions():
        environment = os.environ | {"PYTHONPATH": "copy", "PYTHONDONTWRITEBYTECODE": "1"}
        return json.loads(subprocess.check_output([sys.executable, "-P", "-c", script], env=environment))

    def changed_by(*edits):
        before = versions()
        for name, old, new in edits:
            path = Path("copy/methods", name)
            assert old in path.read_text()
            path.write_text(path.read_text().replace(old, new, 1))
        return {name for name, version in versions().items() if version != before[name]}

    assert not changed_by(
        ("blocks/citations.py", "2016", "2017"),
        ("blocks/vectors.py", "import numpy", "# A comment.\nimport numpy"),
        ("node2vec.py", "Skip-gram on", "Word2vec on"),
    )
    assert changed_by(("node2vec.py", "rng), rng)", "rng), rng) * 2")) == {"node2vec"}
    walkers = {name for name in METHODS if "node2vec" in name} | {"deepwalk", "ctdne"}
    assert changed_by(("blocks/skipgram/kernel.py", "_AHEAD = 2", "_AHEAD = 3")) == walkers
