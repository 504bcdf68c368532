"""Variances for planning a study, each for one positive and `ratio` negatives."""

import math
from bisect import bisect_left
from collections.abc import Callable
from typing import NamedTuple

from aurocs._base.errors import InputError
from aurocs._base.messages import Option
from aurocs._stats.uncertainty.auc_inference import AUCVariance, limits
from aurocs._stats.uncertainty.distributions import normal_quantile, upper_tail
from aurocs._stats.uncertainty.rate_intervals import proportion_limits

_LARGEST_SIZE = 10**15


class Effect(NamedTuple):
    """A difference of AUCs, with its variance where there is none and where it is as expected."""

    gap: float
    null_variance: float
    variance: float

    def positives(self, power: float, tail: float) -> float:
        critical_gap = -normal_quantile(tail) * math.sqrt(self.null_variance)
        reach = critical_gap + normal_quantile(power) * math.sqrt(self.variance)
        if reach <= 0:
            raise InputError(
                Option("power"), f" is {power:g}, which a study of any size has. Ask for more, such as 0.8."
            )
        return (reach / self.gap) ** 2

    def power(self, positives: float, tail: float) -> float:
        reach = abs(self.gap) * math.sqrt(positives) + normal_quantile(tail) * math.sqrt(self.null_variance)
        return upper_tail(-reach / math.sqrt(self.variance))


def against_chance(auc: float, ratio: float) -> Effect:
    """Obuchowski, Lieber and Wians (2004), with their rounded square root of 2."""

    def variance(area: float) -> float:
        square = (1.414 * normal_quantile(area)) ** 2
        return 0.0099 * math.exp(-square / 2) * (5 * square + 8 + (square + 8) / ratio)

    return Effect(auc - 0.5, variance(0.5), variance(auc))


def against_reference(reference: float, challenger: float, correlation: float, ratio: float) -> Effect:
    """Hanley and McNeil (1982)."""
    first, second = (2 * a * a / (1 + a) - a * a + (a / (2 - a) - a * a) / ratio for a in (reference, challenger))
    variance = first + second - 2 * correlation * math.sqrt(first * second)
    return Effect(challenger - reference, 2 * first * (1 - correlation), variance)


def auc_width(auc: float, positives: float, negatives: float, confidence_level: float) -> float:
    low, high = limits(AUCVariance(auc, math.nan, positives, negatives), confidence_level, "newcombe")
    return high - low


def rate_width(rate: float, size: float, confidence_level: float) -> float:
    low, high = proportion_limits(rate, size, confidence_level)
    return high - low


def smallest_size(width_at: Callable[[int], float], width: float) -> int:
    if width_at(_LARGEST_SIZE) > width:
        raise InputError(f"A width of {width:g} would take over {_LARGEST_SIZE:.0e} cases. Give a larger width.")
    return 1 + bisect_left(range(1, _LARGEST_SIZE), True, key=lambda size: width_at(size) <= width)
