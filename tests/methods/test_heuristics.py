"""The baselines, and the closed-form methods, against values worked out by hand."""

from math import log, sqrt

import numpy as np
import pytest

from bench.core.feed import snapshots_of
from support import feed, stream, vectors

GRAPH = stream("a-b a-c", "a-b c-d", "b-d d-e")


@pytest.mark.parametrize(
    ("method", "expected"),
    [
        ("edgebank", {"ab": 1, "ba": 1, "ac": 1, "ad": 0, "de": 1}),
        ("edgebank[window=2]", {"ab": 1, "ac": 0, "cd": 1}),
        ("recency", {"ab": 0.64 + 0.8, "ca": 0.64, "bd": 1, "ad": 0}),
        ("popularity", {"ad": (2 * 0.64 + 0.8) * (0.8 + 2), "be": 0.64 + 0.8 + 1}),
        ("adamic-adar", {"ad": 2 / log(2), "bc": 1 / log(2) + 1 / log(3), "be": 1 / log(3), "ae": 0}),
        ("new-edge", {"bd": 1, "de": 1, "ab": 0, "ca": 0}),
        ("degree-jump", {"bd": (2 - 0.5) / sqrt(1.5), "be": 1, "ab": 0}),
    ],
)
def test_scores(method, expected):
    *_, score = feed(method).scorers(snapshots_of(GRAPH))
    u, v = np.array([[GRAPH.names.index(name) for name in pair] for pair in expected]).T
    assert score(u, v) == pytest.approx(list(expected.values()))


def test_uase_gives_equal_behaviour_equal_vectors_at_any_time():
    first, second = vectors("uase[dim=4]", stream(*["a-x b-x a-y b-y c-y"] * 2))
    a, b = (stream("a-x b-x a-y b-y c-y").names.index(name) for name in "ab")
    assert second[a] == pytest.approx(second[b], abs=1e-5)
    # Two equal snapshots have √2 times the singular values, and a vector goes by their inverse root.
    assert second == pytest.approx(first / 2**0.25, abs=1e-4)


def test_fading_rp_ends_in_its_activity_coordinates():
    last = vectors("fading-rp[decay=0.5]", GRAPH)[-1][GRAPH.names.index("d"), -4:]
    assert last == pytest.approx([log(1 + 0.5 + 2), log(1 + 2), (2 - 0.5) / sqrt(1.5), 1])


def test_dynnode2vec_leaves_an_unchanged_part_alone():
    first, second = vectors("dynnode2vec[subsample=0]", stream("a-b c-d", "a-b c-d d-e"))
    assert np.array_equal(first[:2], second[:2])
    assert not np.array_equal(first[2:4], second[2:4])
