"""Running time and memory, as measured while the method ran."""

from collections.abc import Iterator, Mapping
from typing import Any

from bench import Evaluation, Metric, Score, task
from bench.core.evaluation import Cost
from bench.core.feed import snapshots_of
from bench.core.memory import PeakMemory
from bench.core.plugins import Kind
from bench.core.protocols import Protocol

from . import event_links


def _metrics(protocol: Protocol) -> list[Metric]:
    last_steps = [] if protocol.split else [Metric("seconds_4_steps", "seconds for the last 4 steps", digits=2)]
    return [Metric("seconds", digits=2), *last_steps, Metric("peak_mib", "peak MiB", digits=0)]


def _describe(protocol: Protocol, values: Mapping[str, Any]) -> str:
    return (
        "Time is spent in the method alone, on one thread, after an untimed toy stream has paid for imports and "
        "compilation. Memory is the peak above the job's starting level. A method that scores pairs from snapshots "
        "also scores each snapshot's edges in that time."
    ) + (" An event method's time covers its training and the test's questions." if protocol.split else "")


def _snapshot_scorer_cost(evaluation: Evaluation) -> Cost:
    """A scorer may put off all its work until it is asked, so it gets as many pairs as it has read."""
    assert evaluation.snapshot_feed
    feed, graph = evaluation.snapshot_feed(), evaluation.graph
    with PeakMemory() as peak:
        for index, score in enumerate(feed.scorers(snapshots_of(graph))):
            source, target = graph.edges(index)
            if len(source):
                score(source, target)
        return Cost(feed.seconds, peak.mib)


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
    measure = _event_cost if evaluation.kind is Kind.EVENT_SCORER else _snapshot_scorer_cost
    seconds, peak_mib = evaluation.cost or measure(evaluation)
    yield Score(None, "seconds", sum(seconds))
    if not evaluation.protocol.split:
        yield Score(None, "seconds_4_steps", sum(seconds[-4:]))
    yield Score(None, "peak_mib", peak_mib)
