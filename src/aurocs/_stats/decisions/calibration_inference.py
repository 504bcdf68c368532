"""Intervals and tests of how well probabilities match outcomes."""

import math
from dataclasses import dataclass, replace

import numpy as np

from aurocs._base.errors import InputError
from aurocs._base.messages import Keyword
from aurocs._base.results import Estimate, HypothesisTest, lazy
from aurocs._base.types import Array, Floats, Ints
from aurocs._stats.decisions.calibration import Coefficient, by_range, predictions, squared_errors
from aurocs._stats.decisions.gains import censored_gains, even_ends, gains
from aurocs._stats.decisions.logistic import model_covariance
from aurocs._stats.tally.build import regrouped
from aurocs._stats.tally.rates import PROPORTIONS, divide
from aurocs._stats.tally.tally import Tally
from aurocs._stats.tally.units import sum_of_products
from aurocs._stats.uncertainty.design_effects import cautious_variance, cluster_correction, size_factor
from aurocs._stats.uncertainty.differences import chi_square
from aurocs._stats.uncertainty.distributions import critical_value, p_value
from aurocs._stats.uncertainty.evidence import Evidence
from aurocs._stats.uncertainty.mean_intervals import TOO_FEW_UNITS, SampledMean, clusters_and_rows, heavy_rows_df
from aurocs._stats.uncertainty.means import mean_by_score, terms_of, variance_by_score
from aurocs._stats.uncertainty.rate_intervals import RateIntervals, proportion_limits
from aurocs._stats.uncertainty.variance import Terms, effective_sizes, is_simple_sample

BINS = 10
_ENOUGH_FOR_LOG = 20
_LEAST_EXPECTED = 1


def brier(tally: Tally, value: float | None = None) -> SampledMean:
    """A caller that has the score itself gives it as `value`."""
    return SampledMean.of_scores(
        tally, squared_errors, mean_by_score(tally, squared_errors) if value is None else value
    )


def paired_brier(first: Tally, second: Tally) -> SampledMean:
    """First minus second, for two scores of the same rows, which both tallies must have kept."""
    errors = []
    for tally in (first, second):
        assert tally.rows is not None
        errors.append(np.array(terms_of(tally, squared_errors))[:, tally.rows.cells])
    if_positive, if_negative = errors[0] - errors[1]
    by_row = regrouped(first, np.arange(if_positive.size), if_positive.size)
    return SampledMean.of(by_row, (if_positive, if_negative))


def coefficient_interval(coefficient: Coefficient, confidence_level: float, why_undefined: str | None) -> Estimate:
    value, df = coefficient.value, coefficient.degrees_of_freedom
    half = critical_value(confidence_level, df) * coefficient.reach
    reason = None
    if math.isnan(half):
        reason = why_undefined if math.isnan(value) else TOO_FEW_UNITS
    return Estimate(
        value=value,
        low=value - half,
        high=value + half,
        standard_error=coefficient.standard_error,
        confidence_level=confidence_level,
        method="wald" if df is None else "wald_t",
        reason=reason,
    )


@dataclass(frozen=True, eq=False)
class ObservedToExpected:
    tally: Tally
    expected: float

    @property
    def value(self) -> float:
        return float(divide(self.tally.class_shares[0], self.expected))

    @lazy
    def scatter(self) -> float:
        """The variance of observed less this ratio times expected."""
        tally, ratio, censoring = self.tally, self.value, self.tally.censoring
        if censoring is None:
            return variance_by_score(tally, lambda risks: (1 - ratio * risks, -ratio * risks), overall=0.0)
        assert tally.all_scores is not None
        shares = censoring.masses / censoring.masses.sum()
        influence = censoring.influence(shares * censoring.weights() * censoring.cases)
        influence -= censoring.unweighted_influence(shares * ratio * tally.all_scores.astype(np.float64))
        return sum_of_products(influence, influence)


def observed_to_expected_interval(of: ObservedToExpected, confidence_level: float) -> Estimate:
    """The observed risk's limits over the expected one. If the prevalence was set, it is the other way round."""
    tally, observed, expected, ratio = of.tally, of.tally.class_shares[0], of.expected, of.value
    if tally.set_prevalence is not None:
        found = SampledMean.of(tally, terms_of(tally, predictions)).interval(confidence_level)
        low, high = divide(observed, [found.high, found.low]).tolist()
        error = ratio * float(divide(found.standard_error, expected))
        return replace(found, value=ratio, low=low, high=high, standard_error=error)

    risk = RateIntervals(Evidence.of_point(tally, 0), None, confidence_level, None).proportion(
        *PROPORTIONS["prevalence"]
    )
    low, high, error, method, reason = risk.limits
    # The expected risk varies too. With any fair model that only steadies the ratio, and the credit is not taken.
    inflation = max(float(divide(of.scatter, error**2)), 1.0) if expected and error else 1.0
    error *= math.sqrt(inflation)
    if is_simple_sample(tally) and min(side.total for side in tally.sides) >= _ENOUGH_FOR_LOG:
        factor = math.exp(critical_value(confidence_level) * error / observed)
        low, high, method = observed / factor, observed * factor, "log"
    elif (df := heavy_rows_df(tally)) or inflation > 1:
        size = risk.size / inflation * size_factor(confidence_level, df)
        low, high = proportion_limits(observed, size, confidence_level, "wilson_brown")
        method = method if df is None else "wilson_t"
    low, high, error = divide([low, high, error], expected).tolist()
    if not expected:
        low, high, method, reason = math.nan, math.nan, "undefined", "Every prediction is 0."
    return Estimate(
        value=ratio,
        low=low,
        high=high,
        standard_error=error,
        confidence_level=confidence_level,
        method=method,
        reason=reason,
    )


