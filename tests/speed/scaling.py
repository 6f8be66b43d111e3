"""Time and memory of the paper's five methods on Ubuntu's first snapshots, and on ten times as much."""

import os
import tempfile

import numpy as np
import pandas as pd

import bench

METHODS = ["deepwalk", "node2vec", "dyngraph2vec-ae", "dyngraph2vec-aernn", "lstm-node2vec"]
# Subsampling thins Ubuntu's hubs, and not those of ten copies. Without it, the work grows as the graph does.
METHODS += ["deepwalk[subsample=0]", "node2vec[subsample=0]"]
SNAPSHOTS, SEEDS = 3, 3


def copies(graph, count):
    """`count` copies of the graph. A tenth of the edges lead into another copy, so that they mix."""
    rng, size = np.random.default_rng(0), len(graph.names)
    source, target = (np.tile(ends, count) for ends in list(graph.events)[:2])
    own = np.repeat(np.arange(count), len(graph.events.time))
    other = np.where(rng.random(len(own)) < 0.1, rng.integers(count, size=len(own)), own)
    time = np.tile(np.repeat(np.arange(len(graph)), np.diff(graph.bounds)), count)
    return pd.DataFrame({"source": source + size * own, "target": target + size * other, "time": time})


if __name__ == "__main__":
    start = bench.load("ubuntu").head(SNAPSHOTS)
    data = {"1x": copies(start, 1), "10x": copies(start, 10)}
    with tempfile.TemporaryDirectory() as folder:
        os.environ["BENCH_CACHE"] = folder
        rows = bench.run(METHODS, data, ["timing"], f"{folder}/out", seeds=SEEDS, jobs=1, baselines=False, quiet=True)
    for metric in ("seconds", "peak_mib"):
        table = rows[rows["metric"] == metric].pivot_table("value", "method", "dataset", "median")
        print(f"\n{metric}, median of {SEEDS}\n{table.assign(growth=table['10x'] / table['1x']).round(2)}")
