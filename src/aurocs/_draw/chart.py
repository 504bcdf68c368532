"""What a plot shows, apart from how it is drawn. Nothing here needs matplotlib."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, TypeAlias

from aurocs._base.types import Array

Range: TypeAlias = tuple[float, float]
AxisScale: TypeAlias = Literal["linear", "log", "probit"]

# Figures' sizes in inches.
SQUARE = (5.0, 5.0)
WIDE = (6.0, 4.4)
_UNIT = (-0.02, 1.02)


class Frame(NamedTuple):
    """The axes that a kind of plot has, whatever the data."""

    x_label: str
    y_label: str
    legend: Literal["best", "lower right", "upper right"] = "best"
    x_range: Range | None = _UNIT
    y_range: Range | None = _UNIT
    square: bool = True
    scales: tuple[AxisScale, AxisScale] = ("linear", "linear")

    @property
    def size(self) -> tuple[float, float]:
        return SQUARE if self.square else WIDE


class Line(NamedTuple):
    x: Any
    y: Any
    label: str
    # "before" holds each y back to the previous x, and "after" on to the next.
    shape: Literal["straight", "before", "after", "bars", "faint"] = "straight"


class Area(NamedTuple):
    x: Array
    low: Array
    high: Array
    label: str


class Mark(NamedTuple):
    """A point, or with `x` alone a threshold across the whole plot."""

    x: float
    y: float | None
    label: str


@dataclass(frozen=True)
class Chart:
    lines: Sequence[Line]
    references: Sequence[Line] = ()
    areas: Sequence[Area] = ()
    marks: Sequence[Mark] = ()
    x_label: str | None = None  # each of these three overrides the frame's own
    x_range: Range | None = None
    y_range: Range | None = None
    x_names: Sequence[str] | None = None  # for grades, the names of x = 0, 1, ...
