"""The interval of a difference or a ratio from the two estimates' own (MOVER; Zou and Donner 2008), and its test."""

import math
from collections.abc import Callable
from operator import attrgetter
from typing import NamedTuple

from aurocs._base.results import AtLevel
from aurocs._base.types import Alternative
from aurocs._stats.tally.rates import divide
from aurocs._stats.uncertainty.distributions import normal_quantile, p_value, upper_tail

_DOUBT_CASES = 2


class Marginal(NamedTuple):
    """One estimate, with its limits at any level."""

    value: float
    limits: Callable[[float], tuple[float, float]]  # from the probability in each tail, which is at most one half
    smallest_tail: float = 1e-100

    @classmethod
    def by_level(cls, value: float, limits: Callable[[float], tuple[float, float]]) -> "Marginal":
        """From a function of the two-sided confidence level, which cannot come as near to 1 as a tail can to 0."""
        return cls(value, lambda tail: limits(max(1 - 2 * tail, 1e-12)), 1e-15)

    @classmethod
    def of_intervals(cls, value: float, at_level: AtLevel) -> "Marginal":
        return cls.by_level(value, lambda level: attrgetter("low", "high")(at_level(level)))


def shrunk(correlation: float, cases: float) -> float:
    """A correlation estimated from this many cases of the smaller class, drawn towards 0 where they are few.

    A handful of cases often agree by chance, and the interval of a difference would then all but vanish.
    """
    if math.isnan(correlation):
        return 0.0
    return correlation * cases / (cases + _DOUBT_CASES) if correlation > 0 else correlation


class Mover(NamedTuple):
    """The first estimate minus the second. The correlation is theirs, and 0 for independent samples."""

    first: Marginal
    second: Marginal
    correlation: float = 0.0

    @property
    def value(self) -> float:
        return self.first.value - self.second.value

    def limits(self, tail: float) -> tuple[float, float]:
        """With this probability beyond each."""
        if tail > 0.5:  # a one-sided bound at a level under one half lies past the estimate
            return self.limits(1 - tail)[::-1]
        first, second = self.first.value, self.second.value
        (first_low, first_high), (second_low, second_high) = self.first.limits(tail), self.second.limits(tail)
        return (
            self.value - self._reach(first - first_low, second_high - second),
            self.value + self._reach(first_high - first, second - second_low),
        )

    def _reach(self, a: float, b: float) -> float:
        """``sqrt(a² + b² - 2 c a b)``, in a form that cannot round below zero."""
        if a < 0 or b < 0:  # a limit on the wrong side of its estimate adds nothing
            return max(a, b, 0.0)
        return math.sqrt((a - b) ** 2 + 2 * (1 - min(self.correlation, 1.0)) * a * b)

    def test(self, null: float, alternative: Alternative, tail: float) -> tuple[float, float]:
        """The normal deviate at which a limit reaches `null`, and its p-value.

        The search starts at `tail`, so the test agrees with that interval even where limits do not nest.
        """
        tail = min(tail, 1 - tail)
        if math.isnan(sum(self.limits(tail))):
            return math.nan, math.nan

        from scipy.optimize import brentq

        def excess(deviate: float) -> float:
            """How far the interval reaches past the null."""
            low, high = self.limits(upper_tail(deviate))
            return null - low if null < self.value else high - null

        start = -normal_quantile(tail)
        if excess(start) < 0:
            furthest = -normal_quantile(max(self.first.smallest_tail, self.second.smallest_tail))
            deviate = furthest if excess(furthest) < 0 else brentq(excess, start, furthest, xtol=1e-10)
        else:
            deviate = 0.0 if excess(0.0) >= 0 else brentq(excess, 0.0, start, xtol=1e-10)
        statistic = math.copysign(deviate, self.value - null)
        return statistic, p_value(statistic, alternative)


class ValueWithLimits(NamedTuple):
    value: float
    low: float
    high: float


def ratio_limits(above: ValueWithLimits, below: ValueWithLimits, correlation: float = 0.0) -> tuple[float, float]:
    """The ratios r for which the limits of `above - r below`, squared and added, hold 0 (Donner and Zou 2012)."""

    def lowest(top: ValueWithLimits, bottom: ValueWithLimits) -> float:
        drop, rise = top.value - top.low, bottom.high - bottom.value
        constant = top.low * (top.value + drop)
        linear = top.value * bottom.value - correlation * drop * rise
        root = math.sqrt(max(linear**2 - constant * (bottom.value**2 - rise**2), 0))
        return float(divide(constant, linear + root)) if constant else 0.0

    return lowest(above, below), float(divide(1, lowest(below, above)))
