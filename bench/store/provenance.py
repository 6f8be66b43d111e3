"""The hardware and library versions that a result came from. No user or host name is recorded."""

import importlib.metadata
import platform
import re
from functools import cache
from pathlib import Path

from bench.core.outcomes import Hardware

from .machine import cores, memory_gib

_LIBRARIES = [
    "dyngraph-bench",
    "numpy",
    "scipy",
    "numba",
    "scikit-learn",
    "pandas",
    "gensim",
    "torch",
    "tensorflow",
    "tensorflow-cpu",
    "optuna",
]


@cache
def hardware() -> Hardware:
    table = Path("/proc/cpuinfo")
    fields = dict(re.findall(r"^([\w ]+?)\s*: (.*)$", table.read_text() if table.exists() else "", re.M))
    processor = fields.get("model name") or platform.processor() or platform.machine()
    if "cpu family" in fields:  # virtual machines report one name for many generations
        processor += f" (family {fields['cpu family']}, model {fields['model']})"
    return Hardware(processor, cores(), round(memory_gib()), f"{platform.system()} {platform.machine()}")


@cache
def versions() -> dict[str, str]:
    found = {"python": platform.python_version()}
    for name in _LIBRARIES:
        for package in importlib.metadata.distributions(name=name):
            found.setdefault(name, package.version)
    return found
