"""The kinds of plot that need scores which are probabilities."""

from dataclasses import replace

import numpy as np

from aurocs._analysis.charts.view import PlottedCurve, View
from aurocs._base.errors import InputError
from aurocs._base.text import level, percent
from aurocs._draw.chart import STRIP_SHARE, Area, Chart, Line, Mark, Strip
from aurocs._kernel.twin import range_sums
from aurocs._stats.areas.points import cells_at
from aurocs._stats.decisions.calibration import squared_errors
from aurocs._stats.decisions.calibration_inference import BINS, binned, quantile_ends
from aurocs._stats.decisions.net_benefit import DecisionCurve
from aurocs._stats.decisions.smooth_calibration import SmoothCurve, smooth_curve
from aurocs._stats.tally.build import counted_rows
from aurocs._stats.tally.tally import Tally
from aurocs._stats.uncertainty.means import mean_by_score, population_shares

_HIGHEST_RISK = 0.99
_RISK_BINS = 50
_OUTER_SHARE = 0.005
MOST_SCORES_SMOOTHED_UNASKED = 1_000_000


def calibration(curve: PlottedCurve, view: View) -> Chart:
    """The smooth curve under `band`, the isotonic one with it off, and by default both where both can be fitted.

    Under censoring, the bins' own risks take the place of both, unless `band` asks for the smooth curve.
    """
    curve.named.require_probabilities("A calibration plot")
    brier = f"Brier {mean_by_score(curve.tally, squared_errors):.4f}"
    counted = counted_rows(curve.tally)
    if view.binned or (counted is not curve.tally and not view.band):
        lines, areas = _binned(curve, counted, view, brier)
    else:
        lines, areas = _fitted(curve, view, brier)

    marks = []
    if lines[0].x[0] == lines[0].x[-1]:
        marks.append(
            Mark(lines[0].x[0], lines[0].y[0], "The only score" if counted.scores.size == 1 else "The only bin")
        )
    last = _highest_usual_risk(curve)
    highest = max(last, *(np.nanmax(line.y[line.x <= last], initial=0) for line in lines))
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


def _fitted(curve: PlottedCurve, view: View, brier: str) -> tuple[list[Line], list[Area]]:
    steps = curve.hull()  # which are those of the isotonic regression
    assert steps.first_scores is not None
    positives, negatives = population_shares(replace(steps, set_prevalence=curve.tally.set_prevalence))
    predicted = np.column_stack([steps.first_scores, steps.scores]).ravel()[::-1].astype(np.float64)
    observed = (positives / (positives + negatives)).repeat(2)[::-1]
    isotonic = Line(predicted, observed, f"{view.name}, isotonic fit ({brier})")
    fit = _smooth(curve, view)
    if fit is None:
        return [isotonic], []
    label = f"{view.name}, spline fit"
    if curve.tally.censoring is not None:
        label += " with censoring weights"
    areas = [Area(fit.predicted, fit.low, fit.high, f"{level(view.level)} pointwise Wald band")]
    if curve.tally.lost_clusters:
        areas = []
    elif fit.reason:
        label += ", too few cases for a band"
        areas = []
    if view.band:
        return [Line(fit.predicted, fit.observed, f"{label} ({brier})")], areas
    return [isotonic._replace(shape="backdrop"), Line(fit.predicted, fit.observed, label)], areas


def _binned(curve: PlottedCurve, counted: Tally, view: View, brier: str) -> tuple[list[Line], list[Area]]:
    bins = binned(curve.tally, counted, quantile_ends(counted, BINS), view.level)
    estimator = "observed"
    if (censoring := curve.tally.censoring) is not None:
        estimator = "Aalen-Johansen" if censoring.counts.competing else "Kaplan-Meier"
    line = Line(bins["predicted"], bins["observed"], f"{view.name}, {estimator} risk by bin ({brier})")
    band = Area(bins["predicted"], bins["low"], bins["high"], f"{level(view.level)} Wilson interval of each bin")
    return [line], [] if view.band is False or curve.tally.lost_clusters else [band]


def _highest_usual_risk(curve: PlottedCurve) -> float:
    """The highest of all, unless a few far above the rest would squeeze those into a corner."""
    risks = curve.tally.scores
    bulk = float(risks[cells_at(curve.tally, [_OUTER_SHARE])[0]])
    return bulk if 0 < bulk < risks[0] / 2 else float(risks[0])


def _smooth(curve: PlottedCurve, view: View) -> SmoothCurve | None:
    is_asked_for = view.band or view.clip is not None or view.confidence_level is not None
    if view.band is False or not (is_asked_for or curve.tally.scores.size <= MOST_SCORES_SMOOTHED_UNASKED):
        return None
    try:
        return smooth_curve(curve.tally, view.clip, view.level)
    except InputError:
        if view.band:
            raise
        return None


def _risks(curve: PlottedCurve, view: View, top: float) -> Strip:
    """Each class as shares of itself, so that a rare one can be seen."""
    edges = np.linspace(0, top, _RISK_BINS + 1)
    # A risk that was rounded onto an edge belongs above it, whichever way the edge's own last digit fell.
    rising = curve.tally.scores[::-1].astype(np.float64, copy=False)
    starts = np.append(0, rising.searchsorted(np.append(edges[1:-1] * (1 - 1e-6), top), "right"))
    up, down = (range_sums(side.masses[::-1], starts) / side.total for side in curve.tally.sides)
    positives, negatives = view.class_names or ("positives", "negatives")
    label = f"Risks: {positives} up, {negatives} down"
    if beyond := float(np.dot(curve.tally.class_shares, (up[-1], down[-1]))):
        label += f" (without the highest {percent(beyond)})"
    return Strip(edges, up[:-1], down[:-1], label)


def decision_curve(curve: PlottedCurve, view: View) -> Chart:
    curve.named.require_probabilities("A net benefit plot")
    usual = min(max(1.1 * _highest_usual_risk(curve), 2 * curve.prevalence), _HIGHEST_RISK)
    first, last = view.risk_range or (0, usual)
    risks = np.linspace(first, last, 200)
    decisions = DecisionCurve(curve.tally, risks)
    areas = []
    top = 1.1 * curve.prevalence
    if view.band:
        benefits = map(decisions.benefit, range(risks.size))
        low, high = np.array([benefit.limits((1 - view.level) / 2) for benefit in benefits]).T
        areas.append(Area(risks, low, high, f"{level(view.level)} pointwise band"))
        top = max(top, 1.03 * float(np.nan_to_num(high).max()))
    return Chart(
        [Line(risks, decisions.values(), view.name)],
        [Line(risks, np.zeros(risks.size), "Treat none"), Line(risks, decisions.treat_all(), "Treat all")],
        areas,
        x_range=(first, last),
        y_range=(-0.15 * curve.prevalence, top),
    )
