"""Loading and cutting an edge list, against the least that one would do in pandas."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
from measuring import compare

import bench


def write_events(path, count):
    rng = np.random.default_rng(0)
    ends = rng.integers(count // 10, size=(2, count))
    table = pa.table({"source": ends[0], "target": ends[1], "time": rng.integers(10**9, 11 * 10**8, count)})
    pyarrow.csv.write_csv(table, path, pyarrow.csv.WriteOptions(quoting_header="none"))


def repeated(load, count):
    return lambda: [load() for _ in range(count)][-1]


def ours(path, repeats):
    bench.load(path.with_name("warm-up.csv"))
    return repeated(lambda: bench.load(path, snapshots=50), repeats), lambda graph: f"{len(graph.names):,}"


def plain(path, repeats):
    def load(path=path):
        events = pd.read_csv(path, dtype={"source": str, "target": str})
        events = events[events["source"] != events["target"]].sort_values(["time", "source", "target"])
        events["snapshot"] = pd.cut(events["time"], 50, labels=False)
        return pd.factorize(events[["source", "target"]].to_numpy().ravel())[1]

    load(path.with_name("warm-up.csv"))
    return repeated(load, repeats), lambda names: f"{len(names):,}"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        write_events(Path(folder) / "warm-up.csv", 100)
        for count, repeats in ((100_000, 20), (10_000_000, 1)):
            write_events(path := Path(folder) / "edges.csv", count)
            title = f"{count:,} events, cut in 50, {repeats} times"
            compare(title, {"dyngraph-bench": ours, "pandas": plain}, path, repeats, quality="nodes")
