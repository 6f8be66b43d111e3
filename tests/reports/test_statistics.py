import numpy as np
import pytest
from scipy.signal import lfilter
from scipy.stats import ttest_1samp

from bench.reports.statistics import critical_difference, estimate, holm


def share_declared(steps, correlation, shift=0.0):
    noise = np.random.default_rng(0).normal(size=(2000, steps + 50))
    series = lfilter([1], [1, -correlation], noise)[:, 50:] + shift
    return np.mean([estimate(row[None]).p_value < 0.05 for row in series])


@pytest.mark.parametrize(("steps", "correlation"), [(7, 0.3), (12, 0.5), (30, 0), (30, 0.5), (30, 0.6), (60, 0.7)])
def test_autocorrelated_steps_with_no_difference_seldom_get_a_winner(steps, correlation):
    assert share_declared(steps, correlation) <= 0.07


def test_a_real_difference_is_found():
    assert share_declared(30, 0.3, shift=1.2) > 0.9


def test_alternating_differences_have_no_winner():
    assert estimate(np.array([[0.01, -0.01, 0.02, -0.02]])).p_value == 1


def test_seeds_alone_give_students_test():
    values = np.array([[0.3], [0.5], [0.4], [0.7]])
    reference = ttest_1samp(values[:, 0], 0)
    assert estimate(values).p_value == pytest.approx(reference.pvalue)
    assert estimate(values).margin == pytest.approx(np.ptp(reference.confidence_interval()) / 2)
    assert estimate(values[:1]) is None


def test_holm_stops_at_the_first_that_fails():
    assert holm({"a": 0.01, "b": 0.03, "c": 0.04}) == {"a"}
    assert holm({"a": 0.01, "b": 0.02, "c": 0.04}) == {"a", "b", "c"}


def test_the_critical_difference_is_nemenyis():
    assert critical_difference(4, 14) == pytest.approx(2.569 * np.sqrt(4 * 5 / (6 * 14)), abs=1e-3)
