import numpy as np
import pytest

from transcription.scoring.statistics import holm, interval, paired_p


def drawn(rate, seed):
    """Return the errors and the lengths of thirty recordings."""
    sizes = np.full(30, 500)
    return np.c_[np.random.default_rng(seed).binomial(sizes, rate), sizes]


def test_an_interval_lies_close_around_the_true_rate():
    found = interval(*drawn(0.1, seed=0).T)

    assert 0.09 < found.low < 0.1
    assert 0.1 < found.high < 0.11


def test_a_real_difference_is_significant():
    assert paired_p(drawn(0.1, seed=0), drawn(0.08, seed=1)) < 0.01


def test_a_chance_difference_is_not_significant():
    assert paired_p(drawn(0.1, seed=0), drawn(0.1, seed=1)) > 0.1


def test_a_system_does_not_differ_from_itself():
    assert paired_p(drawn(0.1, seed=0), drawn(0.1, seed=0)) == 1


def test_p_values_are_adjusted_for_the_number_of_tests():
    assert holm([0.04, 0.01, 0.03]) == pytest.approx([0.06, 0.03, 0.06])
