import json
import os
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pandas as pd
import pytest

from support import TINY, adapter, cli, run, scores_of, wait_until, write


@pytest.fixture
def cluster(monkeypatch):
    """Starts a real scheduler and workers on loopback, in folders of their own, and gives the address."""
    with ExitStack() as stack:

        def dask(folder, *arguments):
            Path(folder).mkdir()
            command = [sys.executable, "-m", "dask", *arguments, "--host", "127.0.0.1", "--no-dashboard"]
            command += ["--dashboard-address", "127.0.0.1:0", "--scheduler-file", str(Path("scheduler.json").resolve())]
            stack.callback(stack.enter_context(subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL)).kill)

        def start(workers, *options):
            dask("scheduler", "scheduler", "--port", "0")
            wait_until(lambda: Path("scheduler.json").exists() and Path("scheduler.json").read_text().endswith("}"))
            for number in range(workers):
                dask(f"worker-{number}", "worker", "--nthreads", "1", "--no-nanny", *options)
            return json.loads(Path("scheduler.json").read_text())["address"]

        monkeypatch.setenv("BENCH_CACHE", "cache")  # relative, so that each process has another
        yield start


def test_a_cluster_gives_the_local_scores_even_if_a_worker_is_killed(cluster, monkeypatch):
    scheduler = cluster(2)
    write("helper.py", "PAUSE = 0.02\n")
    here = Path.cwd()
    # On the cluster, the first job to get this far deletes the adapter's files and kills its own Dask worker.
    method = adapter(
        "mine",
        f"""
        from helper import PAUSE
        time.sleep(PAUSE)
        if graph.index == 3 and os.getcwd() != {str(here)!r} and os.path.exists({str(here / "helper.py")!r}):
            os.rename({str(here / "helper.py")!r}, {str(here / "killed")!r})
            os.remove({str(here / "mine.py")!r})
            os.kill(os.getppid(), 9)
        """,
    )
    arguments = {"methods": [method, "fading-rp", "recency"], "tasks": ["link-prediction", "timing"], "seeds": 2}
    local = run(**arguments, out="local")
    monkeypatch.setenv("BENCH_CACHE", "empty")
    remote = run(**arguments, out="remote", scheduler=scheduler)
    assert Path("killed").exists()
    assert set(remote.query("method != 'recency'")["status"]) == {"ok"}
    pd.testing.assert_frame_equal(scores_of(remote), scores_of(local))


def test_a_job_is_safe_from_other_parsing_in_its_dask_worker(cluster):
    # Python 3.11.7 fails a parse that another interrupts, as a thread may whenever garbage is collected.
    interrupting = write(
        "interrupting.py",
        """
        import ast, gc, threading

        def interrupt(*_):
            if threading.current_thread().name.startswith("Dask-Default"):
                ast.parse("0")

        gc.callbacks.append(interrupt)
        """,
    )
    scheduler = cluster(1, "--preload", str(interrupting.resolve()))
    assert set(run("edgebank", tasks="link-prediction", scheduler=scheduler)["status"]) == {"ok"}


@pytest.mark.parametrize(("theirs", "status"), [("1.0+cpu", 0), ("2.0", 1)])
def test_a_cluster_worker_must_have_the_same_libraries(cluster, monkeypatch, theirs, status):
    def install(version):
        site = f"{version}/site-packages"
        write(f"{site}/tiny.py", "")
        write(f"{site}/tiny-{version}.dist-info/METADATA", f"Name: tiny\nVersion: {version}\n")
        write(f"{site}/tiny-{version}.dist-info/RECORD", "tiny.py,,\n")
        monkeypatch.setenv("PYTHONPATH", str(Path(site).resolve()), prepend=os.pathsep)

    install(theirs)
    scheduler = cluster(1)
    install("1.0")
    done = cli("run", "-m", adapter("mine", top="import tiny"), "-d", TINY, "-t", "timing", "--scheduler", scheduler)
    assert done.returncode == status
    assert ("another version of tiny" in done.stderr) == bool(status)
