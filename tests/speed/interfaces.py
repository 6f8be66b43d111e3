"""Wall time of each command beside its Python call, on a small and a large generated file, from an empty cache."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pandas as pd

import bench
from bench.planted import planted


def write_problem(folder, nodes):
    graph = planted(nodes, snapshots=6, degree=6, seed=11)
    events = pd.DataFrame({"source": graph.events.source, "target": graph.events.target, "time": graph.events.time})
    events.to_csv(folder / "edges.csv", index=False)
    pd.Series(graph.labels_at(0), name="label").rename_axis("node").to_csv(folder / "labels.csv")


def seconds(call):
    with tempfile.TemporaryDirectory() as cache:
        os.environ["BENCH_CACHE"] = cache
        start = time.perf_counter()
        call()
        return time.perf_counter() - start


def command(line):
    return lambda: subprocess.run([sys.executable, "-m", "bench", *line.split()], check=True, capture_output=True)


def paths():
    flags, options = "--snapshots 6 --labels labels.csv", {"snapshots": 6, "labels": "labels.csv"}
    yield f"inspect edges.csv {flags}", lambda: bench.load("edges.csv", **options)
    for task in ("link-prediction", "anomaly", "node-classification"):
        yield (
            f"run -m fading-rp -d edges.csv -t {task} {flags}",
            lambda task=task: bench.run("fading-rp", "edges.csv", task, quiet=True, **options),
        )
    yield "report results", lambda: bench.report("results", out="again", quiet=True)
    for threads in (1, 2):
        yield (
            f"embed -m node2vec -d edges.csv --out z.csv --threads {threads} {flags}",
            lambda threads=threads: bench.embed("node2vec", "edges.csv", "z.csv", threads=threads, **options),
        )


if __name__ == "__main__":
    for nodes in (300, 10_000):
        with tempfile.TemporaryDirectory() as folder:
            write_problem(Path(folder), nodes)
            os.chdir(folder)
            print(f"\n{nodes:,} nodes, 6 snapshots: seconds on the command line and in Python")
            for line, call in paths():
                print(
                    f"{seconds(command(line)):7.2f}{seconds(call):7.2f}  bench {line.partition(' --snap')[0]}",
                    flush=True,
                )
