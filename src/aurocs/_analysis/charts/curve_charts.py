"""Plots of one curve, or of several over each other. matplotlib is imported only to draw."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from aurocs._analysis.charts import score_charts
from aurocs._analysis.charts.kinds import KINDS, LOG_ROC, OVERLAID_KINDS, Kind
from aurocs._analysis.charts.plotted import PlottedCurve
from aurocs._analysis.charts.rate_charts import ROC_REFERENCES
from aurocs._analysis.thresholds.confusion import OperatingPoint, set_prevalence_of
from aurocs._base.checks import one_of
from aurocs._base.errors import InputError
from aurocs._base.messages import Option
from aurocs._draw.chart import Area, Chart, Line, Mark, Range

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_NAMED_CURVES = 12


def plot_curve(
    curve: PlottedCurve,
    kind_name: str,
    ax: "Axes | None",
    *,
    band: Area | None,
    points: Any,
    log_fpr: bool,
    label: str | None,
    style: Mapping[str, Any],
) -> "Axes":
    kind = _checked_kind(kind_name, log_fpr, has_band=band is not None)
    chart = kind.build(curve, _legend_name(curve, kind) if label is None else str(label))
    marks = [_mark(curve, point, kind, chart) for point in _listed(points)]
    chart = replace(chart, marks=[*chart.marks, *marks])
    if band is not None:
        chart = replace(chart, areas=[band])
    return _draw(kind, chart, ax, style)


def plot_on_roc_axes(line: Line, areas: Sequence[Area], ax: "Axes | None", style: Mapping[str, Any]) -> "Axes":
    """For a fitted or an averaged curve, which has no tally."""
    return _draw(KINDS["roc"], Chart([line], ROC_REFERENCES, areas), ax, style)


def overlay(
    curves: Iterable[tuple[str, PlottedCurve]],
    kind_name: str,
    ax: "Axes | None",
    log_fpr: bool,
    style: Mapping[str, Any],
) -> "Axes":
    """Several curves on one Axes. Too many to tell apart are all drawn faintly, under one legend entry."""
    kind = _checked_kind(one_of("kind", kind_name, OVERLAID_KINDS), log_fpr, has_band=False)
    charts = [kind.build(curve, name) for name, curve in curves]
    lines = [chart.lines[0] for chart in charts]
    if len(lines) > _MOST_NAMED_CURVES:
        lines = _faint(lines)
    x_range = _widest(chart.x_range for chart in charts)
    y_range = _widest(chart.y_range for chart in charts)
    return _draw(kind, Chart(lines, _shared_references(charts), x_range=x_range, y_range=y_range), ax, style)


def _draw(kind: Kind, chart: Chart, ax: "Axes | None", style: Mapping[str, Any]) -> "Axes":
    from aurocs._draw.render import draw

    return draw(kind.frame, chart, ax, style)


def _checked_kind(name: str, log_fpr: bool, *, has_band: bool) -> Kind:
    one_of("kind", name, KINDS)
    if name != "roc" and (log_fpr or has_band):
        raise InputError(
            Option("band"), " and ", Option("log_fpr"), f" are for the kind 'roc', not {name!r}. Leave them out."
        )
    return LOG_ROC if log_fpr else KINDS[name]


def _legend_name(curve: PlottedCurve, kind: Kind) -> str:
    name = curve.named.name
    if not name:
        name = "Model" if kind.overlays else curve.named.label
    return f"{name} (hull)" if curve.tally.form == "hull" else name


def _listed(points: Any) -> list[Any]:
    if points is None:
        return []
    if isinstance(points, list | tuple | np.ndarray):
        return list(points)
    return [points]


def _mark(curve: PlottedCurve, given: Any, kind: Kind, chart: Chart) -> Mark:
    point = given if isinstance(given, OperatingPoint) else curve.named.at(given)
    if set_prevalence_of(point) != curve.tally.set_prevalence:  # it must lie on this curve's axes
        point = point.with_prevalence(curve.prevalence)
    if kind.coordinates is None:
        return Mark(score_charts.position(curve, point.threshold, chart), None, point.rule)
    return Mark(*kind.coordinates(point), point.rule)


def _faint(lines: list[Line]) -> list[Line]:
    faint = [Line(line.x, line.y, "", "faint") for line in lines]
    faint[0] = faint[0]._replace(label=f"{len(lines):,} curves")
    return faint


def _shared_references(charts: list[Chart]) -> list[Line]:
    """A reference that depends on the prevalence is kept only if it holds for every curve."""
    shared = []
    for first, *others in zip(*(chart.references for chart in charts), strict=True):
        if all(line.label == first.label and line.y[0] == first.y[0] for line in others):
            shared.append(first)
    return shared


def _widest(ranges: Iterable[Range | None]) -> Range | None:
    given = [limits for limits in ranges if limits]
    if not given:
        return None
    return min(low for low, _ in given), max(high for _, high in given)
