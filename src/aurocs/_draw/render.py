"""Drawing a chart on an Axes, over whatever earlier charts left there."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis, XAxis
from matplotlib.cbook import normalize_kwargs
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D
from matplotlib.patches import StepPatch
from matplotlib.ticker import AutoLocator, FuncFormatter, Locator, LogLocator, MaxNLocator, NullLocator
from numpy.typing import ArrayLike

from aurocs._base.types import Floats, Ints
from aurocs._draw.canvas import COLOURS, MARKERS, add_grid, add_legend, axes_for, finished, literal
from aurocs._draw.chart import STRIP_SHARE, AxisScale, Box, Chart, Frame, Line, Mark, Range, Strip
from aurocs._draw.layout import set_names
from aurocs._draw.text import legend_entry

_DASHES = ("-", "--", "-.", (0, (1, 1)))
_CURVE_MARKERS = ("", "o", "^", "s", "x", "v", "*")
_REFERENCE_DASHES = ((0, (1, 2)), (0, (6, 2, 1, 2, 1, 2)))
_STEPS = {"before": "steps-pre", "after": "steps-post"}
_MOST_BOLD_CURVES = 8
_PROBIT_TICKS = (1e-6, 1e-4, 0.001, 0.01, 0.05, 0.2, 0.5, 0.8, 0.95, 0.99, 0.999)
_FEW_PROBIT_TICKS = (1e-6, 0.001, 0.05, 0.5, 0.95)

_CELLS = 4096  # across the plot: finer than a printer's dots
_WHOLE_ENDS = 1000
_STRETCH = 128
_LONG_LINE = 1_000_000
_MARKERS_ON_A_CURVE = 6
_GOLDEN_RATIO = 1.618


def draw(frame: Frame, chart: Chart, ax: Axes | None, style: Mapping[str, object]) -> Axes:
    ax = axes_for(ax, frame.size)
    earlier = _count(ax, "curve")
    _set_up(ax, frame, chart, is_overlay=earlier > 0)
    style = normalize_kwargs(dict(style), Line2D)
    looks = [{**_curve_look(earlier + index), **style} for index in range(len(chart.lines))]
    _lines(ax, chart.lines, looks)
    for area in chart.areas:
        colour = looks[area.curve]["color"]
        ax.fill_between(
            area.x, area.low, area.high, color=colour, alpha=0.18, linewidth=0, label=_entry_if_new(ax, area.label)
        )
    for strip in chart.strips:
        _strip(ax, strip, looks[strip.curve])
    if chart.boxes:
        _boxes(ax, chart.boxes, style)
    for mark in chart.marks:
        _mark(ax, mark)
    for line, dashes in zip(chart.references, _REFERENCE_DASHES, strict=False):
        if _entry_if_new(ax, line.label):
            _line(ax, line, {"color": "0.4", "linewidth": 1.1, "linestyle": dashes}, "reference")
    add_legend(ax)
    return finished(ax)


def _curve_look(index: int) -> dict[str, Any]:
    """Dashes and markers alone tell the curves apart, so that they survive greyscale."""
    look: dict[str, Any] = {"color": COLOURS[index % len(COLOURS)], "linestyle": _DASHES[index % len(_DASHES)]}
    if marker := _CURVE_MARKERS[index // len(_DASHES) % len(_CURVE_MARKERS)]:
        look |= {"marker": marker, "markersize": 4.5, "markevery": None}  # `_line` spaces them
    return look


def _lines(ax: Axes, lines: Sequence[Line], looks: Sequence[Mapping[str, Any]]) -> None:
    width = 1.8 if len(lines) <= _MOST_BOLD_CURVES else 1.1
    curves = 0
    for line in lines:
        look = looks[curves]
        if line.shape == "faint":
            _line(ax, line, {"color": "0.6", "linewidth": 0.7, "alpha": 0.6, "zorder": 1.5}, "faint")
        elif line.shape == "backdrop":
            _line(ax, line, {"color": look["color"], "linewidth": 0.7, "alpha": 0.8, "zorder": 2}, "backdrop")
        elif line.shape == "bars":
            _bars(ax, line, curves, look["color"])
            curves += 1
        else:
            _line(ax, line, {"linewidth": width, "zorder": 3, **look}, "curve")
            curves += 1


def _count(ax: Axes, role: str) -> int:
    return sum(child.get_gid() == role for child in ax.get_children())


def _entry_if_new(ax: Axes, label: str) -> str:
    """The legend's entry, or nothing if it has that one already."""
    text = legend_entry(label)
    return "" if any(child.get_label() == text for child in (*ax.lines, *ax.collections, *ax.patches)) else text


