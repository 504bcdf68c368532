"""The mean of many groups' AUCs, where the groups are a sample of those that there could be."""

import math
from typing import NamedTuple

import numpy as np

from aurocs._base.types import Floats, Ints
from aurocs._stats.areas.pairs import dot
from aurocs._stats.uncertainty.design_effects import size_factor
from aurocs._stats.uncertainty.distributions import critical_value
from aurocs._stats.uncertainty.rate_intervals import proportion_limits

_ENOUGH_UNITS = 19.5
_ENOUGH_EVIDENCE = 50


class WeightedMean(NamedTuple):
    value: float
    variance: float  # NaN without two independent units
    effective_units: float  # how many units of equal weight would be as informative (Kish 1965)

    @property
    def is_ordinary(self) -> bool:
        """Whether Student's interval holds: there are enough units, and the skew near 0 or 1 is slight."""
        if self.effective_units < _ENOUGH_UNITS or not self.variance > 0:
            return False
        return self._trials * self.value * (1 - self.value) >= _ENOUGH_EVIDENCE

    @property
    def _trials(self) -> float:
        """The size of a binomial share that would vary as much. With no spread, each unit is one trial."""
        spread = self.value * (1 - self.value)
        return spread / self.variance if self.variance > 0 and spread > 0 else self.effective_units

    def limits(self, confidence_level: float) -> tuple[float, float]:
        """Student's, or else Wilson's at the effective size with Student's quantile."""
        if math.isnan(self.variance):
            return math.nan, math.nan
        df = max(self.effective_units - 1, 1) if self.variance > 0 else None
        if self.is_ordinary:
            half = critical_value(confidence_level, df) * math.sqrt(self.variance)
            return max(self.value - half, 0.0), min(self.value + half, 1.0)
        return proportion_limits(self.value, self._trials * size_factor(confidence_level, df), confidence_level)


def weighted_mean(values: Floats, weights: Floats, units: Ints | None) -> WeightedMean:
    """Values that share a unit are not independent. With equal weights the variance is the usual s² / n."""
    shares = weights / weights.sum()
    # Taken about one of the values, so that equal values have exactly that mean and no variance.
    mean = float(values[0]) + dot(shares, values - values[0])
    errors = shares * (values - mean)
    if units is not None:
        shares, errors = np.bincount(units, shares), np.bincount(units, errors)
    if np.count_nonzero(shares) < 2 or shares.max() >= 1:
        return WeightedMean(mean, math.nan, 1.0)
    # A heavy unit pulls the mean towards itself, and so hides that share of its own squared error.
    return WeightedMean(mean, dot(errors, errors / (1 - shares)), 1 / dot(shares, shares))


def linked_groups(groups: Ints, count: int, clusters: Ints) -> Ints:
    """A number for each group, which it shares with those that any chain of common clusters joins it to."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    nodes = count + int(clusters.max()) + 1
    links = coo_array((np.ones(groups.size, bool), (groups, count + clusters)), shape=(nodes, nodes))
    return connected_components(links, directed=False)[1][:count].astype(np.int64)
