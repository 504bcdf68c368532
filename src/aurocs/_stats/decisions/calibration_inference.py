"""Intervals and tests of how well probabilities match outcomes."""

import math

import numpy as np

from aurocs._base.errors import InputError, warn
from aurocs._base.messages import Keyword
from aurocs._base.results import Estimate, HypothesisTest
from aurocs._base.types import Ints
from aurocs._stats.decisions.calibration import by_range, squared_errors
from aurocs._stats.tally.rates import divide
from aurocs._stats.tally.tally import Tally
from aurocs._stats.uncertainty.differences import chi_square
from aurocs._stats.uncertainty.distributions import p_value, two_sided_z
from aurocs._stats.uncertainty.evidence import Evidence
from aurocs._stats.uncertainty.means import mean, mean_variance
from aurocs._stats.uncertainty.rate_intervals import RateIntervals
from aurocs._stats.uncertainty.variance import effective_sizes, is_simple_sample, warn_if_few_clusters

_ENOUGH_ERRORS = 40
_ENOUGH_CASES = 10


def brier_interval(tally: Tally, brier: float, confidence_level: float) -> Estimate:
    variance = mean_variance(tally, squared_errors(tally))
    warn_if_few_clusters(tally)
    warn_if_few_errors("The Brier score", brier, variance)
    error = math.sqrt(variance)
    half = two_sided_z(confidence_level) * error
    low, high = np.clip([brier - half, brier + half], 0, 1).tolist()
    return Estimate(
        value=brier, low=low, high=high, standard_error=error, confidence_level=confidence_level, method="wald"
    )


def warn_if_few_errors(subject: str, brier: float, variance: float) -> None:
    # So many errors of one size would give this mean and variance.
    if not brier**2 >= _ENOUGH_ERRORS * variance > 0:
        warn(f"{subject} rests on a few large errors, as when events are rare, so its interval may be too narrow.")


def observed_to_expected_interval(tally: Tally, ratio: float, confidence_level: float) -> Estimate:
    """On the log scale. The observed rate is the uncertain side, unless it was set, when the expected one is."""
    if tally.set_prevalence is None:
        observed = RateIntervals(Evidence.of_point(tally, 0), None, confidence_level, None).limits("prevalence")
        log_error = observed.standard_error / tally.class_shares[0]
    else:
        risks = tally.scores.astype(np.float64)
        log_error = float(divide(math.sqrt(mean_variance(tally, (risks, risks))), mean(tally, (risks, risks))))
    warn_if_few_clusters(tally)
    smaller_class = min(effective_sizes(tally))
    if smaller_class < _ENOUGH_CASES:
        warn(
            f"With {smaller_class:,.0f} effective cases in the smaller class, the interval of observed over expected "
            "may be too narrow."
        )
    factor = math.exp(two_sided_z(confidence_level) * log_error)
    return Estimate(
        value=ratio,
        low=ratio / factor,
        high=ratio * factor,
        standard_error=ratio * log_error,
        confidence_level=confidence_level,
        method="log",
    )


def spiegelhalter(tally: Tally) -> HypothesisTest:
    """Whether the Brier score is what calibrated scores would give (Spiegelhalter 1986)."""
    risks = tally.scores.astype(np.float64)
    excess = (1 - risks) * (1 - 2 * risks), -risks * (1 - 2 * risks)
    if is_simple_sample(tally):
        under_null = (1 - 2 * risks) ** 2 * risks * (1 - risks)
        variance = mean(tally, (under_null, under_null)) / (tally.positives.total + tally.negatives.total)
    else:
        variance = mean_variance(tally, excess)
    warn_if_few_clusters(tally)
    statistic = math.nan
    if variance > 0:
        statistic = mean(tally, excess) / math.sqrt(variance)
    else:
        warn("Spiegelhalter's test is undefined (NaN): it has no variance, as when every score is 0, 0.5 or 1.")
    return HypothesisTest(
        statistic=statistic, p_value=p_value(statistic, "two-sided"), alternative="two-sided", method="spiegelhalter"
    )


def hosmer_lemeshow(tally: Tally, ends: Ints) -> HypothesisTest:
    """For new data, where each bin is a degree of freedom (Hosmer and Lemeshow 1980)."""
    if not is_simple_sample(tally):
        raise InputError(
            "Hosmer and Lemeshow's test counts independent, unweighted, uncensored rows at their own prevalence. Use ",
            Keyword("method", "spiegelhalter"),
            ".",
        )
    bins = by_range(tally, tally.pooled(np.append(0, ends[:-1])))
    rows = bins["share"] * (tally.positives.total + tally.negatives.total)
    observed, predicted = bins["observed"], np.minimum(bins["predicted"], 1)
    terms = divide(rows * (observed - predicted) ** 2, predicted * (1 - predicted))
    is_informative = ~np.isnan(terms)  # a certainty that came true tests nothing
    if not is_informative.any():
        return chi_square(math.nan, math.nan, "hosmer_lemeshow")
    rarer_expected = (rows * np.minimum(predicted, 1 - predicted))[is_informative]
    if sparse := np.count_nonzero(rarer_expected < 1):
        warn(
            f"{sparse:,} of {rows.size:,} bins expect less than one case of a class, so Hosmer and Lemeshow's p-value "
            "is rough. Use fewer bins."
        )
    return chi_square(float(terms[is_informative].sum()), int(is_informative.sum()), "hosmer_lemeshow")
