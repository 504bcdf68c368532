"""An interval for the precision at a recall.

The odds against a flagged case are the FPR at that recall, over the recall times the odds of a positive. So the
interval combines the FPR's with the prevalence's, as for any ratio (MOVER; Donner and Zou 2012).
"""

import math
from dataclasses import replace

import numpy as np

from aurocs._base.results import AtLevel, Estimate
from aurocs._stats.areas.points import Reading, precision_of
from aurocs._stats.tally.tally import Tally
from aurocs._stats.uncertainty import distribution_free
from aurocs._stats.uncertainty.distributions import critical_value
from aurocs._stats.uncertainty.mover import ValueWithLimits, ratio_limits
from aurocs._stats.uncertainty.variance import degrees_of_freedom, effective_sizes, variance

_LARGEST_LOG_FACTOR = 30.0


def intervals(tally: Tally, *, recall: float) -> AtLevel:
    of_fpr = distribution_free.intervals(tally, reading=Reading("fpr", recall))
    odds_error, df = _log_odds_error(tally), degrees_of_freedom(tally)

    def at_level(confidence_level: float) -> Estimate:
        fpr = of_fpr(confidence_level)
        odds_factor = math.exp(min(critical_value(confidence_level, df) * odds_error, _LARGEST_LOG_FACTOR))
        relative_odds = ValueWithLimits(1.0, 1 / odds_factor, odds_factor)
        least, most = ratio_limits(ValueWithLimits(fpr.value, fpr.low, fpr.high), relative_odds)
        value, low, high = (precision_of(rate, recall, tally.class_shares) for rate in (fpr.value, most, least))
        return replace(fpr, value=value, low=min(low, value), high=max(high, value))

    return at_level


def _log_odds_error(tally: Tally) -> float:
    """The standard error of the logarithm of the odds of a positive. A prevalence that was set has none."""
    if tally.set_prevalence is not None:
        return 0.0
    ones = np.ones(tally.scores.size)
    found = variance(tally, (ones, -ones), stratified=False)
    return math.sqrt(sum(1 / size for size in effective_sizes(tally)) if math.isnan(found) else found)
