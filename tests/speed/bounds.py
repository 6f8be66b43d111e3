"""The cache's size while vectors outgrow its bound, and how soon too large a run is refused."""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd

BOUND_GIB = 0.25
BENCH = [sys.executable, "-P", "-m", "bench", "run", "--no-baselines", "--jobs", "1", "-m", "fading-rp", "-t", "timing"]


def size_mib(folder):
    total = 0
    for path in folder.rglob("*.*"):
        with suppress(FileNotFoundError):
            total += path.stat().st_size
    return total / 2**20


def watched(folder, *arguments):
    """The run's exit status, its seconds and the most that the cache held."""
    environment = os.environ | {"BENCH_CACHE": str(folder / "cache"), "BENCH_CACHE_GIB": str(BOUND_GIB)}
    start, peak = time.perf_counter(), 0
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([*BENCH, *arguments], cwd=folder, env=environment, **quiet) as process:
        while process.poll() is None:
            peak = max(peak, size_mib(folder / "cache"))
            time.sleep(0.02)
    return f"exit {process.returncode}, {time.perf_counter() - start:5.1f} s, cache at most {peak:4.0f} MiB"


if __name__ == "__main__":
    print(f"\nfading-rp on a cumulative stream with 500 new nodes a snapshot, bound {BOUND_GIB * 1024:.0f} MiB")
    with tempfile.TemporaryDirectory() as name:
        for snapshots, seeds in ((10, 1), (25, 5), (100, 1)):
            step = np.repeat(np.arange(snapshots), 1000)
            source, target = np.random.default_rng(0).integers(500, size=(2, len(step))) + 500 * step
            file = Path(name, f"stream-{snapshots}.csv")
            pd.DataFrame({"source": source, "target": target, "time": step}).to_csv(file, index=False)
            options = ("-d", file, "--snapshots", "each", "--cumulative", "--seeds", str(seeds))
            print(f"{snapshots:4} snapshots, {seeds} seeds: {watched(Path(name), *options)}", flush=True)
        print(f"--seeds 1000000000:      {watched(Path(name), '-d', 'sbm', '--seeds', '1000000000')}")
