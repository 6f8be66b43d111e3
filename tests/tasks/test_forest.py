import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.tree import DecisionTreeClassifier

from bench.tasks.classifiers.forest import forest_votes, tree_votes
from bench.tasks.metrics import auc

VALUES = st.sampled_from([-3e38, -2.0, -1e-30, -0.0, 0.0, 1.0, 1.0000001, 3e38])


@given(st.lists(st.tuples(st.tuples(VALUES, VALUES), st.booleans(), st.integers(1, 5)), min_size=1, max_size=150))
def test_a_tree_separates_all_rows_that_differ(rows):
    features, is_rare, weights = map(np.array, zip(*rows, strict=True))
    features = features.astype(np.float32)
    alike = (features[:, None] == features).all(axis=2)
    votes = tree_votes(features, is_rare, weights, features, 1, np.random.default_rng(0))
    assert votes == pytest.approx(alike @ (weights * is_rare) / (alike @ weights))


def test_features_that_overflowed_are_split_like_any():
    features = np.array([[-np.inf], [np.inf], [0]], np.float32)
    votes = tree_votes(features, np.array([True, True, False]), np.ones(3), features, 1, np.random.default_rng(0))
    assert votes.tolist() == [1, 1, 0]


@pytest.mark.parametrize("tried", [2, 6])
def test_trees_vote_as_scikit_learns_do(tried):
    rng = np.random.default_rng(0)
    features, queries = rng.normal(size=(2, 200, 6)).astype(np.float32)
    is_rare, weights = features[:, 0] * features[:, 1] + rng.normal(size=200) > 0.5, rng.integers(1, 9, 200)
    ours = np.mean([tree_votes(features, is_rare, weights, queries, tried, rng) for _ in range(400)], axis=0)
    trees = (DecisionTreeClassifier(max_features=tried, random_state=seed) for seed in range(400))
    theirs = np.mean([tree.fit(features, is_rare, weights).predict_proba(queries)[:, 1] for tree in trees], axis=0)
    # Two means of 400 coin tosses differ by at most 0.035 in standard deviation.
    assert np.abs(ours - theirs).mean() < 0.03
    assert np.abs(ours - theirs).max() < 0.14


def test_the_balanced_forest_is_as_good_as_scikit_learns_own():
    from sklearn.ensemble import RandomForestClassifier

    rng = np.random.default_rng(0)
    rare, common = (rng.normal(shift, size=(count, 9)).astype(np.float32) for shift, count in ((0.5, 400), (0, 2400)))
    queries = np.concatenate([rare[200:], common[2000:]])
    ours = forest_votes(rare[:200], common[:2000], queries, 50, 1000, rng)
    forest = RandomForestClassifier(50, random_state=0).fit(
        np.concatenate([rare[:200], common[:2000]]), np.arange(2200) < 200
    )
    theirs = forest.predict_proba(queries)[:, 1]
    assert auc(ours[:200], ours[200:]) > max(0.75, auc(theirs[:200], theirs[200:]) - 0.02)
