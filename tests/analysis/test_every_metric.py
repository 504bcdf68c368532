"""Every metric of the table goes through every place that takes one, and is held to its slow definition."""

import json
from fractions import Fraction
from itertools import pairwise
from typing import get_args

import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given
from sklearn import metrics as theirs
from sklearn.linear_model import LogisticRegression

import aurocs
from aurocs._base.choices import RATE_ALIASES, CurveMetricName
from aurocs._cli.app import app
from aurocs.metrics import scorer
from oracles import LENIENT, binormal, matrix, samples

LABELS, GOOD = binormal(300, gap=2.0)
POOR = GOOD + np.random.default_rng(1).normal(0, 3, 300)
SITES = np.arange(300) % 2
OPTIONS = {"partial_auc": {"fpr": (0, 0.3), "scale": "mcclish"}}
OPTIONS |= {name: {"fpr": 0.23} for name in ("tpr", "fnr", "sensitivity", "recall")}
OPTIONS |= {name: {"tpr": 0.77} for name in ("fpr", "tnr", "specificity", "ppv", "precision")}
LOWER_IS_BETTER = ("eer", "fpr", "fnr")
every_metric = pytest.mark.parametrize("metric", get_args(CurveMetricName))


def exact_points(labels, scores):
    """The FPR and the TPR at each threshold, as fractions."""
    found = [(Fraction(0), Fraction(0))]
    for threshold in sorted(set(scores), reverse=True):
        tp, fp, fn, tn = matrix(labels, [score >= threshold for score in scores])
        found.append((Fraction(fp, fp + tn), Fraction(tp, tp + fn)))
    return found


def slow_eer(points):
    (x0, y0), (x1, y1) = next(stretch for stretch in pairwise(points) if sum(stretch[1]) >= 1)
    return float(x0 + (x1 - x0) * (1 - x0 - y0) / (x1 + y1 - x0 - y0))


def expected(metric, labels, scores):
    """From scikit-learn's curve and areas."""
    fpr, tpr, _ = theirs.roc_curve(labels, scores)
    tpr_at, fpr_at, prevalence = np.interp(0.23, fpr, tpr), np.interp(0.77, tpr, fpr), np.mean(labels)
    return {
        "auc": lambda: theirs.roc_auc_score(labels, scores),
        "gini": lambda: 2 * theirs.roc_auc_score(labels, scores) - 1,
        "ks": lambda: np.abs(tpr - fpr).max(),
        "average_precision": lambda: theirs.average_precision_score(labels, scores),
        "partial_auc": lambda: theirs.roc_auc_score(labels, scores, max_fpr=0.3),
        "eer": lambda: slow_eer(zip(fpr, tpr, strict=True)),
        "tpr": lambda: tpr_at,
        "fnr": lambda: 1 - tpr_at,
        "fpr": lambda: fpr_at,
        "tnr": lambda: 1 - fpr_at,
        "ppv": lambda: 0.77 * prevalence / (0.77 * prevalence + fpr_at * (1 - prevalence)),
    }[RATE_ALIASES.get(metric, metric)]()


def near(value):
    return pytest.approx(value, abs=1e-12)


@pytest.fixture
def run(tmp_path):
    path = tmp_path / "scores.csv"
    np.savetxt(path, np.c_[LABELS, GOOD, POOR, SITES], "%.17g", ",", header="y,good,poor,site", comments="")

    def invoke(command, metric, *flags):
        options = [
            f"--{name}={str(value).strip('()').replace(' ', '')}" for name, value in OPTIONS.get(metric, {}).items()
        ]
        return CliRunner().invoke(app, [command, str(path), "--label", "y", "--metric", metric, *options, *flags])

    return invoke


@every_metric
def test_intervals(metric):
    curve, options = aurocs.roc(LABELS, POOR), OPTIONS.get(metric, {})
    for found in (curve.interval(metric, **options), curve.bootstrap(replicates=100).interval(metric, **options)):
        assert found.value == near(expected(metric, LABELS, POOR))
        assert found.low < found.value < found.high


