"""The kinds of plot that need scores which are probabilities."""

import numpy as np

from aurocs._analysis.charts.plotted import PlottedCurve
from aurocs._analysis.charts.view import View
from aurocs._base.errors import InputError, collecting_warnings
from aurocs._base.text import level, percent
from aurocs._draw.chart import STRIP_SHARE, Area, Chart, Line, Mark, Strip
from aurocs._stats.decisions.calibration import brier_parts, reliability
from aurocs._stats.decisions.net_benefit import margins, net_benefit
from aurocs._stats.decisions.smooth_calibration import smooth_curve
from aurocs._stats.uncertainty.variance import warn_if_few_clusters_for_ranges

_HIGHEST_RISK = 0.99
_RISK_BINS = 50
_OUTER_SHARE = 0.005
_MOST_SCORES_SMOOTHED_UNASKED = 1_000_000


def calibration(curve: PlottedCurve, view: View) -> Chart:
    """The smooth curve under `band`, the isotonic one with it off, and by default both where both can be fitted."""
    curve.named.require_probabilities("A calibration plot")
    steps = reliability(curve.tally)
    brier = f"Brier {brier_parts(curve.tally, steps)['brier']:.4f}"
    predicted = np.column_stack([steps["lowest"], steps["highest"]]).ravel()
    isotonic = Line(predicted, steps["observed"].repeat(2), f"{view.name}, isotonic fit ({brier})")
    lines, areas = [isotonic], []
    if smooth := _smooth(curve, view):
        line, band = smooth
        areas = [band]
        if view.band:
            lines = [line._replace(label=f"{line.label} ({brier})")]
        else:
            lines = [isotonic._replace(shape="backdrop"), line]

    marks = []
    if predicted[0] == predicted[-1]:
        marks.append(Mark(predicted[0], isotonic.y[0], "The only score"))
    last = _highest_usual_risk(curve)
    highest = max(last, *(line.y[line.x <= last].max(initial=0) for line in lines))
    top = min(1.1 * highest, 1) or 1
    low, high = -0.02 * top, 1.02 * top
    return Chart(
        lines,
        [Line([0, 1], [0, 1], "Perfect calibration")],
        areas,
        marks,
        [_risks(curve, view, top)],
        x_range=(low, high),
        y_range=(high - (high - low) / (1 - STRIP_SHARE), high),
    )


def _highest_usual_risk(curve: PlottedCurve) -> float:
    """The highest of all, unless a few far above the rest would squeeze those into a corner."""
    risks = curve.tally.scores
    bulk = float(risks[np.searchsorted((curve.fpr[1:] + curve.tpr[1:]) / 2, _OUTER_SHARE)])
    return bulk if 0 < bulk < risks[0] / 2 else float(risks[0])


def _smooth(curve: PlottedCurve, view: View) -> tuple[Line, Area] | None:
    is_asked_for = view.band or view.clip is not None or view.confidence_level is not None
    if view.band is False or not (is_asked_for or curve.tally.scores.size <= _MOST_SCORES_SMOOTHED_UNASKED):
        return None
    try:
        with collecting_warnings() as doubts:  # the legend says it, so that it stays with the picture
            fit = smooth_curve(curve.tally, view.clip, view.level)
    except InputError:
        if view.band:
            raise
        return None
    label = f"{level(view.level)} pointwise Wald band"
    if doubts:
        label += ", which may be too narrow"
    return Line(fit.predicted, fit.observed, f"{view.name}, spline fit"), Area(fit.predicted, fit.low, fit.high, label)


def _risks(curve: PlottedCurve, view: View, top: float) -> Strip:
    """Each class as shares of itself, so that a rare one can be seen."""
    edges = np.linspace(0, top, _RISK_BINS + 1)
    # A risk that was rounded onto an edge belongs above it, whichever way the edge's own last digit fell.
    risks = curve.tally.scores.astype(np.float64)
    bins = np.where(risks > top, _RISK_BINS, np.searchsorted(edges[1:-1] * (1 - 1e-6), risks))
    up, down = (np.bincount(bins, side.masses, _RISK_BINS + 1) / side.total for side in curve.tally.sides)
    positives, negatives = view.class_names or ("positives", "negatives")
    label = f"Risks: {positives} up, {negatives} down"
    if beyond := float(np.dot(curve.tally.class_shares, (up[-1], down[-1]))):
        label += f" (without the highest {percent(beyond)})"
    return Strip(edges, up[:-1], down[:-1], label)


def decision_curve(curve: PlottedCurve, view: View) -> Chart:
    curve.named.require_probabilities("A net benefit plot")
    last = min(max(1.1 * _highest_usual_risk(curve), 2 * curve.prevalence), _HIGHEST_RISK)
    risks = np.linspace(0, last, 200)
    benefits = net_benefit(curve.tally, risks)
    model = benefits["model"]
    areas = []
    top = 1.1 * curve.prevalence
    if view.band:
        drop, rise = margins(curve.tally, risks, view.level)
        warn_if_few_clusters_for_ranges(curve.tally)
        areas.append(Area(risks, model - drop, model + rise, f"{level(view.level)} pointwise band"))
        top = max(top, 1.03 * float(np.nan_to_num(model + rise).max()))
    return Chart(
        [Line(risks, model, view.name)],
        [Line(risks, benefits["treat_none"], "Treat none"), Line(risks, benefits["treat_all"], "Treat all")],
        areas,
        x_range=(0, last),
        y_range=(-0.15 * curve.prevalence, top),
    )
