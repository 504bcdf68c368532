"""Results as a tracker or a notebook takes them."""

import math

import numpy as np
import pytest

import aurocs
from oracles import binormal

LABELS, SCORES = binormal(200)
CURVE = aurocs.roc(LABELS, SCORES)
MODELS = {"new": SCORES, "old": SCORES.round()}


def test_an_estimate_converts_and_formats_as_its_value():
    estimate = CURVE.interval()
    assert float(estimate) == CURVE.auc
    assert f"{estimate:.3f} {estimate:>8.1%}" == f"{CURVE.auc:.3f} {CURVE.auc:>8.1%}"
    assert f"{estimate}" == repr(estimate)
    assert estimate.to_metrics("auc_") == {"auc_value": CURVE.auc, "auc_low": estimate.low, "auc_high": estimate.high}


def test_a_curve_gives_its_headline_numbers():
    names = ("auc", "gini", "ks", "average_precision", "eer")
    assert CURVE.to_metrics("val/") == {f"val/{name}": getattr(CURVE, name) for name in names}


def test_a_comparison_gives_each_value_and_each_difference():
    result = aurocs.compare(LABELS, MODELS)
    [pair] = result.differences
    assert result.to_metrics() == {
        "new/auc": CURVE.auc,
        "old/auc": result.values["old"],
        "new_minus_old/auc": pair.value,
        "new_minus_old/auc_low": pair.low,
        "new_minus_old/auc_high": pair.high,
        "new_minus_old/auc_p_value": pair.p_value,
    }


def test_a_group_of_one_class_keeps_its_names():
    site = np.where(LABELS & (np.arange(200) < 20), "small", "large")
    groups = aurocs.roc_by_group(LABELS, SCORES, by={"site": site, "year": [2024] * 200})
    found = groups.to_metrics()
    assert (found["auc"], found["large/2024/auc"]) == (CURVE.auc, groups["large", 2024].auc)
    assert math.isnan(found["small/2024/auc"])


def test_each_score_gives_the_metric_that_was_asked_for():
    found = aurocs.discrimination(LABELS, MODELS, metric="eer").to_metrics()
    assert (found["new/eer"], found["new/auc_low"]) == (CURVE.eer, CURVE.interval().low)


@pytest.mark.parametrize(
    "result",
    [CURVE, CURVE.at(0.5), CURVE.auc_test(), aurocs.roc_by_group(LABELS, SCORES, by=np.arange(200) % 2).average()],
    ids=lambda result: type(result).__name__,
)
def test_every_value_is_a_python_float(result):
    assert set(map(type, result.to_metrics().values())) == {float}


def test_two_numbers_never_share_a_name():
    by = {"first": ["a/b", "a"] * 100, "second": ["c", "b/c"] * 100}
    with pytest.raises(aurocs.InputError, match="Two numbers would be named 'a/b/c/auc'"):
        aurocs.roc_by_group(LABELS, SCORES, by=by).to_metrics()
