"""Whether a rating system still does as it did: its AUC, its PDs and its population."""

import math

import numpy as np

from aurocs._base.types import Array, Floats, Ints
from aurocs._stats.auc_inference import Spread
from aurocs._stats.curve import running
from aurocs._stats.distributions import wald_test
from aurocs._stats.gains import bin_ends
from aurocs._stats.merge import join_scores
from aurocs._stats.rates import divide


def auc_drop(sample: Spread, initial_auc: float) -> tuple[float, float]:
    """The ECB's statistic and p-value. With no variance there is no test, even of an unchanged AUC."""
    gap = initial_auc - sample.auc if sample.variance else math.nan
    return wald_test(gap, math.sqrt(sample.variance), "greater")


def jeffreys(obligors: Array, defaults: Array, pd: Array) -> Floats:
    from scipy.special import betainc

    return np.where(obligors > 0, betainc(defaults + 0.5, obligors - defaults + 0.5, pd), np.nan)


def stability_terms(baseline: Array, current: Array) -> tuple[Floats, Floats, Floats]:
    """Both samples' shares by bin, and each bin's part of the PSI."""
    before, now = baseline / baseline.sum(), current / current.sum()
    with np.errstate(divide="ignore"):
        return before, now, np.where(before == now, 0.0, (now - before) * np.log(divide(now, before)))


def binned(baseline: tuple[Array, Array], current: tuple[Array, Array], bins: int) -> tuple[Array, Array, Array]:
    """The lowest score of each of the baseline's bins but the last, and both samples' masses by bin.

    A sample is its distinct scores from the highest down, with their masses.
    """
    ends = bin_ends(running(baseline[1]), bins)
    edges = baseline[0][ends[:-1] - 1]
    common = join_scores([edges, current[0]])
    bin_of: Ints = edges.size - np.searchsorted(common[: edges.size][::-1], common[edges.size :], side="right")
    masses = np.zeros(ends.size, current[1].dtype)
    np.add.at(masses, bin_of, current[1])
    return edges, np.add.reduceat(baseline[1], np.append(0, ends[:-1])), masses
