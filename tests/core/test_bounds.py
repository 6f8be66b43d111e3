"""The cache stays within its bound, and a run within its machine."""

import os
import shutil
from contextlib import closing
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bench
from bench.core.evaluation import Cost
from bench.core.feed import Update
from bench.engine.workers import room
from bench.store import machine
from bench.store.cache import Cache, VectorsRecord
from bench.store.files import replacing
from bench.store.provenance import hardware
from support import TINY, adapter, run, write

pytestmark = pytest.mark.usefixtures("no_figures")


def store(cache, number, kilobytes):
    update = Update(1, np.zeros(1, int), np.full((1, 250 * kilobytes), number, np.float32))
    return cache.store_vectors(f"{number:032x}", [update], lambda: VectorsRecord(Cost([0.0], 0), hardware()))


def bytes_in(folder="cache"):
    return sum(path.stat().st_size for path in Path(folder).rglob("*") if path.is_file())


@given(st.lists(st.tuples(st.integers(0, 6), st.booleans()), max_size=20))
def test_the_least_recently_used_vectors_go_first(steps):
    shutil.rmtree("cache", ignore_errors=True)
    cache, kept = Cache(Path("cache"), 70_000), []  # room for three
    for time, (number, is_read) in enumerate(steps):
        found = cache.vectors(f"{number:032x}")
        assert (found is not None) == (number in kept)
        if found := found or (None if is_read else store(cache, number, 20)):
            found.close()
            kept = [*(other for other in kept if other != number), number][-3:]
            path = Path(f"cache/vectors/{number:032x}.npz")
            assert path.stat().st_mtime > 1e9
            os.utime(path, (time, time))  # a file system's clock is too coarse for these steps
        assert bytes_in() <= cache.bound


def test_what_a_run_is_using_outlasts_another_run_s_trimming():
    cache, graph = Cache(Path("cache"), 70_000), bench.load(TINY)
    with closing(store(cache, 1, 20)) as vectors, cache.sharing([graph]), replacing(Path("cache/vectors/x")) as file:
        file.write(b"half"), file.flush()
        abandoned = write("cache/vectors/.y.npz.0123abcd.part", "half")
        Cache(cache.root, 0).trim()
        assert cache.size("vectors") == (0, 0) and not abandoned.exists()
        assert next(vectors.updates()).vectors[0, 0] == 1 and cache.graph(graph.fingerprint)
    Cache(cache.root, 0).trim()
    assert [path.name for path in cache.root.glob("*/*")] == ["x"]


def test_vectors_too_large_to_keep_are_scored_and_exported_and_push_nothing_out(monkeypatch):
    monkeypatch.setenv("BENCH_CACHE_GIB", str(300_000 / 2**30))
    methods = [adapter("mine"), "./mine.py[dim=400]"]
    rows = run(methods, tasks="link-prediction", protocol="paper")
    assert set(rows["status"]) == {"ok"}
    assert len(pd.read_csv(bench.embed(methods[1], TINY, "z.csv")).columns) == 402
    assert Cache.default().size("vectors")[0] == 1 and bytes_in() <= 300_000
    assert set(run(methods, tasks="link-prediction", protocol="paper", dry_run=True)["status"]) == {"cached"}
    monkeypatch.setenv("BENCH_CACHE_GIB", "lots")
    with pytest.raises(bench.BenchError, match="BENCH_CACHE_GIB takes a number"):
        run("random")


@pytest.mark.parametrize("options", [{"seeds": 10**9}, {"seeds": 10**5, "tasks": None}, {"tune": 10**9}])
def test_too_large_a_run_is_refused_before_the_data_is_read(options):
    with pytest.raises(bench.BenchError, match=r"limit (is 100|of 10),000"):
        run("random", write("unreadable.csv", ""), **options)


@pytest.mark.parametrize(
    ("membership", "files"),
    [
        ("0::/\n", {"memory.max": 2**29}),
        ("0::/job/step\n", {"job/memory.max": 2**29, "job/step/memory.max": "max"}),
        ("3:cpu:/\n2:memory:/docker/abc\n0::/\n", {"memory/memory.limit_in_bytes": 2**29}),
        ("2:memory:/job\n", {"memory/memory.limit_in_bytes": 2**63, "memory/job/memory.limit_in_bytes": 2**29}),
    ],
)
def test_a_container_s_memory_limit_is_found(membership, files):
    assert machine.memory_gib(Path()) > 0.5
    write("proc/self/cgroup", membership)
    for name, limit in files.items():
        write(f"sys/fs/cgroup/{name}", f"{limit}\n")
    assert machine.memory_gib(Path()) == 0.5


@pytest.mark.parametrize(("cores", "gib", "workers"), [(2, 3.8, 2), (64, 3.8, 3), (64, 0.5, 1), (8, 500, 8)])
def test_as_many_workers_as_fit(cores, gib, workers, monkeypatch):
    monkeypatch.setattr(room, "cores", lambda: cores)
    monkeypatch.setattr(room, "free_gib", lambda: gib)
    assert room.default_workers() == workers


def test_jobs_wait_while_their_declared_memory_would_not_fit(monkeypatch):
    monkeypatch.setattr("bench.engine.workers.pool.free_gib", lambda: 1.5)
    method = adapter(
        "mine", "open('order', 'a').write('(' * (graph.index == 0) + ')' * (graph.index == 7)); time.sleep(0.05)"
    )
    write(method, Path(method).read_text().replace("@method", "@method(footprint=lambda nodes, values: 2**30)"))
    assert set(run(method, seeds=3, jobs=2)["status"]) == {"ok"}
    assert Path("order").read_text() == "()()()"


def test_a_job_that_outgrows_the_room_makes_way_and_runs_again_alone(monkeypatch):
    monkeypatch.setattr("bench.engine.workers.pool.free_gib", lambda: 0.6)
    # Both jobs take their memory and wait, until one is gone. So the run ends only if one makes way.
    body = """
        if not graph.index:
            open('pids', 'a').write(f'{os.getpid()} ')
            while len(pids := open('pids').read().split()) < 2:
                time.sleep(0.05)
            held = np.ones(2**25 + 2**23)
            while all(map(is_alive, pids)):
                time.sleep(0.05)
        """
    top = "import psutil\ndef is_alive(pid): return psutil.pid_exists(int(pid))"
    rows = run(adapter("mine", body, top), seeds=2, jobs=2, timeout=40)
    assert set(rows["status"]) == {"ok"} and len(Path("pids").read_text().split()) == 3
