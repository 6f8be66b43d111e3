"""A seeded block model whose nodes drift between communities."""

import numpy as np

from .arrays import pair_keys
from .events import Events
from .graph import TemporalGraph, Truth


def block_model(
    nodes: int = 300,
    snapshots: int = 12,
    communities: int = 3,
    degree: float = 10.0,
    mixing: float = 0.15,
    drift: float = 0.03,
    churn: float = 0.1,
    seed: int = 0,
) -> TemporalGraph:
    """Each period has about `degree` edges per node, a share `mixing` of them between communities.

    A share `drift` of the nodes draws a new community each period. A share `churn` arrives late,
    and half as many sit out each period.
    """
    rng = np.random.default_rng(seed)
    community = rng.integers(communities, size=nodes)
    arrival = np.where(rng.random(nodes) < churn, rng.integers(snapshots, size=nodes), 0)
    periods, memberships = [], []
    for index in range(snapshots):
        present = np.flatnonzero((arrival <= index) & (rng.random(nodes) >= churn / 2))
        source, target = rng.choice(present, (2, int(len(present) * degree / 2)))
        inside = rng.random(len(source)) >= mixing
        for group in np.unique(community[present]):
            members, rows = present[community[present] == group], community[source] == group
            target[rows & inside] = rng.choice(members, np.count_nonzero(rows & inside))
        _, first = np.unique(pair_keys(source, target, directed=False), return_index=True)
        first = rng.permutation(first[source[first] != target[first]])
        periods.append(np.column_stack([source[first], target[first], index + np.sort(rng.random(len(first)))]))
        memberships.append(community)
        community = np.where(rng.random(nodes) < drift, rng.integers(communities, size=nodes), community)

    rows = np.concatenate(periods)
    ends = rows[:, :2].astype(np.int32)
    seen, first_seen = np.unique(ends, return_index=True)
    order = seen[np.argsort(first_seen)]
    number = np.zeros(nodes, np.int32)
    number[order] = np.arange(len(order))
    labels = [(t, number[node], memberships[t][node]) for t in range(snapshots) for node in order]
    return TemporalGraph(
        Events(number[ends[:, 0]], number[ends[:, 1]], rows[:, 2], np.ones(len(rows), np.float32)),
        bounds=np.cumsum([0, *map(len, periods)]),
        names=[str(node) for node in order],
        history=5,
        truth=Truth([f"community {index + 1}" for index in range(communities)], np.array(labels, np.int32)),
        notes={"cut": "generated"},
    )
