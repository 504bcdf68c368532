"""What a forest plot shows, apart from how it is drawn."""

from collections.abc import Sequence
from typing import NamedTuple

from aurocs._base.types import Floats
from aurocs._draw.chart import WIDE

_INCHES_PER_ESTIMATE = 0.26
_INCHES_AROUND = 1.3
_MOST_INCHES = 16.0


class ForestSeries(NamedTuple):
    """A value for each row. NaN draws nothing."""

    label: str
    values: Floats
    low: Floats
    high: Floats


class Forest(NamedTuple):
    rows: Sequence[str]
    series: Sequence[ForestSeries]
    x_label: str
    y_label: str = ""
    reference: tuple[float, str] | None = None

    @property
    def size(self) -> tuple[float, float]:
        estimates = len(self.rows) * (1 + 0.5 * (len(self.series) - 1))
        return WIDE[0], min(_INCHES_AROUND + _INCHES_PER_ESTIMATE * max(estimates, 3), _MOST_INCHES)
