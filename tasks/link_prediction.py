"""Link prediction: tell the pairs that will be linked from those that will not, knowing the past only."""

from collections.abc import Iterator, Mapping
from typing import Any

from bench import Evaluation, Metric, NotApplicable, Score, task
from bench.core.outcomes import Remark, Rows
from bench.core.parameters import Count
from bench.core.protocols import Protocol

from . import event_links, snapshot_links
from .event_pairs import ALL_DESTINATIONS, BATCH
from .glossary import metrics
from .next_links import next_links
from .read_outs import Operator
from .snapshot_links import MOST_RANKED, RIVALS

_RANKING = [*metrics("mrr", "hits_10"), *metrics("hits_1", "hits_3", role="detail")]


def _snapshot_metrics(protocol: Protocol) -> Iterator[Metric]:
    yield from metrics("auc")
    yield Metric("coverage", "edges covered", "share")
    if "historical" in protocol.negatives:
        yield from metrics("auc_historical", "auc_new", "auc_repeated", "ap")
        yield Metric("historical_shortfall", "historical negatives topped up", "share")
    yield from _RANKING if "ranked" in protocol.negatives else []
    for read_out in protocol.read_outs:
        yield Metric(f"read_out_{read_out.name}", f"share of steps read out as {read_out.name}", "detail")


def _event_metrics(protocol: Protocol) -> Iterator[Metric]:
    if "ranked" in protocol.negatives:
        yield from (*_RANKING, *metrics("mrr_new", "mrr_repeated"))
        return
    for name in ("ap", "auc"):
        yield from metrics(*(name if kind == "uniform" else f"{name}_{kind}" for kind in protocol.negatives))
    yield Metric("true_negatives", "random negatives that are true", "share")
    for kind in ("historical", "inductive"):
        yield Metric(f"{kind}_shortfall", f"{kind} negatives topped up", "share")


def _metrics(protocol: Protocol) -> list[Metric]:
    return list(_event_metrics(protocol) if protocol.split else _snapshot_metrics(protocol))


def _pairs_in_words(protocol: Protocol) -> str:
    if protocol.split and "ranked" in protocol.negatives:
        return (
            f"Each test event is ranked among all destinations for its source and time or, beyond "
            f"{ALL_DESTINATIONS:,}, against {RIVALS}, up to half of them its source's training partners. "
            "Ties take the mid-rank."
        )
    if protocol.split:
        return f"Each test event meets one negative of each kind, and scores are means over batches of {BATCH} events."
    if protocol.candidates == "active":
        return (
            "Positives are the edges whose ends were active one snapshot earlier, against as many uniform "
            "non-edges among those nodes."
        )
    return (
        "Positives are the edges among all nodes seen before, against as many uniform and as many historical "
        f"non-edges; up to {MOST_RANKED} a step are each ranked against {RIVALS} non-edges of their source."
    )


def _describe(protocol: Protocol, values: Mapping[str, Any]) -> str:
    sentences = [_pairs_in_words(protocol)]
    if protocol.split and values["reveal"]:
        sentences.append(f"Events were revealed in batches of {values['reveal']}, each after it was scored.")
    elif protocol.split:
        sentences.append("An event method had seen every event at an earlier time, and none at the same time.")
    choice = ", as given, aligned by Procrustes or through their rotation invariants, whichever did best so far"
    sentences.append(
        f"For a method that gives vectors, a standardised logistic regression on up to {values['examples']:,} pairs "
        f"of earlier snapshots reads the {values['operator']} features of the previous snapshot's vectors"
        f"{choice if len(protocol.read_outs) > 1 else ''}."
    )
    return " ".join(sentences)


@task(title="Link prediction", takes="both", metrics=_metrics, predict=next_links, describe=_describe)
def link_prediction(
    evaluation: Evaluation, *, operator: Operator = "hadamard", examples: Count = 50_000, reveal: Count | None = None
) -> Iterator[Score | Rows | Remark]:
    """Predict which pairs will be linked next."""
    if evaluation.protocol.split:
        yield from event_links.scores(evaluation, event_links.Rules(operator, examples, reveal))
    elif reveal:
        raise NotApplicable("`reveal` belongs to the event protocols")
    else:
        yield from snapshot_links.scores(evaluation, operator, examples)
