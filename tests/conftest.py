import os
from pathlib import Path

import pytest
from hypothesis import settings

# Set before numpy loads, so that tests in this process compute as a worker does.
os.environ.update(dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "TF_NUM_INTRAOP_THREADS"], "1"))
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")
MIRROR = os.environ.pop("BENCH_MIRROR", None) or os.environ.get("BENCH_TEST_MIRROR")
if MIRROR:
    os.environ["BENCH_TEST_MIRROR"] = MIRROR = str(Path(MIRROR).resolve())


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    """Each test has an empty working folder and an empty cache, and downloads nothing."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("BENCH_OFFLINE", "1")
    monkeypatch.setenv("BENCH_CACHE", str(tmp_path / "cache"))


@pytest.fixture
def mirror(monkeypatch):
    """The folder of real data that BENCH_MIRROR named."""
    if not MIRROR:
        pytest.skip("set BENCH_MIRROR to a folder of the real data")
    monkeypatch.setenv("BENCH_MIRROR", MIRROR)
    return Path(MIRROR)
