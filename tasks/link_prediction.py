"""Link prediction: tell the pairs that will be linked from those that will not, knowing the past only."""

from collections.abc import Iterator, Mapping
from typing import Any

from bench import Evaluation, Metric, Score, task
from bench.core.parameters import Count
from bench.core.protocols import Protocol

from . import snapshot_links
from .read_outs import Operator

_RANKING = [Metric("mrr", "MRR"), Metric("hits_10", "Hits@10")]
_RANKING += [Metric(f"hits_{k}", f"Hits@{k}", "detail") for k in (1, 3)]


def _metrics(protocol: Protocol) -> list[Metric]:
    found = [Metric("auc", "AUC")]
    if "historical" in protocol.negatives:
        found += [
            Metric("auc_historical", "AUC against historical negatives"),
            Metric("auc_new", "AUC on new links"),
            Metric("auc_repeated", "AUC on repeated links"),
            Metric("ap", "AP"),
            Metric("historical_shortfall", "historical negatives topped up", "share"),
        ]
    found += _RANKING if "ranked" in protocol.negatives else []
    found += [
        Metric(f"read_out_{one.name}", f"share of steps read out as {one.name}", "detail") for one in protocol.read_outs
    ]
    return [*found, Metric("coverage", "edges covered", "share")]


def _describe(protocol: Protocol, values: Mapping[str, Any]) -> str:
    if protocol.candidates == "active":
        pairs = "whose ends were active one snapshot earlier, against as many uniform non-edges among those nodes"
    else:
        pairs = (
            "among all nodes seen before, against as many uniform and as many historical non-edges; up to "
            f"{snapshot_links.MOST_RANKED} a step are each ranked against "
            f"{snapshot_links.RIVALS} non-edges of their source"
        )
    text = (
        f"Positives are the edges {pairs}. For a method that gives vectors, a standardised logistic regression on "
        f"the {values['operator']} features of the previous snapshot's vectors is trained on up to "
        f"{values['examples']:,} such pairs from earlier steps."
    )
    if len(protocol.read_outs) > 1:
        text += (
            " It reads the vectors as given, aligned by Procrustes, or by their rotation invariants alone, "
            "whichever did best on the earlier steps."
        )
    return text


@task(title="Link prediction", metrics=_metrics, examples=snapshot_links.examples, describe=_describe)
def link_prediction(
    evaluation: Evaluation, *, operator: Operator = "hadamard", examples: Count = 50_000
) -> Iterator[Score]:
    """Predict which pairs will be linked next."""
    yield from snapshot_links.scores(evaluation, operator, examples)
