"""`ROC.interval`, and the bootstrap's use of it where percentiles cannot hold."""

from typing import get_args

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from scipy.special import ndtr, ndtri, stdtrit
from sklearn.metrics import average_precision_score, roc_auc_score
from statsmodels.stats.proportion import proportion_confint

import aurocs
from aurocs import InputError
from aurocs._base.choices import CurveMetricName
from oracles import LENIENT, binormal, samples

lenient = pytest.mark.filterwarnings(LENIENT)
LABELS, SCORES = binormal(2000)
CURVE = aurocs.roc(LABELS, SCORES)
OPTIONS = {"partial_auc": {"fpr": (0, 0.3)}}
OPTIONS |= {name: {"fpr": 0.2} for name in ("tpr", "fnr", "sensitivity", "recall")}
OPTIONS |= {name: {"tpr": 0.8} for name in ("fpr", "tnr", "specificity", "ppv", "precision")}


def limits(estimate):
    return estimate.low, estimate.high


def test_each_metric_has_the_curves_own_value():
    tpr, fpr = CURVE.tpr_at(fpr=0.2), CURVE.fpr_at(tpr=0.8)
    expected = {name: getattr(CURVE, name) for name in ("auc", "gini", "ks", "average_precision", "eer")}
    expected |= {"partial_auc": CURVE.partial_auc(fpr=(0, 0.3)), "tpr": tpr, "sensitivity": tpr, "recall": tpr}
    expected |= {"fnr": 1 - tpr, "fpr": fpr, "tnr": 1 - fpr, "specificity": 1 - fpr}
    caught, alarms = CURVE.prevalence * 0.8, (1 - CURVE.prevalence) * fpr
    expected |= dict.fromkeys(("ppv", "precision"), pytest.approx(caught / (caught + alarms), rel=1e-14))
    for name in get_args(CurveMetricName):
        found = CURVE.interval(name, **OPTIONS.get(name, {}))
        assert found.value == expected[name]
        assert found.low < found.value < found.high
        assert CURVE.bounds(name, **OPTIONS.get(name, {})) == (found.value, found.value)


def test_one_number_has_one_interval():
    for curve in (CURVE, aurocs.roc(LABELS[:20], SCORES[:20])):
        assert curve.interval() == curve.auc_interval()
        assert curve.interval("gini") == curve.gini_interval()
        fpr, tnr = (curve.interval(name, tpr=0.8) for name in ("fpr", "specificity"))
        assert limits(tnr) == (1 - fpr.high, 1 - fpr.low)


@pytest.mark.parametrize(
    ("metric", "options", "words"),
    [
        ("brier", {}, "metric"),
        ("tpr", {}, "read at a given FPR"),
        ("tpr", {"tpr": 0.5}, "no effect"),
        ("auc", {"scale": "mean"}, "no effect"),
        ("fpr", {"tpr": (0, 1)}, "tpr"),
        ("partial_auc", {"fpr": 0.1}, "a range"),
        ("ks", {"confidence_level": 95}, "confidence_level"),
    ],
)
def test_a_wrong_option_is_named(metric, options, words):
    with pytest.raises(InputError, match=words):
        CURVE.interval(metric, **options)


def test_a_hull_has_no_interval():
    with pytest.raises(InputError, match="hull"):
        CURVE.hull().interval("ks")


def slopes_by_row(measure, weights):
    """How the measure moves with each row's weight, times that weight."""
    steps = 1e-5 * np.diag(weights)
    return np.array([measure(weights + step) - measure(weights - step) for step in steps]) / 2e-5


@pytest.mark.parametrize("decimals", [0, 9])
def test_the_standard_errors_are_those_of_scikit_learns_metrics_by_finite_differences(decimals):
    labels, scores = binormal(90)
    scores, weights = scores.round(decimals), np.random.default_rng(1).uniform(0.5, 2, 90)
    curve = aurocs.roc(labels, scores, weights=weights)
    slopes = slopes_by_row(lambda each: average_precision_score(labels, scores, sample_weight=each), weights)
    assert curve.interval("average_precision").standard_error ** 2 == pytest.approx(90 / 89 * slopes @ slopes, 1e-6)
    slopes = slopes_by_row(lambda each: roc_auc_score(labels, scores, sample_weight=each, max_fpr=0.4), weights)
    expected = sum(own.size / (own.size - 1) * own @ own for own in (slopes[labels == 1], slopes[labels == 0]))
    found = curve.interval("partial_auc", fpr=(0, 0.4), scale="mcclish")
    assert found.standard_error**2 == pytest.approx(expected, 1e-6)


