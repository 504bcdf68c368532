"""An interval excludes a value exactly when the test rejects it."""

import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit

import aurocs

pytestmark = pytest.mark.filterwarnings("ignore::aurocs.ROCWarning")
RESAMPLED = {"replicates": 30}
COMPARISONS = [
    {},
    {"method": "bootstrap", **RESAMPLED},
    {"metric": "partial_auc", "fpr": (0, 0.3), **RESAMPLED},
    {"metric": "tpr", "fpr": 0.25, **RESAMPLED},
    {"metric": "fpr", "tpr": 0.8, **RESAMPLED},
    {"metric": "specificity", "tpr": 0.8, **RESAMPLED},
    {"metric": "brier"},
    {"metric": "net_benefit", "threshold": 0.4},
]
sides = st.sampled_from([("two-sided", 0), ("greater", 0), ("less", 0), ("greater", 0.05), ("less", 0.05)])


@st.composite
def samples(draw):
    rng = np.random.default_rng(draw(st.integers(0, 1000)))
    size = draw(st.sampled_from([8, 30, 120]))
    labels = np.arange(size) % 2
    risks = expit(rng.normal(size=(2, size)) + labels * rng.uniform(0, 3, (2, 1))).round(draw(st.integers(1, 3)))
    designs = [{}, {"weights": rng.lognormal(size=size)}, {"clusters": np.arange(size) // 2}]
    return labels, risks, draw(st.sampled_from(designs))


def levels_around(p_value):
    """A usual level, and those at which the verdict turns."""
    if not 1e-6 < p_value < 0.99:
        return [0.95]
    return [0.95, 1 - p_value * 1.001, 1 - p_value / 1.001]


def assert_agree(difference_at):
    for level in levels_around(difference_at(0.95).p_value):
        pair = difference_at(level)
        null = pair.margin if pair.alternative == "less" else -pair.margin
        assert (pair.low > null or pair.high < null) == (pair.p_value < 1 - level)


@pytest.mark.parametrize("options", COMPARISONS, ids=str)
@settings(max_examples=15)
@given(samples(), sides)
def test_paired_differences(options, sample, side):
    labels, risks, design = sample
    options = {**options, **design, "alternative": side[0], "margin": side[1]}

    def comparison(level):
        return aurocs.compare(labels, dict(enumerate(risks)), confidence_level=level, **options)

    assert_agree(lambda level: comparison(level).differences[0])
    if side[0] == "two-sided":
        result = comparison(0.95)
        assert result.p_value == pytest.approx(result.differences[0].p_value, nan_ok=True)


@given(samples(), sides)
def test_independent_differences(sample, side):
    labels, risks, design = sample
    curves = [aurocs.roc(labels, scores, **design) for scores in risks]
    options = {"alternative": side[0], "margin": side[1]}
    assert_agree(lambda level: aurocs.compare_independent(*curves, confidence_level=level, **options))


@given(samples(), st.sampled_from([None, "delong", "logit", "score", "newcombe"]), st.sampled_from([0.5, 0.7, 0.9]))
def test_one_auc(sample, method, null):
    labels, risks, design = sample
    curve = aurocs.roc(labels, risks[0], **design)
    p_value = curve.auc_test(null=null, method=method).p_value
    if math.isnan(p_value):
        assert curve.auc_interval().standard_error == 0
        return
    for level in levels_around(p_value):
        interval = curve.auc_interval(confidence_level=level, method=method)
        assert (not interval.low <= null <= interval.high) == (p_value < 1 - level)


def test_the_pancreas_markers(shared):
    rows = pd.read_csv(shared / "real/pancreas.csv")
    pair = aurocs.compare("status", ["ca199", "ca125"], data=rows, metric="tpr", fpr=0.25).differences[0]
    assert round(pair.p_value, 3) == 0.114
    assert pair.low < 0 < pair.high


def test_specificity_is_one_less_the_fpr():
    labels = np.arange(200) % 2
    scores = dict(enumerate(np.random.default_rng(0).normal(size=(2, 200)) + labels))
    fpr, tnr = (aurocs.compare(labels, scores, metric=name, tpr=0.8, **RESAMPLED) for name in ("fpr", "specificity"))
    assert tnr.values["0"] == 1 - fpr.values["0"]
    assert (tnr.differences[0].low, tnr.p_value) == pytest.approx((-fpr.differences[0].high, fpr.p_value))
