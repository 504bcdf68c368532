"""The figure that a plot makes for itself when it is given no Axes."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.figure import Figure

from aurocs._draw.arrangement import arrangement_of, arrangements_in, decorated_extent
from aurocs._draw.chart import Size

_EDGE_INCHES = 0.07
_USUAL_MARGINS = (0.65, 0.55, 0.1, 0.1)  # left, bottom, right and top, in inches
_LEAST_SLOT_INCHES = 0.3


class PlotFigure(Figure):
    """It embeds TrueType fonts, and grows taller for a legend or for many rows until the user gives it a size."""

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self._size_for_plots = self._size()
        self._grown_size: Size | None = self._size()

    def savefig(self, fname: Any, **options: Any) -> None:
        self.make_room()
        with truetype_fonts(fname):
            super().savefig(fname, **options)

    @contextmanager
    def resized(self, width: float | None, height: float | None) -> Iterator[None]:
        """Without a height, the plots keep their shape and the figure is free to grow."""
        earlier = self._size(), self._size_for_plots, self._grown_size
        usual_width, usual_height = self._size_for_plots if self._may_grow else self._size()
        width = width or usual_width
        self._size_for_plots = (width, height or usual_height * width / usual_width)
        self._resize(self._size_for_plots[1])
        if height is not None:
            self._grown_size = None
        try:
            yield
        finally:
            size, self._size_for_plots, self._grown_size = earlier
            self.set_size_inches(size, forward=False)

    def make_room(self) -> None:
        """Lay the plots out, and add the height that they and their legends lack."""
        if len(self.axes) > 1 and self.get_layout_engine() is None:
            self.set_layout_engine("constrained")
        renderer = RendererAgg(1, 1, self.dpi)  # type: ignore[no-untyped-call]  # only to measure text
        if not self._may_grow:
            self._lay_out(renderer)
            return

        self._resize(self._size_for_plots[1])
        self._lay_out(renderer)
        plots = arrangements_in(self)
        lacking = sum(max(plot.least_inches - self._slot_inches(ax), 0) for ax, plot in plots)
        if lacking:
            self._resize(self.get_figheight() + lacking)
            self._lay_out(renderer)
        for ax, plot in plots:
            plot(ax, renderer)
        legend_inches = sum(plot.legend_inches for _, plot in plots)
        self._add_height(legend_inches)
        if legend_inches and self._is_laid_out_here:
            self._settle_legend(self.axes[0], renderer)

    def _settle_legend(self, ax: Axes, renderer: RendererAgg) -> None:
        """Place it at the final size now, since a format that sets text narrower would leave the added height empty.

        A square plot may also widen as the figure grows, so that the legend fits inside after all.
        """
        plot = arrangement_of(ax)
        ax.apply_aspect(plot(ax, renderer))
        if not plot.legend_inches:
            self._add_height(ax.bbox.height / self.dpi - self._slot_inches(ax))

    @property
    def _may_grow(self) -> bool:
        return self._size() == self._grown_size

    def _size(self) -> Size:
        return self.get_figwidth(), self.get_figheight()

    def _resize(self, height: float) -> None:
        self.set_size_inches(self._size_for_plots[0], height, forward=False)
        self._grown_size = self._size()

    def _slot_inches(self, ax: Axes) -> float:
        return ax.get_position(original=True).height * self.get_figheight()

    def _add_height(self, inches: float) -> None:
        """The margins stay as they are."""
        height = self.get_figheight()
        self._resize(height + inches)
        if inches and self._is_laid_out_here:
            slot = self.axes[0].get_position(original=True)
            shrink = height / self.get_figheight()
            _set_slot(self.axes[0], slot.x0, slot.y0 * shrink, slot.width, 1 - (1 - slot.height) * shrink)

    @property
    def _is_laid_out_here(self) -> bool:
        return self.get_layout_engine() is None and len(self.axes) == 1

    def _lay_out(self, renderer: RendererAgg) -> None:
        engine = self.get_layout_engine()
        if self._is_laid_out_here:
            self._fit_margins(self.axes[0], renderer)
        elif engine is not None:
            with _without_legends(self):
                engine.execute(self)

    def _fit_margins(self, ax: Axes, renderer: RendererAgg) -> None:
        """For one plot with no title. A layout engine would measure it twice and draw it twice."""
        margins: tuple[float, ...] = _USUAL_MARGINS
        self._set_margins(ax, margins)
        for _ in range(3):
            arrangement_of(ax).fit_text()
            beyond = np.subtract(decorated_extent(ax, renderer).extents, ax.bbox.extents) / self.dpi
            earlier, margins = margins, tuple(abs(beyond) + _EDGE_INCHES)
            self._set_margins(ax, margins)
            if max(abs(new - old) for new, old in zip(margins, earlier, strict=True)) < 0.25:
                return  # too little has changed to change the ticks

    def _set_margins(self, ax: Axes, margins: tuple[float, ...]) -> None:
        left, bottom, right, top = margins
        width, height = self._size()
        slot_width = max(width - left - right, _LEAST_SLOT_INCHES)
        slot_height = max(height - bottom - top, _LEAST_SLOT_INCHES)
        _set_slot(ax, left / width, bottom / height, slot_width / width, slot_height / height)


def _set_slot(ax: Axes, left: float, bottom: float, width: float, height: float) -> None:
    ax.set_position((left, bottom, width, height))
    ax.set_in_layout(True)  # which `set_position` turns off


@contextmanager
def _without_legends(figure: Figure) -> Iterator[None]:
    """A legend that the figure has not yet grown for would make the layout collapse."""
    legends = [legend for ax in figure.axes if (legend := ax.get_legend()) is not None and legend.get_visible()]
    for legend in legends:
        legend.set_visible(False)
    try:
        yield
    finally:
        for legend in legends:
            legend.set_visible(True)


@contextmanager
def truetype_fonts(target: object) -> Iterator[None]:
    """Journals refuse the Type 3 fonts that matplotlib embeds by default."""
    # `PdfPages` writes its fonts when it closes, under the settings of that time, and its pages must agree with them.
    is_page = hasattr(target, "savefig")
    with rc_context({} if is_page else {"pdf.fonttype": 42, "ps.fonttype": 42}):
        yield