@pytest.mark.parametrize("axis", ["fpr", "tpr"])
def test_a_partial_area_over_the_whole_range_has_delongs_standard_error(axis):
    curve = aurocs.roc(LABELS, SCORES.round(1), clusters=np.arange(2000) // 4)
    found = curve.interval("partial_auc", **{axis: (0, 1)})
    assert found.standard_error == pytest.approx(curve.auc_interval().standard_error)


def test_a_range_of_tprs_is_a_range_of_fprs_with_the_classes_exchanged():
    mirrored = aurocs.roc(1 - LABELS, -SCORES)
    for start in (0.6, 0.999):
        found = CURVE.interval("partial_auc", tpr=(start, 1))
        assert limits(found) == pytest.approx(limits(mirrored.interval("partial_auc", fpr=(0, 1 - start))))


def test_a_perfect_score_has_wilsons_interval():
    found = aurocs.roc([0] * 50 + [1] * 5, range(55)).interval("average_precision")
    assert limits(found) == pytest.approx(tuple(stats.binomtest(5, 5).proportion_ci(method="wilson")))


def test_the_ks_of_one_decision_has_newcombes_interval():
    # Newcombe (1998), table II, example (a), method 10: 56/70 less 48/80.
    curve = aurocs.roc_from_counts([0, 1], positives=[14, 56], negatives=[32, 48])
    assert limits(curve.interval("ks")) == pytest.approx((0.0524, 0.3339), abs=5e-5)


@lenient
def test_the_ks_of_a_useless_score_is_seldom_shown_to_be_above_0():
    rng = np.random.default_rng(0)
    lows = [aurocs.roc(np.arange(400) % 2, rng.random(400)).interval("ks").low for _ in range(200)]
    assert np.mean(np.array(lows) > 0) <= 0.075


@lenient
@given(samples(), st.sampled_from([None, "weights", "counts", "clusters"]), st.sampled_from([0, 0.3, 1]))
def test_any_sample_has_limits_around_the_value_and_in_range(sample, design, at):
    labels, scores = sample
    curve = aurocs.roc(labels, scores, **({design: 1 + np.arange(len(labels)) % 3} if design else {}))
    resampled = curve.bootstrap(replicates=20)
    for found in (
        curve.interval("ks"),
        curve.interval("average_precision"),
        curve.interval("partial_auc", fpr=(0, 0.9), scale="mean"),
        curve.interval("partial_auc", tpr=(0.7, 1), scale="mean"),
        curve.interval("tpr", fpr=at),
        curve.interval("fpr", tpr=at),
    ):
        assert 0 <= found.low <= found.value <= found.high <= 1
    for simultaneous in (True, False):
        band = resampled.band(simultaneous=simultaneous, fpr=[0.1, 0.5])
        assert (band["low"] < band["high"]).all()
    for goal in ({}, {"criterion": "f1"}, {"max_fpr": 0.5}, {"min_tpr": 0.5}):
        chosen = resampled.best_threshold(**goal)
        assert chosen.low <= chosen.threshold <= chosen.high


@lenient
@pytest.mark.parametrize("clusters", [None, np.arange(55) % 5])
def test_five_positives_are_covered(clusters):
    rng, labels, gap = np.random.default_rng(0), np.arange(55) < 5, 2.5
    fpr = np.linspace(0, 0.1, 10_001)
    truths = {"tpr": ndtr(gap + ndtri(0.1)), "partial_auc": np.trapezoid(ndtr(gap + ndtri(fpr)), fpr)}
    curves = [aurocs.roc(labels, rng.normal(gap * labels), clusters=clusters) for _ in range(150)]
    for metric, at in (("tpr", 0.1), ("partial_auc", (0, 0.1))):
        found = [curve.interval(metric, fpr=at) for curve in curves]
        assert np.mean([each.low <= truths[metric] <= each.high for each in found]) >= 0.92


def test_with_enough_cases_the_bootstrap_gives_percentiles_that_agree():
    resampled = CURVE.bootstrap()
    for found, own in (
        (resampled.auc(), CURVE.interval()),
        (resampled.average_precision(), CURVE.interval("average_precision")),
        (resampled.partial_auc(fpr=(0, 0.1)), CURVE.interval("partial_auc", fpr=(0, 0.1))),
        (resampled.tpr_at(fpr=0.2), CURVE.interval("tpr", fpr=0.2)),
        (resampled.at(0.5).ppv, CURVE.at(0.5).interval("ppv")),
        (resampled.at(0.5).prevalence, CURVE.at(0.5).interval("prevalence")),
    ):
        assert found.method == "bootstrap"
        assert limits(found) == pytest.approx(limits(own), abs=0.1 * (own.high - own.low))
    assert resampled.band().method == resampled.best_threshold().method == "bootstrap"
    assert aurocs.roc(LABELS, SCORES > 0.5).bootstrap().ks().method == "bootstrap"


def test_with_few_cases_the_bootstrap_gives_the_curves_own_interval():
    small = aurocs.roc(LABELS[:30], SCORES[:30])
    resampled = small.bootstrap(confidence_level=0.9)
    assert resampled.auc() == small.interval(confidence_level=0.9)
    assert resampled.average_precision() == small.interval("average_precision", confidence_level=0.9)
    assert resampled.at(0.5).tpr == small.at(0.5).interval("tpr", confidence_level=0.9)
    assert CURVE.bootstrap().ks() == CURVE.interval("ks")
    assert CURVE.bootstrap().tpr_at(fpr=1e-4) == CURVE.interval("tpr", fpr=1e-4)
    assert CURVE.bootstrap().partial_auc(tpr=(0.99, 1)) == CURVE.interval("partial_auc", tpr=(0.99, 1))
    assert aurocs.roc(LABELS, 0 * SCORES).bootstrap().auc().method != "bootstrap"


def test_one_heavy_row_rules_out_percentiles_though_the_effective_size_is_large():
    labels, scores = LABELS[:800], SCORES[:800]
    assert aurocs.roc(labels, scores, weights=np.full(800, 0.1)).bootstrap().average_precision().method == "bootstrap"
    weights = np.where(np.arange(800) == labels.argmax(), 12.0, 1.0)
    assert aurocs.roc(labels, scores, weights=weights).bootstrap().average_precision().method == "scaled_wilson"


def test_each_row_of_a_pointwise_band_is_that_rates_interval():
    resampled = CURVE.bootstrap(replicates=200)
    band = resampled.band(simultaneous=False, fpr=[1e-4, 0.2])
    assert band.method == "bootstrap+distribution_free"
    assert list(zip(band["low"], band["high"], strict=True)) == [limits(resampled.tpr_at(fpr=at)) for at in band["fpr"]]


def test_a_perfect_score_has_a_band_of_kolmogorovs_width_and_no_corrected_rates():
    resampled = aurocs.roc([0] * 400 + [1] * 100, range(500)).bootstrap()
    band = resampled.band(fpr=[0.5])
    assert (band.method, 1 - band["low"][0]) == ("kolmogorov", pytest.approx(stats.kstwobign.ppf(0.95) / 10, 1e-4))
    chosen = resampled.best_threshold()
    assert np.isnan(chosen.corrected["tpr"])
    assert "separates" in chosen.reason
    assert chosen.interval("tpr").low == chosen.apparent.interval("tpr").low


@pytest.mark.parametrize("direction", ["higher", "lower"])
def test_the_threshold_for_an_fpr_lies_between_order_statistics(direction):
    sign = 1 if direction == "higher" else -1
    resampled = aurocs.roc(LABELS, sign * SCORES, direction=direction).bootstrap(replicates=20)
    chosen, negatives = resampled.best_threshold(max_fpr=0.05), SCORES[LABELS == 0]
    flagged = sorted(np.count_nonzero(negatives >= sign * limit) for limit in limits(chosen))
    assert flagged == pytest.approx(stats.binom.interval(0.95, negatives.size, 0.05), abs=2)
    assert sign * np.inf in limits(resampled.best_threshold(max_fpr=1e-4))
    assert -sign * np.inf in limits(resampled.best_threshold(min_tpr=0.9999))


def test_a_chosen_thresholds_rates_reach_as_far_as_their_optimism():
    chosen = aurocs.roc(LABELS[:100], SCORES[:100]).bootstrap().best_threshold()
    apparent, found = chosen.apparent.interval("youden"), chosen.interval("youden")
    assert found.value == chosen.corrected["youden"] < apparent.value
    assert limits(found) == pytest.approx((apparent.low - (apparent.value - found.value), apparent.high))
    table = chosen.table()
    assert table["low"][list(table["rate"]).index("youden")] == found.low


def test_the_binormal_areas_interval_tends_to_walds_and_holds_where_the_model_is_wrong():
    fit = CURVE.binormal()
    found = fit.auc_interval()
    assert found.standard_error == fit.standard_error
    assert limits(found) == pytest.approx(stats.norm.interval(0.95, fit.auc, fit.standard_error), abs=0.002)
    # A few positives look exactly like negatives, which the fit's own variance does not allow for.
    strays = aurocs.roc(LABELS, SCORES + 3 * LABELS * (np.arange(2000) % 15 > 0))
    fit, empirical = strays.binormal(), strays.auc_interval()
    assert fit.standard_error < empirical.standard_error
    assert fit.auc_interval().high - fit.auc_interval().low >= empirical.high - empirical.low


def bounded(labels, scores, max_points, **masses):
    batches = aurocs.ROCAccumulator(max_points=max_points)
    batches.update(labels, scores, **masses)
    return batches.result()


@pytest.mark.filterwarnings("ignore:The exact AUC is only known")
@pytest.mark.parametrize("seed", range(6))
def test_a_bounded_curves_limits_hold_each_exact_metric(seed):
    labels, scores = binormal(3000, seed=seed, prevalence=0.1)
    scores = scores.round(2) if seed % 3 == 0 else scores
    masses = {"weights": np.random.default_rng(seed).lognormal(size=3000)} if seed % 2 else {}
    exact, pooled = aurocs.roc(labels, scores, **masses), bounded(labels, scores, 40, **masses)
    for name in get_args(CurveMetricName):
        low, high = pooled.bounds(name, **OPTIONS.get(name, {}))
        value = exact.bounds(name, **OPTIONS.get(name, {}))[0]
        assert low - 1e-12 <= value <= high + 1e-12
        finer = bounded(labels, scores, 400, **masses).bounds(name, **OPTIONS.get(name, {}))
        assert finer[1] - finer[0] <= (high - low) / 2
    low, high = pooled.bounds("average_precision")
    assert low < pooled.average_precision < high
    assert pooled.to_dict()["bounds"]["average_precision"] == [low, high]
    assert pooled.interval("average_precision").low < exact.interval("average_precision").low
    assert np.isnan(pooled.pairs.tied)
    assert "pooled" in pooled.pairs.reason


def test_pooled_scores_are_not_taken_for_ties_in_the_average_precision():
    labels, scores = binormal(200_000, prevalence=0.05, gap=1.5)
    pooled, exact = bounded(labels, scores, 1000), average_precision_score(labels, scores)
    as_ties = average_precision_score(labels, -np.searchsorted(-pooled.thresholds, -scores))
    assert abs(pooled.average_precision - exact) < abs(as_ties - exact) / 5
    low, high = pooled.bounds("average_precision")
    assert low < exact < high


def test_one_error_in_each_class_leaves_room_for_a_far_lower_eer():
    scores = np.arange(80.0)
    scores[[39, 40]] = 40, 39
    found = aurocs.roc(np.arange(80) >= 40, scores).interval("eer")
    # Forty cases with this chance of an error have one in a sixth of all samples.
    assert found.low < 1 - (5 / 6) ** (1 / 40) < found.value == 1 / 40


def test_the_eer_of_a_yes_or_no_score_has_the_delta_methods_error():
    def eer(fnr, fpr):
        return fnr / (1 + fnr - fpr)

    rates, sizes = np.array([8 / 120, 3 / 150]), np.array([120, 150])
    slopes = np.array([(eer(*rates + step) - eer(*rates - step)) / 2e-6 for step in 1e-6 * np.eye(2)])
    found = aurocs.roc([1, 1, 0, 0], [1, 0, 1, 0], counts=[112, 8, 3, 147]).interval("eer")
    assert found.value == pytest.approx(eer(*rates))
    assert found.standard_error == pytest.approx(np.sqrt(slopes**2 @ (rates * (1 - rates) / (sizes - 1))))


def test_the_average_precision_allows_for_how_few_negatives_decide_its_variance():
    labels = np.append(False, np.arange(299) < 150)  # the highest score is a negative's, and the rest are in order
    labels[140:160] = np.arange(20) % 2
    found = aurocs.roc(labels, -np.arange(300)).interval("average_precision")
    size = found.value * (1 - found.value) / found.standard_error**2
    # One row holds nearly all of the variance, which leaves it two degrees of freedom.
    size *= (ndtri(0.975) / stdtrit(2, 0.975)) ** 2
    assert found.low == pytest.approx(proportion_confint(found.value * size, size, method="wilson")[0], abs=0.02)
