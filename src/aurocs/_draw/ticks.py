"""Ticks: names that never run into each other, and plain numbers on log and probit axes."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from matplotlib import rcParams
from matplotlib.axis import Axis, XAxis
from matplotlib.font_manager import FontProperties
from matplotlib.ticker import AutoLocator, FuncFormatter, Locator, LogLocator, MaxNLocator, NullLocator

from aurocs._draw.labels import escaped, shortened_apart, wrapped

POINTS_PER_INCH = 72

# In units of the font's size.
CHARACTER_WIDTH = 0.62
_LINE_HEIGHT = 1.25

_SMALLEST_FONT = 6.0
_MOST_NAMES = 48
_MOST_TURNED_CHARACTERS = 24
_MOST_ROW_CHARACTERS = 96
_ROW_NAMES_SHARE = 0.42  # of the plot's whole width
_PROBIT_TICKS = (1e-6, 1e-4, 0.001, 0.01, 0.05, 0.2, 0.5, 0.8, 0.95, 0.99, 0.999)
_FEW_PROBIT_TICKS = (1e-6, 0.001, 0.05, 0.5, 0.95)


class _Look(NamedTuple):
    texts: list[str]
    font_size: float
    every: int = 1
    rotation: int = 0


class NamedTicks:
    """The names of the places 0, 1, ... on an axis. As room runs out they wrap, turn, shrink and then thin out."""

    def __init__(self, axis: Axis, names: Sequence[str]) -> None:
        self._axis = axis
        self._is_across = isinstance(axis, XAxis)
        most = _MOST_TURNED_CHARACTERS if self._is_across else _MOST_ROW_CHARACTERS
        self._names = [escaped(name) for name in shortened_apart(names, most)]
        self._font_size = FontProperties(size=rcParams["xtick.labelsize"]).get_size_in_points()
        self._look: _Look | None = None
        self._formatter = axis.get_major_formatter()

    def fit(self, length: float, whole_width: float) -> None:
        """Both are in points: the axis's length, and the width of the plot with its labels."""
        if self._axis.get_major_formatter() is not self._formatter:  # the user has labelled it since
            return
        room = length / len(self._names)
        look = self._across(room) if self._is_across else self._down(room, whole_width)
        if look == self._look:
            return
        self._look = look
        self._axis.set_ticks(
            range(0, len(look.texts), look.every),
            look.texts[:: look.every],
            fontsize=look.font_size,
            rotation=look.rotation,
            rotation_mode="anchor" if look.rotation else "default",
            ha="center" if self._is_across and not look.rotation else "right",
            va="top" if self._is_across and look.rotation < 90 else "center",
        )
        self._formatter = self._axis.get_major_formatter()

    def least_height(self, whole_width: float) -> float:
        """The points that rows need for their names to keep their size."""
        if self._is_across:
            return 0.0
        lines = _most_lines(self._rows(whole_width))
        return min(len(self._names), _MOST_NAMES) * (lines + 0.3) * _LINE_HEIGHT * self._font_size

    def _across(self, room: float) -> _Look:
        characters = int(room / (CHARACTER_WIDTH * self._font_size) - 0.5)
        if all(len(word) <= characters for name in self._names for word in name.split()):
            return _Look([wrapped(name, max(characters, 1)) for name in self._names], self._font_size)
        if room >= 1.5 * _LINE_HEIGHT * self._font_size:
            return _Look(self._names, self._font_size, rotation=45)
        return self._stacked(self._names, room)._replace(rotation=90)

    def _down(self, room: float, whole_width: float) -> _Look:
        return self._stacked(self._rows(whole_width), room)

    def _rows(self, whole_width: float) -> list[str]:
        characters = int(_ROW_NAMES_SHARE * whole_width / (CHARACTER_WIDTH * self._font_size))
        return [wrapped(name, max(characters, 12)) for name in self._names]

    def _stacked(self, texts: list[str], room: float) -> _Look:
        fitting_size = max(room, 1e-3) / (_most_lines(texts) * _LINE_HEIGHT)
        every = math.ceil(max(min(_SMALLEST_FONT, self._font_size) / fitting_size, len(texts) / _MOST_NAMES))
        return _Look(texts, min(math.floor(2 * every * fitting_size) / 2, self._font_size), every)


def _most_lines(texts: Sequence[str]) -> int:
    return 1 + max(text.count("\n") for text in texts)


class _FromZero(AutoLocator):
    def tick_values(self, vmin: float, vmax: float) -> Sequence[float]:
        return [tick for tick in super().tick_values(vmin, vmax) if tick >= 0]


def tick_from_zero(axis: Axis) -> None:
    """For an axis whose negative part holds something else."""
    axis.set_major_locator(_FromZero())


def tick_logarithms(axis: Axis) -> None:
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


def tick_probits(axis: Axis) -> None:
    axis.set_major_locator(_ProbitTicks())
    axis.set_major_formatter(FuncFormatter(_per_cent))
    axis.set_minor_locator(NullLocator())
    axis.set_tick_params(labelsize="small")


def _per_cent(rate: float, _place: int) -> str:
    return f"{100 * rate:g}%"
