"""Loading and cutting an edge list, against the least that one would do in pandas."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from measuring import compare

import bench


def write_events(path, count, prefix=""):
    rng = np.random.default_rng(0)
    ends = rng.integers(count // 10, size=(2, count))
    ends = [pc.binary_join_element_wise(prefix, pa.array(end).cast(pa.string()), "") for end in ends]
    table = pa.table({"source": ends[0], "target": ends[1], "time": rng.integers(10**9, 11 * 10**8, count)})
    pyarrow.csv.write_csv(table, path, pyarrow.csv.WriteOptions(quoting_header="none", quoting_style="none"))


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
        for count, repeats, prefix in ((100_000, 20, ""), (10_000_000, 1, ""), (10_000_000, 1, "user")):
            write_events(path := Path(folder) / "edges.csv", count, prefix)
            title = f"{count:,} events with ids such as {prefix}7, cut in 50, {repeats} times"
            compare(title, {"dyngraph-bench": ours, "pandas": plain}, path, repeats, quality="nodes")
