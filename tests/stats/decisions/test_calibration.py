"""Calibration's intervals, tests, bins and smooth curve."""

import math

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats
from scipy.special import expit, logit
from statsmodels.stats.proportion import proportion_confint

import aurocs
from aurocs import InputError

RNG = np.random.default_rng(3)
RISKS = expit(RNG.normal(-0.5, 1.2, 800)).round(3)
LABELS = (RNG.random(800) < RISKS**1.2).astype(int)
WEIGHTS = RNG.lognormal(0, 0.4, 800)
CLUSTERS = np.arange(800) // 4
CURVE = aurocs.roc(LABELS, RISKS)
DESIGNS = [{}, {"weights": WEIGHTS}, {"clusters": CLUSTERS}, {"weights": WEIGHTS, "clusters": CLUSTERS}]


def mean_by_statsmodels(values, weights=1.0, clusters=None):
    """A regression on a constant, with the robust standard error."""
    groups = np.arange(values.size) if clusters is None else clusters
    fit = sm.WLS(values, np.ones(values.size), weights).fit(cov_type="cluster", cov_kwds={"groups": groups})
    return fit.params[0], fit.bse[0]


def spline(x, knots):
    """Harrell's own form of the restricted cubic spline."""

    def cube(knot):
        return np.maximum(x - knot, 0) ** 3

    *inner, before, last = knots
    bends = [cube(k) - (cube(before) * (last - k) - cube(last) * (before - k)) / (last - before) for k in inner]
    return np.column_stack([np.ones_like(x), x, *bends])


@pytest.mark.parametrize("design", DESIGNS)
def test_the_brier_score_and_its_paired_difference_are_means_over_rows(design):
    errors, others = (LABELS - RISKS) ** 2, (LABELS - RISKS**2) ** 2
    found = aurocs.roc(LABELS, RISKS, **design).calibration().interval("brier")
    assert (found.value, found.standard_error) == pytest.approx(mean_by_statsmodels(errors, **design))
    comparison = aurocs.compare(LABELS, {"a": RISKS, "b": RISKS**2}, metric="brier", **design)
    pair = comparison.differences[0]
    assert comparison.values["a"] == found.value
    assert (pair.value, pair.standard_error) == pytest.approx(mean_by_statsmodels(errors - others, **design))
    assert comparison.p_value == pytest.approx(pair.p_value)


def test_at_a_set_prevalence_the_classes_are_strata():
    errors = (LABELS - RISKS) ** 2
    variance = (0.1 * stats.sem(errors[LABELS == 1])) ** 2 + (0.9 * stats.sem(errors[LABELS == 0])) ** 2
    fit = CURVE.calibration(prevalence=0.1)
    assert fit.interval("brier").standard_error == pytest.approx(math.sqrt(variance))
    expected = 0.1 * RISKS[LABELS == 1].mean() + 0.9 * RISKS[LABELS == 0].mean()
    error = math.hypot(0.1 * stats.sem(RISKS[LABELS == 1]), 0.9 * stats.sem(RISKS[LABELS == 0]))
    ratio = fit.interval("observed_to_expected")
    assert ratio.standard_error == pytest.approx(ratio.value * error / expected)


def test_observed_over_expected_is_on_the_log_scale():
    half = stats.norm.ppf(0.95) * math.sqrt((1 - LABELS.mean()) / LABELS.sum())
    found = CURVE.calibration().interval("observed_to_expected", confidence_level=0.9)
    assert [found.low, found.high] == pytest.approx(LABELS.sum() / RISKS.sum() * np.exp([-half, half]))


def test_spiegelhalter():
    excess = (LABELS - RISKS) * (1 - 2 * RISKS)
    z = excess.sum() / math.sqrt(((1 - 2 * RISKS) ** 2 * RISKS * (1 - RISKS)).sum())
    found = CURVE.calibration().test()
    assert (found.statistic, found.p_value) == pytest.approx((z, 2 * stats.norm.sf(abs(z))))
    undefined = aurocs.roc([0, 1], [0.5, 0.5]).calibration().test()
    assert math.isnan(undefined.p_value)
    assert "no variance" in undefined.reason


