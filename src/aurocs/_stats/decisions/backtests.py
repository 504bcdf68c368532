"""Whether a rating system still does as it did: its AUC and its PDs."""

import math

import numpy as np

from aurocs._base.types import Array, Floats
from aurocs._stats.uncertainty.auc_inference import AUCVariance
from aurocs._stats.uncertainty.distributions import wald_test


def auc_drop(sample: AUCVariance, initial_auc: float) -> tuple[float, float]:
    """The ECB's statistic and p-value. With no variance there is no test, even of an unchanged AUC."""
    gap = initial_auc - sample.auc if sample.variance else math.nan
    return wald_test(gap, math.sqrt(sample.variance), "greater")


def jeffreys(obligors: Array, defaults: Array, pd: Array) -> Floats:
    from scipy.special import betainc

    return np.where(obligors > 0, betainc(defaults + 0.5, obligors - defaults + 0.5, pd), np.nan)


def jeffreys_limits(obligors: Array, defaults: Array, confidence_level: float) -> tuple[Floats, Floats]:
    """The PDs that the test does not reject on either side, stretched to hold an observed rate of 0 or 1."""
    from scipy.special import betaincinv

    tail = (1 - confidence_level) / 2
    shape = defaults + 0.5, obligors - defaults + 0.5
    low = np.where(defaults == 0, 0.0, betaincinv(*shape, tail))
    high = np.where(defaults == obligors, 1.0, betaincinv(*shape, 1 - tail))
    return np.where(obligors > 0, low, np.nan), np.where(obligors > 0, high, np.nan)
