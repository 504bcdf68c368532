import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest
from sklearn import metrics as sk

import aurocs
from aurocs import Confusion, InputError
from oracles import binormal

cells = st.integers(0, 40)


@pytest.mark.parametrize(
    "convert", [int, np.int32, np.int64, lambda n: n * 1e12, lambda n: n * 1e-300, lambda n: n * 10**40]
)
def test_no_scale_overflows(convert):
    counts = Confusion(tp=convert(90_000), tn=convert(90_000), fp=convert(10_000), fn=convert(10_000))
    assert (counts.mcc, counts.kappa, counts.f1, counts.diagnostic_odds_ratio) == pytest.approx((0.8, 0.8, 0.9, 81))


def test_rates_match_scikit_learn():
    labels, scores = binormal(500)
    flagged, weights = scores > 0.5, np.random.default_rng(1).random(500)
    counts = aurocs.confusion(labels, flagged, weights=weights)
    theirs = {"mcc": sk.matthews_corrcoef, "f1": sk.f1_score, "kappa": sk.cohen_kappa_score, "ppv": sk.precision_score}
    for name, function in (theirs | {"balanced_accuracy": sk.balanced_accuracy_score}).items():
        assert getattr(counts, name) == pytest.approx(function(labels, flagged, sample_weight=weights))


@given(cells, st.integers(1, 40), st.sampled_from([("wilson", "wilson"), ("clopper_pearson", "exact")]))
def test_proportions_match_scipy(tp, fn, methods):
    ours = Confusion(tp=tp, fn=fn, fp=1, tn=1).interval("tpr", method=methods[0], confidence_level=0.9)
    assert (ours.low, ours.high) == pytest.approx(
        tuple(binomtest(tp, tp + fn).proportion_ci(0.9, methods[1])), abs=1e-9
    )


@given(cells, cells, cells, st.integers(1, 40), st.none() | st.floats(0.001, 0.999))
def test_every_interval_holds_its_value_and_has_a_width(tp, fp, fn, tn, prevalence):
    counts = Confusion(tp=tp, fp=fp, fn=fn + (not tp), tn=tn)
    table = (counts.with_prevalence(prevalence) if prevalence else counts).table()
    for rate, value, low, high in zip(*list(table.values())[:4], strict=True):
        if not math.isnan(value):
            assert low - 1e-12 <= value <= high + 1e-12, rate
            assert low < high or (rate == "prevalence" and prevalence), rate


def test_bayes_rule():
    counts = Confusion(tp=90, fn=10, fp=50, tn=950).with_prevalence(0.001)
    posterior = 0.9 * 0.001 / (0.9 * 0.001 + 0.05 * 0.999)
    terms = dict(zip(counts.bayes()["term"], counts.bayes()["value"], strict=True))
    assert (terms["P(D|E)"], terms["P(D|E)/P(D)"], terms["P(E|ND)"]) == pytest.approx(
        (posterior, posterior / 0.001, 0.05)
    )
    assert counts.tp + counts.fp + counts.fn + counts.tn == pytest.approx(1100)
    assert counts.interval("tpr").low == pytest.approx(Confusion(tp=90, fn=10, fp=50, tn=950).interval("tpr").low)


@pytest.mark.parametrize("prevalence", [None, 0.01])
def test_scaling_weights_or_copying_rows_within_clusters_changes_no_interval(prevalence):
    labels, scores = binormal(200)
    weights = np.random.default_rng(1).lognormal(size=200)

    def limits(labels, scores, **design):
        table = aurocs.roc(labels, scores, **design).at(0.5, prevalence=prevalence).table()
        return [table["low"], table["high"]]

    wanted = limits(labels, scores, weights=weights)
    np.testing.assert_allclose(limits(labels, scores, weights=weights * 1e200), wanted, rtol=1e-7)
    copies = {"weights": weights.repeat(3), "clusters": np.arange(200).repeat(3)}
    np.testing.assert_allclose(limits(labels.repeat(3), scores.repeat(3), **copies), wanted, rtol=1e-7)


def test_predictions_are_labels_or_flags():
    counts = aurocs.confusion(["a", "b", "b", None], ["b", "b", "a", "a"], positive="b", missing="omit")
    assert (counts.tp, counts.fp, counts.fn, counts.tn, counts.omitted) == (1, 1, 1, 0, 1)
    assert math.isnan(aurocs.confusion([1, 1], [True, False]).fpr)
    with pytest.raises(InputError, match=r"at\(threshold\)"):
        aurocs.confusion([0, 1], [0.2, 0.9])


@pytest.mark.parametrize("bad", [-1, math.nan, math.inf, "3", True, 10**400])
def test_a_count_must_be_a_finite_number(bad):
    with pytest.raises(InputError, match="tp is"):
        Confusion(tp=bad, fp=1, fn=1, tn=1)


def test_fractional_counts_have_rates_but_no_intervals():
    counts = Confusion(tp=0.3, fp=0.1, fn=0.1, tn=0.5)
    assert counts.tpr == pytest.approx(0.75)
    assert np.isnan(counts.table()["low"]).all()
    with pytest.raises(InputError, match="not whole numbers"):
        counts.interval("tpr")
