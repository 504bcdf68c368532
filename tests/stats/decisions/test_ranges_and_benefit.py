"""The user's own score ranges, and net benefit's intervals."""

import numpy as np
import pytest
from click.testing import CliRunner
from scipy import stats
from scipy.special import expit
from statsmodels.stats.contingency_tables import Table2x2
from statsmodels.stats.proportion import proportion_confint

import aurocs
from aurocs import InputError
from aurocs._analysis.curve.tables import useful_risks
from aurocs._cli.app import app
from aurocs._stats.decisions.net_benefit import DecisionCurve

RNG = np.random.default_rng(5)
RISKS = expit(RNG.normal(-0.5, 1.2, 800)).round(2)
LABELS = (RNG.random(800) < RISKS).astype(int)
WEIGHTS = RNG.lognormal(0, 0.4, 800)
CURVE = aurocs.roc(LABELS, RISKS)


def benefits(risks, threshold):
    return (risks >= threshold) * (LABELS - (1 - LABELS) * threshold / (1 - threshold))


def test_each_range_has_its_likelihood_ratio():
    table = CURVE.gains(bins=iter([0.2, 0.6, 0.4]), confidence_level=0.9)
    assert table["threshold"].tolist() == [0.6, 0.4, 0.2, RISKS.min()]
    for row, (low, high) in enumerate([(0.6, 2), (0.4, 0.6), (0.2, 0.4), (0, 0.2)]):
        inside = (low <= RISKS) & (high > RISKS)
        cells = [[inside[label == LABELS].sum(), (~inside[label == LABELS]).sum()] for label in (1, 0)]
        ratio = [table[f"likelihood_ratio{end}"][row] for end in ("", "_low", "_high")]
        assert ratio == pytest.approx([Table2x2(cells).riskratio, *Table2x2(cells).riskratio_confint(0.1)])
        limits = table["positive_rate_low"][row], table["positive_rate_high"][row]
        assert limits == pytest.approx(proportion_confint(cells[0][0], inside.sum(), 0.1, "wilson"))


def test_a_bin_with_one_event_has_the_poisson_limit():
    table = aurocs.roc_from_counts([1, 2], positives=[1, 49], negatives=[49, 1]).gains(bins=[2])
    assert table["positive_rate_low"][1] == pytest.approx(-np.log(0.95) / 50)
    assert table["positive_rate_high"][0] == pytest.approx(1 + np.log(0.95) / 50)


