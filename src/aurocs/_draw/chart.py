"""What a plot shows, apart from how it is drawn."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from aurocs._base.types import Array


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


@dataclass
class Chart:
    kind: str
    lines: Sequence[Line]
    references: Sequence[Line] = ()
    areas: Sequence[Area] = ()
    marks: Sequence[Mark] = ()
    x_label: str | None = None  # each of these three overrides the kind's own
    x_range: tuple[float, float] | None = None
    y_range: tuple[float, float] | None = None
    x_names: Sequence[str] | None = None  # for grades, the names of x = 0, 1, ...
