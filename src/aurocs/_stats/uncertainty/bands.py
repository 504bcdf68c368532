"""Confidence bands for the whole curve."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from aurocs._base.types import Floats
from aurocs._stats.areas.points import Reading, points, tpr_at
from aurocs._stats.tally.tally import Tally
from aurocs._stats.uncertainty import distribution_free, percentile
from aurocs._stats.uncertainty.resample import ResamplingPlan, replicate
from aurocs._stats.uncertainty.variance import effective_sizes

if TYPE_CHECKING:
    from aurocs._kernel import CompiledStatistic

MOST_DRAWS = 100_000_000


class BandEdges(NamedTuple):
    low: Floats
    high: Floats
    method: str


def default_grid(tally: Tally) -> Floats:
    """Even steps, and geometric ones near 0, where the curve is steep and a log axis looks."""
    smallest = max(1 / effective_sizes(tally)[1], 1e-9)
    near_zero = np.geomspace(smallest, 0.02, 40) if smallest < 0.005 else np.zeros(1)
    return np.union1d(np.arange(201) / 200, near_zero)


def _shape(tally: Tally) -> Tally:
    """The same curve in as few cells as will do, which are quicker to draw."""
    return tally.pooled(tally.run_starts())


def pointwise(tally: Tally, grid: Floats, plan: ResamplingPlan) -> BandEdges:
    """Percentile limits where they hold, and elsewhere the distribution-free ones."""
    limits = np.empty((2, grid.size))
    resampled = percentile.holds_for_readings(tally, grid, Reading("tpr", grid)(tally))
    if resampled.any():
        draws = replicate([_shape(tally)], Reading("tpr", grid[resampled]), plan).reshape(plan.replicates, -1)
        tail = (1 - plan.confidence_level) / 2
        limits[:, resampled] = np.quantile(draws, [tail, 1 - tail], axis=0)
        resampled[resampled] = limits[0, resampled] < limits[1, resampled]
    methods = {"bootstrap"} if resampled.any() else set()
    for row in np.flatnonzero(~resampled):
        estimate = distribution_free.intervals(tally, reading=Reading("tpr", grid[row]))(plan.confidence_level)
        limits[:, row] = estimate.low, estimate.high
        methods.add(estimate.method)
    return BandEdges(limits[0], limits[1], "+".join(sorted(methods)))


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
    shape = _shape(tally)
    gap = LargestGap(shape)
    width = float(np.quantile(replicate([shape], gap, plan), plan.confidence_level))
    return width if width > 1e-12 * gap.up else 0.0


def simultaneous(tally: Tally, grid: Floats, plan: ResamplingPlan) -> BandEdges:
    method = "bootstrap"
    width = half_width(tally, plan) if percentile.holds_for_curve(tally) else 0.0
    if not width:
        # On the sheared axes the gap is a weighted mean of the two classes' own, so Kolmogorov's quantile is enough.
        width, method = math.sqrt(math.log(2 / (1 - plan.confidence_level)) / 2), "kolmogorov"
    up, across = (width / math.sqrt(size) for size in effective_sizes(tally))
    curve = points(tally)
    low = np.where(grid < across, 0, tpr_at(*curve, np.maximum(grid - across, 0)) - up)
    high = tpr_at(*curve, np.minimum(grid + across, 1)) + up
    return BandEdges(np.maximum(low, 0), np.minimum(high, 1), method)
