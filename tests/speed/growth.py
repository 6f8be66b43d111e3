"""Link prediction beside hubs and on large snapshots, where time and memory must follow the edges."""

from functools import partial

import numpy as np
import pandas as pd
from measuring import compare

import bench
from bench.core.plugins import Method
from bench.core.protocols import PAPER, STRICT
from bench.discovery.registry import choose_one
from bench.tasks.link_prediction import link_prediction

STEPS = 6


def stream(nodes, edges, hub):
    """Random edges, beside a hub with so many leaves."""
    rng, parts = np.random.default_rng(0), []
    for step in range(STEPS):
        source, target = rng.integers(1, nodes, size=(2, edges))
        ends = {"source": np.append(source, np.zeros(hub, int)), "target": np.append(target, 1 + np.arange(hub))}
        parts.append(pd.DataFrame(ends | {"time": step}))
    return bench.load(pd.concat(parts), snapshots="each")


def scoring(method, protocol, *sizes):
    choice = choose_one(Method, method)

    def work(graph):
        found = link_prediction(bench.Evaluation.of(choice.plugin, choice.values(), graph, 0, protocol))
        return [item.value for item in found if isinstance(item, bench.Score) and item.metric == "auc"]

    work(bench.load("sbm"))
    return partial(work, stream(*sizes)), lambda values: f"{np.mean(values):.3f}"


if __name__ == "__main__":
    protocols = {one.name: partial(scoring, "recency", one) for one in (PAPER, STRICT)}
    compare("recency beside a hub linked to all 3,000 nodes but one", protocols, 3000, 6000, 2998, quality="AUC")
    compare("recency on 600,000 edges a snapshot", protocols, 200_000, 600_000, 0, quality="AUC")
    methods = {name: partial(scoring, name, STRICT) for name in ("recency", "adamic-adar")}
    compare("Beside a hub of 100,000", methods, 110_000, 50_000, 100_000, quality="AUC")
