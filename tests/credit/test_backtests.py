import math

import numpy as np
import pytest
from scipy.stats import beta

import aurocs
from aurocs import InputError, credit


def test_grade_table():
    rows = {
        "grade": list("AABBDD"),
        "bad": [0, 1] * 3,
        "n": [95, 5, 98, 2, 80, 20],
        "pd": [0.01, 0.03, 0.05, 0.05, 0.2, 0.2],
    }
    table = credit.grade_table("bad", "grade", data=rows, counts="n", order=list("ABCD"), pd="pd")
    assert (table["obligors"].tolist(), table["monotone"].tolist()) == ([100, 100, 0, 100], [True, False, True, True])
    np.testing.assert_allclose(
        table["p_value"], [beta.cdf(0.011, 5.5, 95.5), beta.cdf(0.05, 2.5, 98.5), np.nan, beta.cdf(0.2, 20.5, 80.5)]
    )
    assert table.portfolio.p_value == pytest.approx(beta.cdf(0.087, 27.5, 273.5))
    safest_last = credit.grade_table(
        "bad", "grade", data=rows, counts="n", order=list("DCBA"), direction="lower", pd="pd"
    )
    assert safest_last == table
    with pytest.raises(InputError, match="not percentages"):
        credit.jeffreys_test(obligors=10, defaults=1, pd=5)


def test_the_ecb_test_needs_a_variance():
    test = credit.auc_change_test(aurocs.roc([0, 0, 1, 1], [1, 2, 3, 4]), initial_auc=1)
    assert math.isnan(test.p_value)
    assert test.reason


def test_the_jeffreys_interval_ends_where_the_test_rejects():
    def table(pds):
        labels, grades, counts = [0, 1, 0, 1, 0], [1, 1, 2, 2, 3], [99, 1, 60, 40, 25]
        return credit.grade_table(labels, grades, counts=counts, pd=dict(enumerate(pds, 1)), method="jeffreys")

    limits = table([0.5] * 3)
    assert table(limits["low"])["p_value"] == pytest.approx([0.025, 0.025, 0])
    assert table(limits["high"])["p_value"] == pytest.approx([0.975] * 3)


def test_a_pd_that_serves_as_a_grade_is_written_short_and_apart_from_the_others():
    pds = [0.1 + 0.2, 1 / 30, 0.123456, 0.123512]
    table = credit.grade_table([0, 1] * 4, pds * 2)
    assert [text.get_text() for text in table.plot().get_xticklabels()] == ["0.0333", "0.123", "0.124", "0.3"]
    assert list(credit.grade_table([0, 1], [0.12341, 0.12344]).names.values()) == ["0.12341", "0.12344"]
