"""Drawing a chart on an Axes, over whatever earlier charts left there."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cbook import normalize_kwargs
from matplotlib.lines import Line2D
from matplotlib.ticker import NullLocator

from aurocs._base.types import Floats
from aurocs._draw.canvas import COLOURS, SQUARE, WIDE, axes_for, literal
from aurocs._draw.chart import Chart, Line, Mark
from aurocs._draw.kinds import KINDS, Kind
from aurocs._draw.thin import visible_points

_DASHES = ("-", "--", "-.", (0, (1, 1)))
_REFERENCE_DASHES = ((0, (1, 2)), (0, (6, 2, 1, 2, 1, 2)))
_MARKERS = "osD^vP"
_STEPS = {"before": "steps-pre", "after": "steps-post"}
_PROBIT_TICKS = (1e-6, 1e-5, 1e-4, 0.001, 0.01, 0.05, 0.2, 0.5, 0.8, 0.95, 0.99, 0.999)


def draw(chart: Chart, ax: Axes | None, **style: Any) -> Axes:
    kind = KINDS[chart.kind]
    ax = axes_for(ax, SQUARE if kind.square else WIDE)
    earlier = _count(ax, "curve")
    _set_up(ax, kind, chart, is_overlay=earlier > 0)
    style = normalize_kwargs(style, Line2D)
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
        if not any(_is_same(line, drawn) for drawn in ax.lines):
            _line(ax, line, {"color": "0.4", "linewidth": 1.1, "linestyle": _REFERENCE_DASHES[index]}, "reference")
    _legend(ax, kind)
    return ax


def _count(ax: Axes, role: str) -> int:
    return sum(child.get_gid() == role for child in ax.get_children())


def _entry(label: str) -> str:
    # matplotlib hides a label that starts with an underscore. A zero-width space keeps it.
    return "\u200b" * label.startswith("_") + literal(label)


def _is_same(line: Line, drawn: Line2D) -> bool:
    return drawn.get_gid() == "reference" and drawn.get_label() == _entry(line.label)


def _set_up(ax: Axes, kind: Kind, chart: Chart, is_overlay: bool) -> None:
    ax.set_xlabel(literal(chart.x_label or kind.x_label, 70))
    ax.set_ylabel(kind.y_label)
    ranges = chart.x_range or kind.x_range, chart.y_range or kind.y_range
    for name, axis, scale, limits in zip("xy", (ax.xaxis, ax.yaxis), kind.scales, ranges, strict=True):
        if limits and is_overlay:
            shown = axis.get_view_interval()
            limits = min(limits[0], shown[0]), max(limits[1], shown[1])
        if scale == "probit":
            from scipy.special import ndtr, ndtri

            getattr(ax, f"set_{name}scale")("function", functions=(lambda p: ndtri(np.clip(p, 1e-15, 1 - 1e-15)), ndtr))
            axis.set_ticks(_PROBIT_TICKS, [f"{100 * tick:g}%" for tick in _PROBIT_TICKS], fontsize="small")
            axis.set_minor_locator(NullLocator())
        elif scale == "log":
            getattr(ax, f"set_{name}scale")("log")
        if limits:
            ax.set(**{f"{name}lim": limits})
    if chart.x_names is not None:
        shown_names = range(0, len(chart.x_names), -(-len(chart.x_names) // 36))
        names = [literal(chart.x_names[index], 16) for index in shown_names]
        ax.set_xticks(shown_names, names, rotation=90 * (max(map(len, names)) * len(names) > 50))
    if kind.square:
        ax.set_box_aspect(1)
    ax.grid(True, color="0.92", linewidth=0.7)
    ax.set_axisbelow(True)


def _on_page(values: Floats, ax: Axes, name: str) -> Floats:
    axis = getattr(ax, f"{name}axis")
    if axis.get_scale() == "linear" and name == "y" and ax.get_autoscaley_on():
        return values / (np.nanmax(values) or 1)
    scale = axis.get_transform().transform
    low, high = scale(axis.get_view_interval())
    moved: Floats = (scale(values) - low) / (high - low)
    return np.clip(moved, -1, 2, out=moved)


def _line(ax: Axes, line: Line, look: dict[str, Any], role: str) -> None:
    x, y = np.asarray(line.x, np.float64), np.asarray(line.y, np.float64)
    kept = visible_points(_on_page(x, ax, "x"), _on_page(y, ax, "y")) if x.size else slice(None)
    look = {"drawstyle": _STEPS.get(line.shape, "default"), **look}
    ax.plot(x[kept], y[kept], label=_entry(line.label), gid=role, **look)


def _bars(ax: Axes, line: Line, index: int, colour: str) -> None:
    """With an x for each y, bars side by side. With one x more, a histogram's edges."""
    look: dict[str, Any] = {
        "facecolor": (colour, 0.3),
        "edgecolor": colour,
        "linewidth": 1.2,
        "hatch": "///" * (index == 0),
    }
    if len(line.x) > len(line.y):
        ax.stairs(line.y, line.x, fill=True, label=_entry(line.label), gid="curve", **look)
        return
    width = 0.4 * (np.diff(line.x).min() if len(line.x) > 1 else 1)
    ax.bar(line.x + (index - 0.5) * width, line.y, width, label=_entry(line.label), **look)[0].set_gid("curve")


def _mark(ax: Axes, mark: Mark) -> None:
    index = _count(ax, "mark")
    look: dict[str, Any] = {"color": "black", "label": _entry(mark.label), "gid": "mark", "zorder": 4}
    if mark.y is None:
        ax.axvline(mark.x, linewidth=0.8, linestyle=_DASHES[index % len(_DASHES)], **look | {"zorder": 2.5})
    else:
        x, y = (np.clip(mark.x, *ax.get_xlim()), mark.y if ax.get_autoscaley_on() else np.clip(mark.y, *ax.get_ylim()))
        ax.plot(
            x, y, _MARKERS[index % len(_MARKERS)], markerfacecolor="white", markeredgewidth=1.4, clip_on=False, **look
        )


def _legend(ax: Axes, kind: Kind) -> None:
    entries = sorted(
        zip(*ax.get_legend_handles_labels(), strict=True),
        key=lambda entry: isinstance(entry[0], Line2D) and entry[0].get_gid() == "reference",
    )
    handles, labels = zip(*(entry for entry in entries if entry[1]), strict=True)
    ax.legend(handles, labels, loc=kind.legend, fontsize="small", framealpha=0.9, edgecolor="0.85")