def _set_up(ax: Axes, frame: Frame, chart: Chart, is_overlay: bool) -> None:
    ax.set_xlabel(literal(chart.x_label or frame.x_label, 70))
    ax.set_ylabel(frame.y_label)
    _set_up_axis(ax, "x", "log" if chart.is_x_log else frame.scales[0], chart.x_range or frame.x_range, is_overlay)
    _set_up_axis(ax, "y", frame.scales[1], chart.y_range or frame.y_range, is_overlay)
    if chart.x_names is not None:
        set_names(ax, ax.xaxis, chart.x_names)
    if chart.strips:
        _tick_from_zero(ax.yaxis)
    if frame.square:
        ax.set_box_aspect(1)
    ax.grid(False)
    if chart.has_grid:
        add_grid(ax, "x" if chart.boxes else "both")


def _probit(rate: ArrayLike) -> Floats:
    from scipy.special import ndtri

    return ndtri(np.clip(np.asarray(rate, np.float64), 1e-15, 1 - 1e-15))


def _set_up_axis(ax: Axes, name: str, scale: AxisScale, limits: Range | None, is_overlay: bool) -> None:
    axis = getattr(ax, f"{name}axis")
    set_scale = getattr(ax, f"set_{name}scale")
    if limits and is_overlay:
        shown = axis.get_view_interval()
        limits = min(limits[0], shown[0]), max(limits[1], shown[1])
    if limits:
        getattr(ax, f"set_{name}lim")(limits)
    if scale == "probit":
        from scipy.special import ndtr

        set_scale("function", functions=(_probit, ndtr))
        _tick_probits(axis)
    elif scale == "log":
        set_scale("log")
        _tick_logarithms(axis)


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
    look = {"drawstyle": _STEPS.get(line.shape, "default"), **look}
    if x.size > _LONG_LINE:
        kept_stretches = _without_still_stretches(x, y, ax)
        x, y = x[kept_stretches], y[kept_stretches]
    if x.size:
        across, up = _on_page(x, ax.xaxis), _heights_on_page(y, ax)
        kept = visible_points(across, up)
        x, y = x[kept], y[kept]
        if "markevery" in look and look["markevery"] is None:
            look["markevery"] = _marker_points(across[kept], up[kept], stagger=_count(ax, role))
    ax.plot(x, y, label=legend_entry(line.label), gid=role, **look)


def _without_still_stretches(x: Floats, y: Floats, ax: Axes) -> Ints:
    """A first sifting for `visible_points`, which would keep only the ends of a stretch that stays in one cell.

    Only each stretch's least and greatest values are put on the page, which on a long line is most of the work saved.
    """
    starts = np.arange(0, x.size, _STRETCH)
    x_range, y_range = (np.append(np.minimum.reduceat(v, starts), np.maximum.reduceat(v, starts)) for v in (x, y))
    moves = (starts < _WHOLE_ENDS) | (starts + _STRETCH > x.size - _WHOLE_ENDS)
    for on_page in (_on_page(x_range, ax.xaxis), _heights_on_page(y_range, ax)):
        least, greatest = _cells(on_page).reshape(2, -1)
        moves |= least != greatest
    is_kept = np.repeat(moves, _STRETCH)[: x.size]
    is_kept[::_STRETCH] = is_kept[_STRETCH - 1 :: _STRETCH] = True
    return np.flatnonzero(is_kept)


def _cells(on_page: Floats) -> Floats:
    cells: Floats = np.floor(np.multiply(on_page, _CELLS, dtype=np.float32))
    return cells


def _bars(ax: Axes, line: Line, index: int, colour: str) -> None:
    """With an x for each y, bars side by side. With one x more, a histogram's edges."""
    hatch = "///" if index == 0 else ""
    look: dict[str, Any] = {"facecolor": (colour, 0.3), "edgecolor": colour, "linewidth": 1.2, "hatch": hatch}
    if len(line.x) > len(line.y):
        ax.stairs(line.y, line.x, fill=True, label=legend_entry(line.label), gid="curve", **look)
        return
    scale = ax.xaxis.get_transform()
    places = scale.transform(line.x)
    width = 0.4 * (np.diff(places).min() if places.size > 1 else 1)
    left, right = (scale.inverted().transform(places + (index + side) * width) for side in (-1, 0))
    bars = ax.bar(left, line.y, right - left, align="edge", label=legend_entry(line.label), **look)
    bars[0].set_gid("curve")
    if isinstance(ax.xaxis.get_major_locator(), AutoLocator) and (np.mod(line.x, 1) == 0).all():
        ax.locator_params("x", integer=True)


def _boxes(ax: Axes, boxes: Sequence[Box], style: Mapping[str, object]) -> None:
    for place, box in enumerate(boxes):
        colour = style.get("color", COLOURS[place])
        low, median, high = box.quartiles
        # Steps of the golden ratio spread neighbouring dots evenly, and draw the same picture every time.
        heights = place + 0.44 * ((np.arange(box.dots.size) * _GOLDEN_RATIO + 0.5) % 1 - 0.5)
        ax.plot(box.dots, heights, "o", color=colour, alpha=0.55, markersize=3.2, markeredgewidth=0, gid="dots")
        top, bottom = place - 0.3, place + 0.3
        outline: dict[str, Any] = {"color": "0.15", "zorder": 3, "solid_capstyle": "butt"}
        ax.plot([low, high, high, low, low], [top, top, bottom, bottom, top], gid="box", linewidth=1, **outline)
        ax.plot([median, median], [top, bottom], gid="median", linewidth=2.2, **outline)
        ax.plot(
            [box.whiskers[0], low, np.nan, high, box.whiskers[1]],
            np.full(5, place),
            gid="whiskers",
            linewidth=1,
            **outline,
        )
    set_names(ax, ax.yaxis, [box.label for box in boxes])


