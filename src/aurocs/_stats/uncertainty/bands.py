"""Confidence bands for the whole curve."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from aurocs._base.types import Floats
from aurocs._stats.areas.points import Reading, points, tpr_at
from aurocs._stats.tally.tally import Tally
from aurocs._stats.uncertainty.resample import ResamplingPlan, replicate
from aurocs._stats.uncertainty.variance import effective_sizes

if TYPE_CHECKING:
    from aurocs._kernel import CompiledStatistic

MOST_DRAWS = 100_000_000


def default_grid(tally: Tally) -> Floats:
    """Even steps, and geometric ones near 0, where the curve is steep and a log axis looks."""
    smallest = max(1 / effective_sizes(tally)[1], 1e-9)
    near_zero = np.geomspace(smallest, 0.02, 40) if smallest < 0.005 else np.zeros(1)
    return np.union1d(np.arange(201) / 200, near_zero)


def pointwise(tally: Tally, grid: Floats, plan: ResamplingPlan) -> tuple[Floats, Floats]:
    draws = replicate([tally], Reading("tpr", grid), plan).reshape(plan.replicates, grid.size)
    tail = (1 - plan.confidence_level) / 2
    low, high = np.quantile(draws, [tail, 1 - tail], axis=0)
    return low, high


class LargestGap:
    """The largest gap between a replicate and the sample's curve, on axes sheared by the classes' sizes."""

    def __init__(self, tally: Tally) -> None:
        self.up, self._across = map(math.sqrt, effective_sizes(tally))
        self._x, self._y = self._sheared(tally)

    def _sheared(self, tally: Tally) -> tuple[Floats, Floats]:
        fpr, tpr = points(tally)
        return self._across * fpr + self.up * tpr, self.up * tpr

    def __call__(self, replica: Tally) -> float:
        drawn_x, drawn_y = self._sheared(replica)
        at_own = np.interp(self._x, drawn_x, drawn_y) - self._y
        at_drawn = np.interp(drawn_x, self._x, self._y) - drawn_y
        return float(max(np.abs(at_own).max(), np.abs(at_drawn).max()))

    def compiled(self, forms: type[CompiledStatistic], tally: Tally) -> CompiledStatistic:
        return forms.largest_gap(self._x, self._y, self.up, self._across)


def half_width(tally: Tally, plan: ResamplingPlan) -> float:
    """The quantile of the largest gap between a replicate and the curve (after Campbell 1994)."""
    gap = LargestGap(tally)
    width = float(np.quantile(replicate([tally], gap, plan), plan.confidence_level))
    return width if width > 1e-12 * gap.up else 0.0


def simultaneous(tally: Tally, grid: Floats, plan: ResamplingPlan) -> tuple[Floats, Floats]:
    width = half_width(tally, plan)
    up, across = (width / math.sqrt(size) for size in effective_sizes(tally))
    curve = points(tally)
    low = np.where(grid < across, 0, tpr_at(*curve, np.maximum(grid - across, 0)) - up)
    high = tpr_at(*curve, np.minimum(grid + across, 1)) + up
    return np.maximum(low, 0), np.minimum(high, 1)
