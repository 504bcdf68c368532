"""The kinds of plot whose axes are both rates."""

import numpy as np

from aurocs._analysis.charts.view import PlottedCurve, View
from aurocs._base.method_words import method_words
from aurocs._base.results import Estimate
from aurocs._base.text import level, percent
from aurocs._base.types import Floats
from aurocs._draw.chart import Area, Chart, Line
from aurocs._stats.areas.points import (
    average_precision,
    corners,
    densified,
    equal_error_rate,
    flagged_and_precision,
    smallest_rate,
)
from aurocs._stats.uncertainty import auc_inference
from aurocs._stats.uncertainty.curve_metrics import curve_metric
from aurocs._stats.uncertainty.variance import for_inference

# Many points near 0, so that the diagonal also bends as it should on a log or a probit axis.
_ALONG = np.concatenate([[0], np.geomspace(1e-12, 0.01, 21), np.linspace(0.02, 1, 50)])
_BAND_RECALLS = np.concatenate([[0.005, 0.01], np.linspace(0.02, 1, 50)])
_RANDOM = "Random classifier"
ROC_REFERENCES = (
    Line(_ALONG, _ALONG, f"{_RANDOM} (AUC 0.5)"),
    Line([0, 0, 1], [0, 1, 1], "Perfect classifier (AUC 1)"),
)


def area_label(name: str, auc: float, interval: Estimate | None) -> str:
    return f"{name} ({_auc_words(auc, interval)})"


def _auc_words(auc: float, interval: Estimate | None) -> str:
    return f"AUC {auc:.3f}" if interval is None else f"AUC {auc:.3f}, {_limits(interval)}"


def forest_numbers(values: Floats, low: Floats, high: Floats) -> list[str]:
    """Each estimate with its limits, as a forest plot prints them."""

    def text(value: float, low: float, high: float) -> str:
        if np.isnan(value):
            return ""
        return f"{value:.3f}" if np.isnan(low) else f"{value:.3f} ({low:.3f} to {high:.3f})"

    return list(map(text, values, low, high))


def _limits(interval: Estimate) -> str:
    if np.isnan(interval.low):
        return "CI undefined"
    limits = f"{interval.low:.3f} to {interval.high:.3f}"
    return f"{level(interval.confidence_level)} CI {limits}, {method_words(interval.method)}"


def _auc_interval(curve: PlottedCurve, view: View) -> Estimate:
    return auc_inference.interval(curve.auc_variance(), view.level, view.method)


def _with_auc(curve: PlottedCurve, view: View) -> str:
    return area_label(view.name, curve.auc, _auc_interval(curve, view) if view.interval else None)


def roc(curve: PlottedCurve, view: View) -> Chart:
    return Chart([Line(*curve.outline(), _with_auc(curve, view))], ROC_REFERENCES)


def log_roc(curve: PlottedCurve, view: View) -> Chart:
    negatives = curve.tally.negatives
    first_step = float(negatives.masses[(negatives.masses > 0).argmax()] / negatives.total)
    least = min(first_step / 2, 0.01)
    line = Line(*densified(*curve.outline(), least), _with_auc(curve, view))
    return Chart([line], ROC_REFERENCES, x_range=(least, 1.1))


def det(curve: PlottedCurve, view: View) -> Chart:
    smallest = min(smallest_rate(curve.fpr), smallest_rate(1 - curve.tpr[::-1]))
    least = float(np.clip(smallest / 2, 1e-6, 0.005))
    fpr, tpr = densified(curve.fpr, curve.tpr, least)
    auc = _auc_words(curve.auc, _auc_interval(curve, view) if view.interval else None)
    line = Line(fpr, 1 - tpr, f"{view.name} (EER {percent(equal_error_rate(curve.tally))}; {auc})")
    limits = (least, 0.995)
    return Chart([line], [Line(_ALONG, 1 - _ALONG, _RANDOM)], x_range=limits, y_range=limits)


def precision_recall(curve: PlottedCurve, view: View) -> Chart:
    fpr, tpr = corners(curve.tally, keep_positives=True)
    _, precision = flagged_and_precision(fpr, tpr, curve.tally.class_shares)
    line = Line(tpr, precision, f"{view.name} (average precision {average_precision(curve.tally):.3f})", "before")
    random = Line([0, 1], [curve.prevalence, curve.prevalence], f"{_RANDOM} (prevalence {percent(curve.prevalence)})")
    return Chart([line], [random], [_precision_band(curve, view.level)] if view.band else [])


def _precision_band(curve: PlottedCurve, confidence_level: float) -> Area:
    """The interval at some of the curve's own recalls, each held back to the one before it, as the line is."""
    tally = for_inference(curve.tally)
    if not tally.weighted and tally.rows is None:  # the same limits, from fewer cells
        tally = tally.pooled(tally.run_starts())
    ends = np.unique(np.searchsorted(curve.tpr, _BAND_RECALLS))
    estimates = [curve_metric("precision", tpr=curve.tpr[end]).intervals(tally)(confidence_level) for end in ends]
    recalls = np.column_stack([curve.tpr[ends - 1], curve.tpr[ends]]).ravel()
    low, high = np.repeat([(each.low, each.high) for each in estimates], 2, axis=0).T
    return Area(recalls, low, high, f"{level(confidence_level)} pointwise {method_words(estimates[0].method)} band")


def cap(curve: PlottedCurve, view: View) -> Chart:
    (fpr, tpr), (prevalence, rest) = curve.outline(), curve.tally.class_shares
    flagged = prevalence * tpr + rest * fpr
    ratio = f"{2 * curve.auc - 1:.3f}"
    if view.interval:
        ratio += f", {_limits(auc_inference.as_gini(_auc_interval(curve, view)))}"
    line = Line(flagged, tpr, f"{view.name} (accuracy ratio {ratio})")
    perfect = Line([0, curve.prevalence, 1], [0, 1, 1], f"Perfect classifier (prevalence {percent(curve.prevalence)})")
    return Chart([line], [Line(_ALONG, _ALONG, _RANDOM), perfect])


def lift(curve: PlottedCurve, view: View) -> Chart:
    flagged, precision = flagged_and_precision(*densified(curve.fpr, curve.tpr, 1e-3), curve.tally.class_shares)
    lifts = precision / curve.prevalence
    # The first few cases swing wildly, and would flatten the rest.
    settled = lifts[np.searchsorted(flagged, 0.002) :]
    top = 1.1 * max(float(settled.max()), 1)
    return Chart([Line(flagged, lifts, view.name)], [Line([0, 1], [1, 1], _RANDOM)], y_range=(0, top))


def strategy(curve: PlottedCurve, view: View) -> Chart:
    fpr, tpr = densified(curve.fpr, curve.tpr, 1e-3)
    # Approving is flagging from the other end.
    approved, bad_rate = flagged_and_precision(1 - fpr[::-1], 1 - tpr[::-1], curve.tally.class_shares)
    settled = bad_rate[np.searchsorted(approved, 0.02) :]  # the first few cases swing wildly
    top = 1.3 * float(settled.max())
    random = Line([0, 1], [curve.prevalence, curve.prevalence], f"{_RANDOM} (prevalence {percent(curve.prevalence)})")
    return Chart([Line(approved, bad_rate, view.name)], [random], y_range=(-0.02 * top, top))