def _strip(ax: Axes, strip: Strip, look: Mapping[str, Any]) -> None:
    up, down = (0.86 * STRIP_SHARE * side / (strip.up.max() + strip.down.max()) for side in (strip.up, strip.down))
    middle = 0.07 * STRIP_SHARE + down.max()
    for heights, opacity, label in ((middle + up, 0.55, _entry_if_new(ax, strip.label)), (middle - down, 0.15, "")):
        patch = StepPatch(heights, strip.edges, baseline=middle, label=label, transform=ax.get_xaxis_transform())
        patch.set(facecolor=to_rgba(look["color"], opacity), edgecolor=look["color"])
        patch.set(linewidth=0.6, linestyle=look["linestyle"], zorder=2)
        ax.add_patch(patch)


def _mark(ax: Axes, mark: Mark) -> None:
    index = _count(ax, "mark")
    look: dict[str, Any] = {"color": "black", "label": legend_entry(mark.label), "gid": "mark"}
    if mark.y is None:
        ax.axvline(mark.x, linewidth=0.8, linestyle=_DASHES[index % len(_DASHES)], zorder=2.5, **look)
        return
    x = np.clip(mark.x, *ax.get_xlim())
    y = mark.y if ax.get_autoscaley_on() else np.clip(mark.y, *ax.get_ylim())
    marker = MARKERS[index % len(MARKERS)]
    ax.plot(x, y, marker, markerfacecolor="white", markeredgewidth=1.4, clip_on=False, zorder=4, **look)


def visible_points(x: Floats, y: Floats) -> Ints | slice:
    """Drop the points of a curve that would not change its drawing.

    It keeps both ends in full, and the first and last point of each visit to a cell of a fine grid.
    The coordinates are those on the page, from 0 to 1.
    """
    if x.size <= 4 * _WHOLE_ENDS:
        return slice(None)
    moves = np.zeros(x.size + 1, bool)
    for values in (x, y):
        cells = _cells(values)
        moves[1:-1] |= cells[1:] != cells[:-1]
    moves[:_WHOLE_ENDS] = moves[-_WHOLE_ENDS:] = True
    return np.flatnonzero(moves[1:] | moves[:-1])


def _marker_points(x: Floats, y: Floats, stagger: int) -> list[int]:
    """A few points for markers, at even steps along the visible line. Each `stagger` starts somewhere else."""
    steps = np.nan_to_num(np.hypot(np.diff(x.clip(0, 1)), np.diff(y.clip(0, 1))))
    along = np.append(0, steps.cumsum())
    start = (stagger * _GOLDEN_RATIO) % 1
    wanted = (start + np.arange(_MARKERS_ON_A_CURVE)) / _MARKERS_ON_A_CURVE * along[-1]
    return np.unique(np.searchsorted(along, wanted)).tolist()  # type: ignore[no-any-return]


class _FromZero(AutoLocator):
    def tick_values(self, vmin: float, vmax: float) -> Sequence[float]:
        return [tick for tick in super().tick_values(vmin, vmax) if tick >= 0]


def _tick_from_zero(axis: Axis) -> None:
    """For an axis whose negative part holds something else."""
    axis.set_major_locator(_FromZero())


def _tick_logarithms(axis: Axis) -> None:
    """Plain numbers, which people read faster than powers, and which matplotlib need not typeset."""
    low, high = axis.get_view_interval()
    decades = math.log10(high) - math.log10(low)
    if decades < 0.7:
        axis.set_major_locator(MaxNLocator(4))
    elif decades < 2.2:
        axis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    else:
        axis.set_major_locator(LogLocator(numticks=5 if decades < 12 else 3))
    axis.set_major_formatter(FuncFormatter(_plain_number))
    axis.set_minor_locator(NullLocator())


def _plain_number(value: float, _place: int) -> str:
    return f"{value:,.6g}"


class _ProbitTicks(Locator):
    """Round rates, and fewer of them on a short axis."""

    def __call__(self) -> Sequence[float]:
        assert isinstance(self.axis, Axis)
        is_short = isinstance(self.axis, XAxis) and self.axis.get_tick_space() < 9
        return _FEW_PROBIT_TICKS if is_short else _PROBIT_TICKS


def _tick_probits(axis: Axis) -> None:
    axis.set_major_locator(_ProbitTicks())
    axis.set_major_formatter(FuncFormatter(_per_cent))
    axis.set_minor_locator(NullLocator())
    axis.set_tick_params(labelsize="small")


def _per_cent(rate: float, _place: int) -> str:
    return f"{100 * rate:g}%"
