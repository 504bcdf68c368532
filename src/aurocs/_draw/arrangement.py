"""Fitting a plot's legend and names to the room that it has when it is drawn.

That room is not known any sooner, since the user may yet resize the figure, lay it out, zoom, or add to it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis, XAxis
from matplotlib.backend_bases import RendererBase
from matplotlib.figure import Figure
from matplotlib.gridspec import SubplotSpec
from matplotlib.text import Text
from matplotlib.transforms import Bbox

from aurocs._draw.labels import wrapped
from aurocs._draw.legend import FittedLegend, Place
from aurocs._draw.ticks import CHARACTER_WIDTH, POINTS_PER_INCH, NamedTicks

_NARROW_CHARACTER_WIDTH = 0.5  # of the font's size, as in ordinary words
_FEWEST_CHARACTERS = 18
_USUAL_WIDTH_SHARE = 0.75  # what a plot has of its whole width, beside its labels
_LEAST_INCHES = 1.2  # of a plot's height
_LEAST_SHARE = 0.3  # of a slot that is shorter still


class Arrangement:
    """The locator of an Axes, which matplotlib asks for a position before each drawing.

    A legend that goes outside takes its room from the plot's own slot, so it needs no layout engine and
    never runs into a neighbour.
    """

    def __init__(self, ax: Axes) -> None:
        self._ax = ax
        self._earlier_locator = ax.get_axes_locator()
        self._fitted_to: object = None
        self._legend: FittedLegend | None = None
        self._names: NamedTicks | None = None
        self._is_named_across = True
        self.legend_inches = 0.0  # the height that the legend takes outside the plot
        self.is_cramped = False
        self._unwrapped_labels: dict[str, str] = {}

    def set_legend(self, handles: Sequence[Artist], labels: Sequence[str], place: Place) -> None:
        self._legend = FittedLegend(self._ax, handles, labels, place)
        self._fitted_to = None

    def set_names(self, axis: Axis, names: Sequence[str]) -> None:
        self._names = NamedTicks(axis, names)
        self._is_named_across = isinstance(axis, XAxis)
        self.fit_text()

    def get_subplotspec(self) -> SubplotSpec | None:
        """`tight_layout` asks a locator for this."""
        return self._ax.get_subplotspec()

    def __call__(self, ax: Any, renderer: RendererBase) -> Bbox:
        slot: Bbox = ax.get_position(original=True)
        if self._earlier_locator is not None:
            slot = self._earlier_locator(ax, renderer)
        if self._state(slot) != self._fitted_to:
            self._fit(slot, renderer)
            self._fitted_to = self._state(slot)
        self._lead_twins()
        return self._beside_legend(slot)

    def _lead_twins(self) -> None:
        """Axes from `twinx` or `twiny` must give up the same room."""
        ax = self._ax
        for other in (*ax.get_shared_x_axes().get_siblings(ax), *ax.get_shared_y_axes().get_siblings(ax)):
            is_twin = other.get_position(original=True).bounds == ax.get_position(original=True).bounds
            if is_twin and other.figure is ax.figure and other.get_axes_locator() is None:
                other.set_axes_locator(_Twin(ax, self))

    @property
    def least_inches(self) -> float:
        """The height under which the plot itself is too cramped."""
        if self._names is None:
            return _LEAST_INCHES
        return max(self._names.least_height(self._whole_width()) / POINTS_PER_INCH, _LEAST_INCHES)

    def fit_text(self) -> None:
        """Fit the ticks' names and the axes' labels to the plot's present size."""
        ax = self._ax
        width, height = (pixels * POINTS_PER_INCH / ax.figure.dpi for pixels in ax.bbox.size)
        if self._names is not None:
            self._names.fit(width if self._is_named_across else height, self._whole_width())
        self._wrap(ax.xaxis.label, max(width, _USUAL_WIDTH_SHARE * self._whole_width()))
        self._wrap(ax.yaxis.label, height)

    def _wrap(self, label: Text, length: float) -> None:
        whole = self._unwrapped_labels.get(label.get_text(), label.get_text())
        ems = length / float(label.get_fontsize())
        fits = max(map(len, whole.split("\n"))) * _NARROW_CHARACTER_WIDTH <= ems
        shown = whole if fits else wrapped(whole, max(int(ems / CHARACTER_WIDTH), _FEWEST_CHARACTERS))
        self._unwrapped_labels[shown] = whole
        label.set_text(shown)

    def _whole_width(self) -> float:
        """In points, the plot's share of the figure, which unlike its slot does not depend on its labels."""
        figure, place = self._ax.figure, self._ax.get_subplotspec()
        share = 1 if place is None else len(place.colspan) / place.get_gridspec().ncols
        return float(share * figure.bbox.width * POINTS_PER_INCH / figure.dpi)

    def _inches(self, slot: Bbox) -> Bbox:
        figure = self._ax.figure
        return Bbox(slot.get_points() * figure.bbox.size / figure.dpi)

    def _state(self, slot: Bbox) -> object:
        """All that the fit depends on. The resolution is no part of it."""
        ax = self._ax
        return (
            [round(inches, 3) for inches in self._inches(slot).size],
            (ax.viewLim.bounds, ax.get_xscale(), ax.get_yscale(), ax.get_xlabel(), len(ax.get_children())),
            self._legend is not None and self._legend.is_ours and self._legend.texts,
        )

    def _fit(self, slot: Bbox, renderer: RendererBase) -> None:
        self.legend_inches = 0.0
        self._ax.apply_aspect(slot)
        self.fit_text()
        legend = self._legend
        if legend is not None and legend.is_ours and not legend.move_inside(renderer):
            self._put_outside(legend, slot, renderer)
        self.is_cramped = self.legend_inches > self._spare_inches(slot) + 0.01

    def _put_outside(self, legend: FittedLegend, slot: Bbox, renderer: RendererBase) -> None:
        ax = self._ax
        slot_width = self._inches(slot).width * ax.figure.dpi
        # It may reach as far to the left as the vertical axis's label does.
        size = legend.spread(slot_width + ax.bbox.x0 - _extent(ax.yaxis, ax, renderer).x0, renderer)
        self.legend_inches = size.height / ax.figure.dpi
        ax.apply_aspect(self._beside_legend(slot))
        self.fit_text()
        depth = 0.0 if legend.place == "over" else ax.bbox.y0 - _extent(ax.xaxis, ax, renderer).y0
        figure = ax.get_figure(root=True)
        if legend.place != "over" and figure is not None and figure.get_layout_engine() is None:
            # Nothing else would keep the legend on the page where the margin is narrow.
            self.legend_inches += max(depth + size.height - ax.bbox.y0, 0) / ax.figure.dpi
        legend.move_outside(right=min((slot_width - size.width) / 2, 0), up=-depth)

    def _spare_inches(self, slot: Bbox) -> float:
        """What the plot can give up. A taller legend hangs out of the slot."""
        height = self._inches(slot).height
        return height - min(_LEAST_SHARE * height, _LEAST_INCHES)

    def _beside_legend(self, slot: Bbox) -> Bbox:
        if self._legend is None or not self.legend_inches:
            return slot
        taken = slot.height * min(self.legend_inches, self._spare_inches(slot)) / self._inches(slot).height
        if self._legend.place == "over":
            return Bbox.from_extents(slot.x0, slot.y0, slot.x1, slot.y1 - taken)
        return Bbox.from_extents(slot.x0, slot.y0 + taken, slot.x1, slot.y1)