@every_metric
def test_a_paired_comparison_and_its_gate(metric):
    options = {"metric": metric, **OPTIONS.get(metric, {}), "fail_if_worse": True}
    if metric not in ("auc", "gini"):
        options["replicates"] = 100
    models = {"good": GOOD, "poor": POOR}
    better = aurocs.compare(LABELS, models, baseline="poor", **options)
    assert better.differences[0].value == near(expected(metric, LABELS, GOOD) - expected(metric, LABELS, POOR))
    assert better.gate.passed
    assert aurocs.compare(LABELS, models, baseline="good", **options).gate.failed == ("poor",)


@every_metric
def test_an_unpaired_comparison(metric):
    good, poor = aurocs.roc(LABELS, GOOD), aurocs.roc(LABELS, POOR)
    options = {"metric": metric, **OPTIONS.get(metric, {})}
    found = aurocs.compare_independent(good, poor, **options)
    assert found.value == near(expected(metric, LABELS, GOOD) - expected(metric, LABELS, POOR))
    assert found.high < 0 if metric in LOWER_IS_BETTER else found.low > 0
    assert aurocs.compare_independent(good, poor, margin=0.01, **options).p_value < 0.01
    assert aurocs.compare_independent(poor, good, margin=0.01, **options).p_value > 0.5


@every_metric
def test_the_table_of_groups(metric):
    options = OPTIONS.get(metric, {})
    sites = np.where(LABELS & (np.arange(300) < 20), 2, SITES)
    groups = aurocs.roc_by_group(LABELS, POOR, by=sites)
    table = groups.table(metric, **options)
    for site in (0, 1):
        assert table[metric][site] == near(expected(metric, LABELS[sites == site], POOR[sites == site]))
        own = groups[site].interval(metric, **options)
        assert (table["low"][site], table["high"][site], table["method"][site]) == (own.low, own.high, own.method)
    assert np.isnan(table[metric][2])
    assert table["reason"][2] == "no negatives"


@every_metric
def test_the_tables_and_the_scorer_of_classes_and_labels(metric):
    rng, options = np.random.default_rng(2), OPTIONS.get(metric, {})
    classes = np.arange(150) % 3
    indicators = np.eye(3, dtype=int)[classes]
    features = indicators + rng.normal(size=(150, 3))
    model = LogisticRegression().fit(features, classes)
    scores = model.predict_proba(features)
    values = [expected(metric, indicators[:, own], scores[:, own]) for own in range(3)]
    for result in (aurocs.roc_multiclass(classes, scores), aurocs.roc_multilabel(indicators, scores)):
        assert result.table(metric, **options)[metric].tolist() == near(values)
    sign = -1 if metric in LOWER_IS_BETTER else 1
    assert scorer(metric, **options)(model, features, classes) == near(sign * np.mean(values))
    decisions = model.decision_function(features)  # which come first for many labels
    values = [expected(metric, indicators[:, own], decisions[:, own]) for own in range(3)]
    assert scorer(metric, **options)(model, features, indicators) == near(sign * np.mean(values))


@every_metric
def test_the_scorer_prefers_the_better_model(metric):
    scoring, found = scorer(metric, **OPTIONS.get(metric, {})), []
    for scores in (GOOD, POOR):
        found.append(scoring(LogisticRegression().fit(scores[:, None], LABELS), scores[:, None], LABELS))
        assert abs(found[-1]) == near(expected(metric, LABELS, scores))
    assert found[0] > found[1]


