"""Estimates with their intervals, one for each group or period."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from aurocs._base.types import Floats
from aurocs._draw.canvas import COLOURS, WIDE, axes_for, literal

_MOST_NAMES = 30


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
    ax, places = axes_for(ax, WIDE), np.arange(len(names))
    look: dict[str, Any] = {"color": COLOURS[0], "markersize": 5 if len(names) <= 100 else 1.5, **style}
    ax.vlines(places, *limits, color=look["color"], linewidth=1.4 if len(names) <= 100 else 0.4)
    ax.plot(places, values, "o", label=legend, **look)
    ax.axhline(pooled, color="0.4", linestyle="--", linewidth=1.1, label=f"All rows pooled (AUC {pooled:.3f})")
    for place in places[np.isnan(values)][:_MOST_NAMES]:
        ax.annotate(
            "undefined", (place, 0.03), xycoords=ax.get_xaxis_transform(), rotation=90, ha="center", color="0.4"
        )
    named = places[:: -(-len(names) // _MOST_NAMES)]
    ticks = [literal(names[place], 20) for place in named]
    longest = max(len(line) for tick in ticks for line in tick.split("\n"))
    slant: dict[str, Any] = (
        {"rotation": 45, "ha": "right", "rotation_mode": "anchor"} if longest * len(ticks) > 55 else {}
    )
    ax.set_xticks(named, ticks, **slant)
    ax.set(xlabel=literal(x_label, 70), ylabel="AUC", xlim=(-0.6, len(names) - 0.4))
    ax.grid(True, axis="y", color="0.92", linewidth=0.7)
    ax.set_axisbelow(True)
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), fontsize="small", frameon=False)
    return ax
