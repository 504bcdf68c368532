"""The mean of many groups' AUCs, where the groups are a sample of those that there could be."""

import math
from typing import NamedTuple

import numpy as np

from aurocs._base.types import Floats, Ints
from aurocs._stats.areas.pairs import dot


class WeightedMean(NamedTuple):
    value: float
    variance: float  # NaN without two independent units
    effective_units: float  # how many units of equal weight would be as informative (Kish 1965)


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
