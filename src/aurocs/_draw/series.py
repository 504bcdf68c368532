"""What a plot over periods or grades shows, apart from how it is drawn."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from aurocs._base.types import Array

STACKED = (7.0, 8.0)  # the size of four panels, in inches


class Series(NamedTuple):
    """A value for each period or grade, which may be NaN or infinite."""

    values: Array
    label: str
    limits: tuple[Array, Array] | None = None
    shape: Literal["line", "points", "bars"] = "line"  # bars are stacked


class Level(NamedTuple):
    """A line across the whole panel."""

    value: float
    label: str
    light: Literal["green", "amber", "red"] | None = None


class Panel(NamedTuple):
    y_label: str
    series: Sequence[Series]
    levels: Sequence[Level] = ()
    from_zero: bool = True
    is_share: bool = False
