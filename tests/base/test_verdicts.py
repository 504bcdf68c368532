"""A test's verdict belongs to its result, and no write-up works it out."""

import math
from dataclasses import replace

import pytest

import aurocs

CURVES = [
    aurocs.roc_from_counts([1, 2, 3], positives=positives, negatives=[500, 300, 200])
    for positives in ([20, 30, 50], [35, 30, 35])
]


def test_a_test_rejects_at_the_levels_that_its_p_value_reaches():
    test = aurocs.HypothesisTest(statistic=2.2, p_value=0.03, alternative="two-sided", method="wald")
    assert (test.rejects(), test.rejects(0.99)) == (True, False)
    assert not replace(test, p_value=math.nan).rejects()
    with pytest.raises(aurocs.InputError, match="confidence_level is 95"):
        test.rejects(95)


@pytest.mark.parametrize("level", [0.95, 0.99])
def test_a_difference_is_clear_where_its_interval_leaves_out_zero(level):
    pair = aurocs.compare_independent(*CURVES, confidence_level=level)
    assert pair.is_clear == (pair.low > 0) == (level == 0.95)
    assert not replace(pair, adjusted_p_value=0.2).is_clear
