"""Small builders that the tests share."""

import gc
import subprocess
import sys
import textwrap
import time
import types
from pathlib import Path

import networkx as nx
import numpy as np

import bench
from bench.core.feed import Feed, matrices, snapshots_of
from bench.core.parameters import arguments
from bench.core.plugins import Method
from bench.core.protocols import PAPER
from bench.discovery.registry import choose_one, registered

ROOT = Path(__file__).parent.parent
BENCH = [sys.executable, "-P", "-m", "bench"]
EVENT_METHODS = [name for name, entry in registered(Method).items() if entry.plugin.takes != "snapshots"]
METHODS = [name for name, entry in registered(Method).items() if entry.plugin.takes != "events"]
EMBEDDERS = [name for name in METHODS if registered(Method)[name].plugin.kind.has_vectors]
TINY = "sbm[nodes=40,snapshots=8,degree=6]"


def stream(*snapshots, **options):
    """A graph from strings such as "a-b b-c", one per snapshot."""
    kind = nx.DiGraph if options.get("directed") or options.get("bipartite") else nx.Graph
    return bench.load([kind([edge.split("-") for edge in edges.split()]) for edges in snapshots], **options)


def feed(method, rng=0):
    choice = choose_one(Method, method)
    return Feed(choice.plugin, choice.values(), np.random.default_rng(rng))


def vectors(method, graph, seed=0):
    return [matrix.copy() for matrix in matrices(feed(method, seed).updates(snapshots_of(graph)))]


def evaluate(task, method, graph, protocol=PAPER, seed=0, **parameters):
    """A task's scores as {metric: {snapshot: value}}, computed in this process."""
    choice, scores = choose_one(Method, method), {}
    graph = task.stream(protocol.stream(graph), seed, protocol, parameters)
    evaluation = bench.Evaluation.of(choice.plugin, choice.values(), graph, seed, protocol)
    for item in task(evaluation, **arguments(task.function, 1, parameters)):
        if isinstance(item, bench.Score):
            scores.setdefault(item.metric, {})[item.snapshot] = item.value
    return scores


def write(name, text):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
    return path


def adapter(name, body="pass", top=""):
    """Writes NAME.py, which runs `body` at each snapshot of the real stream and then answers randomly."""
    lines = textwrap.indent(textwrap.dedent(body).strip(), " " * 12)
    write(
        f"{name}.py",
        f"import os, subprocess, sys, time\nimport numpy as np\nfrom bench import method\n{top}\n"
        f"@method\ndef {name}(snapshots, rng, *, dim: int = 4):\n    for graph in snapshots:\n"
        f"        if graph.num_nodes > 24:  # not the warm-up\n{lines}\n"
        "        yield rng.normal(size=(len(graph.active), dim))\n",
    )
    return f"./{name}.py"


def cli(*arguments, **options):
    return subprocess.run([*BENCH, *map(str, arguments)], capture_output=True, text=True, check=False, **options)


def run(methods, datasets=TINY, tasks="timing", **options):
    return bench.run(methods, datasets, tasks, **{"baselines": False, "quiet": True, "jobs": 1} | options)


def scores_of(rows):
    """The rows that must repeat exactly: all but time and memory."""
    return rows[rows["task"] != "timing"].reset_index(drop=True)


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited too long"
        time.sleep(0.05)


def leads_to_a_graph(*things):
    """Whether a whole graph can be reached from these objects, other than through a module's globals."""
    waiting, seen = list(things), {}
    while waiting:
        thing = waiting.pop()
        if isinstance(thing, bench.TemporalGraph):
            return True
        if seen.get(id(thing)) is None and not isinstance(thing, type | types.ModuleType):
            seen[id(thing)] = [thing]
            waiting += (thing.__closure__ or ()) if isinstance(thing, types.FunctionType) else gc.get_referents(thing)
    return False
