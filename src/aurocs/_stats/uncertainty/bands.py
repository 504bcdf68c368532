"""Confidence bands for the whole curve."""

import math

import numpy as np

from aurocs._base.types import Floats
from aurocs._stats.areas.points import points, tpr_at
from aurocs._stats.tally.tally import Tally
from aurocs._stats.uncertainty.resample import ResamplingPlan, replicate
from aurocs._stats.uncertainty.variance import effective_sizes

MOST_DRAWS = 100_000_000


def default_grid(tally: Tally) -> Floats:
    """Even steps, and geometric ones near 0, where the curve is steep and a log axis looks."""
    smallest = max(1 / effective_sizes(tally)[1], 1e-9)
    near_zero = np.geomspace(smallest, 0.02, 40) if smallest < 0.005 else np.zeros(1)
    return np.union1d(np.arange(201) / 200, near_zero)


def pointwise(tally: Tally, grid: Floats, plan: ResamplingPlan) -> tuple[Floats, Floats]:
    draws = replicate([tally], lambda replica: tpr_at(*points(replica), grid), plan)[:, 0]
    tail = (1 - plan.confidence_level) / 2
    low, high = np.quantile(draws, [tail, 1 - tail], axis=0)
    return low, high


def half_width(tally: Tally, plan: ResamplingPlan) -> float:
    """The quantile of the largest gap between a replicate and the curve (after Campbell 1994)."""
    up, across = map(math.sqrt, effective_sizes(tally))

    def sheared(curve: Tally) -> tuple[Floats, Floats]:
        fpr, tpr = points(curve)
        return across * fpr + up * tpr, up * tpr

    x, y = sheared(tally)

    def gap(replica: Tally) -> float:
        drawn_x, drawn_y = sheared(replica)
        at_own, at_drawn = np.interp(x, drawn_x, drawn_y) - y, np.interp(drawn_x, x, y) - drawn_y
        return float(max(np.abs(at_own).max(), np.abs(at_drawn).max()))

    width = float(np.quantile(replicate([tally], gap, plan), plan.confidence_level))
    return width if width > 1e-12 * up else 0.0


def simultaneous(tally: Tally, grid: Floats, plan: ResamplingPlan) -> tuple[Floats, Floats]:
    width = half_width(tally, plan)
    up, across = (width / math.sqrt(size) for size in effective_sizes(tally))
    curve = points(tally)
    low = np.where(grid < across, 0, tpr_at(*curve, np.maximum(grid - across, 0)) - up)
    high = tpr_at(*curve, np.minimum(grid + across, 1)) + up
    return np.maximum(low, 0), np.minimum(high, 1)
