"""The kinds of plot whose horizontal axis is the score itself."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from aurocs._base.errors import InputError
from aurocs._base.text import exact, rounded
from aurocs._base.types import Floats
from aurocs._draw.chart import Chart, Line
from aurocs._stats.areas.points import flagged_and_precision
from aurocs._stats.tally.rates import divide

if TYPE_CHECKING:
    from aurocs._analysis.curve.roc import ROC

_BINS = 40
_OUTER_SHARE = 0.005
FARTHEST = 1e300  # beyond it, as with a stand-in for infinity, an axis would overflow


def position(curve: "ROC", threshold: Any, chart: Chart) -> float:
    """Where to mark a threshold. Among bars, beside those that it flags and not through them."""
    grades, line = curve._named.grades, chart.lines[0]
    place = float(grades.index(threshold) if grades and threshold in grades else threshold)
    if line.shape == "bars" and len(line.x) == len(line.y) > 1 and place in line.x:
        return place + float(np.diff(line.x).min()) * (0.5 if curve.direction == "lower" else -0.5)
    return float(np.clip(place, *chart.x_range)) if chart.x_range and abs(place) >= FARTHEST else place


def _axis(curve: "ROC") -> tuple[Floats, float, float]:
    """Each cell's place, and the range to show. Far outliers and infinities sit at its ends."""
    places = curve._tally.scores.astype(np.float64)
    finite = places[np.abs(places) < FARTHEST]
    if not finite.size:
        raise InputError("Every score is infinite, so there is no axis to draw. Use the kind 'roc'.")
    low, high = sorted(finite[[0, -1]].tolist())
    if places.size > _BINS:
        through = curve.fpr[1:] + curve.tpr[1:]
        inner = sorted(np.clip(places[np.searchsorted(through, [2 * _OUTER_SHARE, 2 - 2 * _OUTER_SHARE])], low, high))
        if 0 < 2 * (inner[1] / 2 - inner[0] / 2) < high / 2 - low / 2:
            low, high = map(float, inner)
    if finite.size < places.size and places.size <= _BINS:
        gap = (high - low) / 10 or 1
        low, high = low - gap * (places.min() < low), high + gap * (places.max() > high)
    return np.clip(places, low, high), low, high


def _chart(curve: "ROC", kind: str, lines: list[Line], low: float, high: float, title: str) -> Chart:
    if (grades := curve._named.grades) is not None:
        names = [exact(grade) for grade in grades]
        return Chart(kind, lines, x_label=title, x_range=(-0.6, len(grades) - 0.4), x_names=names)
    margin = (high - low) * 0.02 or max(abs(low) * 0.1, 0.5)
    if lines[0].shape == "bars" and len(lines[0].x) == len(lines[0].y) > 1:
        margin += np.diff(lines[0].x).min() / 2
    ends = sorted(curve._tally.scores[[0, -1]].astype(np.float64))
    note = "; outliers at the ends" * bool(ends[0] < low or ends[1] > high)
    return Chart(kind, lines, x_label=title + note, x_range=(low - margin, high + margin))


def _against_threshold(curve: "ROC", kind: str, name: str, rates: dict[str, Floats]) -> Chart:
    places, low, high = _axis(curve)
    if curve._named.grades is not None:  # nothing lies between two grades, so lines only guide the eye
        lines = [Line(places, rate[1:], label) for label, rate in rates.items()]
    else:
        lines = [Line(places, rate[1:], label, "after") for label, rate in rates.items()]
    operator = "≥" if curve.direction == "higher" else "≤"
    return _chart(curve, kind, lines, low, high, f"Threshold, for {name} {operator} threshold")


def ks(curve: "ROC", name: str) -> Chart:
    chart = _against_threshold(curve, "ks", name, {"Positives (TPR)": curve.tpr, "Negatives (FPR)": curve.fpr})
    point = max(int(np.abs(curve.tpr - curve.fpr).argmax()), 1)
    threshold = curve._named.thresholds(np.array([point]))[0]
    shown = f"at {exact(threshold)}" if len(exact(threshold)) < 10 else f"near {rounded(threshold)}"
    gap = Line([chart.lines[0].x[point - 1]] * 2, [curve.fpr[point], curve.tpr[point]], f"KS {curve.ks:.3f}, {shown}")
    return replace(chart, lines=[*chart.lines, gap])


def rates(curve: "ROC", name: str) -> Chart:
    prevalence, rest = curve._tally.class_shares
    ppv = flagged_and_precision(curve.fpr, curve.tpr, (prevalence, rest))[1]
    tnr = 1 - curve.fpr
    npv = divide(rest * tnr, rest * tnr + prevalence * (1 - curve.tpr))
    shown = {"TPR (sensitivity)": curve.tpr, "TNR (specificity)": tnr, "PPV (precision)": ppv, "NPV": npv}
    return _against_threshold(curve, "rates", name, shown)


def scores(curve: "ROC", name: str) -> Chart:
    places, low, high = _axis(curve)
    x = np.unique(places) if places.size <= _BINS or curve._named.grades else None
    if x is None or (curve._named.grades is None and x.size > 1 and np.diff(x).min() * 2 * _BINS < high - low):
        x = np.linspace(low, high, _BINS + 1)
        bins, size = np.searchsorted(x[1:-1], places, side="right"), _BINS
    else:
        bins, size = np.searchsorted(x, places), x.size
    lines = [
        Line(x, np.bincount(bins, side.masses, size) / side.total, label, "bars")
        for side, label in zip(curve._tally.sides, ("Positives", "Negatives"), strict=True)
    ]
    return _chart(curve, "scores", lines, low, high, name)
