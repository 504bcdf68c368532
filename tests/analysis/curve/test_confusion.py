import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binom, binomtest, norm, t
from sklearn import metrics as sk
from statsmodels.stats.proportion import proportion_confint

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

    def limits(labels, scores, method, **design):
        table = aurocs.roc(labels, scores, **design).at(0.5, prevalence=prevalence).table(method=method)
        rows = slice(None) if method is None else table["method"] == method
        return np.concatenate([table["low"][rows], table["high"][rows], table["standard_error"]])

    wanted = limits(labels, scores, None, weights=weights)
    np.testing.assert_allclose(limits(labels, scores, None, weights=weights * 1e200), wanted, rtol=1e-7)
    # The default allows for having to estimate how alike a cluster's rows are, which Wilson's own does not.
    wanted = limits(labels, scores, "wilson", weights=weights)
    copies = {"weights": weights.repeat(3), "clusters": np.arange(200).repeat(3)}
    np.testing.assert_allclose(limits(labels.repeat(3), scores.repeat(3), "wilson", **copies), wanted, rtol=1e-7)


@pytest.mark.parametrize("size", [5, 20, 200])
def test_the_default_proportion_holds_at_every_true_rate(size):
    truths, hits = np.linspace(0.0002, 0.9998, 5000), np.arange(size + 1)

    def worst(method):
        found = [Confusion(tp=tp, fn=size - tp, fp=1, tn=1).interval("tpr", method=method) for tp in hits.tolist()]
        covers = np.array([(each.low <= truths) & (truths <= each.high) for each in found])
        return (binom.pmf(hits[:, None], size, truths) * covers).sum(axis=0).min()

    assert worst("wilson") < 0.9 < worst(None)


def test_a_likelihood_ratio_holds_with_five_positives():
    def coverage(method):
        covered = 0.0
        for tp, fp in np.ndindex(6, 51):
            found = Confusion(tp=tp, fn=5 - tp, fp=fp, tn=50 - fp).interval("lr_positive", method=method)
            covered += binom.pmf(tp, 5, 0.7) * binom.pmf(fp, 50, 0.7) * (found.low <= 1 <= found.high)
        return covered

    assert coverage("log") < 0.9 < coverage(None)


def test_few_clusters_widen_a_proportion_by_students_t():
    clusters = np.arange(200) // 40
    flagged = np.arange(200) % 40 < np.array([14, 18, 20, 22, 28])[clusters]
    found = aurocs.confusion(np.ones(200, bool), flagged, clusters=clusters).interval("tpr")
    rates, doubt = np.bincount(clusters, flagged) / 40, (1 - 5 / 200) / 4
    size = 0.51 * 0.49 / ((1 + doubt) * rates.var() / 5) * (norm.ppf(0.975) / t.ppf(0.975, 1 / doubt)) ** 2
    assert (found.low, found.high) == pytest.approx(proportion_confint(0.51 * size, size, method="wilson"))
    assert found.method == "wilson_t"


def test_a_rate_of_nobody_says_why_it_has_no_limits():
    found = Confusion(tp=0, fp=0, fn=3, tn=4).interval("ppv")
    assert math.isnan(found.low)
    assert "no case" in found.reason


@pytest.mark.parametrize(("rate", "method"), [("tpr", "log"), ("ppv", "logit"), ("lr_positive", "wilson")])
def test_a_method_must_suit_the_rate(rate, method):
    with pytest.raises(InputError, match=f"which {rate} is not here"):
        Confusion(tp=5, fp=6, fn=3, tn=4).interval(rate, method=method)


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


def test_masks_are_flattened_with_each_image_as_a_cluster():
    rng = np.random.default_rng(0)
    truth, flagged = rng.choice([0, 1, 255], (12, 4, 5)), rng.random((12, 4, 5)) < 0.5
    kept, images = truth != 255, np.indices(truth.shape)[0]
    by_hand = aurocs.confusion(truth[kept], flagged[kept], clusters=images[kept])
    assert aurocs.confusion(truth, flagged, flatten=True, ignore=255).table() == by_hand.table()
