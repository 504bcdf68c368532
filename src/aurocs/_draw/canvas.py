"""Axes to draw on, and their legend. Nothing here changes matplotlib's settings for good."""

import io
import re
from functools import cache
from typing import Literal

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.backends.backend_svg import FigureCanvasSVG, RendererSVG
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from aurocs._base.errors import InputError
from aurocs._base.text import printable
from aurocs._draw.chart import SQUARE, Size
from aurocs._draw.layout import LegendPlace, PlotFigure, fit_in_place, set_legend
from aurocs._draw.text import POINTS_PER_INCH, escaped, shortened, wrapped

# Okabe and Ito's colours, which survive colour blindness. Yellow is too faint for a line.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
MARKERS = "osD^vP"
_NO_METADATA = dict.fromkeys(("Creator", "Date", "Format", "Type"))
_LEGEND_ORDER: dict[str | None, int] = {"mark": 1, "reference": 2}


def literal(text: str, width: int = 44) -> str:
    """Text that matplotlib will not read as mathematics, wrapped so that it cannot crush the plot."""
    return wrapped(escaped(shortened(printable(text), 3 * width)), width)


def axes_for(ax: Axes | None, size: Size) -> Axes:
    if ax is None:
        import matplotlib.pyplot as plt

        return plt.figure(figsize=size, layout="constrained", FigureClass=PlotFigure).subplots()
    if not isinstance(ax, Axes):
        raise InputError(f"ax is a {type(ax).__name__}. Give one matplotlib Axes.")
    return ax


def offscreen(size: Size = SQUARE) -> Axes:
    """Axes that need no display, and that pyplot does not know of."""
    return PlotFigure(figsize=size, layout="constrained").subplots()


def add_grid(ax: Axes, axis: Literal["x", "y", "both"]) -> None:
    ax.grid(True, axis=axis, color="0.92", linewidth=0.7)
    ax.set_axisbelow(True)


def add_legend(ax: Axes, place: LegendPlace = "inside") -> None:
    """Of all that has a label, with marks and reference lines last. "inside" means wherever a corner is free."""
    entries = [(handle, label) for handle, label in zip(*ax.get_legend_handles_labels(), strict=True) if label]
    entries.sort(key=lambda entry: _LEGEND_ORDER.get(entry[0].get_gid(), 0) if isinstance(entry[0], Line2D) else 0)
    if entries:
        handles, labels = zip(*entries, strict=True)
        set_legend(ax, handles, labels, place)


def finished(*plots: Axes) -> Axes:
    """Fit the plots' text and legends, and give the first. An offscreen figure of ours waits until it is saved."""
    figure = figure_of(plots[0])
    if not isinstance(figure, PlotFigure):
        for ax in plots:
            fit_in_place(ax)
    elif figure.canvas.manager is not None:
        figure.fit()
        figure.set_size_inches(figure.get_figwidth(), figure.get_figheight(), forward=True)
    return plots[0]


@cache
def _measuring_renderer() -> RendererSVG:
    return RendererSVG(1, 1, io.StringIO(), metadata=_NO_METADATA)  # type: ignore[no-untyped-call]


class _PageCanvas(FigureCanvasSVG):
    """matplotlib remembers the size of each text by its renderer, so all the figures of a page are measured by one."""

    def get_renderer(self) -> RendererSVG:
        return _measuring_renderer()


def as_svg(ax: Axes, salt: str) -> str:
    """An element for a web page, of a figure from `offscreen` that is not used again. Each salt gives its own ids."""
    figure, text = figure_of(ax), io.StringIO()
    assert isinstance(figure, PlotFigure)
    # Fitted in the SVG's own units, it need not be laid out and drawn once more beforehand, as `savefig` would do.
    canvas = _PageCanvas(figure)
    figure.set_dpi(POINTS_PER_INCH)
    if figure.fit():
        figure.set_layout_engine("none")
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": salt}):
        canvas.print_svg(text, metadata=_NO_METADATA)  # type: ignore[no-untyped-call]
    svg = text.getvalue()
    return re.sub(r'<g id="[^"]*"', "<g", svg[svg.index("<svg") :])


def figure_of(ax: Axes) -> Figure:
    figure = ax.get_figure(root=True)
    assert figure is not None
    return figure
