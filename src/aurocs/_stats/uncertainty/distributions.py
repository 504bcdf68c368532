"""Quantiles and p-values. The normal needs no SciPy, which keeps the common path quick to import."""

import math
from functools import lru_cache

from aurocs._base.errors import warn
from aurocs._base.messages import Message, MessagePart
from aurocs._base.types import Alternative


@lru_cache(maxsize=64)
def normal_quantile(probability: float) -> float:
    from statistics import NormalDist

    return NormalDist().inv_cdf(probability)


def two_sided_z(confidence_level: float) -> float:
    return -normal_quantile((1 - confidence_level) / 2)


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


def wald_test(
    gap: float, standard_error: float, alternative: Alternative, *, df: float | None = None, fix: MessagePart = ""
) -> tuple[float, float]:
    """The statistic and the p-value. A standard error of 0 never gives p = 0."""
    if standard_error > 0:
        return gap / standard_error, p_value(gap / standard_error, alternative, df)
    if standard_error == 0 and gap == 0:
        return 0.0, 1.0
    cause = "is 0" if standard_error == 0 else "needs two independent cases of each class"
    warn(f"The test is undefined (NaN), because the standard error {cause}.", Message(" ", fix) if fix else "")
    return math.nan, math.nan
