"""Axes to draw on, text that stays text, and files. Nothing here changes matplotlib's settings for good."""

import io
import re
import textwrap
from pathlib import Path

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from aurocs._base.atomic import PathLike, replacing
from aurocs._base.errors import InputError
from aurocs._base.text import printable
from aurocs._draw.chart import SQUARE

# Okabe and Ito's colours, which survive colour blindness. Yellow is too faint for a line.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")


def literal(text: str, width: int = 44) -> str:
    """Text that matplotlib will not read as mathematics, wrapped so that it cannot crush the plot."""
    lines = textwrap.wrap(printable(text), width, max_lines=3, placeholder=" …")
    return "\n".join(lines).replace("$", r"\$")


def axes_for(ax: Axes | None, size: tuple[float, float]) -> Axes:
    if ax is None:
        import matplotlib.pyplot as plt

        return plt.subplots(figsize=size, layout="constrained")[1]
    if not isinstance(ax, Axes):
        raise InputError(f"ax is a {type(ax).__name__}. Give one matplotlib Axes.")
    return ax


def offscreen(size: tuple[float, float] = SQUARE) -> Axes:
    """Axes that need no display, and that pyplot does not know of."""
    return Figure(figsize=size, layout="constrained").subplots()


def save(ax: Axes, path: PathLike) -> None:
    with replacing(path) as scratch:
        _figure(ax).savefig(scratch, format=Path(path).suffix[1:].lower(), dpi=200)


def as_svg(ax: Axes, salt: str) -> str:
    """An element for a web page. Each salt gives its own ids."""
    text = io.StringIO()
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": salt}):
        _figure(ax).savefig(text, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))
    svg = text.getvalue()
    return re.sub(r'<g id="[^"]*"', "<g", svg[svg.index("<svg") :])


def _figure(ax: Axes) -> Figure:
    figure = ax.get_figure(root=True)
    assert figure is not None
    return figure
