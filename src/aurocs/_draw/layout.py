"""Fitting a plot's text and legend to its size. matplotlib's constrained layout then makes room for them."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

from matplotlib import rc_context
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.gridspec import SubplotSpec
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.legend import Legend
from matplotlib.path import Path
from matplotlib.transforms import Bbox, BboxBase, ScaledTranslation

from aurocs._base.errors import warn
from aurocs._draw.chart import Size
from aurocs._draw.text import POINTS_PER_INCH, AxisText, wrapped

LegendPlace: TypeAlias = Literal["inside", "under", "over"]

_CORNERS = ("lower right", "upper right", "upper left", "lower left", "center right", "center left")
_LEGEND_STYLE: dict[str, Any] = {
    "framealpha": 1,
    "edgecolor": "0.85",
    "borderaxespad": 0.6,
    "columnspacing": 1.2,
    "handlelength": 2.4,
    "handletextpad": 0.5,
    "labelspacing": 0.35,
}
_MOST_ENTRIES_INSIDE = 14
_FEWEST_CHARACTERS = 14
_WIDTH_ALLOWANCE = 1.03  # text is a little wider or narrower at another resolution
_GAP_INCHES = 0.06
_LEAST_PLOT_INCHES = 1.2
_LEAST_SPARE_INCHES = 2.2  # for a legend beside a plot
_LARGEST_LEGEND_SHARE = 0.75  # of a plot's height, where its figure cannot grow


@dataclass
class _Fitting:
    """What is kept on an Axes, so that it can be fitted again at another size."""

    text: AxisText
    legend: Legend | None = None
    handles: Sequence[Artist] = ()
    place: LegendPlace = "inside"
    columns: int = 1
    anchor: BboxBase | None = None  # where we put the legend, so that the user's own choice can be told apart
    unwrapped: dict[str, str] = field(default_factory=dict)  # each text of the legend, as it was before wrapping
    whole_cell: SubplotSpec | None = None  # of a subplot that has given a part of it to its legend


def _fitting(ax: Axes) -> _Fitting:
    fitting: _Fitting = vars(ax).setdefault("aurocs_fitting", _Fitting(AxisText(ax)))
    return fitting


def set_names(ax: Axes, axis: Axis, names: Sequence[str]) -> None:
    """Name the places 0, 1, ... on one axis."""
    _fitting(ax).text.set_names(axis, names)


def set_legend(ax: Axes, handles: Sequence[Artist], labels: Sequence[str], place: LegendPlace) -> None:
    """A legend that is to be "inside" goes beside or under the plot if no corner is free."""
    fitting = _fitting(ax)
    fitting.handles, fitting.place = handles, place
    _add_legend(ax, labels, columns=1)


def _add_legend(ax: Axes, labels: Sequence[str], columns: int) -> Legend:
    fitting = _fitting(ax)
    size = "x-small" if len(labels) > _MOST_ENTRIES_INSIDE else "small"
    legend = ax.legend(fitting.handles, labels, loc="lower right", ncols=columns, fontsize=size, **_LEGEND_STYLE)
    fitting.legend, fitting.columns, fitting.anchor = legend, columns, legend.get_bbox_to_anchor()
    return legend


class PlotFigure(Figure):
    """It embeds TrueType fonts, and grows for a legend or for many names until the user gives it a size."""

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.plot_size: Size = self.get_figwidth(), self.get_figheight()  # before it grows
        self.grown_size: Size | None = self.plot_size
        self.may_widen = True

    def savefig(self, fname: Any, **options: Any) -> None:
        self.fit()
        with truetype_fonts(fname):
            super().savefig(fname, **options)

    @property
    def may_grow(self) -> bool:
        return (self.get_figwidth(), self.get_figheight()) == self.grown_size

    def fit(self) -> bool:
        """Whether that leaves it laid out, as it does unless a legend went outside or some text has just changed."""
        if not self.may_grow:
            _fit_without_growing(self)
            return False
        plots = _plots_in(self)
        self._set_size(self.plot_size)
        if self.may_widen and len(plots) == 1:
            self._widen_for_rows(plots[0])
        is_settled = _lay_out_plots(self)
        narrowness = max((_least_size(ax)[0] - _slot(ax).width / self.dpi for ax in plots), default=0)
        if narrowness > 0 and self.may_widen:
            self._grow(wider=narrowness)
            is_settled = _lay_out_plots(self)
        if lacking := sum(max(_least_size(ax)[1] - _slot(ax).height / self.dpi, 0) for ax in plots):
            self._grow(taller=lacking)
            is_settled = _lay_out_plots(self)
        for ax, legend_height in [(ax, _place_legend(ax)) for ax in plots]:
            spare_height = _slot(ax).height - ax.bbox.height  # beside a square plot
            self._grow(taller=max(legend_height - spare_height, 0) / self.dpi)
            is_settled = is_settled and not legend_height
        return is_settled

    def _widen_for_rows(self, ax: Axes) -> None:
        """Before the layout, which gives up if the text beside the rows leaves the plot no room."""
        text = _fitting(ax).text
        while text.least_size()[1] and self.get_figwidth() < 2 * self.plot_size[0]:
            # At any less height the names would shrink, and seem to need less.
            self._set_size((self.get_figwidth(), 2 * _least_size(ax)[1]))
            text.fit()
            whole = ax.get_tightbbox(bbox_extra_artists=ax.child_axes, for_layout_only=True) or ax.bbox
            lacking = (whole.width - ax.bbox.width) / self.dpi + _LEAST_PLOT_INCHES - self.get_figwidth()
            if lacking < _GAP_INCHES:
                break
            self._grow(wider=lacking)
        self._set_size((self.get_figwidth(), self.plot_size[1]))

    def _grow(self, *, wider: float = 0, taller: float = 0) -> None:
        self._set_size((self.get_figwidth() + wider, self.get_figheight() + taller))

    def _set_size(self, inches: Size) -> None:
        self.grown_size = inches
        self.set_size_inches(inches, forward=False)


@contextmanager
def resized(figure: Figure, width: float | None, height: float | None) -> Iterator[None]:
    """Without a height the figure keeps its shape, and one of ours is then free to grow taller."""
    size = figure.get_figwidth(), figure.get_figheight()
    ours = figure if isinstance(figure, PlotFigure) else None
    usual_width, usual_height = ours.plot_size if ours and ours.may_grow else size
    may_widen = not width
    width = width or usual_width
    wanted = width, height or usual_height * width / usual_width
    figure.set_size_inches(wanted, forward=False)
    if ours:
        earlier = ours.plot_size, ours.grown_size, ours.may_widen
        ours.plot_size, ours.grown_size, ours.may_widen = wanted, None if height else wanted, may_widen
    try:
        yield
    finally:
        figure.set_size_inches(size, forward=False)
        if ours:
            ours.plot_size, ours.grown_size, ours.may_widen = earlier
        if ours is None or figure.canvas.manager is not None:  # an offscreen one is fitted when it is next saved
            fit(figure)


def fit(figure: Figure) -> None:
    """Fit all the plots that aurocs drew on a figure."""
    if isinstance(figure, PlotFigure):
        figure.fit()
    elif _plots_in(figure):
        _fit_without_growing(figure)


def _fit_without_growing(figure: Figure) -> None:
    _lay_out_plots(figure)
    unplaced, engine = _plots_in(figure), figure.get_layout_engine()
    while unplaced:
        for ax in unplaced:
            fit_in_place(ax)
        within = [ax for ax in unplaced if not ((legend := _own_legend(ax)) and legend.get_in_layout())]
        if not within or within == unplaced or not isinstance(engine, ConstrainedLayoutEngine):
            break
        # A legend outside one plot shrinks the others too, whose corners may then be free no longer.
        engine.execute(figure)
        unplaced = within


def fit_in_place(ax: Axes) -> None:
    """Where the figure keeps its size, a legend outside takes its room from the plot."""
    fitting, figure = _fitting(ax), ax.get_figure(root=True)
    if fitting.whole_cell is not None:
        _move(ax, fitting.whole_cell)
        fitting.whole_cell = None
    fitting.text.fit()
    share = _place_legend(ax) / _slot(ax).height
    is_constrained = figure is not None and isinstance(figure.get_layout_engine(), ConstrainedLayoutEngine)
    if share > _LARGEST_LEGEND_SHARE:
        warn("The figure is too short for its legend, which may be cut off. Make it taller.")
        share = _LARGEST_LEGEND_SHARE
        if fitting.legend is not None and figure is not None and figure.get_layout_engine() is not None:
            fitting.legend.set_in_layout(False)  # or the plot would be squeezed to nothing
    cell = ax.get_subplotspec()
    if share and cell is not None and not is_constrained:
        ratios, row = ([share, 1 - share], 1) if fitting.place == "over" else ([1 - share, share], 0)
        _move(ax, cell.subgridspec(2, 1, height_ratios=ratios, hspace=0)[row])
        fitting.whole_cell = cell


def _move(ax: Axes, cell: SubplotSpec) -> None:
    """With any twins, which share its cell."""
    for each in [other for other in ax.figure.axes if other.get_subplotspec() == ax.get_subplotspec()]:
        each.set_subplotspec(cell)


def _plots_in(figure: Figure) -> list[Axes]:
    return [ax for ax in figure.axes if "aurocs_fitting" in vars(ax)]


def _slot(ax: Axes) -> Bbox:
    """In pixels, the room that the layout gives a plot. A square one may not fill it."""
    return ax.get_position(original=True).transformed(ax.figure.transSubfigure)


def _least_size(ax: Axes) -> Size:
    width, height = (max(points / POINTS_PER_INCH, _LEAST_PLOT_INCHES) for points in _fitting(ax).text.least_size())
    return width, height


def _lay_out_plots(figure: Figure) -> bool:
    """Without their legends, for which there may be no room yet.

    The text and the layout depend on each other, and the answer is whether they came to agree.
    """
    plots, engine = _plots_in(figure), figure.get_layout_engine()
    for ax in plots:
        if legend := _own_legend(ax):
            legend.set_in_layout(False)
        _fitting(ax).text.fit()
    for _ in range(2):
        if engine is not None:
            engine.execute(figure)
        has_changed = [_fitting(ax).text.fit() for ax in plots]
        if not any(has_changed):
            return True
    return False


def _own_legend(ax: Axes) -> Legend | None:
    """None once the user has replaced, removed, hidden or anchored it."""
    fitting, legend = _fitting(ax), ax.get_legend()
    if legend is None or legend is not fitting.legend or not legend.get_visible():
        return None
    return legend if legend.get_bbox_to_anchor() is fitting.anchor else None


def _place_legend(ax: Axes) -> float:
    """Put it in a free corner, or else outside. Gives the pixels of height that it takes outside."""
    fitting = _fitting(ax)
    if _own_legend(ax) is None:
        return 0
    ax.apply_aspect()
    may_be_inside = fitting.place == "inside" and len(fitting.handles) <= _MOST_ENTRIES_INSIDE
    height = 0 if (may_be_inside and _put_in_corner(ax)) or _put_beside(ax) else _put_outside(ax)
    assert fitting.legend is not None
    fitting.anchor = fitting.legend.get_bbox_to_anchor()
    return height


def _put_in_corner(ax: Axes) -> bool:
    """Whether one was free."""
    gap = _GAP_INCHES * ax.figure.dpi
    legend = _with_columns(ax, 1)
    size = _wrap_legend(ax, legend, ax.bbox.width - 3 * gap).padded(gap)
    if size.width > ax.bbox.width or size.height > ax.bbox.height:
        return False
    obstacles = list(_obstacles(ax))
    for corner in _CORNERS:
        legend.set(loc=corner, bbox_to_anchor=None, frame_on=True)
        box = legend.get_window_extent().padded(gap)
        if not any(path.intersects_bbox(box, filled=is_filled) for path, is_filled in obstacles):
            return True
    return False


def _put_beside(ax: Axes) -> bool:
    """Whether a square plot left enough of its room unused."""
    spare = _slot(ax).width - ax.bbox.width - 2 * _GAP_INCHES * ax.figure.dpi
    if spare < _LEAST_SPARE_INCHES * ax.figure.dpi:
        return False
    legend = _with_columns(ax, 1)
    size = _wrap_legend(ax, legend, spare)
    if size.width > spare or size.height > ax.bbox.height:
        return False
    legend.set(loc="lower left", frame_on=False, in_layout=False)
    legend.set_bbox_to_anchor((1, 0), ax.transAxes)
    ax.set_anchor(((spare - size.width) / spare / 2, 0.5))  # the two together are in the middle
    return True


def _put_outside(ax: Axes) -> float:
    # It may reach as far to the left as the vertical axis's label does.
    slot = _slot(ax)
    legend = _spread(ax, slot.width + ax.bbox.x0 - _with_text(ax, ax.yaxis).x0)
    size = legend.get_window_extent()
    shift = min(slot.width - size.width * _WIDTH_ALLOWANCE, 0) / 2
    is_over = _fitting(ax).place == "over"
    depth = 0 if is_over else ax.bbox.y0 - _with_text(ax, ax.xaxis).y0
    offset = ScaledTranslation(shift / ax.figure.dpi, -depth / ax.figure.dpi, ax.figure.dpi_scale_trans)
    legend.set(loc="lower center" if is_over else "upper center", frame_on=False, in_layout=True)
    legend.set_bbox_to_anchor((0.5, 1 if is_over else 0), ax.transAxes + offset)
    ax.set_anchor("N" if is_over else "S")  # the layout measures from the slot's edge, so the plot must touch it
    return size.height + _GAP_INCHES * ax.figure.dpi


def _with_text(ax: Axes, axis: Axis) -> Bbox:
    """The plot, together with this axis's ticks and label."""
    text = axis.get_tightbbox(for_layout_only=True)
    return ax.bbox if text is None else Bbox.union([ax.bbox, text])


