"""A legend that covers nothing: in a corner where one is free, and otherwise outside the plot."""

import math
from collections.abc import Iterator, Sequence
from typing import Literal, TypeAlias

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.legend import Legend
from matplotlib.path import Path
from matplotlib.transforms import Bbox, ScaledTranslation

from aurocs._draw.labels import wrapped
from aurocs._draw.ticks import POINTS_PER_INCH

Place: TypeAlias = Literal["inside", "under", "over"]

_CORNERS: dict[str, Literal["SE", "NE", "NW", "SW", "E", "W"]] = {
    "lower right": "SE",
    "upper right": "NE",
    "upper left": "NW",
    "lower left": "SW",
    "center right": "E",
    "center left": "W",
}
_MOST_ENTRIES_INSIDE = 14
_FEWEST_CHARACTERS = 14
# In units of the font's size.
_INSET, _CLEARANCE, _COLUMN_GAP, _HANDLE_LENGTH = 0.6, 0.45, 1.2, 2.4
_WIDTH_ALLOWANCE = 1.03  # text is a little wider or narrower at another resolution


class FittedLegend:
    """Lengths are in the renderer's pixels."""

    def __init__(self, ax: Axes, handles: Sequence[Artist], labels: Sequence[str], place: Place) -> None:
        self._ax = ax
        self._handles = list(handles)
        self._labels = list(labels)
        self._shown = list(labels)
        self._columns = 1
        self._is_crowd = len(labels) > _MOST_ENTRIES_INSIDE
        self.place = place
        self._legend = self._built()
        self._anchor = self._legend.get_bbox_to_anchor()

    @property
    def is_ours(self) -> bool:
        """False once the user has replaced, removed, hidden or anchored it."""
        legend = self._legend
        return self._ax.get_legend() is legend and legend.get_visible() and legend.get_bbox_to_anchor() is self._anchor

    @property
    def texts(self) -> list[str]:
        return [text.get_text() for text in (self._legend.get_title(), *self._legend.get_texts())]

    def move_inside(self, renderer: RendererBase) -> bool:
        """Whether there was a free corner to move to."""
        if self.place != "inside" or self._is_crowd:
            return False
        inner = self._ax.bbox.padded(-_INSET * self._em)
        size = self._as_one_column(inner.width, renderer).expanded(_WIDTH_ALLOWANCE, 1)
        if size.width > inner.width or size.height > inner.height:
            return False
        obstacles = list(_obstacles(self._ax, renderer))
        for corner, compass_point in _CORNERS.items():
            box = size.anchored(compass_point, inner).padded(_CLEARANCE * self._em)
            if not any(path.intersects_bbox(box, filled=is_filled) for path, is_filled in obstacles):
                self._legend.set(loc=corner, bbox_to_anchor=None, frame_on=True)
                self._anchor = self._legend.get_bbox_to_anchor()
                return True
        return False

    def spread(self, width: float, renderer: RendererBase) -> Bbox:
        """Set the entries in as many columns as the width holds. Gives their size, with the gap to the plot."""
        gap = _COLUMN_GAP * self._em
        whole = self._as_one_column(width, renderer)
        if self._is_crowd and 2 * whole.width * _WIDTH_ALLOWANCE + gap > width:
            narrow = self._as_one_column((width - gap) / 2, renderer)
            is_worth_wrapping = narrow.height < 1.5 * whole.height
            whole = narrow if is_worth_wrapping else self._as_one_column(width, renderer)
        column = whole.width * _WIDTH_ALLOWANCE
        rows = math.ceil(len(self._labels) / max((width + gap) // (column + gap), 1))
        self._set_columns(math.ceil(len(self._labels) / rows))
        size = self._legend.get_window_extent(renderer)
        return Bbox.from_bounds(0, 0, size.width * _WIDTH_ALLOWANCE, size.height + _INSET * self._em)

    def move_outside(self, right: float, up: float) -> None:
        """Hang it from, or stand it on, a point this far from the middle of the plot's edge."""
        figure = self._ax.figure
        offset = ScaledTranslation(right / figure.dpi, up / figure.dpi, figure.dpi_scale_trans)
        is_over = self.place == "over"
        self._legend.set(loc="lower center" if is_over else "upper center", frame_on=False)
        self._legend.set_bbox_to_anchor((0.5, 1 if is_over else 0), self._ax.transAxes + offset)
        self._anchor = self._legend.get_bbox_to_anchor()

    def _built(self) -> Legend:
        return self._ax.legend(
            self._handles,
            self._shown,
            ncols=self._columns,
            loc="lower right",
            fontsize="x-small" if self._is_crowd else "small",
            framealpha=1,
            edgecolor="0.85",
            borderaxespad=_INSET,
            columnspacing=_COLUMN_GAP,
            handlelength=_HANDLE_LENGTH,
            handletextpad=0.5,
            labelspacing=0.35,
        )

    @property
    def _em(self) -> float:
        return self._legend.prop.get_size_in_points() * self._ax.figure.dpi / POINTS_PER_INCH

    def _set_columns(self, columns: int) -> None:
        """matplotlib packs the columns once, so it takes a new legend, which keeps the user's changes to the text."""
        if columns == self._columns:
            return
        earlier = self._legend
        self._columns = columns
        self._legend = self._built()
        self._legend.set_title(earlier.get_title().get_text(), earlier.get_title().get_fontproperties())
        for text, earlier_text in zip(self._legend.get_texts(), earlier.get_texts(), strict=True):
            text.set(fontproperties=earlier_text.get_fontproperties(), color=earlier_text.get_color())

    def _as_one_column(self, width: float, renderer: RendererBase) -> Bbox:
        """Wrap the entries to the width, and give the size that they then have."""
        for index, text in enumerate(self._legend.get_texts()):
            if text.get_text() != self._shown[index]:  # the user has reworded it
                self._labels[index] = text.get_text()
        self._set_columns(1)
        characters = max(map(len, self._labels))
        while True:
            self._shown = [wrapped(label, characters) for label in self._labels]
            for text, shown in zip(self._legend.get_texts(), self._shown, strict=True):
                text.set_text(shown)
            size = self._legend.get_window_extent(renderer)
            share = width / (size.width * _WIDTH_ALLOWANCE)
            if share >= 1 or characters <= _FEWEST_CHARACTERS:
                return size
            characters = max(min(int(characters * share), characters - 2), _FEWEST_CHARACTERS)


def _obstacles(ax: Axes, renderer: RendererBase) -> Iterator[tuple[Path, bool]]:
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
        yield Path(text.get_window_extent(renderer).corners()[[0, 1, 3, 2]]), True