@every_metric
def test_the_auc_command_and_its_gate(run, metric):
    good, poor = expected(metric, LABELS, GOOD), expected(metric, LABELS, POOR)
    right, wrong = ("--fail-over", "--fail-under") if metric in LOWER_IS_BETTER else ("--fail-under", "--fail-over")
    flags = ["--score", "good", "--score", "poor", "--by", "site", right, str((good + poor) / 2), "--json"]
    done = run("auc", metric, *flags)
    content = json.loads(done.stdout)
    assert (done.exit_code, content["gate"]["failed"]) == (1, ["poor"])
    assert f"{poor:.6f}"[:-1] in done.stderr
    model = content["models"][0]
    assert model["auc" if metric == "auc" else "metric"]["value"] == near(good)
    rows = model["segments"]["groups"] if metric == "auc" else model["metric"]["groups"][0]
    assert rows[1][metric] == near(expected(metric, LABELS[SITES == 1], GOOD[SITES == 1]))
    passed = run("auc", metric, "--score", "good", right, str(good))
    assert (passed.exit_code, f"{good:.4f}" in passed.stdout) == (0, True)
    refused = run("auc", metric, "--score", "good", wrong, "0.5")
    assert (refused.exit_code, f"Use {right}" in refused.stderr) == (2, True)


@every_metric
def test_the_compare_command(run, metric):
    few = [] if metric in ("auc", "gini") else ["--replicates", "100"]
    done = run("compare", metric, "--score", "poor", "--baseline", "good", "--fail-if-worse", *few, "--json")
    assert done.exit_code == 1
    assert json.loads(done.stdout)["comparison"]["values"]["poor"] == near(expected(metric, LABELS, POOR))


@pytest.mark.parametrize("rows", [24, 300])
def test_a_comparison_of_ginis_is_that_of_the_aucs_doubled(rows):
    labels, models = LABELS[:rows], {"poor": POOR[:rows], "coarse": (POOR[:rows] / 3).round()}
    curves = [aurocs.roc(labels, scores) for scores in models.values()]
    for test in (
        lambda **options: aurocs.compare(labels, models, **options).differences[0],
        lambda **options: aurocs.compare_independent(*curves, **options),
    ):
        auc, gini = test(), test(metric="gini")
        assert gini.method == auc.method == ("mover" if rows == 24 else "delong")
        assert gini.p_value == pytest.approx(auc.p_value, rel=1e-6)
        for name in ("value", "low", "high", "standard_error"):
            assert getattr(gini, name) == near(2 * getattr(auc, name))


@pytest.mark.filterwarnings(LENIENT)
@given(samples())
def test_the_eer_and_its_threshold_by_their_definitions(sample):
    points, curve = exact_points(*sample), aurocs.roc(*sample)
    assert curve.eer == near(slow_eer(points))
    nearest = min(points, key=lambda point: abs(sum(point) - 1))
    chosen = curve.best_threshold("eer")
    assert (chosen.fpr, chosen.tpr) == near(tuple(map(float, nearest)))
    for found in (curve.interval("eer"), curve.interval("precision", tpr=0.5), curve.interval("precision", tpr=1)):
        assert 0 <= found.low <= found.value <= found.high <= 1
        assert found.low < found.high


def test_the_threshold_nearest_the_eer_of_a_long_curve():
    curve = aurocs.roc(*binormal(100_000))
    assert curve.best_threshold("eer").threshold == curve.thresholds[np.abs(curve.fpr + curve.tpr - 1).argmin()]


def test_the_eers_standard_error_is_that_of_two_normal_classes():
    # With equal spreads the curve's slope is 1 there, so the EER's error is the mean of the two rates' errors.
    curve = aurocs.roc(*binormal(200_000))
    binomial = curve.eer * (1 - curve.eer) * (1 / curve.positives + 1 / curve.negatives)
    assert curve.interval("eer").standard_error == pytest.approx(np.sqrt(binomial) / 2, rel=0.03)


