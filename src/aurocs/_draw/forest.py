"""Estimates with their intervals: one under another as a forest plot, or side by side."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter

from aurocs._base.types import Array, Floats
from aurocs._draw.canvas import COLOURS, MARKERS, add_grid, add_legend, axes_for, figure_of, finished, literal
from aurocs._draw.chart import MOST_NAMES, WIDE, Forest, ForestSeries
from aurocs._draw.layout import PlotFigure, set_names
from aurocs._draw.text import POINTS_PER_INCH, closest_names, legend_entry

_NARROW = 5.0  # inches
_MOST_WORDED = 16
_MOST_BOLD_INTERVALS = 100
_PLOT_SHARE = 0.85  # of its figure's width
_LONGEST_NAME_ACROSS = 20


def draw_forest(forest: Forest, ax: Axes | None, **style: Any) -> Axes:
    ax = axes_for(ax, forest.size)
    places = np.arange(len(forest.rows))
    step = 0.6 / len(forest.series)
    for index, series in enumerate(forest.series):
        heights = places + step * (index - (len(forest.series) - 1) / 2)
        look = {"color": COLOURS[index % len(COLOURS)], "marker": MARKERS[index % len(MARKERS)], **style}
        ax.hlines(heights, series.low, series.high, color=look["color"], linewidth=1.4)
        ax.plot(
            series.values,
            heights,
            **{"linestyle": "none", "markersize": 5, **look, "label": legend_entry(series.label)},
        )
        for row in forest.totals:
            ax.plot(series.values[row], heights[row], "D", color="0.15", markersize=7, gid="total")
    if forest.numbers:
        numbers = ax.secondary_yaxis("right")
        numbers.set_yticks(places)
        numbers.yaxis.set_major_formatter(FuncFormatter(partial(_numbers_at, ax, forest.numbers)))
        numbers.tick_params(length=0, pad=4)
    if forest.reference is not None:
        value, label = forest.reference
        ax.axvline(value, color="0.4", linestyle=(0, (1, 2)), linewidth=1.1, label=legend_entry(label))
    for place in places[np.isnan([series.values for series in forest.series]).all(axis=0)]:
        ax.annotate("undefined", (0.02, place), xycoords=ax.get_yaxis_transform(), va="center", color="0.4")

    set_names(ax, ax.yaxis, forest.rows)
    ax.set(xlabel=literal(forest.x_label, 70), ylabel=literal(forest.y_label), ylim=(len(places) - 0.5, -0.5))
    add_grid(ax, "x")
    add_legend(ax, "under")
    return finished(ax)


def _numbers_at(ax: Axes, numbers: Sequence[str], row: float, _place: int) -> str:
    """On two lines in a figure as narrow as a journal's column, where one would leave the plot no room."""
    text = numbers[round(row)]
    return text.replace(" to ", "\nto ") if figure_of(ax).get_figwidth() < _NARROW else text


def draw_intervals(
    names: Sequence[str],
    values: Floats,
    limits: tuple[Floats, Floats],
    *,
    x_label: str,
    legend: str,
    pooled: float,
    ax: Axes | None,
    **style: Any,
) -> Axes:
    """Side by side, or one under another where the names are long or too many for the width."""
    pooled_label = f"All rows pooled (AUC {pooled:.3f})"
    if len(names) <= MOST_NAMES and (_is_crowded(len(names), ax) or max(map(len, names)) > _LONGEST_NAME_ACROSS):
        forest = Forest(names, [ForestSeries(legend, values, *limits)], "AUC", x_label, (pooled, pooled_label))
        return draw_forest(forest, ax, **style)

    ax = axes_for(ax, WIDE)
    places = np.arange(len(names))
    is_dense = len(names) > _MOST_BOLD_INTERVALS
    look: dict[str, Any] = {"color": COLOURS[0], "markersize": 1.5 if is_dense else 5, **style}
    ax.vlines(places, *limits, color=look["color"], linewidth=0.4 if is_dense else 1.4)
    ax.plot(places, values, "o", label=legend, **look)
    ax.axhline(pooled, color="0.4", linestyle="--", linewidth=1.1, label=pooled_label)
    _note_undefined(ax, places[np.isnan(values)], in_words=len(names) <= _MOST_WORDED)
    set_names(ax, ax.xaxis, names)
    ax.set(xlabel=literal(x_label, 70), ylabel="AUC", xlim=(-0.6, len(names) - 0.4))
    add_grid(ax, "y")
    add_legend(ax, "under")
    return finished(ax)


def _is_crowded(count: int, ax: Axes | None) -> bool:
    """Whether so many names lack the room side by side, in a figure that can grow taller instead."""
    figure = None if ax is None else figure_of(axes_for(ax, WIDE))
    if figure is not None and not (isinstance(figure, PlotFigure) and figure.may_grow):
        return False
    inches = WIDE[0] if figure is None else figure.get_figwidth()
    return closest_names(count, rcParams["font.size"]) > _PLOT_SHARE * inches * POINTS_PER_INCH


def _note_undefined(ax: Axes, places: Array, *, in_words: bool) -> None:
    bottom_edge = ax.get_xaxis_transform()
    if in_words:
        for place in places:
            ax.annotate("undefined", (place, 0.03), xycoords=bottom_edge, rotation=90, ha="center", color="0.4")
    elif places.size:
        ax.plot(places, np.full(places.size, 0.03), "x", color="0.4", transform=bottom_edge, label="Undefined")
