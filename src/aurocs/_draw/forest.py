"""Estimates with their intervals, one under another."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from aurocs._draw.arrangement import arrangement_of
from aurocs._draw.canvas import COLOURS, add_legend, axes_for, finished, literal
from aurocs._draw.forest_chart import Forest
from aurocs._draw.labels import entry

_MARKERS = "osD^vP"


def draw_forest(forest: Forest, ax: Axes | None, **style: Any) -> Axes:
    ax = axes_for(ax, forest.size)
    places = np.arange(len(forest.rows))
    step = 0.6 / len(forest.series)
    for index, series in enumerate(forest.series):
        heights = places + step * (index - (len(forest.series) - 1) / 2)
        look = {"color": COLOURS[index % len(COLOURS)], "marker": _MARKERS[index % len(_MARKERS)], **style}
        ax.hlines(heights, series.low, series.high, color=look["color"], linewidth=1.4)
        ax.plot(series.values, heights, **{"linestyle": "none", "markersize": 5, **look, "label": entry(series.label)})
    if forest.reference is not None:
        value, label = forest.reference
        ax.axvline(value, color="0.4", linestyle=(0, (1, 2)), linewidth=1.1, label=entry(label))
    for place in places[np.isnan([series.values for series in forest.series]).all(axis=0)]:
        ax.annotate("undefined", (0.02, place), xycoords=ax.get_yaxis_transform(), va="center", color="0.4")

    arrangement_of(ax).set_names(ax.yaxis, forest.rows)
    ax.set(xlabel=literal(forest.x_label, 70), ylabel=literal(forest.y_label), ylim=(len(places) - 0.5, -0.5))
    ax.grid(True, axis="x", color="0.92", linewidth=0.7)
    ax.set_axisbelow(True)
    add_legend(ax, "under")
    return finished(ax)
