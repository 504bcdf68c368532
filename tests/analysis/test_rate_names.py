"""Sensitivity, specificity, precision and recall, and the rule-out limit."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import aurocs
from aurocs import InputError
from aurocs._draw.canvas import offscreen
from oracles import binormal

CURVE = aurocs.roc(*binormal(1000))


@pytest.mark.parametrize(
    ("other", "usual"), [("sensitivity", "tpr"), ("specificity", "tnr"), ("precision", "ppv"), ("recall", "tpr")]
)
def test_a_rate_answers_to_its_other_name(other, usual):
    point = CURVE.at(0.5)
    resampled = CURVE.bootstrap(replicates=20)
    assert point.interval(other) == point.interval(usual)
    np.testing.assert_array_equal(CURVE.table()[other], CURVE.table()[usual])
    for rates in (point, resampled.at(0.5), resampled.best_threshold().corrected):
        assert getattr(rates, other) == getattr(rates, usual)
    assert other not in [*point.to_dict(), *CURVE.table(), *resampled.at(0.5)]


def test_criteria_and_constraints_take_the_clinical_names():
    for choose in (CURVE.best_threshold, CURVE.guaranteed_threshold, CURVE.bootstrap(replicates=20).best_threshold):
        assert choose(min_sensitivity=0.9) == choose(min_tpr=0.9)
        assert choose(min_specificity=0.9) == choose(max_fpr=0.1)
    assert CURVE.best_threshold("specificity", min_tpr=0.5) == CURVE.best_threshold("tnr", min_tpr=0.5)


def test_errors_answer_in_the_terms_of_the_question():
    curve = aurocs.roc([0, 0, 0, 1, 0, 1], range(6))
    with pytest.raises(InputError, match=r"attainable is min_sensitivity=0.5 or min_specificity=0.75\."):
        curve.best_threshold(min_sensitivity=1, min_specificity=0.9)
    with pytest.raises(InputError, match=r"guarantee min_specificity=0\.9 .* 29 negatives"):
        curve.guaranteed_threshold(min_specificity=0.9)
    with pytest.raises(InputError, match="max_fpr and min_specificity limit the same rate"):
        curve.best_threshold(max_fpr=0.1, min_specificity=0.9)


def clearing_most_negatives(curve, least_npv):
    table = curve.table()
    allowed = np.flatnonzero(table["npv"] >= least_npv - 1e-12)
    if not allowed.size:
        return None
    return table["threshold"][max(allowed, key=lambda row: (table["tn"][row], table["tp"][row]))]


tied_scores = st.lists(st.integers(0, 8), min_size=1, max_size=25)


@pytest.mark.filterwarnings("ignore:.*backwards")
@given(tied_scores, tied_scores, st.sampled_from([0.5, 0.75, 0.9, 1]), st.sampled_from(["higher", "lower"]))
def test_a_rule_out_limit_clears_as_many_negatives_as_it_can(positives, negatives, limit, direction):
    curve = aurocs.roc([1] * len(positives) + [0] * len(negatives), positives + negatives, direction=direction)
    expected = clearing_most_negatives(curve, limit)
    if expected is None:
        with pytest.raises(InputError, match="attainable is min_npv="):
            curve.best_threshold(min_npv=limit)
    else:
        assert curve.best_threshold(min_npv=limit).threshold == expected


def test_a_rule_out_limit_on_a_long_curve_at_another_prevalence():
    curve = aurocs.roc(*binormal(100_000)).with_prevalence(0.05)
    assert curve.best_threshold(min_npv=0.99).threshold == clearing_most_negatives(curve, 0.99)


def test_the_strategy_plot_is_the_bad_rate_against_the_approval_rate():
    point = CURVE.best_threshold(min_npv=0.8)
    line, mark, _ = CURVE.plot("strategy", ax=offscreen(), points=point).lines
    table = CURVE.table()
    bad_rates = np.interp(1 - table["flag_rate"][:-1], *line.get_data())
    np.testing.assert_allclose(bad_rates, table["false_omission_rate"][:-1], atol=1e-9)
    assert np.ravel(mark.get_data()) == pytest.approx([1 - point.flag_rate, 1 - point.npv])
