"""Plots of many classes or labels, for one model or several."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import fields, replace
from typing import TYPE_CHECKING, Any, NamedTuple, get_args

import numpy as np

from aurocs._analysis.charts.curve_charts import overlay, refuse_options_lacking
from aurocs._analysis.charts.kinds import KINDS, LOG_ROC
from aurocs._analysis.charts.rate_charts import ROC_REFERENCES, area_label, forest_numbers
from aurocs._analysis.charts.view import View
from aurocs._analysis.curve.roc import ROC
from aurocs._base.checks import one_of, proportion, refuse_given
from aurocs._base.choices import AUCMethod, ClassPlotKind
from aurocs._base.errors import InputError
from aurocs._base.messages import Keyword, Option
from aurocs._base.results import Estimate
from aurocs._base.table import Table
from aurocs._base.text import exact, level
from aurocs._base.types import Floats
from aurocs._draw.chart import Chart, Forest, ForestSeries, Line, Size

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MACRO = "Macro mean"
_MACRO_LOOK = {"color": "black", "linestyle": "-", "linewidth": 2.4, "marker": ""}
_LEAST_LOG_FPR = 1e-3
_MOST_NUMBERED = 40


class PlottedClasses(NamedTuple):
    """One model. What is slow is computed only if it is drawn."""

    curves: Mapping[Hashable, ROC]
    macro_auc: float
    macro_curve: Callable[[Floats], Floats]
    table: Callable[[float, AUCMethod | None], Table]
    interval: Callable[[float], Estimate] | None  # of the macro AUC, if the rows are known


def split_options(options: Mapping[str, Any]) -> tuple[View, dict[str, Any]]:
    """Those that `ROC.plot` names, and the rest, which are for matplotlib."""
    named = {field.name for field in fields(View)} - {"name"}
    view = View(**{name: value for name, value in options.items() if name in named})
    return view, {name: value for name, value in options.items() if name not in named}


def plot_classes(
    models: Mapping[str, PlottedClasses], kind: str, ax: "Axes | None", view: View, style: Mapping[str, Any]
) -> "Axes":
    """Several models' classes would crowd one plot, so for them "roc" draws the macro curves."""
    if one_of("kind", kind, get_args(ClassPlotKind)) == "auc":
        return _plot_aucs(models, ax, view, style)
    if kind == "macro" or (kind == "roc" and len(models) > 1):
        refuse_given("on a macro curve", method=view.method, band=view.band, sizes=view.sizes)
        refuse_options_lacking("roc", view)
        view.check("roc")
        for name, model in models.items():
            ax = _plot_macro_curve(model, f"{name}, macro mean" if name else _MACRO, ax, view, style)
        assert ax is not None
        return ax
    if len(models) > 1:
        raise InputError(Keyword("kind", kind), " draws one model's classes. Give one of ", Option("scores"), ".")
    if kind == "roc":
        refuse_given("on the ROC curves of many classes", band=view.band)
    [model] = models.values()
    curves = [(exact(label), curve.plotted) for label, curve in model.curves.items()]
    ax = overlay(curves, kind, ax, view.log_fpr, style, view)
    if kind != "roc":
        return ax
    has_interval = view.interval and model.interval is not None
    return _plot_macro_curve(model, _MACRO, ax, replace(view, interval=has_interval), _MACRO_LOOK)


def _plot_macro_curve(
    model: PlottedClasses, name: str, ax: "Axes | None", view: View, style: Mapping[str, Any]
) -> "Axes":
    from aurocs._draw.render import draw

    if view.interval and model.interval is None:
        raise InputError(Option("interval"), " of a macro curve needs the rows, which an accumulator does not keep.")
    estimate = model.interval(view.level) if view.interval and model.interval else None
    least = ax.get_xlim()[0] if ax is not None and ax.get_xscale() == "log" else _LEAST_LOG_FPR
    fpr = np.geomspace(least, 1, 1001) if view.log_fpr else np.linspace(0, 1, 2001)
    tpr = model.macro_curve(fpr)
    if not view.log_fpr:
        fpr, tpr = np.append(0, fpr), np.append(0, tpr)
    chart = Chart(
        [Line(fpr, tpr, area_label(name, model.macro_auc, estimate))],
        ROC_REFERENCES[: {"all": None, "chance": 1, "none": 0}[view.reference_lines]],
        has_grid=view.grid,
        x_range=(least, 1.1) if view.log_fpr else None,
    )
    return draw((LOG_ROC if view.log_fpr else KINDS["roc"]).frame, chart, ax, style)


def size_of_aucs(classes: int, models: int) -> Size:
    """Of the plot of the kind "auc", before anything in it is computed."""
    nothing = np.zeros(0)
    return Forest([""] * (classes + 1), [ForestSeries("", nothing, nothing, nothing)] * models, "").size


def _plot_aucs(models: Mapping[str, PlottedClasses], ax: "Axes | None", view: View, style: Mapping[str, Any]) -> "Axes":
    from aurocs._draw.forest import draw_forest

    refuse_options_lacking("auc", view)
    refuse_given("on a plot of the AUCs", sizes=view.sizes)
    proportion("confidence_level", view.level)
    heading = f"AUC with its {level(view.level)} interval"
    series = []
    for name, model in models.items():
        table = model.table(view.level, view.method)
        mean = model.interval(view.level) if model.interval else None
        last = (model.macro_auc, np.nan, np.nan) if mean is None else (mean.value, mean.low, mean.high)
        columns = (np.append(table[column], end) for column, end in zip(("auc", "low", "high"), last, strict=True))
        series.append(ForestSeries(name or heading, *columns))
    rows = [*map(exact, table["class"]), _MACRO]
    is_alone, is_long = len(series) == 1, len(rows) > _MOST_NUMBERED
    forest = Forest(
        rows,
        series,
        "AUC" if series[0].label == heading else heading,
        reference=(series[0].values[-1], _MACRO) if is_alone and is_long else None,  # its row may lose its name
        numbers=forest_numbers(*series[0][1:]) if is_alone and not is_long else (),
        totals=[len(rows) - 1] if is_alone else (),
    )
    ax = draw_forest(forest, ax, **style)
    if not view.grid:
        ax.grid(False)
    return ax
