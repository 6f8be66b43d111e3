"""Wall time of every method, task, reader, writer and report: the command beside its Python call.

Inputs are generated, in a small and a large size, and every call starts from an empty cache.
"""

import contextlib
import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd

import bench
from bench.core.block_model import block_model
from bench.core.plugins import Method, Task
from bench.discovery.registry import registered

SNAPSHOTS = 4
NODES, EVENTS = (300, 10_000), (10_000, 1_000_000)


def seconds(call):
    with tempfile.TemporaryDirectory() as cache:
        os.environ["BENCH_CACHE"] = cache
        start = time.perf_counter()
        call()
        return time.perf_counter() - start


def command(words):
    subprocess.run([sys.executable, "-m", "bench", *shlex.split(words)], check=True, capture_output=True)


def runs(nodes):
    """A title, a command's words and the Python call, for each path that takes a graph."""
    graph = block_model(nodes, SNAPSHOTS, degree=6, seed=11)
    pd.DataFrame(list(graph.events)[:3], ["source", "target", "time"]).T.to_csv("edges.csv", index=False)
    pd.Series(graph.labels_at(0), name="label").rename_axis("node").to_csv("labels.csv")
    flags = f"-d edges.csv --snapshots {SNAPSHOTS} --labels labels.csv"
    options = {"snapshots": SNAPSHOTS, "labels": "labels.csv"}

    def run(method, task, out="results"):
        call = partial(bench.run, method, "edges.csv", task, out, baselines=False, quiet=True, **options)
        return f"{method}, {task}", f"run -m {method} -t {task} --out {out} --no-baselines {flags}", call

    for out in ("z.csv", "z.npz", "z.txt"):
        call = partial(bench.embed, "random", "edges.csv", out, **options)
        yield f"embed random to {out}", f"embed -m random --out {out} {flags}", call
    for threads in (1, 2):
        call = partial(bench.embed, "node2vec", "edges.csv", "z.npz", threads=threads, **options)
        yield f"embed node2vec, {threads} threads", f"embed -m node2vec --out z.npz --threads {threads} {flags}", call
    for method in [*registered(Method), "z.csv", "z.npz"]:
        yield run(method, "anomaly" if method == "degree-jump" else "link-prediction", "alone")
        shutil.rmtree("alone")
    for task in registered(Task):
        yield run("fading-rp", task)
    yield "report", "report results --out again", partial(bench.report, "results", out="anew", quiet=True)


def readers(count):
    rng = np.random.default_rng(11)
    source, target = rng.integers(count // 10, size=(2, count))
    events = pd.DataFrame({"source": source, "target": target, "time": rng.integers(10**9, 11 * 10**8, count)})
    for name in ("edges.csv", "edges.csv.gz", "edges.zip"):
        events.to_csv(name, index=False)
    events.to_parquet("edges.parquet")
    dated = events.assign(source=[f"Doe, {node}" for node in source], time=pd.to_datetime(events["time"], unit="s"))
    dated.to_csv("quoted-iso-dates.csv", index=False)
    dated.to_csv("day-first-dates.csv", sep=";", index=False, date_format="%d/%m/%Y %H:%M")
    periods = [events[["source", "target"]][index::SNAPSHOTS] for index in range(SNAPSHOTS)]
    Path("folder").mkdir()
    for index, period in enumerate(periods):
        period.to_csv(f"folder/{index}.txt", sep=" ", index=False, header=False)
    shutil.make_archive("folder", "gztar", "folder")
    for name in sorted(map(str, Path().iterdir())):
        yield f"read {name}", f"inspect {name}", partial(bench.load, name)
    with Path("dump.jsonl").open("w") as dump:
        for authors in events.astype(str).itertuples(index=False):
            paper = {"authors": authors[:2], "year": 2000 + int(authors[2]) % 18, "venue": "KDD"}
            print(json.dumps(paper), file=dump)
    yield "read an AMiner dump", "inspect dblp[source=dump.jsonl]", partial(bench.load, "dblp[source=dump.jsonl]")
    graphs = list(map(nx.from_pandas_edgelist, periods))
    matrices = list(map(nx.to_scipy_sparse_array, graphs))
    for title, data in {"a DataFrame": events, "networkx graphs": graphs, "scipy matrices": matrices}.items():
        yield f"read {title}", None, partial(bench.load, data)


def measure(paths, size, unit):
    print(f"\n{size:,} {unit}\ncommand Python", flush=True)
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for title, words, call in paths(size):
            typed = f"{seconds(partial(command, words)):7.2f}" if words else " " * 7
            print(f"{typed}{seconds(call):7.2f}  {title}", flush=True)


if __name__ == "__main__":
    for count in EVENTS:
        measure(readers, count, "events")
    for nodes in NODES:
        measure(runs, nodes, f"nodes in {SNAPSHOTS} snapshots")
