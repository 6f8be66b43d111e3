"""Running time and memory, as measured while the method ran."""

from collections.abc import Iterator, Mapping
from typing import Any

from bench import Evaluation, Metric, Score, task
from bench.core.evaluation import Cost
from bench.core.protocols import Protocol

from . import event_links


def _metrics(protocol: Protocol) -> list[Metric]:
    last_steps = [] if protocol.split else [Metric("seconds_4_steps", "seconds for the last 4 steps", digits=2)]
    return [Metric("seconds", digits=2), *last_steps, Metric("peak_mib", "peak MiB", digits=0)]


def _describe(protocol: Protocol, values: Mapping[str, Any]) -> str:
    return (
        "Time is spent in the method alone, on one thread, after an untimed toy stream has paid for imports and "
        "compilation. Memory is the peak above the job's starting level."
    ) + (" An event method's time covers its training and the test's questions." if protocol.split else "")


def _event_cost(evaluation: Evaluation) -> Cost:
    """What the protocol's own test takes. The method runs for it unless it just has."""
    rules = event_links.Rules()
    stops = tuple(event_links.stops_of(evaluation, rules).tolist())
    if stops not in evaluation.passes:
        list(event_links.scores(evaluation, rules))
    return evaluation.passes[stops]


@task(
    title="Running time", takes="both", metrics=_metrics, lower_is_better=True, measures_cost=True, describe=_describe
)
def timing(evaluation: Evaluation) -> Iterator[Score]:
    """Seconds on one thread, for the stream and for its last 4 snapshots, and peak memory."""
    seconds, peak_mib = evaluation.cost or _event_cost(evaluation)
    yield Score(None, "seconds", sum(seconds))
    if not evaluation.protocol.split:
        yield Score(None, "seconds_4_steps", sum(seconds[-4:]))
    yield Score(None, "peak_mib", peak_mib)