def test_at_a_set_prevalence_the_precision_follows_the_fprs_limits():
    curve = aurocs.roc(LABELS, POOR)
    fpr = curve.interval("fpr", tpr=0.5)
    fixed = curve.with_prevalence(curve.prevalence).interval("precision", tpr=0.5)
    caught = 0.5 * curve.prevalence
    limits = [caught / (caught + (1 - curve.prevalence) * rate) for rate in (fpr.high, fpr.low)]
    assert [fixed.low, fixed.high] == near(limits)
    estimated = curve.interval("precision", tpr=0.5)
    assert estimated.low < fixed.low < fixed.high < estimated.high


@pytest.mark.filterwarnings(LENIENT)
def test_a_bounded_curves_limits_hold_the_exact_values():
    accumulator = aurocs.ROCAccumulator(max_points=32)
    rows = binormal(3000)
    accumulator.update(*rows)
    for metric in ("eer", "precision"):
        low, high = accumulator.result().bounds(metric, **OPTIONS.get(metric, {}))
        assert low < high
        assert low - 1e-12 <= expected(metric, *rows) <= high + 1e-12


def test_several_rates_get_an_interval_each():
    curve = aurocs.roc(LABELS, POOR)
    assert curve.tpr_interval(fpr=[0.1, 0.3]) == (curve.interval("tpr", fpr=0.1), curve.interval("tpr", fpr=0.3))
    assert curve.fpr_interval(tpr=np.array([0.9])) == (curve.fpr_interval(tpr=0.9),)


@pytest.mark.parametrize("scores", [POOR, POOR.round()], ids=["distinct", "tied"])
def test_the_band_of_a_pr_plot_is_the_precisions_interval(scores):
    curve = aurocs.roc(LABELS, scores)
    ax = curve.plot("pr", band=True, confidence_level=0.9)
    assert "90% pointwise distribution-free band" in [text.get_text() for text in ax.get_legend().get_texts()]
    edge = ax.collections[0].get_paths()[0].vertices
    recall = curve.tpr[np.searchsorted(curve.tpr, 0.5)]
    own = curve.interval("precision", tpr=recall, confidence_level=0.9)
    for limit in (own.low, own.high):
        assert np.abs(edge - [recall, limit]).max(axis=1).min() < 1e-9


def test_the_det_plots_legend_has_the_eer():
    legend = aurocs.roc([0, 0, 0, 1, 0, 1, 1, 1], range(8)).plot("det").get_legend()
    assert "EER 25.0%" in legend.get_texts()[0].get_text()


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda curve: curve.interval("precision", tpr=0), "nobody is flagged"),
        (lambda curve: curve.interval("eer", fpr=0.1), "has no effect on the metric 'eer'"),
        (lambda curve: curve.plot("pr", band=curve.bootstrap(replicates=20).band()), "Pass band=True"),
        (lambda curve: curve.hull().plot("pr", band=True), "A hull is fitted"),
        (lambda curve: aurocs.compare_independent(curve, curve.hull(), metric="eer"), "A hull is fitted"),
        (lambda curve: aurocs.compare_independent(curve, curve, metric="tpr", fpr=0.1, threshold=0), "has no effect"),
        (lambda curve: aurocs.compare_independent(curve, curve, metric="tpr"), "at a given threshold"),
        (lambda _: aurocs.roc_by_group(LABELS, POOR, by=SITES).table("ks", method="logit"), "has no effect"),
        (lambda _: aurocs.discrimination(LABELS, POOR, metric="eer", strata=SITES), "metric"),
        (lambda _: aurocs.discrimination(LABELS, POOR, metric="eer", memory_limit="1GB"), "whole curve in memory"),
        (lambda _: aurocs.discrimination(LABELS, POOR, metric="gini", fail_under=40), "from -1 to 1"),
        (lambda _: scorer("eer", average="hand_till"), "average"),
    ],
)
def test_what_has_no_answer_is_refused(call, words):
    with pytest.raises(aurocs.InputError, match=words):
        call(aurocs.roc(LABELS, POOR))
