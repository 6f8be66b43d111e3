"""The tasks' classifiers against scikit-learn's usual calls, on fading-rp's vectors of generated graphs."""

from functools import partial

import numpy as np
from measuring import compare
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from bench.core.block_model import block_model
from bench.core.feed import Feed, matrices, snapshots_of
from bench.core.plugins import Method
from bench.discovery.registry import choose_one
from bench.tasks.classifiers.forest import forest_votes
from bench.tasks.classifiers.logistic import Logistic
from bench.tasks.metrics import auc

STEPS = 8


def problem(nodes):
    """Growing training sets of edges and random pairs, as link prediction has them, and one test set."""
    graph, choice, rng = (
        block_model(nodes, STEPS + 2, seed=3),
        choose_one(Method, "fading-rp"),
        np.random.default_rng(0),
    )
    updates, features, labels = Feed(choice.plugin, choice.values(), rng).updates(snapshots_of(graph)), [], []
    for index, vectors in zip(range(1, len(graph)), matrices(updates), strict=False):
        edges = np.column_stack(graph.edges(index))
        edges = edges[edges.max(axis=1) < len(vectors)][:3000]
        pairs = np.concatenate([edges, rng.integers(len(vectors), size=edges.shape)])
        features.append(vectors[pairs[:, 0]] * vectors[pairs[:, 1]])
        labels.append(np.arange(len(pairs)) < len(edges))
    sets = [(np.concatenate(features[:end]), np.concatenate(labels[:end])) for end in range(1, STEPS + 1)]
    return sets, features[-1], lambda scores: f"{auc(scores[labels[-1]], scores[~labels[-1]]):.3f}"


def refitted(make, nodes):
    """Fits at every step. `make()` gives a function from features, labels and queries to scores."""
    sets, queries, judge = problem(nodes)
    make()(*sets[0], queries)
    predict = make()
    return lambda: [predict(*each, queries) for each in sets][-1], judge


def our_forest():
    rng = np.random.default_rng(0)
    return lambda x, y, queries: forest_votes(x[y], x[~y], queries, 100, 1000, rng)


def plain_forest():
    forest = RandomForestClassifier(100, max_samples=1000, random_state=0)
    return lambda x, y, queries: forest.fit(x, y).predict_proba(queries)[:, 1]


def our_logistic():
    model = Logistic(binary=True)
    return lambda x, y, queries: model.fit(x, y).margin(queries)


def plain_logistic():
    model = make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000))
    return lambda x, y, queries: model.fit(x, y).decision_function(queries)


if __name__ == "__main__":
    for nodes in (300, 10_000):
        for name, ours, plain in (("forests", our_forest, plain_forest), ("regressions", our_logistic, plain_logistic)):
            contenders = {"dyngraph-bench": partial(refitted, ours), "scikit-learn": partial(refitted, plain)}
            compare(f"{STEPS} {name} on {nodes:,} nodes", contenders, nodes, quality="AUC")
