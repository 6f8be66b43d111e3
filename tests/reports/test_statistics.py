import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import ttest_rel

from bench import Metric
from bench.reports.columns import Column, Entry
from bench.reports.statistics import critical_difference, holm


def column(rows, lower=False):
    made = Column(Metric("score", lower_is_better=lower))
    made.update({str(at): Entry(dict(enumerate(map(float, row)))) for at, row in enumerate(rows)})
    return made


def told_apart(rows):
    made = column(rows)
    return made.told_from_best(made)


@pytest.mark.parametrize(("copies", "seeds", "least"), [(2, 3, 0.03), (2, 5, 0.03), (5, 5, 0.02), (20, 5, 0.005)])
def test_copies_of_one_method_are_told_apart_in_about_one_table_of_twenty(copies, seeds, least):
    rng = np.random.default_rng(0)
    # A seed also draws the negatives, and so moves all methods alike.
    tables = rng.normal(0.8, 0.006, (1000, copies, seeds)) + rng.normal(0, 0.02, (1000, 1, seeds))
    assert least < np.mean([any(told_apart(rows).values()) for rows in tables]) < 0.065


def test_poor_methods_in_the_table_do_not_set_the_copies_apart():
    means = np.r_[np.full(10, 0.9), np.linspace(0.5, 0.8, 10)][:, None]
    found = [told_apart(rows) for rows in np.random.default_rng(1).normal(means, 0.006, (500, 20, 5))]
    assert np.mean([any(told for method, told in one.items() if int(method) < 10) for one in found]) < 0.065
    assert np.mean([told for one in found for method, told in one.items() if int(method) >= 10]) > 0.99


@pytest.mark.parametrize(("seeds", "share"), [(3, 0.8), (5, 0.99)])
def test_gaps_of_five_points_are_found_among_22_methods(seeds, share):
    means = np.r_[0.9, np.linspace(0.85, 0.5, 21)][:, None]
    tables = np.random.default_rng(2).normal(means, 0.006, (100, 22, seeds))
    assert np.mean([list(told_apart(rows).values()) for rows in tables]) > share


@given(st.integers(0, 1000), st.integers(3, 9))
def test_the_test_is_students_on_the_differences(seed, seeds):
    rows = np.random.default_rng(seed).random((2, seeds))
    found = column(rows).compare("0", "1")
    assert found.p_value == pytest.approx(ttest_rel(*rows).pvalue)
    assert (found.difference, found.deviation) == pytest.approx(
        (np.mean(rows[0] - rows[1]), np.std(rows[0] - rows[1], ddof=1))
    )


@given(st.integers(0, 1000))
def test_direction_and_order_do_not_change_the_verdicts(seed):
    rows = np.random.default_rng(seed).normal(np.linspace(0, 6, 6)[:, None], 1, (6, 5))
    flipped = column(-rows, lower=True)
    assert flipped.told_from_best(reversed(flipped)) == told_apart(rows)


def test_without_variance_a_gap_is_certain_and_a_tie_is_none():
    made = column([[0.3] * 3, [0.1 + 0.2] * 3, [0.25] * 3])
    assert [made.compare("0", other).p_value for other in "12"] == [1, 0]


def test_only_shared_seeds_are_compared_and_two_are_not_tested():
    made = column([[0.5, 0.6, 0.7, 0.99], [0.4, 0.52, 0.58], [0.1, 0.2]])
    assert made.compare("0", "1").difference == pytest.approx(0.1)
    assert made.compare("0", "2").p_value is None
    assert made.told_from_best(made) == {"1": True}


def test_a_lead_that_the_shared_seeds_reverse_is_no_win():
    assert told_apart([[0.5, 0.6, 0.7, 5.0], [0.6, 0.7, 0.8]]) == {"1": False}


def test_holm_stops_at_the_first_that_fails():
    assert holm({"a": 0.01, "b": 0.03, "c": 0.04}) == {"a"}
    assert holm({"a": 0.01, "b": 0.02, "c": 0.04}) == {"a", "b", "c"}


def test_the_critical_difference_is_nemenyis():
    assert critical_difference(4, 14) == pytest.approx(2.569 * np.sqrt(4 * 5 / (6 * 14)), abs=1e-3)
