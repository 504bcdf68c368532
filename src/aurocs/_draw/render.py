"""Drawing a chart on an Axes, over whatever earlier charts left there."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.cbook import normalize_kwargs
from matplotlib.lines import Line2D
from matplotlib.ticker import NullLocator

from aurocs._base.types import Floats
from aurocs._draw.canvas import COLOURS, axes_for, literal
from aurocs._draw.chart import AxisScale, Chart, Frame, Line, Mark, Range
from aurocs._draw.thin import visible_points

_DASHES = ("-", "--", "-.", (0, (1, 1)))
_REFERENCE_DASHES = ((0, (1, 2)), (0, (6, 2, 1, 2, 1, 2)))
_MARKERS = "osD^vP"
_STEPS = {"before": "steps-pre", "after": "steps-post"}
_PROBIT_TICKS = (1e-6, 1e-5, 1e-4, 0.001, 0.01, 0.05, 0.2, 0.5, 0.8, 0.95, 0.99, 0.999)
_MOST_GRADE_NAMES = 36
_CHARACTERS_ACROSS = 50


def draw(frame: Frame, chart: Chart, ax: Axes | None, style: Mapping[str, Any]) -> Axes:
    ax = axes_for(ax, frame.size)
    earlier = _count(ax, "curve")
    _set_up(ax, frame, chart, is_overlay=earlier > 0)
    style = normalize_kwargs(dict(style), Line2D)
    for index, line in enumerate(chart.lines, earlier):
        look = {"color": COLOURS[index % len(COLOURS)], "linestyle": _DASHES[index % len(_DASHES)], **style}
        if line.shape == "bars":
            _bars(ax, line, index - earlier, look["color"])
        elif line.shape == "faint":
            _line(ax, line, {"color": "0.6", "linewidth": 0.7, "alpha": 0.6, "zorder": 1.5}, "faint")
        else:
            _line(ax, line, {"linewidth": 1.8, "zorder": 3, **look}, "curve")
    colour = style.get("color", COLOURS[earlier % len(COLOURS)])
    for area in chart.areas:
        ax.fill_between(area.x, area.low, area.high, color=colour, alpha=0.18, linewidth=0, label=_entry(area.label))
    for mark in chart.marks:
        _mark(ax, mark)
    for index, line in enumerate(chart.references):
        if not _has_reference(ax, line):
            _line(ax, line, {"color": "0.4", "linewidth": 1.1, "linestyle": _REFERENCE_DASHES[index]}, "reference")
    _legend(ax, frame)
    return ax


def _count(ax: Axes, role: str) -> int:
    return sum(child.get_gid() == role for child in ax.get_children())


def _entry(label: str) -> str:
    if label.startswith("_"):  # matplotlib would hide it, unless a zero-width space comes first
        return "\u200b" + literal(label)
    return literal(label)


def _is_reference(artist: Artist) -> bool:
    return isinstance(artist, Line2D) and artist.get_gid() == "reference"


def _has_reference(ax: Axes, line: Line) -> bool:
    return any(_is_reference(drawn) and drawn.get_label() == _entry(line.label) for drawn in ax.lines)


def _set_up(ax: Axes, frame: Frame, chart: Chart, is_overlay: bool) -> None:
    ax.set_xlabel(literal(chart.x_label or frame.x_label, 70))
    ax.set_ylabel(frame.y_label)
    _set_up_axis(ax, "x", frame.scales[0], chart.x_range or frame.x_range, is_overlay)
    _set_up_axis(ax, "y", frame.scales[1], chart.y_range or frame.y_range, is_overlay)
    if chart.x_names is not None:
        _name_ticks(ax, chart.x_names)
    if frame.square:
        ax.set_box_aspect(1)
    ax.grid(True, color="0.92", linewidth=0.7)
    ax.set_axisbelow(True)


def _set_up_axis(ax: Axes, name: str, scale: AxisScale, limits: Range | None, is_overlay: bool) -> None:
    axis = getattr(ax, f"{name}axis")
    set_scale = getattr(ax, f"set_{name}scale")
    if limits and is_overlay:
        shown = axis.get_view_interval()
        limits = min(limits[0], shown[0]), max(limits[1], shown[1])
    if scale == "probit":
        from scipy.special import ndtr, ndtri

        set_scale("function", functions=(lambda rate: ndtri(np.clip(rate, 1e-15, 1 - 1e-15)), ndtr))
        axis.set_ticks(_PROBIT_TICKS, [f"{100 * tick:g}%" for tick in _PROBIT_TICKS], fontsize="small")
        axis.set_minor_locator(NullLocator())
    elif scale == "log":
        set_scale("log")
    if limits:
        ax.set(**{f"{name}lim": limits})


def _name_ticks(ax: Axes, names: Sequence[str]) -> None:
    places = range(0, len(names), math.ceil(len(names) / _MOST_GRADE_NAMES))
    ticks = [literal(names[place], 16) for place in places]
    is_crowded = max(map(len, ticks)) * len(ticks) > _CHARACTERS_ACROSS
    ax.set_xticks(places, ticks, rotation=90 if is_crowded else 0)


def _on_page(values: Floats, axis: Axis) -> Floats:
    """From 0 at one end of the axis to 1 at the other."""
    scale = axis.get_transform().transform
    low, high = scale(axis.get_view_interval())
    moved: Floats = (scale(values) - low) / (high - low)
    return np.clip(moved, -1, 2, out=moved)


def _heights_on_page(y: Floats, ax: Axes) -> Floats:
    if ax.get_yscale() == "linear" and ax.get_autoscaley_on():  # the axis will grow to fit them
        return y / (np.nanmax(y) or 1)
    return _on_page(y, ax.yaxis)


def _line(ax: Axes, line: Line, look: dict[str, Any], role: str) -> None:
    x, y = np.asarray(line.x, np.float64), np.asarray(line.y, np.float64)
    kept = visible_points(_on_page(x, ax.xaxis), _heights_on_page(y, ax)) if x.size else slice(None)
    look = {"drawstyle": _STEPS.get(line.shape, "default"), **look}
    ax.plot(x[kept], y[kept], label=_entry(line.label), gid=role, **look)


def _bars(ax: Axes, line: Line, index: int, colour: str) -> None:
    """With an x for each y, bars side by side. With one x more, a histogram's edges."""
    hatch = "///" if index == 0 else ""
    look: dict[str, Any] = {"facecolor": (colour, 0.3), "edgecolor": colour, "linewidth": 1.2, "hatch": hatch}
    if len(line.x) > len(line.y):
        ax.stairs(line.y, line.x, fill=True, label=_entry(line.label), gid="curve", **look)
        return
    gap = np.diff(line.x).min() if len(line.x) > 1 else 1
    width = 0.4 * gap
    bars = ax.bar(line.x + (index - 0.5) * width, line.y, width, label=_entry(line.label), **look)
    bars[0].set_gid("curve")


def _mark(ax: Axes, mark: Mark) -> None:
    index = _count(ax, "mark")
    look: dict[str, Any] = {"color": "black", "label": _entry(mark.label), "gid": "mark"}
    if mark.y is None:
        ax.axvline(mark.x, linewidth=0.8, linestyle=_DASHES[index % len(_DASHES)], zorder=2.5, **look)
        return
    x = np.clip(mark.x, *ax.get_xlim())
    y = mark.y if ax.get_autoscaley_on() else np.clip(mark.y, *ax.get_ylim())
    marker = _MARKERS[index % len(_MARKERS)]
    ax.plot(x, y, marker, markerfacecolor="white", markeredgewidth=1.4, clip_on=False, zorder=4, **look)


def _legend(ax: Axes, frame: Frame) -> None:
    entries = [(handle, label) for handle, label in zip(*ax.get_legend_handles_labels(), strict=True) if label]
    entries.sort(key=lambda entry: _is_reference(entry[0]))
    handles, labels = zip(*entries, strict=True)
    ax.legend(handles, labels, loc=frame.legend, fontsize="small", framealpha=0.9, edgecolor="0.85")
