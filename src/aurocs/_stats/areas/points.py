"""The curve's points, and what is read off them."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np

from aurocs._base.errors import InputError
from aurocs._base.threads import BLOCK, parallel_map
from aurocs._base.types import Array, Flags, Floats, Ints
from aurocs._kernel import kernel_for, twin
from aurocs._stats.areas.pairs import dot
from aurocs._stats.tally.rates import Counts, divide
from aurocs._stats.tally.stretches import has_stretches, opened, stretch_points
from aurocs._stats.tally.tally import Side, Tally

# What counts as equal, for rates that rounding may have moved.
ROUNDING = 1e-12
_INVISIBLE_STEP = 1 / 4096  # finer than a printer's dots
_END_STRETCHES = 64  # where a reader may zoom in
# The FPRs and the TPRs of some points.
Points: TypeAlias = tuple[Floats, Floats]


def running(masses: Array) -> Array:
    """The mass of the first 0, 1, ... cells."""
    sums = np.empty(masses.size + 1, masses.dtype)
    sums[0] = 0
    np.cumsum(masses, out=sums[1:])
    return sums


def flagged_share(side: Side) -> Floats:
    sums = running(side.masses)
    # In place: at ten million points, fresh memory costs more than the division.
    shares: Floats = sums.view(np.float64)
    total = sums[-1]
    for first in range(0, sums.size, 2**16):
        shares[first : first + 2**16] = sums[first : first + 2**16] / total
    return shares


def points(tally: Tally) -> tuple[Floats, Floats]:
    """FPR and TPR at every operating point, from (0, 0) to exactly (1, 1)."""
    tpr, fpr = parallel_map(lambda side: flagged_share(tally.sides[side]), 2, tally.scores.size)
    return fpr, tpr


def corners(tally: Tally, *, keep_positives: bool = False) -> Points:
    """The points of a long curve without those inside a run of one class, which lie on a straight line."""
    if tally.scores.size > BLOCK:
        tally = replace(tally, rows=None).pooled(tally.run_starts(keep_positives=keep_positives))
    return points(tally)


def outline(tally: Tally) -> tuple[Tally, Ints]:
    """A short tally that looks the same on axes of rates or of a log FPR, with the curve's point for each of its own.

    It pools only the stretches in which neither rate visibly moves, and never the ends or the largest gap.
    """
    if not has_stretches(tally):
        return tally, np.arange(tally.scores.size + 1)
    fpr, tpr = stretch_points(tally)
    # A log axis has two decades or more, so it stretches a step by under 1 / (4 * FPR).
    is_open = (np.diff(fpr) > _INVISIBLE_STEP * np.minimum(4 * fpr[:-1], 1)) | (np.diff(tpr) > _INVISIBLE_STEP)
    is_open |= np.maximum(tpr[1:] - fpr[:-1], fpr[1:] - tpr[:-1]) >= np.abs(tpr - fpr).max() - ROUNDING
    is_open[:_END_STRETCHES] = is_open[-_END_STRETCHES:] = True
    return opened(tally, is_open, keep_ends=True)


def focused(tally: Tally, mix: tuple[float, float], targets: Floats) -> tuple[Tally, Ints]:
    """A short tally on which to look for where ``mix[0] * TPR + mix[1] * FPR`` reaches each target.

    It has the curve's own cells around those places and pools the rest, so the answers are the same, without
    a running sum of every cell. With it comes the curve's point for each of its own.
    """
    if not has_stretches(tally):
        return tally, np.arange(tally.scores.size + 1)
    fpr, tpr = stretch_points(tally)
    reached = mix[0] * tpr + mix[1] * fpr
    is_open = np.zeros(reached.size - 1, bool)
    lows, highs = np.searchsorted(reached, targets - 1e-9), np.searchsorted(reached, targets + 1e-9, side="right")
    for low, high in zip(lows.tolist(), highs.tolist(), strict=True):
        is_open[max(low - 1, 0) : high] = True
    return opened(tally, is_open)


def points_reaching(tally: Tally, mix: tuple[float, float], targets: Floats) -> Ints:
    """For each target, the first point at which ``mix[0] * TPR + mix[1] * FPR`` is at least that."""
    near, own_points = focused(tally, mix, targets)
    fpr, tpr = points(near)
    return own_points[np.searchsorted(mix[0] * tpr + mix[1] * fpr, targets)]


def cells_at(tally: Tally, shares: Sequence[float]) -> Ints:
    """The cells at these quantiles, from the first that is flagged, with both classes counting alike."""
    return points_reaching(tally, (0.5, 0.5), np.array(shares)) - 1


def scale_counts(tally: Tally, counts: Counts) -> Counts:
    """Masses as users see them: in their units, or as expected counts under a set prevalence."""
    if math.isinf(tally.positives.size + tally.negatives.size):
        raise InputError("The weights add up to more than a float holds, so there are no counts. Scale them all down.")
    counts = Counts(*(c if s.unit == 1 else c * s.unit for c, s in zip(counts, 2 * tally.sides, strict=True)))
    return counts if tally.set_prevalence is None else counts.at_prevalence(tally.set_prevalence)


def all_counts(tally: Tally) -> Counts:
    """The confusion matrix at every operating point."""
    positives, negatives = tally.positives.masses, tally.negatives.masses
    unflagged = (running(masses[::-1])[::-1] for masses in (positives, negatives))
    return scale_counts(tally, Counts(running(positives), running(negatives), *unflagged))


def masses_at(tally: Tally, point: int) -> Counts:
    parts = (side.masses[cells] for cells in (slice(point), slice(point, None)) for side in tally.sides)
    return Counts(*(part.sum().item() for part in parts))


def counts_at(tally: Tally, point: int) -> Counts:
    return scale_counts(tally, masses_at(tally, point))


def _interpolate(x: Floats, y: Floats, at: Floats, after: Array) -> Floats:
    after = np.clip(after, 1, x.size - 1)
    x0, x1, y0, y1 = x[after - 1], x[after], y[after - 1], y[after]
    step = np.clip(np.divide(at - x0, x1 - x0, out=np.zeros(np.shape(at)), where=x1 > x0), 0, 1)
    return np.where(step == 1, y1, y0 + step * (y1 - y0))


def tpr_at(fpr: Floats, tpr: Floats, at: Floats) -> Floats:
    """On a vertical step, its top."""
    after = np.searchsorted(fpr, at * (1 + ROUNDING), side="right")
    return np.where(after == fpr.size, 1.0, _interpolate(fpr, tpr, at, after))


def fpr_at(fpr: Floats, tpr: Floats, at: Floats) -> Floats:
    """On a flat step, its left end."""
    return _interpolate(tpr, fpr, at, np.searchsorted(tpr, at * (1 - ROUNDING), side="left"))


@dataclass(frozen=True, eq=False)
class Reading:
    """The statistic that reads "tpr" at an FPR, or "fpr" at a TPR. Given an array of those, it gives an array."""

    rate: str
    at: float | Floats

    def __call__(self, tally: Tally) -> Any:
        read = tpr_at if self.rate == "tpr" else fpr_at
        near, _ = focused(tally, (0, 1) if self.rate == "tpr" else (1, 0), np.ravel(self.at))
        rates = read(*points(near), np.asarray(self.at))
        return rates if rates.ndim else float(rates)


def precision_of(fpr: float, tpr: float, class_shares: tuple[float, float]) -> float:
    true, false = class_shares[0] * tpr, class_shares[1] * fpr
    return true / (true + false) if false else 1.0


@dataclass(frozen=True)
class PrecisionAt:
    """The statistic that reads the precision where the curve first reaches a recall."""

    recall: float

    def __call__(self, tally: Tally) -> float:
        return precision_of(Reading("fpr", self.recall)(tally), self.recall, tally.class_shares)


def equal_error_rate(tally: Tally) -> float:
    """The FPR where the curve has FPR = 1 - TPR. The two rates' sum rises all along the curve, and is 1 there."""
    fpr, tpr = points(tally)
    after = bisect_left(range(fpr.size), 1.0, key=lambda point: fpr[point] + tpr[point])
    stretch = slice(after - 1, after + 1)
    return float(_interpolate(fpr[stretch] + tpr[stretch], fpr[stretch], np.asarray(1.0), np.asarray(1)))


