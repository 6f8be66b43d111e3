"""A benchmark harness for dynamic graph embedding."""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .api.checks import check
    from .api.embedding import embed
    from .api.excerpts import page, table
    from .api.predicting import predict
    from .api.reporting import report
    from .api.running import run
    from .core.alignment import align
    from .core.decorators import dataset, method, task
    from .core.errors import BenchError, NotApplicable
    from .core.evaluation import Evaluation
    from .core.event_stream import EventStream
    from .core.events import Events
    from .core.graph import Snapshot, TemporalGraph
    from .core.outcomes import Score
    from .core.plugins import Metric
    from .discovery.loading import load
    from .discovery.programs import program

# In a checkout, `methods`, `datasets`, `tasks` and `reports` sit beside this package.
_root = Path(__file__).parent.parent
if (_root / "pyproject.toml").is_file():
    __path__.append(str(_root))

# Names load on first use, so that `bench --help` does not wait for pandas.
_HOMES = {
    "check": "api.checks",
    "embed": "api.embedding",
    "page": "api.excerpts",
    "predict": "api.predicting",
    "report": "api.reporting",
    "table": "api.excerpts",
    "run": "api.running",
    "align": "core.alignment",
    "dataset": "core.decorators",
    "method": "core.decorators",
    "task": "core.decorators",
    "BenchError": "core.errors",
    "NotApplicable": "core.errors",
    "Evaluation": "core.evaluation",
    "EventStream": "core.event_stream",
    "Events": "core.events",
    "Snapshot": "core.graph",
    "TemporalGraph": "core.graph",
    "Score": "core.outcomes",
    "Metric": "core.plugins",
    "load": "discovery.loading",
    "program": "discovery.programs",
}
__all__ = [
    "BenchError",
    "Evaluation",
    "EventStream",
    "Events",
    "Metric",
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
    "page",
    "predict",
    "program",
    "report",
    "run",
    "table",
    "task",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'bench' has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