def test_copies_in_a_cluster_add_nothing_to_spiegelhalters_test():
    labels, risks = LABELS[:50], RISKS[:50]
    found = aurocs.roc(labels.repeat(4), risks.repeat(4), clusters=np.arange(50).repeat(4)).calibration().test()
    mean, error = mean_by_statsmodels((labels - risks) * (1 - 2 * risks))
    under_null = aurocs.roc(labels, risks).calibration().test().statistic
    # The larger of the two variances counts. Bessel's corrections differ with the number of rows.
    assert abs(found.statistic) == pytest.approx(min(abs(mean / error), abs(under_null)), rel=0.01)
    assert found.degrees_of_freedom == pytest.approx(49 / (1 - 1 / 4))
    assert found.p_value == pytest.approx(2 * stats.t.sf(abs(found.statistic), found.degrees_of_freedom))


def test_the_table_by_bin_and_hosmer_and_lemeshow():
    edges = [0.2, 0.4, 0.6]
    bins = pd.DataFrame({"y": LABELS, "p": RISKS}).groupby(np.digitize(RISKS, edges))
    observed, expected, rows = bins["y"].sum(), bins["p"].sum(), bins.size()
    table = CURVE.calibration().table(bins=edges)
    low, high = proportion_confint(observed, rows, method="wilson")
    wanted = {"rows": rows, "positives": observed, "observed": observed / rows, "predicted": expected / rows}
    for name, column in (wanted | {"lowest": bins["p"].min(), "low": low, "high": high}).items():
        np.testing.assert_allclose(table[name], column)
    statistic = ((observed - expected) ** 2 / (expected * (1 - expected / rows))).sum()
    found = CURVE.calibration().test("hosmer_lemeshow", bins=edges)
    assert (found.statistic, found.p_value) == pytest.approx((statistic, stats.chi2.sf(statistic, 4)))
    assert CURVE.calibration().test("hosmer_lemeshow").degrees_of_freedom == 10


def test_the_smooth_curve_agrees_with_statsmodels():
    knots = np.quantile(logit(RISKS), [0.05, 0.35, 0.65, 0.95])
    fit = sm.GLM(LABELS, spline(logit(RISKS), knots), sm.families.Binomial()).fit(tol=1e-13)
    table = CURVE.calibration().smooth(confidence_level=0.9)
    expected = fit.get_prediction(spline(logit(table["predicted"]), knots)).summary_frame(alpha=0.1)
    assert table["predicted"][[0, -1]] == pytest.approx([RISKS.min(), RISKS.max()])
    for ours, theirs in {"observed": "mean", "low": "mean_ci_lower", "high": "mean_ci_upper"}.items():
        np.testing.assert_allclose(table[ours], expected[theirs], rtol=1e-6)


def test_under_clusters_the_smooth_band_is_the_sandwich():
    knots, at = np.quantile(logit(RISKS), [0.05, 0.35, 0.65, 0.95]), np.array([0.1, 0.5, 0.8])
    model = sm.GLM(LABELS, spline(logit(RISKS), knots), sm.families.Binomial())
    expected = model.fit(cov_type="cluster", cov_kwds={"groups": CLUSTERS}).get_prediction(spline(logit(at), knots))
    table = aurocs.roc(LABELS, RISKS, clusters=CLUSTERS).calibration().smooth(predicted=at)
    # Student's t, and Bessel's correction for the clusters that inform each point, widen it a little.
    widening = (logit(table["high"]) - logit(table["low"])) / np.diff(logit(expected.conf_int()))[:, 0]
    assert ((widening > 1) & (widening < 1.02)).all()
    np.testing.assert_allclose(table["observed"], expected.predicted_mean)


def test_few_distinct_scores_get_a_simpler_curve():
    curve = aurocs.roc_from_counts([0.1, 0.5], positives=[20, 60], negatives=[80, 40])
    assert curve.calibration().smooth(predicted=[0.1, 0.5])["observed"] == pytest.approx([0.2, 0.6])


