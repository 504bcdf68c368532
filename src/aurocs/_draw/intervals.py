"""Estimates with their intervals, one for each group or period."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from aurocs._base.types import Floats
from aurocs._draw.canvas import COLOURS, axes_for, literal
from aurocs._draw.chart import WIDE

_MOST_NAMES = 30
_MOST_BOLD_INTERVALS = 100
_CHARACTERS_ACROSS = 55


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
    ax = axes_for(ax, WIDE)
    places = np.arange(len(names))
    is_dense = len(names) > _MOST_BOLD_INTERVALS
    look: dict[str, Any] = {"color": COLOURS[0], "markersize": 1.5 if is_dense else 5, **style}
    ax.vlines(places, *limits, color=look["color"], linewidth=0.4 if is_dense else 1.4)
    ax.plot(places, values, "o", label=legend, **look)
    ax.axhline(pooled, color="0.4", linestyle="--", linewidth=1.1, label=f"All rows pooled (AUC {pooled:.3f})")
    for place in places[np.isnan(values)][:_MOST_NAMES]:
        ax.annotate(
            "undefined", (place, 0.03), xycoords=ax.get_xaxis_transform(), rotation=90, ha="center", color="0.4"
        )
    name_ticks(ax, names)
    ax.set(xlabel=literal(x_label, 70), ylabel="AUC", xlim=(-0.6, len(names) - 0.4))
    ax.grid(True, axis="y", color="0.92", linewidth=0.7)
    ax.set_axisbelow(True)
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), fontsize="small", frameon=False)
    return ax


def name_ticks(ax: Axes, names: Sequence[str]) -> None:
    places = range(0, len(names), math.ceil(len(names) / _MOST_NAMES))
    ticks = [literal(names[place], 20) for place in places]
    longest = max(len(line) for tick in ticks for line in tick.split("\n"))
    if longest * len(ticks) > _CHARACTERS_ACROSS:
        ax.set_xticks(places, ticks, rotation=45, ha="right", rotation_mode="anchor")
    else:
        ax.set_xticks(places, ticks)
