"""No fault may cost more than the cell that it hit."""

import errno
import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pandas as pd
import psutil
import pytest

from bench.engine.jobs import failure
from bench.store.cache import Cache
from support import BENCH, TINY, adapter, cli, run, scores_of, wait_until

CHILD = (
    "open('pids', 'a').write(f'{os.getpid()} {subprocess.Popen([\"sleep\", \"300\"], start_new_session=%s).pid} ')\n"
)


def noted_processes_are_gone():
    def gone(pid):
        try:
            return psutil.Process(int(pid)).status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    return all(map(gone, Path("pids").read_text().split()))


@contextmanager
def started(*arguments):
    """A run that ends with the block. It hears Ctrl-C even if the tests began as a background job, which ignores it."""
    command = [*BENCH, "run", "-d", TINY, "--no-baselines", *arguments]
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        signal.signal(signal.SIGINT, before)
        try:
            yield process
        finally:
            process.kill()


@pytest.mark.parametrize(
    ("body", "limits", "status", "cause", "log"),
    [
        ("print('so far'); time.sleep(300)", {"timeout": 8}, "timeout", "8 s", "so far"),
        ("import ctypes; ctypes.string_at(0)", {}, "failed", "SIGSEGV", "bad.py"),
        ("print('bye'); os._exit(3)", {}, "failed", "status 3", "bye"),
        ("print('bye'); sys.exit(0)", {}, "failed", "status 0", "bye"),
        ("print('big'); x = np.ones(2**27); time.sleep(300)", {"memory": 0.7}, "out-of-memory", "0.7 GiB", "big"),
        ("yield np.full((graph.num_nodes, dim), np.nan)", {}, "failed", "NaN", "NotFinite"),
        ("while True: print('x' * 100_000)", {}, "failed", "64 MiB", "xxx"),
        ("1 / 0", {}, "failed", "bad.py, line 10: ZeroDivisionError", "1 / 0"),
    ],
)
def test_a_bad_adapter_fails_alone_with_its_cause_its_log_and_its_children(body, limits, status, cause, log):
    rows = run([adapter("bad", CHILD % False + body), adapter("good")], **limits).set_index("method")
    assert rows.loc["bad", "status"] == status
    assert cause in rows.loc["bad", "detail"]
    assert set(rows.loc["good", "status"]) == {"ok"}
    (kept,) = Path("results/logs").iterdir()
    assert log in kept.read_text() and kept.stat().st_size <= 2**16
    wait_until(noted_processes_are_gone, 5)


def test_a_failed_cell_exits_1_and_is_tried_again():
    arguments = ("run", "-m", adapter("flaky", "open('mended')"), "-d", TINY, "-t", "timing")
    first = cli(*arguments)
    assert first.returncode == 1
    assert "flaky.py, line 9: FileNotFoundError" in first.stderr
    assert "FileNotFoundError" in Path("results/report.html").read_text()
    Path("mended").touch()
    assert cli(*arguments).returncode == 0


def test_debug_raises_in_this_process():
    with pytest.raises(ZeroDivisionError):
        run(adapter("bad", "1 / 0"), debug=True)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_no_process_outlives_a_stopped_run(stop):
    slow = adapter("slow", CHILD % True + "open('hung', 'w'); sum(range(10**12))")
    with started("-m", "random", "-m", slow, "-t", "timing", "--jobs", "1") as process:
        wait_until(Path("hung").exists)
        process.send_signal(stop)
        process.wait(30)
    wait_until(noted_processes_are_gone, 10)
    assert run("random", dry_run=True)["status"].tolist() == ["cached"]
    if stop == signal.SIGINT:
        assert process.returncode == 130
        assert set(pd.read_csv("results/results.csv")["method"]) == {"random"}
        assert "random" in Path("results/report.html").read_text()


def test_killed_runs_resume_to_the_same_scores_without_repeating_a_finished_job(monkeypatch):
    method = adapter("mine", "time.sleep(0.02); graph.index or open('starts', 'a').write('.')")
    arguments = ("-m", method, "-t", "link-prediction", "--seeds", "10", "--jobs", "1")
    for finished in (1, 4, 7):
        with started(*arguments) as process:
            wait_until(lambda finished=finished: len(list(Path("cache").glob("vectors/*.npz"))) >= finished)
            process.kill()
    resumed = run(method, tasks="link-prediction", seeds=10)
    assert len(Path("starts").read_text()) <= 10 + 3  # at most the job in flight at each kill
    monkeypatch.setenv("BENCH_CACHE", "clean")
    pd.testing.assert_frame_equal(
        scores_of(resumed), scores_of(run(method, tasks="link-prediction", seeds=10, out="other"))
    )


def test_two_runs_share_a_cache_and_a_folder():
    one, two = (started("-m", "random", "-m", adapter(name), "-t", "timing", "--seeds", "5") for name in ("one", "two"))
    with one as first, two as second:
        assert [first.wait(120), second.wait(120)] == [0, 0]
    assert len(pd.read_csv("results/results.csv").groupby(["method", "seed"])) == 15


def test_a_full_disk_is_named_and_leaves_nothing_half_written(monkeypatch, capsys):
    import bench.cli

    def full(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    assert "disk is full" in failure(OSError(errno.ENOSPC, "")).detail
    monkeypatch.setattr("numpy.savez", full)
    monkeypatch.setattr("signal.signal", lambda *_: None)
    monkeypatch.setattr("sys.argv", ["bench", "run", "-m", "random", "-d", TINY])
    with pytest.raises(SystemExit, match="1"):
        bench.cli.main()
    assert "The disk is full" in capsys.readouterr().err
    assert Cache.default().size("graphs") == (0, 0)
