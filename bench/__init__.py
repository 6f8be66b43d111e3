"""A benchmark harness for dynamic graph embedding."""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .alignment import align
    from .checks import check
    from .embedding import embed
    from .errors import BenchError, NotApplicable
    from .evaluation import Evaluation, Score
    from .graph import Snapshot, TemporalGraph
    from .loading import load
    from .plugins import dataset, method, task
    from .programs import program
    from .runner import report, run

# In a checkout, `methods`, `datasets`, `tasks` and `reports` sit beside this package.
_root = Path(__file__).parent.parent
if (_root / "pyproject.toml").is_file():
    __path__.append(str(_root))

# Names load on first use, so that `bench --help` does not wait for pandas.
_HOMES = {
    "align": "alignment",
    "check": "checks",
    "embed": "embedding",
    "BenchError": "errors",
    "NotApplicable": "errors",
    "Evaluation": "evaluation",
    "Score": "evaluation",
    "Snapshot": "graph",
    "TemporalGraph": "graph",
    "load": "loading",
    "dataset": "plugins",
    "method": "plugins",
    "task": "plugins",
    "program": "programs",
    "report": "runner",
    "run": "runner",
}
__all__ = [
    "BenchError",
    "Evaluation",
    "NotApplicable",
    "Score",
    "Snapshot",
    "TemporalGraph",
    "align",
    "check",
    "dataset",
    "embed",
    "load",
    "method",
    "program",
    "report",
    "run",
    "task",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'bench' has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
