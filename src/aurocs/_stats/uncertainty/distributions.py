"""Quantiles, limits and p-values. The normal needs no SciPy, which keeps the common path quick to import."""

import math
from collections.abc import Callable
from functools import lru_cache

from aurocs._base.types import Alternative


@lru_cache(maxsize=64)
def normal_quantile(probability: float) -> float:
    from statistics import NormalDist

    return NormalDist().inv_cdf(probability)


def quantile(probability: float, df: float | None) -> float:
    """Of Student's t, or without `df` of the normal."""
    if df is None:
        return normal_quantile(probability)
    from scipy.special import stdtrit

    return float(stdtrit(df, probability))


def upper_tail(statistic: float, df: float | None = None) -> float:
    if df is None:
        return math.erfc(statistic / math.sqrt(2)) / 2
    from scipy.special import stdtr

    return float(stdtr(df, -statistic))


def p_value(statistic: float, alternative: Alternative, df: float | None = None) -> float:
    if alternative == "two-sided":
        return 2 * upper_tail(abs(statistic), df)
    return upper_tail(statistic if alternative == "greater" else -statistic, df)


def critical_value(confidence_level: float, df: float | None = None) -> float:
    """How many standard errors a two-sided interval reaches: Student's t, or without `df` the normal's z."""
    return -quantile((1 - confidence_level) / 2, df)


def logit_limits(share: float, reach: float) -> tuple[float, float]:
    """``share ± reach`` taken on the logit scale, so that it stays in range. The share is strictly inside 0 to 1."""
    shrink = math.exp(-min(reach / (share * (1 - share)), 700))
    return share * shrink / (share * shrink + 1 - share), share / (share + (1 - share) * shrink)


def boundary(is_inside: Callable[[float], bool], inside: float, outside: float, *, tolerance: float = 0.0) -> float:
    """The last float that is inside, by bisection."""
    while abs(outside - inside) > tolerance and (middle := (inside + outside) / 2) not in (inside, outside):
        inside, outside = (middle, outside) if is_inside(middle) else (inside, middle)
    return inside


def wald_test(
    gap: float, standard_error: float, alternative: Alternative, *, df: float | None = None
) -> tuple[float, float]:
    """The statistic and the p-value. A standard error of 0 never gives p = 0, but NaN: see `wald_reason`."""
    if standard_error > 0:
        return gap / standard_error, p_value(gap / standard_error, alternative, df)
    if standard_error == 0 and gap == 0:
        return 0.0, 1.0
    return math.nan, math.nan


def wald_reason(standard_error: float) -> str:
    """Why a test or an interval that rests on this standard error is NaN."""
    return "the standard error " + ("is 0" if standard_error == 0 else "needs two independent cases of each class")
