"""A curve that was accumulated from masks or tokens has every value, and no interval by any route."""

import pickle
from pathlib import Path

import numpy as np
import pytest
from scipy.special import expit

import aurocs
from aurocs import InputError, ROCAccumulator

RNG = np.random.default_rng(0)
MASKS = np.where(RNG.random((12, 5, 5)) < 0.1, 255, RNG.random((12, 5, 5)) < 0.4)
SCORES = expit(RNG.normal(size=MASKS.shape) + (MASKS == 1))
WHOLE = aurocs.roc(MASKS, SCORES, flatten=True, ignore=255)
WHY = "not independent"


def filled(images=slice(None), **options):
    batches = ROCAccumulator(flatten=True, ignore=255, **options)
    for masks, scores in zip(np.split(MASKS[images], 3), np.split(SCORES[images], 3), strict=True):
        batches.update(masks, scores)
    return batches


@pytest.fixture(scope="module")
def curve():
    return filled().result()


def test_the_values_are_those_of_one_call(curve):
    assert curve.table() == WHOLE.table()
    assert curve.best_threshold().threshold == WHOLE.best_threshold().threshold
    assert curve.calibration().slope == pytest.approx(WHOLE.calibration().slope)
    assert curve.net_benefit()["model"] == pytest.approx(WHOLE.net_benefit()["model"])
    assert "flattened" in repr(curve)


def test_weights_may_be_given_for_each_image():
    batches, weights = ROCAccumulator(flatten=True, ignore=255), np.arange(1, 13)
    batches.update(MASKS, SCORES, weights=weights)
    assert batches.result().auc == pytest.approx(
        aurocs.roc_auc(MASKS, SCORES, weights=weights, flatten=True, ignore=255)
    )


def test_the_clusters_stay_lost(curve, tmp_path):
    rows = ROCAccumulator()
    rows.update([0, 1], [0.2, 0.6])
    plain = rows.result()
    rows.update_from(pickle.loads(pickle.dumps(filled())))
    curve.save(tmp_path / "masks.npz")
    for derived in (
        rows.result(),
        filled(max_points=32_000).result(),
        plain.merge(curve),
        curve.merge(plain),
        curve.flip(),
        curve.with_prevalence(0.1),
        pickle.loads(pickle.dumps(curve)),
        aurocs.load(tmp_path / "masks.npz"),
        aurocs.load(Path(__file__).parents[2] / "data/saved/v2_flattened.npz"),
    ):
        with pytest.raises(InputError, match=WHY):
            derived.auc_interval()
    rows.reset()
    rows.update([0, 1, 0, 1], [1, 2, 3, 4])
    assert rows.result().auc_interval().low > 0


def test_a_version_2_file_opens_whole(curve):
    assert aurocs.load(Path(__file__).parents[2] / "data/saved/v2_flattened.npz").auc == curve.auc


REFUSED = {
    "interval": lambda curve: curve.interval("average_precision"),
    "tpr_interval": lambda curve: curve.tpr_interval(fpr=0.1),
    "gini_interval": lambda curve: curve.gini_interval(method="delong"),
    "auc_test": lambda curve: curve.auc_test(),
    "bootstrap": lambda curve: curve.bootstrap(),
    "binormal": lambda curve: curve.binormal(),
    "guaranteed_threshold": lambda curve: curve.guaranteed_threshold(max_fpr=0.2),
    "calibration interval": lambda curve: curve.calibration().interval("slope"),
    "calibration test": lambda curve: curve.calibration().test(),
    "compare_independent": lambda curve: aurocs.compare_independent(WHOLE, curve),
    "plot's interval": lambda curve: curve.plot(interval=True),
    "plot's band": lambda curve: curve.plot("net_benefit", band=True),
}


@pytest.mark.parametrize("call", REFUSED.values(), ids=REFUSED)
def test_intervals_and_tests_are_refused(curve, call):
    with pytest.raises(InputError, match=WHY):
        call(curve)


def test_limits_beside_values_are_nan_with_the_reason(curve):
    calibration = curve.calibration()
    for table, column in (
        (curve.at(0.5).table(), "low"),
        (curve.hull().best_threshold().table(), "low"),
        (curve.gains(), "positive_rate_low"),
        (curve.gains(), "likelihood_ratio_low"),
        (curve.net_benefit(), "low"),
        (calibration.table(bins=5), "low"),
        (calibration.smooth(), "low"),
    ):
        assert np.isnan(table[column]).all()
        assert WHY in table["reason"][0]
    assert np.isnan([calibration.slope_standard_error, calibration.intercept_standard_error]).all()
    assert np.isnan(aurocs.compare_independent(WHOLE, curve, metric="brier").p_value)


@pytest.mark.parametrize(("kind", "options"), [("pr", {}), ("calibration", {}), ("calibration", {"binned": True})])
def test_no_plot_draws_a_band_unasked(curve, kind, options):
    legend = " ".join(curve.plot(kind, **options).get_legend_handles_labels()[1])
    assert not any(word in legend for word in ("band", "interval"))


def test_a_backward_score_is_given_as_it_is():
    assert filled(direction="lower").result().auc == pytest.approx(1 - WHOLE.auc)


@pytest.mark.parametrize(
    ("labels", "scores", "message"),
    [
        ([0, 1], [0.5, np.nan], "missing"),
        ([0, 2], [0.5, 0.6], "has the values"),
        ([-1, 1], [0.5, 0.6], "over all batches"),
        ([0.0, np.nan], [0.5, 0.6], "missing"),
        ([0, 1, 1], [0.5, 0.6], "3 rows"),
        ([[0, 1], [0, 1]], [[0.5, 0.6], [0.5, 0.6]], r"\(2, 2\).*flatten=True"),
    ],
)
def test_later_batches_are_checked_as_the_first_is(labels, scores, message, kernel):
    batches = ROCAccumulator()
    batches.update(np.array([0, 1]), np.array([0.1, 0.2]))
    with pytest.raises(InputError, match=message):
        batches.update(np.array(labels), np.array(scores))
    batches.update(np.array([0, 1, 1]), np.ma.array([np.inf, 0.3, 0.4], mask=False))
    assert (batches.result().positives, batches.result().auc) == (3, 0.5)