@dataclass(frozen=True)
class _Twin:
    """The locator of an Axes that lies over an arranged one."""

    leader: Axes
    arrangement: Arrangement

    def __call__(self, _twin: Any, renderer: RendererBase) -> Bbox:
        return self.arrangement(self.leader, renderer)

    def get_subplotspec(self) -> SubplotSpec | None:
        return self.leader.get_subplotspec()


def _extent(axis: Axis, ax: Axes, renderer: RendererBase) -> Bbox:
    """Of the plot together with this axis's ticks and label."""
    decorations = axis.get_tightbbox(renderer, for_layout_only=True)
    return Bbox.union([ax.bbox] if decorations is None else [ax.bbox, decorations])


def decorated_extent(ax: Axes, renderer: RendererBase) -> Bbox:
    return Bbox.union([_extent(ax.xaxis, ax, renderer), _extent(ax.yaxis, ax, renderer)])


def arrangements_in(figure: Figure) -> list[tuple[Axes, Arrangement]]:
    return [(ax, locator) for ax in figure.axes if isinstance(locator := ax.get_axes_locator(), Arrangement)]


def arrangement_of(ax: Axes) -> Arrangement:
    locator = ax.get_axes_locator()
    if not isinstance(locator, Arrangement):
        locator = Arrangement(ax)
        ax.set_axes_locator(locator)
    return locator