def _with_columns(ax: Axes, columns: int) -> Legend:
    """matplotlib packs a legend's columns once, so it takes a new one. That keeps the user's changes to the text."""
    earlier = _fitting(ax).legend
    assert earlier is not None
    if columns == _fitting(ax).columns:
        return earlier
    legend = _add_legend(ax, [text.get_text() for text in earlier.get_texts()], columns)
    legend.set_title(earlier.get_title().get_text(), earlier.get_title().get_fontproperties())
    for text, earlier_text in zip(legend.get_texts(), earlier.get_texts(), strict=True):
        text.set(fontproperties=earlier_text.get_fontproperties(), color=earlier_text.get_color())
    return legend


def _spread(ax: Axes, width: float) -> Legend:
    """In as many columns as the width holds. A long list is wrapped into two, if that makes it much shorter."""
    legend = _with_columns(ax, 1)
    entries = len(legend.get_texts())
    gap = legend.columnspacing * legend.prop.get_size_in_points() * ax.figure.dpi / POINTS_PER_INCH
    column = _wrap_legend(ax, legend, width)
    if entries > _MOST_ENTRIES_INSIDE:
        narrow = _wrap_legend(ax, legend, (width - gap) / 2)
        column = narrow if narrow.height < 1.5 * column.height else _wrap_legend(ax, legend, width)
    rows = math.ceil(entries / max((width + gap) // (column.width * _WIDTH_ALLOWANCE + gap), 1))
    return _with_columns(ax, math.ceil(entries / rows))


def _wrap_legend(ax: Axes, legend: Legend, width: float) -> Bbox:
    """Wrap a legend of one column to this many pixels, and give its extent."""
    unwrapped = _fitting(ax).unwrapped
    labels = [unwrapped.get(text.get_text(), text.get_text()) for text in legend.get_texts()]
    characters = max(map(len, labels))
    while True:
        for text, label in zip(legend.get_texts(), labels, strict=True):
            text.set_text(wrapped(label, characters))
            unwrapped[text.get_text()] = label
        extent = legend.get_window_extent()
        share = width / (extent.width * _WIDTH_ALLOWANCE)
        if share >= 1 or characters <= _FEWEST_CHARACTERS:
            return extent
        characters = max(min(int(characters * share), characters - 2), _FEWEST_CHARACTERS)


def _obstacles(ax: Axes) -> Iterator[tuple[Path, bool]]:
    """The outline on the page of all that is drawn, and whether it is filled."""
    for line in ax.lines:
        yield line.get_transform().transform_path(line.get_path()), False
    for patch in ax.patches:
        yield patch.get_transform().transform_path(patch.get_path()), True
    for collection in ax.collections:
        if len(collection.get_offsets()) > 1:  # type: ignore[arg-type]
            yield collection.get_offset_transform().transform_path(Path(collection.get_offsets())), False
            continue
        for path in collection.get_paths():
            yield collection.get_transform().transform_path(path), len(path) > 2
    for text in ax.texts:
        yield Path(text.get_window_extent().corners()[[0, 1, 3, 2]]), True


@contextmanager
def truetype_fonts(target: object) -> Iterator[None]:
    """Journals refuse the Type 3 fonts that matplotlib embeds by default."""
    # `PdfPages` writes its fonts when it closes, under the settings of that time, and its pages must agree with them.
    is_page = hasattr(target, "savefig")
    with rc_context({} if is_page else {"pdf.fonttype": 42, "ps.fonttype": 42}):
        yield