@dataclass(frozen=True)
class MassesAt:
    """`masses_at` as a statistic."""

    point: int

    def __call__(self, tally: Tally) -> Counts:
        return masses_at(tally, self.point)


def ks(tally: Tally) -> float:
    if tally.weighted:
        tp, fp = (side.masses.cumsum() for side in tally.sides)
        return float(np.abs(fp / fp[-1] - tp / tp[-1]).max())
    positives, negatives = tally.sides
    totals = float(positives.total), float(negatives.total)
    lowest, highest = kernel_for(positives.masses).gap_range(positives.masses, negatives.masses, totals)
    return max(highest, -lowest) / (totals[0] * totals[1])


def average_precision(tally: Tally) -> float:
    (positives, negatives), shares = tally.sides, tally.class_shares
    gains, scales = positives.masses, (shares[0] / positives.total, shares[1] / (negatives.total or 1))
    if tally.form != "bounded":
        # Weights are added up again in this order, so that a perfect score gives exactly 1.
        total = float(gains.sum()) if tally.weighted else positives.total
        return kernel_for(gains).sum_precisions(gains, negatives.masses, scales) / total
    # Pooled scores are no tie: their cases are flagged one by one.
    (fpr, tpr), precision = points(tally), twin.precisions(gains, negatives.masses, scales)
    cells = np.flatnonzero(unordered_cells(tally) & (gains > 0))
    precision[cells] = mean_precision((fpr[cells], tpr[cells]), (fpr[cells + 1], tpr[cells + 1]), shares)
    return dot(gains, precision) / float(gains.sum())


