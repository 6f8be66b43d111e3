"""Running time and memory, as measured while the vectors were made."""

from collections.abc import Iterator

from bench import Evaluation, Metric, Score, task

_PROTOCOL = (
    "Time is spent in the method alone, on one thread, after an untimed toy stream has paid for imports and "
    "compilation. Memory is the peak above the job's starting level."
)


@task(
    title="Running time",
    metrics=[
        Metric("seconds", digits=2),
        Metric("seconds_4_steps", "seconds for the last 4 steps", digits=2),
        Metric("peak_mib", "peak MiB", digits=0),
    ],
    lower_is_better=True,
    measures_cost=True,
    describe=lambda protocol, values: _PROTOCOL,
)
def timing(evaluation: Evaluation) -> Iterator[Score]:
    """Seconds on one thread, for the stream and for its last 4 snapshots, and peak memory."""
    assert evaluation.cost
    seconds, peak_mib = evaluation.cost
    yield Score(None, "seconds", sum(seconds))
    yield Score(None, "seconds_4_steps", sum(seconds[-4:]))
    yield Score(None, "peak_mib", peak_mib)