@pytest.mark.parametrize("design", [{"weights": WEIGHTS}, {"clusters": np.arange(800) // 4}])
@pytest.mark.parametrize("prevalence", [None, 0.05])
def test_a_range_has_the_intervals_of_a_test_that_flags_it(design, prevalence):
    table = aurocs.roc(LABELS, RISKS, **design).gains(bins=[0.2, 0.5], prevalence=prevalence)
    matrix = aurocs.confusion(LABELS, (RISKS >= 0.2) & (RISKS < 0.5), **design)
    if prevalence:
        matrix = matrix.with_prevalence(prevalence)
    for column, rate in {"positive_rate": "ppv", "likelihood_ratio": "lr_positive"}.items():
        expected = matrix.interval(rate)
        found = [table[column + end][1] for end in ("", "_low", "_high")]
        assert found == pytest.approx([expected.value, expected.low, expected.high])


def test_edges_follow_the_direction_and_keep_an_empty_bin_between_them():
    curve = aurocs.roc([1, 1, 0, 1, 0, 0], [500, 550, 550, 700, 700, 800], direction="lower")
    table = curve.gains(bins=[0, 550, 600, 700, 900, np.inf])
    assert table["threshold"].tolist() == [550, 600, 700, 900]
    assert table["rows"].tolist() == [3, 0, 2, 1]
    np.testing.assert_array_equal(table["likelihood_ratio"], [2, np.nan, 1, 0])
    assert np.isnan([table["positive_rate_low"][1], table["likelihood_ratio_high"][1]]).all()


def test_edges_can_be_grades():
    curve = aurocs.roc([0, 0, 1, 0, 1, 1], list("ABBCCD"), order=list("ABCD"))
    table = curve.gains(bins=["B", "D"])
    assert (table["threshold"].tolist(), table["rows"].tolist()) == (["D", "B", "A"], [1, 4, 1])


@pytest.mark.parametrize(
    ("bins", "words"), [([], "empty"), ([0.1, 0.1], "twice"), ([0.1, "a"], "Give a number"), (2.5, "whole number")]
)
def test_bad_bins_are_refused(bins, words):
    with pytest.raises(InputError, match=words):
        CURVE.gains(bins=bins)


def test_net_benefit_has_the_interval_of_a_mean():
    table = CURVE.net_benefit(thresholds=[0.5, 0.2], confidence_level=0.9)
    for row, threshold in enumerate(table["threshold"]):
        values = benefits(RISKS, threshold)
        expected = stats.norm.interval(0.9, values.mean(), stats.sem(values))
        assert (table["low"][row], table["high"][row]) == pytest.approx(expected)


def test_flagging_nobody_in_the_sample_is_not_certain_to_be_harmless():
    table = CURVE.net_benefit(thresholds=[0.99])
    most = proportion_confint(0, 800, method="wilson")[1]
    assert (table["model"][0], table["low"][0], table["high"][0]) == pytest.approx((0, -99 * most, most))


@pytest.mark.parametrize("weights", [None, WEIGHTS])
@pytest.mark.parametrize("prevalence", [None, 0.1])
def test_clusters_of_one_row_change_no_limit(weights, prevalence):
    alone, clustered = (
        aurocs.roc(LABELS, RISKS, weights=weights, clusters=clusters).net_benefit(prevalence=prevalence)
        for clusters in (None, np.arange(800))
    )
    for limit in ("low", "high"):
        np.testing.assert_allclose(alone[limit], clustered[limit], atol=1e-9)
    assert ((alone["low"] < alone["model"]) & (alone["model"] < alone["high"]))[1:].all()


def test_the_paired_difference_takes_the_rows_differences():
    pair = aurocs.compare(LABELS, {"a": RISKS, "b": RISKS**2}, metric="net_benefit", threshold=0.3).differences[0]
    gaps = benefits(RISKS, 0.3) - benefits(RISKS**2, 0.3)
    assert (pair.value, pair.standard_error) == pytest.approx((gaps.mean(), stats.sem(gaps)))
    few = aurocs.compare(LABELS, {"a": RISKS, "b": RISKS**2}, metric="net_benefit", threshold=0.9).differences[0]
    assert few.method == "pearson"


def test_a_range_is_useful_only_where_both_gains_are_shown():
    def is_shown(values):
        return stats.norm.interval(0.95, values.mean(), stats.sem(values))[0] > 0

    rng = np.random.default_rng(0)
    risks = np.repeat([0.05, 0.3, 0.5, 0.9, 0.97], [3000, 3000, 3000, 3000, 1])
    labels = rng.random(risks.size) < np.repeat([0.0, 0.05, 0.7, 0.6, 1], [3000, 3000, 3000, 3000, 1])
    wanted = []
    for threshold in np.arange(1, 100) / 100:
        everyone = labels - ~labels * threshold / (1 - threshold)
        flagged = risks >= threshold
        if 1 < flagged.sum() < risks.size and is_shown(flagged * everyone) and is_shown(~flagged * -everyone):
            wanted.append(threshold)
    ranges = useful_risks(aurocs.roc(labels, risks).named, 0.95)
    assert [(wanted[0], wanted[-1])] == ranges
    assert len(wanted) == round(100 * (wanted[-1] - wanted[0])) + 1
    assert aurocs.roc(labels, risks).net_benefit(thresholds=[0.95])["model"][0] > 0  # from one row


def test_the_report_names_every_useful_range():
    risks = np.repeat([0.1, 0.3, 0.5, 0.9], 2000)
    labels = np.random.default_rng(0).random(risks.size) < np.repeat([0.01, 0.6, 0.02, 0.7], 2000)
    ranges = useful_risks(aurocs.roc(labels, risks).named, 0.95)
    assert (len(ranges), ranges[0], ranges[2][0]) == (3, (0.11, 0.3), 0.51)
    report = aurocs.report(labels, {"risk": risks}, probabilities=["risk"], audience="clinical")
    spans = [f"from {first:.0%} to {last:.0%}" for first, last in ranges]
    assert f"for risk thresholds {spans[0]}." in " ".join(report.findings)
    assert f"beats treating all or none {spans[0]}, {spans[1]} and {spans[2]}." in report.to_html()


def test_one_woman_gives_no_finding_on_net_benefit(shared, tmp_path):
    columns = ["--label", "diabetes", "--positive", "Yes", "--score", "risk_base", "--probability", "risk_base"]
    options = ["--prevalence", "0.05", "--for", "clinical", "-o", str(tmp_path / "a.html")]
    output = CliRunner().invoke(app, ["report", str(shared / "real/pima.csv"), *columns, *options]).output
    assert "is not shown to have more net benefit than treating all or none" in " ".join(output.split())
    assert "96%" not in output


@pytest.mark.parametrize("design", ["plain", "weights", "clusters"])
def test_a_gain_is_shown_exactly_where_its_lower_limit_is_above_zero(design):
    rng = np.random.default_rng(2)
    risks = rng.random(120)
    options = {
        "plain": {},
        "weights": {"weights": rng.lognormal(size=120)},
        "clusters": {"clusters": np.arange(120) // 3},
    }
    curve = DecisionCurve(aurocs.roc(rng.random(120) < risks, risks, **options[design]).tally, np.arange(1, 50) / 50)
    gains = [curve.benefit(index, over_treating_all=rival) for index in range(49) for rival in (False, True)]
    shown = [gain.is_shown_positive(0.025) for gain in gains]
    assert shown == [gain.limits(0.025)[0] > 0 for gain in gains]
    assert 10 < sum(shown) < 88
