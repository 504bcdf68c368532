"""The kinds of plot whose horizontal axis is the score itself."""

from bisect import bisect_left, bisect_right
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from aurocs._analysis.charts.view import PlottedCurve, View
from aurocs._base.errors import InputError
from aurocs._base.messages import Option
from aurocs._base.text import exact
from aurocs._base.threads import in_blocks
from aurocs._base.types import Array, Floats
from aurocs._draw.chart import Box, Chart, Line
from aurocs._kernel.twin import range_sums
from aurocs._stats.areas import points
from aurocs._stats.areas.quartiles import quartiles
from aurocs._stats.tally.rates import divide
from aurocs._stats.tally.tally import Tally

_BINS = 40
_OUTER_SHARE = 0.005
_SKEW = 5
_MOST_DOTS = 500
_WHISKER = 1.5  # Tukey's, in heights of the box
_FARTHEST_ON_LOG_AXIS = 1e100
_EXPONENTS = (-307, 150)  # a log axis, and the ticks beyond its ends, must stay finite and above 0
FARTHEST = 1e300  # beyond it, as with a stand-in for infinity, an axis would overflow


class _ScoreAxis(NamedTuple):
    """The scores, and the range to show. Far outliers and infinities sit at its ends.

    On a log axis the places and the range are logarithms, so that a score of 0 sits at the left end.
    """

    scores: Array
    low: float
    high: float
    has_outliers: bool
    is_log: bool

    def places(self, cells: int | slice = slice(None)) -> Any:
        return np.clip(_unclipped_places(self.scores[cells], self.is_log), self.low, self.high)

    def as_scores(self, places: Any) -> Any:
        return 10.0 ** np.clip(places, *_EXPONENTS) if self.is_log else places


def _unclipped_places(scores: Array, is_log: bool) -> Any:
    scores = np.asarray(scores, np.float64)
    if not is_log:
        return scores
    with np.errstate(divide="ignore"):
        return np.log10(np.where(scores < _FARTHEST_ON_LOG_AXIS, scores, np.inf))


def _rising(tally: Tally) -> slice:
    return slice(None, None, -1 if tally.direction == "higher" else 1)


def _finite_ends(tally: Tally, is_log: bool) -> list[float]:
    """The lowest and the highest place that an axis can hold, if there is any."""
    rising, place = tally.scores[_rising(tally)], partial(_unclipped_places, is_log=is_log)
    finite = rising[bisect_right(rising, -FARTHEST, key=place) : bisect_left(rising, FARTHEST, key=place)]
    return place(finite[[0, -1]]).tolist() if finite.size else []


def has_axis(tally: Tally) -> bool:
    """Whether any score is finite."""
    return bool(_finite_ends(tally, is_log=False))


def is_skewed(tally: Tally) -> bool:
    """Whether the scores, none of them negative, spread far more evenly along a log axis than along a plain one."""
    if tally.scores[[0, -1]].min() < 0:
        return False
    low, middle, high = np.sort(tally.scores[points.cells_at(tally, [0.02, 0.5, 0.98])].astype(np.float64))
    return bool(middle > 0 and high < FARTHEST and high - middle > _SKEW * (middle - low) and high > _SKEW * middle)


def position(curve: PlottedCurve, threshold: Any, chart: Chart) -> float:
    """Where to mark a threshold. Among bars, beside those that it flags and not through them."""
    grades = curve.named.grades
    place = float(grades.index(threshold) if grades and threshold in grades else threshold)
    first = chart.lines[0] if chart.lines else None
    if (
        first
        and first.shape == "bars"
        and len(first.x) == len(first.y) > 1
        and np.isclose(first.x, place, 1e-12, 0).any()
    ):
        side = 1 if curve.tally.direction == "lower" else -1
        if chart.is_x_log:
            return float(place * 10 ** (side * _half_gap(np.log10(first.x))))
        return place + side * _half_gap(first.x)
    if chart.x_range and (abs(place) >= FARTHEST or (chart.is_x_log and place <= 0)):
        return float(np.clip(place, *chart.x_range))
    return place


