"""What each kind of plot shows of a curve."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from aurocs._analysis.charts import score_charts
from aurocs._analysis.curve.bootstrap import Band
from aurocs._analysis.curve.tables import net_benefit_table, require_probability_scores
from aurocs._analysis.thresholds.confusion import OperatingPoint
from aurocs._base.checks import one_of
from aurocs._base.errors import InputError
from aurocs._base.messages import Option
from aurocs._base.table import Table
from aurocs._base.text import level, percent
from aurocs._draw.chart import Area, Chart, Line, Mark
from aurocs._draw.kinds import RANDOM, ROC_REFERENCES
from aurocs._draw.render import draw
from aurocs._stats.areas.points import densified, flagged_and_precision, smallest_rate
from aurocs._stats.decisions import calibration

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from aurocs._analysis.curve.roc import ROC

_MOST_NAMED_CURVES = 12


def _roc(curve: "ROC", name: str) -> Chart:
    return Chart("roc", [Line(curve.fpr, curve.tpr, f"{name} (AUC {curve.auc:.3f})")], ROC_REFERENCES)


def _log_roc(curve: "ROC", name: str) -> Chart:
    least = min(smallest_rate(curve.fpr) / 2, 0.01)
    line = Line(*densified(curve.fpr, curve.tpr, least), f"{name} (AUC {curve.auc:.3f})")
    return Chart("log_roc", [line], ROC_REFERENCES, x_range=(least, 1.1))


def _det(curve: "ROC", name: str) -> Chart:
    least = float(np.clip(min(smallest_rate(curve.fpr), smallest_rate(1 - curve.tpr[::-1])) / 2, 1e-6, 0.005))
    fpr, tpr = densified(curve.fpr, curve.tpr, least)
    random = RANDOM._replace(y=1 - RANDOM.y)
    limits = (least, 0.995)
    return Chart("det", [Line(fpr, 1 - tpr, f"{name} (AUC {curve.auc:.3f})")], [random], x_range=limits, y_range=limits)


def _pr(curve: "ROC", name: str) -> Chart:
    precision = flagged_and_precision(curve.fpr, curve.tpr, curve._tally.class_shares)[1]
    line = Line(curve.tpr, precision, f"{name} (average precision {curve.average_precision:.3f})", "before")
    random = Line([0, 1], [curve.prevalence] * 2, f"Random classifier (prevalence {percent(curve.prevalence)})")
    return Chart("pr", [line], [random])


def _cap(curve: "ROC", name: str) -> Chart:
    flagged = flagged_and_precision(curve.fpr, curve.tpr, curve._tally.class_shares)[0]
    perfect = Line([0, curve.prevalence, 1], [0, 1, 1], f"Perfect classifier (prevalence {percent(curve.prevalence)})")
    return Chart("cap", [Line(flagged, curve.tpr, f"{name} (accuracy ratio {curve.gini:.3f})")], [RANDOM, perfect])


def _lift(curve: "ROC", name: str) -> Chart:
    flagged, precision = flagged_and_precision(*densified(curve.fpr, curve.tpr, 1e-3), curve._tally.class_shares)
    lift = precision / curve.prevalence
    # The first few cases swing wildly, and would flatten the rest.
    top = 1.1 * max(float(lift[np.searchsorted(flagged, 0.002) :].max()), 1)
    return Chart("lift", [Line(flagged, lift, name)], [Line([0, 1], [1, 1], RANDOM.label)], y_range=(0, top))


def _calibration(curve: "ROC", name: str) -> Chart:
    require_probability_scores(curve._named, "A calibration plot")
    steps = calibration.reliability(curve._tally)
    brier = calibration.brier_parts(curve._tally, steps)["brier"]
    x, y = np.column_stack([steps["lowest"], steps["highest"]]).ravel(), steps["observed"].repeat(2)
    top = min(1.1 * max(x[-1], y[-1]), 1) or 1
    limits = (-0.02 * top, 1.02 * top)
    lines = [Line(x, y, f"{name}, isotonic fit (Brier {brier:.4f})")]
    marks = [Mark(x[0], y[0], "The only score")] if x[0] == x[-1] else []
    return Chart("calibration", lines, [Line([0, 1], [0, 1], "Perfect calibration")], (), marks, None, limits, limits)


def _net_benefit(curve: "ROC", name: str) -> Chart:
    require_probability_scores(curve._named, "A net benefit plot")
    last = float(np.clip(1.1 * float(curve._tally.scores[0]), min(2 * curve.prevalence, 0.99), 0.99))
    table = net_benefit_table(curve._named, np.linspace(0, last, 200))
    risks, top = table["threshold"], curve.prevalence
    references = [Line(risks, table["treat_none"], "Flag nobody"), Line(risks, table["treat_all"], "Flag everybody")]
    line = Line(risks, table["model"], name)
    return Chart("net_benefit", [line], references, x_range=(0, last), y_range=(-0.15 * top, 1.1 * top))


_Place = Callable[[OperatingPoint], tuple[float, float]]
# Each kind's chart, and where an operating point lies on it. Without a place, it is marked at its threshold.
_KINDS: dict[str, tuple[Callable[["ROC", str], Chart], _Place | None]] = {
    "roc": (_roc, lambda point: (point.fpr, point.tpr)),
    "pr": (_pr, lambda point: (point.tpr, point.ppv)),
    "cap": (_cap, lambda point: (point.flag_rate, point.tpr)),
    "ks": (score_charts.ks, None),
    "lift": (_lift, lambda point: (point.flag_rate, point.lift)),
    "det": (_det, lambda point: (point.fpr, point.fnr)),
    "rates": (score_charts.rates, None),
    "scores": (score_charts.scores, None),
    "calibration": (_calibration, None),
    "net_benefit": (_net_benefit, None),
}
KINDS = tuple(_KINDS)
OVERLAID_KINDS = ("roc", "pr", "cap", "lift", "det", "calibration", "net_benefit")


def chart_of(curve: "ROC", kind: str, band: Table | None, points: Any, log_fpr: bool, label: str | None) -> Chart:
    build, place = _KINDS[one_of("kind", kind, KINDS)]
    if kind != "roc" and (log_fpr or band is not None):
        raise InputError(
            Option("band"), " and ", Option("log_fpr"), f" are for the kind 'roc', not {kind!r}. Leave them out."
        )
    unnamed = curve._named.label if kind not in OVERLAID_KINDS else "Model"
    name = (curve.name or unnamed) + " (hull)" * (curve._tally.form == "hull") if label is None else str(label)
    chart = (_log_roc if log_fpr else build)(curve, name)
    marks = list(chart.marks)
    for given in [] if points is None else points if isinstance(points, list | tuple | np.ndarray) else [points]:
        point = given if isinstance(given, OperatingPoint) else curve.at(given)
        if point._set_prevalence != curve._tally.set_prevalence:  # it must lie on this curve's axes
            point = point.with_prevalence(curve.prevalence)
        x, y = place(point) if place else (score_charts.position(curve, point.threshold, chart), None)
        marks.append(Mark(x, y, point.rule))
    return replace(chart, marks=marks, areas=[] if band is None else [_area(band)])


def _area(band: Any) -> Area:
    if not isinstance(band, Mapping) or not {"fpr", "low", "high"} <= set(band):
        raise InputError(Option("band"), f" is a {type(band).__name__}. Give the result of curve.bootstrap().band().")
    label = "Confidence band"
    if isinstance(band, Band):
        label = f"{level(band.confidence_level)} {'simultaneous' if band.simultaneous else 'pointwise'} bootstrap band"
    fpr, low, high = (np.asarray(band[column])[np.argsort(band["fpr"])] for column in ("fpr", "low", "high"))
    return Area(fpr, low, high, label)


def overlay(
    curves: Iterable[tuple[str, "ROC"]], kind: str, ax: "Axes | None", log_fpr: bool, style: dict[str, Any]
) -> "Axes":
    """Several curves on one Axes. Too many to tell apart are all drawn faintly, under one legend entry."""
    one_of("kind", kind, OVERLAID_KINDS)
    charts = [chart_of(curve, kind, None, None, log_fpr, name) for name, curve in curves]
    lines = [chart.lines[0] for chart in charts]
    if len(lines) > _MOST_NAMED_CURVES:
        lines = faint(lines, f"{len(lines):,} curves")
    # A reference that depends on the prevalence is kept only if it holds for every curve.
    shared = [
        line for at, line in enumerate(charts[0].references) if all(_is_same(line, c.references[at]) for c in charts)
    ]
    x_range, y_range = (_widest([getattr(chart, axis) for chart in charts]) for axis in ("x_range", "y_range"))
    return draw(Chart(charts[0].kind, lines, shared, x_range=x_range, y_range=y_range), ax, **style)


def faint(lines: list[Line], label: str) -> list[Line]:
    return [Line(line.x, line.y, "" if index else label, "faint") for index, line in enumerate(lines)]


def _is_same(line: Line, other: Line) -> bool:
    return line.label == other.label and bool(line.y[0] == other.y[0])


def _widest(ranges: list[tuple[float, float] | None]) -> tuple[float, float] | None:
    given = [limits for limits in ranges if limits]
    return (min(low for low, _ in given), max(high for _, high in given)) if given else None
