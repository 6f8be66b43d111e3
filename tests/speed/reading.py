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


def ours(path):
    bench.load(pd.DataFrame({"source": [1, 2], "target": [2, 3], "time": [0, 1]}))
    return lambda: bench.load(path, snapshots=50), lambda graph: f"{len(graph.names):,}"


def plain(path):
    def load():
        events = pd.read_csv(path, dtype={"source": str, "target": str})
        events = events[events["source"] != events["target"]].sort_values(["time", "source", "target"])
        events["snapshot"] = pd.cut(events["time"], 50, labels=False)
        return pd.factorize(events[["source", "target"]].to_numpy().ravel())[1]

    return load, lambda names: f"{len(names):,}"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for count in (100_000, 10_000_000):
            write_events(path := Path(folder) / "edges.csv", count)
            compare(f"{count:,} events, cut in 50", {"dyngraph-bench": ours, "pandas": plain}, path, quality="nodes")
