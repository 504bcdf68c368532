"""Plots of one curve, or of several over each other. matplotlib is imported only to draw."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from aurocs._analysis.charts import score_charts
from aurocs._analysis.charts.kinds import KINDS, KINDS_WITH, LOG_ROC, OVERLAID_KINDS, Kind
from aurocs._analysis.charts.rate_charts import ROC_REFERENCES
from aurocs._analysis.charts.view import PlottedCurve, View
from aurocs._analysis.thresholds.confusion import OperatingPoint
from aurocs._base.checks import one_of
from aurocs._base.errors import InputError
from aurocs._base.messages import Keyword, Message, Option
from aurocs._base.text import listing
from aurocs._draw.chart import MOST_NAMED_CURVES, Area, Chart, Line, Mark, Range
from aurocs._stats.tally.lost_clusters import require_known_clusters

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_STRIPS = 3
_PLAIN = View()


def plot_curve(
    curve: PlottedCurve,
    kind_name: str,
    ax: "Axes | None",
    view: View,
    *,
    roc_band: Area | None,
    points: object,
    label: str | None,
    style: Mapping[str, object],
) -> "Axes":
    kind = _checked_kind(kind_name, view)
    if view.band or view.interval:
        require_known_clusters(curve.tally)
    if roc_band is not None and kind_name != "roc":
        fix = Message("Pass ", Keyword("band", True), ".") if kind_name in KINDS_WITH["band"] else "Leave it out."
        raise InputError(Option("band"), f" is a band for the kind 'roc', not {kind_name!r}. ", fix)
    chart = _built(kind, curve, view, _legend_name(curve, kind) if label is None else str(label))
    marks = [_mark(curve, point, kind, chart) for point in _listed(points)]
    chart = replace(chart, marks=[*chart.marks, *marks])
    if roc_band is not None:
        chart = replace(chart, areas=[roc_band])
    return _draw(kind, chart, ax, style)


def plot_on_roc_axes(line: Line, areas: Sequence[Area], ax: "Axes | None", style: Mapping[str, object]) -> "Axes":
    """For a fitted or an averaged curve, which has no tally."""
    return _draw(KINDS["roc"], Chart([line], ROC_REFERENCES, areas), ax, style)


def overlay(
    curves: Iterable[tuple[str, PlottedCurve]],
    kind_name: str,
    ax: "Axes | None",
    log_fpr: bool,
    style: Mapping[str, object],
    view: View = _PLAIN,
) -> "Axes":
    """Several curves on one Axes. Too many to tell apart are all drawn faintly, under one legend entry."""
    view = replace(view, log_fpr=log_fpr, band=bool(view.band))
    kind = _checked_kind(one_of("kind", kind_name, OVERLAID_KINDS), view)
    curves = list(curves)
    is_crowd = len(curves) > MOST_NAMED_CURVES
    if is_crowd and (view.interval or view.band):
        raise InputError(
            Option("interval" if view.interval else "band"),
            f" is for up to {MOST_NAMED_CURVES} curves, and there are {len(curves):,}. Leave it out.",
        )
    charts = [_built(kind, curve, view, name) for name, curve in curves]
    lines = [chart.lines[0] for chart in charts]
    strips = [strip._replace(curve=index) for index, chart in enumerate(charts) for strip in chart.strips]
    x_range = _widest(chart.x_range for chart in charts)
    y_range = _widest(chart.y_range for chart in charts)
    if len(strips) > _MOST_STRIPS:
        strips, y_range = [], x_range
    together = Chart(
        _faint(lines) if is_crowd else lines,
        _shared_references(charts),
        [area._replace(curve=index) for index, chart in enumerate(charts) for area in chart.areas],
        strips=strips,
        x_range=x_range,
        y_range=y_range,
        has_grid=view.grid,
    )
    return _draw(kind, together, ax, style)


def _built(kind: Kind, curve: PlottedCurve, view: View, name: str) -> Chart:
    if view.sizes and kind.overlays:  # the other kinds have an entry for each class
        name += f", n = {curve.tally.cases:,}"
    chart = kind.build(curve, replace(view, name=name))
    kept = {"all": len(chart.references), "chance": 1, "none": 0}[view.reference_lines]
    return replace(chart, references=chart.references[:kept], has_grid=view.grid)


def _draw(kind: Kind, chart: Chart, ax: "Axes | None", style: Mapping[str, object]) -> "Axes":
    from aurocs._draw.render import draw

    return draw(kind.frame, chart, ax, style)


def _checked_kind(name: str, view: View) -> Kind:
    """The kind, if it has every option that was given."""
    refuse_options_lacking(one_of("kind", name, KINDS), view)
    if view.band and name == "roc":
        raise InputError(Option("band"), " is True. For the kind 'roc', give the result of curve.bootstrap().band().")
    view.check(name)
    return LOG_ROC if view.log_fpr else KINDS[name]


def refuse_options_lacking(name: str, view: View) -> None:
    for option, kinds in KINDS_WITH.items():
        if option in view.given() and name not in kinds:
            noun = "kind" if len(kinds) == 1 else "kinds"
            raise InputError(Option(option), f" is for the {noun} {listing(kinds)}, not {name!r}. Leave it out.")


def _legend_name(curve: PlottedCurve, kind: Kind) -> str:
    name = curve.named.name
    if not name:
        name = "Model" if kind.overlays else curve.named.label
    return f"{name} (hull)" if curve.tally.form == "hull" else name


def _listed(points: object) -> list[Any]:
    if points is None:
        return []
    if isinstance(points, list | tuple | np.ndarray):
        return list(points)
    return [points]


def _mark(curve: PlottedCurve, given: object, kind: Kind, chart: Chart) -> Mark:
    point = given if isinstance(given, OperatingPoint) else curve.named.at(given)
    if point.set_prevalence != curve.tally.set_prevalence:  # it must lie on this curve's axes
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
