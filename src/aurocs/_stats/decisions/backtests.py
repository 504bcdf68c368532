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
