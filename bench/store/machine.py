"""The cores and memory that this process may use, which in a container or a batch job are not the machine's."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

# By controller: its folder and its file. Version 2 of cgroups names no controller.
_MEMORY_LIMITS = {"": ("", "memory.max"), "memory": ("memory", "memory.limit_in_bytes")}


def cores() -> int:
    from joblib import cpu_count

    return cpu_count()


def _cgroup_limits(root: Path) -> Iterator[int]:
    """Those of this process's group and of each group above it."""
    membership = root / "proc/self/cgroup"
    for line in membership.read_text().splitlines() if membership.exists() else ():
        _, controllers, group = line.split(":", 2)
        for controller in _MEMORY_LIMITS.keys() & controllers.split(","):
            mount, name = _MEMORY_LIMITS[controller]
            below = Path(group.lstrip("/"))
            for folder in (below, *below.parents):
                with suppress(OSError, ValueError):  # a group may be hidden, or have the limit "max"
                    yield int((root / "sys/fs/cgroup" / mount / folder / name).read_text())


def memory_gib(root: Path = Path("/")) -> float:
    return min([psutil.virtual_memory().total, *_cgroup_limits(root)]) / 2**30


def free_gib() -> float:
    """What is left for workers."""
    ours = psutil.Process().memory_info().rss / 2**30
    return min(memory_gib() - ours, psutil.virtual_memory().available / 2**30)