def quantile_ends(counted: Tally, bins: int) -> Ints:
    """The ends of bins that reach up to each quantile of the scores, and include it."""
    rising = even_ends(counted.flipped(), bins)
    ends: Ints = counted.scores.size - np.append(0, rising[:-1])[::-1]
    return ends


def binned(tally: Tally, counted: Tally, ends: Ints, confidence_level: float) -> dict[str, Array]:
    """Observed against predicted in bins of `counted_rows(tally)` that are not empty, from the lowest scores up."""
    if counted is tally:
        falling = gains(tally, ends, confidence_level)
    else:
        falling = censored_gains(tally, counted, ends, confidence_level)
    names = {
        "observed": "positive_rate",
        "rows": "rows",
        "positives": "positives",
        "censored": "censored",
        "low": "positive_rate_low",
        "high": "positive_rate_high",
        "method": "positive_rate_method",
        "reason": "reason",
    }
    rising = {name: falling[source][::-1] for name, source in names.items() if source in falling}
    return by_range(counted, counted.pooled(np.append(0, ends[:-1]))) | rising


def spiegelhalter(tally: Tally) -> HypothesisTest:
    """Whether the Brier score is what calibrated scores would give (Spiegelhalter 1986)."""

    def chances_and_pulls(cells: slice) -> tuple[Floats, Floats]:
        risks = tally.scores[cells].astype(np.float64, copy=False)
        return risks, 1 - 2 * risks[None]

    def excess(risks: Floats) -> Terms:
        pull = 1 - 2 * risks
        return (1 - risks) * pull, -risks * pull

    variance, df = float(model_covariance(tally, chances_and_pulls)[0, 0]), heavy_rows_df(tally)
    if not is_simple_sample(tally):
        seen = variance_by_score(tally, excess)
        if tally.clusters is not None:
            # Too few events shrink the clusters' variance with the mean, so only their design effect is taken from it.
            independent = variance_by_score(replace(tally, rows=None, censoring=None), excess)
            variance *= max(seen / independent, 1) if independent else 1
            df = cluster_correction(*clusters_and_rows(tally))[1]
        variance = cautious_variance(seen, variance, min(effective_sizes(tally)))
    statistic, reason = math.nan, None
    if variance > 0:
        statistic = mean_by_score(tally, excess) / math.sqrt(variance)
    elif math.isnan(variance):
        reason = "The test needs two independent cases or clusters of each class."
    else:
        reason = "The test has no variance, as when every score is 0, 0.5 or 1."
    return HypothesisTest(
        statistic=statistic,
        p_value=p_value(statistic, "two-sided", df),
        alternative="two-sided",
        method="spiegelhalter",
        degrees_of_freedom=df,
        reason=reason,
    )


def hosmer_lemeshow(tally: Tally, ends: Ints | None) -> HypothesisTest:
    """For new data, where each bin is a degree of freedom (Hosmer and Lemeshow 1980).

    Without `ends`, the bins are tenths, joined until each expects enough of both classes for the chi-square.
    """
    if not is_simple_sample(tally):
        raise InputError(
            "Hosmer and Lemeshow's test counts independent, unweighted, uncensored rows at their own prevalence. Use ",
            Keyword("method", "spiegelhalter"),
            ".",
        )
    first_ends = even_ends(tally, BINS) if ends is None else ends
    rows, observed, predicted = _bins(tally, first_ends)
    if ends is None:
        starts = _joined_starts(rows, predicted)
        if not starts.size:
            return _no_test("The predictions expect less than one case of a class, which is too few for the test.")
        if starts.size < rows.size:
            rows, observed, predicted = _bins(tally, first_ends[np.append(starts[1:], rows.size) - 1])
    terms = divide(rows * (observed - predicted) ** 2, predicted * (1 - predicted))
    is_informative = ~np.isnan(terms)  # a certainty that came true tests nothing
    if not is_informative.any():
        return _no_test("Every prediction is 0 or 1 and came true, which leaves nothing to test.")
    return chi_square(float(terms[is_informative].sum()), int(is_informative.sum()), "hosmer_lemeshow")


def _bins(tally: Tally, ends: Ints) -> tuple[Floats, Floats, Floats]:
    """Each bin's rows, and its observed and its predicted rate, in the order of `ends`."""
    bins = by_range(tally, tally.pooled(np.append(0, ends[:-1])))
    rows = bins["share"] * (tally.positives.total + tally.negatives.total)
    return rows[::-1], bins["observed"][::-1], np.minimum(bins["predicted"], 1)[::-1]


def _joined_starts(rows: Floats, predicted: Floats) -> Ints:
    """The bins that each start a run which expects enough. What is left over joins the last, if there is one."""
    starts, expected = [0], np.zeros(2)
    for place, (size, risk) in enumerate(zip(rows, predicted, strict=True)):
        expected += size * np.array([risk, 1 - risk])
        if expected.min() >= _LEAST_EXPECTED:
            starts.append(place + 1)
            expected[:] = 0
    return np.array(starts[:-1], np.int64)


def _no_test(reason: str) -> HypothesisTest:
    return HypothesisTest(
        statistic=math.nan, p_value=math.nan, alternative="two-sided", method="hosmer_lemeshow", reason=reason
    )