def _half_gap(places: Floats) -> float:
    return float(np.diff(places).min()) / 2 if places.size > 1 else 0.0


def _require_logarithms(curve: PlottedCurve) -> None:
    least, most = np.sort(curve.tally.scores[[0, -1]].astype(np.float64))
    if curve.named.grades is not None:
        raise InputError(Option("log_score"), " needs numbers, but these scores are grades. Leave it out.")
    if least < 0 or most == 0:
        raise InputError(
            Option("log_score"), f" needs scores above 0, but these go down to {exact(least)}. Leave it out."
        )


def _score_axis(curve: PlottedCurve, view: View) -> _ScoreAxis:
    scores, place = curve.tally.scores, partial(_unclipped_places, is_log=view.log_score)
    if view.log_score:
        _require_logarithms(curve)
    if not (finite := _finite_ends(curve.tally, view.log_score)):
        raise InputError("Every score is infinite, so there is no axis to draw. Use the kind 'roc'.")
    (low, high), (least, most) = finite, sorted(place(scores[[0, -1]]).tolist())
    if scores.size > _BINS:
        bulk = place(scores[points.cells_at(curve.tally, [_OUTER_SHARE, 1 - _OUTER_SHARE])])
        bulk_low, bulk_high = sorted(np.clip(bulk, low, high).tolist())
        if 0 < bulk_high - bulk_low < (high - low) / 2:
            low, high = bulk_low, bulk_high
    else:
        gap = (high - low) / 10 or 1
        if least < low:
            low -= gap
        if most > high:
            high += gap
    return _ScoreAxis(scores, low, high, least < low or most > high, view.log_score)


def _chart(curve: PlottedCurve, lines: list[Line], axis: _ScoreAxis, title: str, room: float = 0) -> Chart:
    """`room` is left at both ends, for bars."""
    grades = curve.named.grades
    if grades is not None:
        names = [exact(grade) for grade in grades]
        return Chart(lines, x_label=title, x_range=(-0.6, len(grades) - 0.4), x_names=names)
    margin = room + ((axis.high - axis.low) * 0.02 or max(abs(axis.low) * 0.1, 0.5))
    if axis.is_log:
        title += " (log scale)"
    if axis.has_outliers:
        has_zeros = axis.is_log and curve.tally.scores.min() == 0
        title += "; zeros and outliers at the ends" if has_zeros else "; outliers at the ends"
    x_range = axis.as_scores(axis.low - margin), axis.as_scores(axis.high + margin)
    return Chart(lines, x_label=title, x_range=x_range, is_x_log=axis.is_log)


def _against_threshold(curve: PlottedCurve, view: View, thresholds: Array, rates: list[tuple[str, Floats]]) -> Chart:
    axis = _score_axis(curve, view)
    x = thresholds.astype(np.float64, copy=False)
    if axis.has_outliers:
        x = np.clip(x, axis.as_scores(axis.low), axis.as_scores(axis.high))
    if curve.named.grades is not None:  # nothing lies between two grades, so lines only guide the eye
        lines = [Line(x, rate[1:], label) for label, rate in rates]
    else:
        lines = [Line(x, rate[1:], label, "after") for label, rate in rates]
    operator = "≥" if curve.tally.direction == "higher" else "≤"
    return _chart(curve, lines, axis, f"Threshold, for {view.name} {operator} threshold")


def ks(curve: PlottedCurve, view: View) -> Chart:
    positives, negatives = _class_labels(curve, view)
    shown, own_points = points.outline(curve.tally)
    fpr, tpr = points.points(shown)
    chart = _against_threshold(curve, view, shown.scores, [(f"{positives} (TPR)", tpr), (f"{negatives} (FPR)", fpr)])
    widest = max(_widest_gap(fpr, tpr), 1)
    point = int(own_points[widest])
    threshold = curve.named.printed(curve.named.thresholds(np.array([point])).tolist()[0], point)
    place = chart.lines[0].x[widest - 1]
    gap = Line([place, place], [fpr[widest], tpr[widest]], f"KS {points.ks(shown):.3f}, at {threshold}")
    return replace(chart, lines=[*chart.lines, gap])