def unordered_cells(tally: Tally) -> Flags:
    """The cells of a bounded curve that pool several scores, so that the order within them is unknown."""
    if tally.form != "bounded":
        return np.zeros(tally.scores.size, bool)
    return np.asarray(tally.first_scores != tally.scores)


def mean_precision(start: Points, end: Points, class_shares: tuple[float, float]) -> Floats:
    """The mean PPV along each straight stretch of the curve."""
    true, false = class_shares[0] * start[1], class_shares[1] * start[0]
    more_true, more_false = class_shares[0] * (end[1] - start[1]), class_shares[1] * (end[0] - start[0])
    own, first = np.nan_to_num(divide(more_true, more_true + more_false)), np.nan_to_num(divide(true, true + false))
    growth = divide(more_true + more_false, true + false)
    # How much of the PPV at the start remains, on average: nothing at the origin, and all on a stretch of no length.
    remains = np.where(growth == 0, 1.0, np.nan_to_num(divide(np.log1p(growth), growth)))
    return np.asarray(own + (first - own) * remains)


def slopes(fpr: Floats, tpr: Floats) -> Floats:
    """The slope of the stretch that ends at each point, where the first stretch starts at the origin."""
    return divide(np.diff(tpr, prepend=0.0), np.diff(fpr, prepend=0.0))


def local_slopes(tally: Tally) -> Floats:
    """As `slopes` for every point, but from the cells, which differences of rates would round."""
    shares = (side.masses / side.total for side in tally.sides)
    return np.concatenate([[np.nan], divide(*shares)])


def flagged_and_precision(fpr: Floats, tpr: Floats, class_shares: tuple[float, float]) -> tuple[Floats, Floats]:
    """The flag rate and the PPV at each point. Where nobody is flagged, the PPV is the next point's."""
    true = class_shares[0] * tpr
    flagged = true + class_shares[1] * fpr
    precision = divide(true, flagged)
    precision[0] = precision[1]
    return flagged, precision


def smallest_rate(rising: Floats) -> float:
    """The first value above 0."""
    return float(rising[np.searchsorted(rising, 0, side="right")])


def densified(fpr: Floats, tpr: Floats, least: float) -> tuple[Floats, Floats]:
    """More points on the same straight stretches, for axes on which those bend."""
    near = np.geomspace(least / 10, 0.5, 150)
    extra = np.concatenate([near, np.linspace(0.01, 0.99, 99), 1 - near])
    extra = np.unique(extra[fpr[np.searchsorted(fpr, extra)] != extra])
    places = np.searchsorted(fpr, extra)
    return np.insert(fpr, places, extra), np.insert(tpr, places, _interpolate(fpr, tpr, extra, places))
