"""Whether a rating system still does as it did: its AUC, its PDs and its population."""

import math

import numpy as np

from aurocs._base.types import Array, Floats, Ints
from aurocs._stats.areas.points import running
from aurocs._stats.decisions.gains import bin_ends
from aurocs._stats.tally.build import sum_by_cell
from aurocs._stats.tally.merge import join_scores
from aurocs._stats.tally.rates import divide
from aurocs._stats.uncertainty.auc_inference import AUCVariance
from aurocs._stats.uncertainty.distributions import wald_test


def auc_drop(sample: AUCVariance, initial_auc: float) -> tuple[float, float]:
    """The ECB's statistic and p-value. With no variance there is no test, even of an unchanged AUC."""
    gap = initial_auc - sample.auc if sample.variance else math.nan
    return wald_test(gap, math.sqrt(sample.variance), "greater")


def jeffreys(obligors: Array, defaults: Array, pd: Array) -> Floats:
    from scipy.special import betainc

    return np.where(obligors > 0, betainc(defaults + 0.5, obligors - defaults + 0.5, pd), np.nan)


def stability_terms(baseline: Array, current: Array) -> tuple[Floats, Floats, Floats]:
    """Both samples' shares by bin, and each bin's part of the PSI."""
    before, now = (scaled / scaled.sum() for scaled in (baseline / baseline.max(), current / current.max()))
    with np.errstate(divide="ignore"):
        return before, now, np.where(before == now, 0.0, (now - before) * np.log(divide(now, before)))


def even_ends(masses: Array, bins: int) -> Ints:
    return bin_ends(running(masses), bins)


def binned(baseline: tuple[Array, Array], current: tuple[Array, Array], ends: Ints) -> tuple[Array, Array, Array]:
    """The lowest score of each of the baseline's bins but the last, and both samples' masses by bin.

    A sample is its distinct scores from the highest down, with their masses.
    """
    edges = baseline[0][ends[:-1] - 1]
    both = [edges, current[0]]
    if all(scores.dtype.kind == "f" for scores in both):  # a float32 0.7 belongs with a float64 0.7, not under it
        with np.errstate(over="ignore"):
            both = [scores.astype(min(edges.dtype, current[0].dtype), copy=False) for scores in both]
    common = join_scores(both)
    bin_of: Ints = edges.size - np.searchsorted(common[: edges.size][::-1], common[edges.size :], side="right")
    return edges, np.add.reduceat(baseline[1], np.append(0, ends[:-1])), sum_by_cell(bin_of, current[1], ends.size)