def _widest_gap(fpr: Floats, tpr: Floats) -> int:
    """The first point that has it."""
    candidates = in_blocks(lambda block: block.start + np.abs(tpr[block] - fpr[block]).argmax(), fpr.size)
    return int(max(candidates, key=lambda point: abs(tpr[point] - fpr[point])))


def rates(curve: PlottedCurve, view: View) -> Chart:
    prevalence, rest = curve.tally.class_shares
    _, ppv = points.flagged_and_precision(curve.fpr, curve.tpr, (prevalence, rest))
    tnr = 1 - curve.fpr
    npv = divide(rest * tnr, rest * tnr + prevalence * (1 - curve.tpr))
    shown = [("TPR (sensitivity)", curve.tpr), ("TNR (specificity)", tnr), ("PPV (precision)", ppv), ("NPV", npv)]
    name = f"{view.name} (n = {curve.tally.cases:,})" if view.sizes else view.name
    return _against_threshold(curve, replace(view, name=name), curve.tally.scores, shown)


def scores(curve: PlottedCurve, view: View) -> Chart:
    axis = _score_axis(curve, view)
    rising = _rising(curve.tally)
    if curve.named.grades is not None or _has_room_for_each_score(axis):
        x, starts = np.unique(axis.places(rising), return_index=True)
        room = _half_gap(x)
    else:
        x = np.linspace(axis.low, axis.high, _BINS + 1)
        cells = range(axis.scores.size)[rising]
        starts = np.array([bisect_left(cells, edge, key=axis.places) for edge in x[:-1]])
        room = 0
    lines = [
        Line(axis.as_scores(x), range_sums(side.masses[rising], starts) / side.total, label, "bars")
        for side, label in zip(curve.tally.sides, _class_labels(curve, view), strict=True)
    ]
    return _chart(curve, lines, axis, view.name, room)


def boxes(curve: PlottedCurve, view: View) -> Chart:
    tally, axis = curve.tally, _score_axis(curve, view)
    if tally.form != "exact":
        raise InputError(f"A box plot needs the scores themselves, which this {tally.form} curve has pooled.")
    found = []
    for side, label in zip(tally.sides, _class_labels(curve, view), strict=True):
        values = quartiles(tally.scores, side.masses, interpolate=curve.named.grades is None)
        with np.errstate(divide="ignore"):
            low, _, high = middle = np.clip(np.log10(values) if axis.is_log else values, axis.low, axis.high)
        held = axis.places()[side.masses > 0]
        is_near = (held >= low - _WHISKER * (high - low)) & (held <= high + _WHISKER * (high - low))
        whiskers = held[is_near].min(initial=low), held[is_near].max(initial=high)
        if tally.weighted or side.total > _MOST_DOTS:
            dots = np.unique(held[~is_near])
            dots = dots[:: 1 + dots.size // _MOST_DOTS]
        else:
            dots = axis.places().repeat(side.masses)
        found.append(Box(label, axis.as_scores(middle), axis.as_scores(np.array(whiskers)), axis.as_scores(dots)))
    return replace(_chart(curve, [], axis, view.name), boxes=found)


def _class_labels(curve: PlottedCurve, view: View) -> list[str]:
    sides = zip(view.classes, curve.tally.sides, strict=True)
    return [f"{name}, n = {side.cases:,}" if view.sizes else name for name, side in sides]


def _has_room_for_each_score(axis: _ScoreAxis) -> bool:
    if axis.scores.size > _BINS:
        return False
    gaps = np.diff(np.unique(axis.places()))
    return bool((gaps * 2 * _BINS >= axis.high - axis.low).all())
