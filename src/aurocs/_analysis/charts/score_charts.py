"""The kinds of plot whose horizontal axis is the score itself."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from aurocs._analysis.charts.plotted import PlottedCurve
from aurocs._base.errors import InputError
from aurocs._base.text import exact, rounded
from aurocs._base.types import Floats
from aurocs._draw.chart import Chart, Line
from aurocs._stats.areas import points
from aurocs._stats.tally.rates import divide

_BINS = 40
_OUTER_SHARE = 0.005
FARTHEST = 1e300  # beyond it, as with a stand-in for infinity, an axis would overflow


class _ScoreAxis(NamedTuple):
    """Each cell's place, and the range to show. Far outliers and infinities sit at its ends."""

    places: Floats
    low: float
    high: float


def position(curve: PlottedCurve, threshold: Any, chart: Chart) -> float:
    """Where to mark a threshold. Among bars, beside those that it flags and not through them."""
    grades = curve.named.grades
    place = float(grades.index(threshold) if grades and threshold in grades else threshold)
    half_gap = _half_gap(chart.lines[0])
    if half_gap and place in chart.lines[0].x:
        return place + half_gap if curve.tally.direction == "lower" else place - half_gap
    if chart.x_range and abs(place) >= FARTHEST:
        return float(np.clip(place, *chart.x_range))
    return place


def _half_gap(line: Line) -> float:
    """Half the least distance between bars that stand at their scores. 0 for a histogram or a line."""
    if line.shape == "bars" and len(line.x) == len(line.y) > 1:
        return float(np.diff(line.x).min()) / 2
    return 0.0


def _score_axis(curve: PlottedCurve) -> _ScoreAxis:
    places = curve.tally.scores.astype(np.float64)
    finite = places[np.abs(places) < FARTHEST]
    if not finite.size:
        raise InputError("Every score is infinite, so there is no axis to draw. Use the kind 'roc'.")
    low, high = sorted(finite[[0, -1]].tolist())
    if places.size > _BINS:
        flagged = (curve.fpr[1:] + curve.tpr[1:]) / 2
        bulk = places[np.searchsorted(flagged, [_OUTER_SHARE, 1 - _OUTER_SHARE])]
        bulk_low, bulk_high = sorted(np.clip(bulk, low, high).tolist())
        if 0 < bulk_high - bulk_low < (high - low) / 2:
            low, high = bulk_low, bulk_high
    elif finite.size < places.size:
        gap = (high - low) / 10 or 1
        if places.min() < low:
            low -= gap
        if places.max() > high:
            high += gap
    return _ScoreAxis(np.clip(places, low, high), low, high)


def _chart(curve: PlottedCurve, lines: list[Line], axis: _ScoreAxis, title: str) -> Chart:
    grades = curve.named.grades
    if grades is not None:
        names = [exact(grade) for grade in grades]
        return Chart(lines, x_label=title, x_range=(-0.6, len(grades) - 0.4), x_names=names)
    margin = (axis.high - axis.low) * 0.02 or max(abs(axis.low) * 0.1, 0.5)
    margin += _half_gap(lines[0])
    lowest, highest = sorted(curve.tally.scores[[0, -1]].astype(np.float64))
    if lowest < axis.low or highest > axis.high:
        title += "; outliers at the ends"
    return Chart(lines, x_label=title, x_range=(axis.low - margin, axis.high + margin))


def _against_threshold(curve: PlottedCurve, name: str, rates: dict[str, Floats]) -> Chart:
    axis = _score_axis(curve)
    if curve.named.grades is not None:  # nothing lies between two grades, so lines only guide the eye
        lines = [Line(axis.places, rate[1:], label) for label, rate in rates.items()]
    else:
        lines = [Line(axis.places, rate[1:], label, "after") for label, rate in rates.items()]
    operator = "≥" if curve.tally.direction == "higher" else "≤"
    return _chart(curve, lines, axis, f"Threshold, for {name} {operator} threshold")


def ks(curve: PlottedCurve, name: str) -> Chart:
    chart = _against_threshold(curve, name, {"Positives (TPR)": curve.tpr, "Negatives (FPR)": curve.fpr})
    point = max(int(np.abs(curve.tpr - curve.fpr).argmax()), 1)
    threshold = curve.named.thresholds(np.array([point]))[0]
    where = f"at {exact(threshold)}" if len(exact(threshold)) < 10 else f"near {rounded(threshold)}"
    place = chart.lines[0].x[point - 1]
    gap = Line([place, place], [curve.fpr[point], curve.tpr[point]], f"KS {points.ks(curve.tally):.3f}, {where}")
    return replace(chart, lines=[*chart.lines, gap])


def rates(curve: PlottedCurve, name: str) -> Chart:
    prevalence, rest = curve.tally.class_shares
    _, ppv = points.flagged_and_precision(curve.fpr, curve.tpr, (prevalence, rest))
    tnr = 1 - curve.fpr
    npv = divide(rest * tnr, rest * tnr + prevalence * (1 - curve.tpr))
    shown = {"TPR (sensitivity)": curve.tpr, "TNR (specificity)": tnr, "PPV (precision)": ppv, "NPV": npv}
    return _against_threshold(curve, name, shown)


def scores(curve: PlottedCurve, name: str) -> Chart:
    axis = _score_axis(curve)
    if curve.named.grades is not None or _has_room_for_each_score(axis):
        x, bins = np.unique(axis.places, return_inverse=True)
        bars = x.size
    else:
        x = np.linspace(axis.low, axis.high, _BINS + 1)
        bins = np.searchsorted(x[1:-1], axis.places, side="right")
        bars = _BINS
    lines = [
        Line(x, np.bincount(bins, side.masses, bars) / side.total, label, "bars")
        for side, label in zip(curve.tally.sides, ("Positives", "Negatives"), strict=True)
    ]
    return _chart(curve, lines, axis, name)


def _has_room_for_each_score(axis: _ScoreAxis) -> bool:
    if axis.places.size > _BINS:
        return False
    gaps = np.diff(np.unique(axis.places))
    return bool((gaps * 2 * _BINS >= axis.high - axis.low).all())
