"""The anomaly forest as `strict` renews it, against growing all its trees anew at each step."""

from dataclasses import replace
from functools import partial

import numpy as np
from measuring import compare

import bench
from bench.core.plugins import Method
from bench.core.protocols import STRICT
from bench.discovery.registry import choose_one
from bench.tasks.anomaly import anomaly
from bench.tasks.edge_reader import Trees


def scoring(forest, method, dataset):
    choice, graph = choose_one(Method, method), anomaly.stream(bench.load(dataset), 0, STRICT, {})
    evaluation = bench.Evaluation.of(choice.plugin, choice.values(), graph, 0, STRICT)
    updates = list(evaluation.updates())
    evaluation = replace(evaluation, updates=lambda: iter(updates))
    return (
        lambda: [item.value for item in anomaly(evaluation, forest=forest) if isinstance(item, bench.Score)],
        lambda values: f"{np.mean(values):.3f}",
    )


if __name__ == "__main__":
    contenders = {
        "a quarter, 500 rows": partial(scoring, Trees()),
        "all, 1,000 rows": partial(scoring, Trees(rows=1000, renewed=1)),
    }
    for dataset in ("collegemsg", "enron"):
        for method in ("fading-rp", "node2vec-warm"):
            compare(f"The forest on {method}'s vectors of {dataset}", contenders, method, dataset, quality="AUC")
