import json
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pandas as pd
import pytest

from support import adapter, run, scores_of, wait_until, write


@pytest.fixture
def scheduler(monkeypatch):
    """A real scheduler and two workers on loopback, in folders of their own."""
    with ExitStack() as stack:

        def dask(folder, *arguments):
            Path(folder).mkdir()
            command = [sys.executable, "-m", "dask", *arguments, "--host", "127.0.0.1", "--no-dashboard"]
            command += ["--dashboard-address", "127.0.0.1:0", "--scheduler-file", str(Path("scheduler.json").resolve())]
            stack.callback(stack.enter_context(subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL)).kill)

        monkeypatch.setenv("BENCH_CACHE", "cache")  # relative, so that each process has another
        dask("scheduler", "scheduler", "--port", "0")
        wait_until(lambda: Path("scheduler.json").exists() and Path("scheduler.json").read_text().endswith("}"))
        for name in ("first", "second"):
            dask(name, "worker", "--nthreads", "1", "--no-nanny")
        yield json.loads(Path("scheduler.json").read_text())["address"]


def test_a_cluster_gives_the_local_scores_even_if_a_worker_is_killed(scheduler, monkeypatch):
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
