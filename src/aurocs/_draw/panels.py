"""Values over periods or grades, in one panel or in several that share their axis."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter, StrMethodFormatter

from aurocs._base.errors import InputError
from aurocs._base.types import Array
from aurocs._draw.canvas import COLOURS, add_grid, add_legend, axes_for, finished, literal
from aurocs._draw.chart import STACKED, WIDE, Panel, Series
from aurocs._draw.layout import set_names

_MOST_BOLD_POINTS = 60
_LEVEL_LOOKS = {None: ("0.4", "--"), "amber": ("#E69F00", "-."), "red": ("#CC0000", (0, (5, 1)))}
_SERIES_LOOKS = ((COLOURS[0], "o", "-"), ("#000000", "D", ":"))
_GROUP_MARKERS = "osD^vP*X"  # one more than the colours, so that 56 groups have a pair of their own
_GROUP_DASHES = ("-", "--", "-.")
_DODGE = 0.06
_BAR_COLOURS = (COLOURS[0], "0.75")


def draw_panels(panels: Sequence[Panel], names: Sequence[str], x_label: str, ax: Axes | None) -> Axes:
    """Several panels share out the place of `ax`, which becomes the top one."""
    top = axes_for(ax, WIDE if len(panels) == 1 else (STACKED[0], STACKED[1] * len(panels) / 4))
    stack = [top] if len(panels) == 1 else _split(top, len(panels))
    for panel, place in zip(panels, stack, strict=True):
        _draw_panel(place, panel)
        place.tick_params(labelbottom=place is stack[-1])
    set_names(stack[-1], stack[-1].xaxis, names)
    stack[-1].set(xlabel=literal(x_label, 70), xlim=(-0.6, len(names) - 0.4))
    return finished(*stack)


def _split(top: Axes, count: int) -> list[Axes]:
    place, figure = top.get_subplotspec(), top.get_figure(root=False)
    if place is None or figure is None:
        raise InputError("ax is not a subplot, so it cannot be split into panels. Draw one kind at a time.")
    grid = place.subgridspec(count, 1)
    top.set_subplotspec(grid[0])
    return [top, *(figure.add_subplot(grid[row], sharex=top) for row in range(1, count))]


def _draw_panel(ax: Axes, panel: Panel) -> None:
    stacked = np.zeros(panel.series[0].values.size)
    for index, series in enumerate(panel.series):
        if series.shape == "dotted":
            _draw_dotted(ax, series)
        elif series.shape != "bars":
            _draw_points(ax, series, index)
        elif series.values.any():
            ax.bar(range(stacked.size), series.values, bottom=stacked, color=_BAR_COLOURS[index], label=series.label)
            stacked = stacked + series.values
    for level in panel.levels:
        colour, dashes = _LEVEL_LOOKS[level.light]
        ax.axhline(level.value, color=colour, linestyle=dashes, linewidth=1.2, label=level.label, zorder=1.5)
    if panel.from_zero:
        ax.set_ylim(0, 1.05 * ax.get_ylim()[1])
    if panel.is_share:
        ax.yaxis.set_major_formatter(PercentFormatter(1))
    elif max(np.nan_to_num(series.values, posinf=0).max() for series in panel.series) >= 1000:
        ax.yaxis.set_major_formatter(StrMethodFormatter("{x:,.10g}"))
    ax.set_ylabel(panel.y_label)
    add_grid(ax, "y")
    add_legend(ax, "over")


def _group_look(group: int) -> tuple[str, str, str]:
    turn = group // (len(COLOURS) * len(_GROUP_MARKERS))
    marker = _GROUP_MARKERS[group % len(_GROUP_MARKERS)]
    return COLOURS[group % len(COLOURS)], marker, _GROUP_DASHES[turn % len(_GROUP_DASHES)]


def _draw_dotted(ax: Axes, series: Series) -> None:
    """In its group's colour. One grey entry in the legend stands for all."""
    if np.isnan(series.values).all():
        return
    ax.plot(series.values, color=_group_look(series.group or 0)[0], linestyle=":", linewidth=1.2, marker="_")
    if series.label not in ax.get_legend_handles_labels()[1]:
        ax.plot([], [], color="0.4", linestyle=":", linewidth=1.2, label=series.label, gid="reference")


def _draw_points(ax: Axes, series: Series, index: int) -> None:
    if np.isnan(series.values).all() and series.group is None:
        return
    colour, marker, dashes = _SERIES_LOOKS[index] if series.group is None else _group_look(series.group)
    places = np.arange(series.values.size, dtype=float)
    if series.group is not None and series.limits is not None:  # side by side, so that no interval hides another
        places += _DODGE * series.group
    is_dense = places.size > _MOST_BOLD_POINTS
    if series.limits is not None:
        ax.vlines(places, *series.limits, color=colour, linewidth=0.5 if is_dense else 1.4)
    ax.plot(
        places,
        np.where(np.isinf(series.values), np.nan, series.values),
        color=colour,
        marker=marker,
        markersize=2 if is_dense else 4.5,
        linestyle=dashes if series.shape == "line" else "none",
        linewidth=1.2,
        label=series.label and literal(series.label),
        clip_on=False,
    )
    _mark_infinite(ax, places[np.isinf(series.values)], colour)


def _mark_infinite(ax: Axes, places: Array, colour: str) -> None:
    if places.size:
        label = "" if "Off the scale" in ax.get_legend_handles_labels()[1] else "Off the scale"
        top_edge = np.full(places.size, 0.95)
        ax.plot(places, top_edge, "^", color=colour, transform=ax.get_xaxis_transform(), label=label)
