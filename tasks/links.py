"""Link prediction's own pairs and their scores, for users' tasks and metrics."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from typing import TYPE_CHECKING, Any

from bench import Evaluation
from bench.core.outcomes import Rows, frame_of

if TYPE_CHECKING:
    import pandas as pd


def scored_pairs(evaluation: Evaluation, **parameters: Any) -> Iterator[tuple[int, "pd.DataFrame"]]:
    """For each scored snapshot, the pairs that `link-prediction` scores: `source`, `target`, `kind` and `score`.

    `kind` is `positive`, `negative`, `historical` and so on, as in an export. The keywords are that task's parameters.
    """
    from .link_prediction import link_prediction

    items = link_prediction(replace(evaluation, exporting=True), **parameters)
    tables = (item for item in items if isinstance(item, Rows))
    for index, parts in groupby(tables, lambda part: part.columns["snapshot"]):
        pairs = frame_of(list(parts))
        if pairs["scored"].all():
            yield index, pairs.drop(columns=["snapshot", "scored"])
