"""Intervals for one rate at a value of the other, which hold for any distribution of scores and any rate.

The number of negatives above the population's threshold is binomial. Given that number, the threshold lies
between two known negatives, and so the positives above it are known to within a range. Each limit is a quantile
of Clopper and Pearson's distribution for that end of the range, mixed over the binomial.
"""

import math

import numpy as np

from aurocs._base.errors import InputError
from aurocs._base.results import Estimate
from aurocs._base.types import Floats, Ints
from aurocs._stats.areas.points import Reading, running
from aurocs._stats.tally.tally import Tally


def interval(tally: Tally, rate: str, at: float, confidence_level: float) -> Estimate:
    """Of "tpr" at an FPR, or of "fpr" at a TPR."""
    if tally.weighted or tally.clusters is not None:
        raise InputError(
            f"{rate}_interval needs independent, unweighted rows. "
            f"With weights, clusters or censoring, use bootstrap().{rate}_at()."
        )
    positives, negatives = tally.positives.masses, tally.negatives.masses
    tail = (1 - confidence_level) / 2
    if rate == "tpr":
        low, least_fnr = _least_shares(positives, negatives, at, tail)
        high = 1 - least_fnr
    else:  # from the other end of the scale, this is the TNR at an FNR
        least_tnr, low = _least_shares(negatives[::-1], positives[::-1], 1 - at, tail)
        high = 1 - least_tnr
    value = Reading(rate, at)(tally)
    return Estimate(
        value=value,
        low=min(low, value),
        high=max(high, value),
        standard_error=math.nan,
        confidence_level=confidence_level,
        method="distribution_free",
    )


def _least_shares(counted: Ints, anchor: Ints, anchor_share: float, tail: float) -> tuple[float, float]:
    """Lower limits on the counted class's shares before and after the threshold that has this share of the anchor."""
    anchors_before, counted_before = running(anchor), running(counted)
    anchors, cases = int(anchors_before[-1]), int(counted_before[-1])
    # Outside this reach the binomial holds less than a float can add to 1.
    expected = anchors * anchor_share
    reach = 10 * math.sqrt(expected * (1 - anchor_share)) + 30
    first = max(int(np.searchsorted(anchors_before, expected - reach)) - 1, 0)
    near = slice(first, int(np.searchsorted(anchors_before, expected + reach, side="right")) + 1)
    anchors_before, counted_before = anchors_before[near], counted_before[near]

    # The chance that each cell holds the last anchor before the threshold, and the first one after it.
    holds_last = -np.diff(_chance_of_at_least(anchors_before + 1, anchors, anchor_share))
    holds_first = -np.diff(_chance_of_at_least(anchors_before, anchors, anchor_share))
    return (
        _mixed_lower_limit(counted_before[:-1], holds_last, cases, tail),
        _mixed_lower_limit(cases - counted_before[1:], holds_first, cases, tail),
    )


def _chance_of_at_least(counts: Ints, trials: int, chance: float) -> Floats:
    from scipy.special import betainc

    possible = np.clip(counts, 1, trials).astype(np.float64)
    chances = betainc(possible, trials - possible + 1, chance)
    return np.select([counts < 1, counts > trials], [1.0, 0.0], chances)


def _mixed_lower_limit(hits: Ints, chances: Floats, cases: int, tail: float) -> float:
    """A quantile of the mixture of Beta(hits, cases - hits + 1). No hits, and any chance left over, lie at 0."""
    from scipy.optimize import brentq
    from scipy.special import betainc

    distinct, which = np.unique(hits[hits > 0], return_inverse=True)
    weights = np.bincount(which, chances[hits > 0])
    at_zero = 1 - weights.sum()
    if at_zero >= tail:
        return 0.0
    successes = distinct.astype(np.float64)

    def excess(share: float) -> float:
        return float(at_zero + weights @ betainc(successes, cases - successes + 1, share) - tail)

    return float(brentq(excess, 0, 1, xtol=1e-30, rtol=1e-13, maxiter=500))