def test_a_risk_of_one_needs_clip():
    risks = np.append(RISKS[:-2], [0, 1])
    curve = aurocs.roc(LABELS, risks)
    assert math.isnan(curve.calibration().slope)
    assert "clip=" in curve.calibration().reason
    with pytest.raises(InputError, match="clip="):
        curve.calibration().smooth()
    clipped, logits = curve.calibration(clip=0.005), logit(risks.clip(0.005, 0.995))
    slope = sm.GLM(LABELS, sm.add_constant(logits), sm.families.Binomial()).fit(tol=1e-13)
    intercept = sm.GLM(LABELS, np.ones(800), sm.families.Binomial(), offset=logits).fit(tol=1e-13)
    assert (clipped.slope, clipped.slope_standard_error) == pytest.approx((slope.params[1], slope.bse[1]))
    assert (clipped.intercept, clipped.intercept_standard_error) == pytest.approx((*intercept.params, *intercept.bse))
    assert clipped.brier == curve.calibration().brier
    assert np.isfinite(clipped.smooth()["high"]).all()


def test_counts_equal_repeated_rows():
    counts = 1 + np.arange(800) % 3
    counted = aurocs.roc(LABELS, RISKS, counts=counts).calibration()
    repeated = aurocs.roc(LABELS.repeat(counts), RISKS.repeat(counts)).calibration()
    assert counted.smooth() == repeated.smooth()
    assert counted.table(bins=5) == repeated.table(bins=5)
    assert counted.interval("brier") == repeated.interval("brier")
    assert counted.test() == repeated.test()


def test_rare_events_get_intervals_that_hold_or_none():
    risks = np.linspace(0.001, 0.02, 500)
    fit = aurocs.roc(np.arange(500) % 100 == 49, risks).calibration()
    ratio, brier = fit.interval("observed_to_expected"), fit.interval("brier")
    assert ratio.value == pytest.approx(0.01 / risks.mean())
    assert (ratio.method, brier.method) == ("wilson", "pearson")
    assert brier.high - brier.value > 2 * (brier.value - brier.low)
    fair = aurocs.roc(np.arange(500) >= 495, risks).calibration().interval("observed_to_expected")
    assert [fair.low, fair.high] == pytest.approx(np.divide(proportion_confint(5, 500, method="wilson"), risks.mean()))
    band = fit.smooth()
    assert np.isnan(band["low"]).all()
    assert "10 effective cases" in band["reason"][0]


def test_hosmer_and_lemeshows_bins_are_joined_unless_they_are_given():
    labels, risks = np.arange(500) % 100 == 49, np.linspace(0.001, 0.02, 500)
    fit = aurocs.roc(labels, risks).calibration()
    assert fit.test("hosmer_lemeshow", bins=10).degrees_of_freedom == 10
    # From the top, the tenths expect 0.95, 0.86, 0.76, 0.67, 0.57, 0.48, 0.38, 0.29, 0.19 and 0.10 events.
    assert fit.test("hosmer_lemeshow") == fit.test("hosmer_lemeshow", bins=risks[[300, 400]])
    too_rare = aurocs.roc(labels, risks / 10).calibration().test("hosmer_lemeshow")
    assert math.isnan(too_rare.p_value)
    assert "less than one case" in too_rare.reason


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: CURVE.calibration(clip=0.5), "under 0.5"),
        (lambda: CURVE.calibration().test(bins=5), "no bins"),
        (lambda: CURVE.calibration().table(confidence_level=0.9), "no intervals"),
        (lambda: CURVE.calibration(prevalence=0.1).test("hosmer_lemeshow"), "spiegelhalter"),
        (lambda: aurocs.roc([0, 0, 1, 1], [0.1, 0.2, 0.3, 0.4]).calibration().smooth(), "separates"),
        (lambda: aurocs.compare(LABELS, {"a": RISKS, "b": 2 * RISKS}, metric="brier"), "of b needs probabilities"),
        (lambda: aurocs.compare(LABELS, {"a": RISKS, "b": RISKS}, metric="brier", seed=1), "does not resample"),
        (lambda: aurocs.compare(LABELS, {"a": RISKS, "b": RISKS}, metric="brier", method="delong"), "wald"),
        (lambda: aurocs.compare(LABELS, {"a": RISKS, "b": RISKS}, metric="net_benefit"), "threshold="),
        (lambda: aurocs.compare(LABELS, {"a": RISKS, "b": RISKS}, threshold=0.1), "no effect"),
    ],
)
def test_what_does_not_apply_is_refused(call, words):
    with pytest.raises(InputError, match=words):
        call()
