"""The hard limits that a bounded curve puts on the exact curve's metrics."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from aurocs._base.types import Floats
from aurocs._stats.areas import pairs
from aurocs._stats.areas.points import ROUNDING, ks, mean_precision, points, tpr_at, unordered_cells
from aurocs._stats.tally.tally import Side, Tally


def auc_bounds(tally: Tally, auc: float | None = None) -> tuple[float, float]:
    auc = pairs.auc(tally) if auc is None else auc
    positives, negatives = (side.masses[unordered_cells(tally)] / side.total for side in tally.sides)
    half = pairs.dot(positives, negatives) / 2
    if half > 0:
        half += ROUNDING
    return max(auc - half, 0.0), min(auc + half, 1.0)


def tpr_bounds(tally: Tally, at: Floats) -> tuple[Floats, Floats]:
    """The exact curve stays inside the rectangle that each unordered cell spans."""
    fpr, tpr = points(tally)
    cell = np.searchsorted(fpr, at * (1 + ROUNDING), side="right") - 1
    is_open = np.append(unordered_cells(tally) & (tally.positives.masses > 0), False)[cell]
    known = tpr_at(fpr, tpr, at)
    return np.where(is_open, tpr[cell], known), np.where(is_open, tpr.take(cell + 1, mode="clip"), known)


def _ordered(tally: Tally, *, positives_first: bool) -> Tally:
    """The best or the worst curve that the pooled scores allow: each unordered cell is split by class."""
    is_split = unordered_cells(tally)
    copies = 1 + is_split
    firsts = (np.cumsum(copies) - copies)[is_split]

    def split(side: Side, comes_first: bool) -> Side:
        masses = np.repeat(side.masses, copies)
        masses[firsts + comes_first] = 0
        return replace(side, masses=masses, squares=None)

    positives, negatives = split(tally.positives, positives_first), split(tally.negatives, not positives_first)
    return Tally(np.arange(copies.sum()), positives, negatives, set_prevalence=tally.set_prevalence)


def monotone_bounds(tally: Tally, *, statistic: Callable[[Tally], float]) -> tuple[float, float]:
    """Of a statistic that moves one way only as the curve rises."""
    low, high = sorted(statistic(_ordered(tally, positives_first=first)) for first in (False, True))
    return low, high


def ks_bounds(tally: Tally) -> tuple[float, float]:
    """The bounded curve's points lie on the exact one, so their largest gap is the least that it can have."""
    return ks(tally), monotone_bounds(tally, statistic=ks)[1]


def average_precision_bounds(tally: Tally) -> tuple[float, float]:
    """At best a cell's positives tie ahead of its negatives. At worst they come one by one, behind them."""
    fpr, tpr = points(tally)
    is_open, shares = unordered_cells(tally), tally.class_shares
    top = np.where(is_open, fpr[:-1], fpr[1:]), tpr[1:]
    foot = fpr[1:], np.where(is_open, tpr[:-1], tpr[1:])
    low = pairs.dot(np.diff(tpr), mean_precision(foot, (fpr[1:], tpr[1:]), shares))
    high = pairs.dot(np.diff(tpr), mean_precision(top, top, shares))
    return max(low - ROUNDING, 0.0), min(high + ROUNDING, 1.0)
