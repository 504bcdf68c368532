"""The difference between two curves' values, and its test."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, Self

from aurocs._analysis.comparison.measures import checked_measure, measured
from aurocs._analysis.curve.roc import ROC, require_curve
from aurocs._base.checks import alternative_hypothesis, number, one_of, proportion
from aurocs._base.choices import Scale
from aurocs._base.errors import InputError
from aurocs._base.messages import Keyword
from aurocs._base.results import Estimate, aside
from aurocs._base.text import printable
from aurocs._base.types import Alternative, Threshold
from aurocs._stats.uncertainty.auc_inference import marginal, reported_method
from aurocs._stats.uncertainty.curve_metrics import CurveMetric
from aurocs._stats.uncertainty.differences import holm, welch_df
from aurocs._stats.uncertainty.distributions import p_value as p_value_of
from aurocs._stats.uncertainty.distributions import quantile, wald_reason, wald_test
from aurocs._stats.uncertainty.mean_intervals import SampledMean
from aurocs._stats.uncertainty.mover import Mover
from aurocs._stats.uncertainty.variance import sample_size


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Difference(Estimate):
    """An `Estimate` of the first curve's value minus the second's, with its test.

    Under a one-sided `alternative` the interval is one-sided too, and its other limit is infinite.

    Attributes
    ----------
    first, second : str
        The curves' names.
    statistic, p_value : float
        The test's statistic and its p-value, which agrees with the interval.
    adjusted_p_value : float
        The p-value after Holm's adjustment for all the pairs of the comparison.
    alternative : {"two-sided", "greater", "less"}
        The side on which the test rejects. "greater" looks for a first value above the second.
    margin : float
        The margin of non-inferiority, or 0.
    degrees_of_freedom : float or None
        Those of the statistic, where it is Student's t.
    """

    first: str
    second: str
    statistic: float
    p_value: float
    adjusted_p_value: float
    alternative: str
    margin: float
    degrees_of_freedom: float | None = None

    tracked = (*Estimate.tracked, "p_value")

    @property
    def is_clear(self) -> bool:
        # Whether its test rejects at its own level, allowing for the other pairs.
        return bool(self.adjusted_p_value <= 1 - self.confidence_level)

    def __repr__(self) -> str:
        test = f"p {self.p_value:.3g}, {self.alternative}"
        if self.margin > 0:
            test += f", margin {self.margin:g}"
        pair = f"{printable(self.first)} - {printable(self.second)}"
        return f"<Difference {pair}: {self._summary()}, {test}, {self.method}{aside(self.reason)}>"


@dataclass(frozen=True)
class Hypothesis:
    """What is asked of a difference."""

    alternative: Alternative
    margin: float
    confidence_level: float

    @classmethod
    def checked(
        cls, alternative: Alternative | None, margin: float, confidence_level: float, no_worse: Alternative = "greater"
    ) -> Self:
        """By default it is two-sided, and with a margin it asks whether the first is `no_worse`."""
        if alternative is None:
            alternative = no_worse if number("margin", margin, 0, 1) else "two-sided"
        if number("margin", margin, 0, 1) and alternative_hypothesis(alternative) == "two-sided":
            raise InputError(
                "A margin needs a one-sided test. For non-inferiority, pass ", Keyword("alternative", no_worse), "."
            )
        return cls(alternative_hypothesis(alternative), float(margin), proportion("confidence_level", confidence_level))

    @property
    def tail(self) -> float:
        return (1 - self.confidence_level) / (2 if self.alternative == "two-sided" else 1)

    @property
    def null(self) -> float:
        return self.margin if self.alternative == "less" else -self.margin

    @property
    def of_equality(self) -> "Hypothesis":
        """What an overall test asks of each pair."""
        return Hypothesis("two-sided", 0.0, self.confidence_level)

    def test(
        self,
        names: tuple[str, str],
        gap: float,
        error: float,
        method: str,
        *,
        df: float | None = None,
    ) -> Difference:
        """Wald's test and its interval, which come from one standard error and so always agree."""
        statistic, p_value = wald_test(gap - self.null, error, self.alternative, df=df)
        half = -quantile(self.tail, df) * error
        low, high = gap - half, gap + half
        if math.isnan(p_value):  # an interval of no width would claim the certainty that the test refuses
            low = high = math.nan
        outcome = self.with_limits(self.difference(names, gap, statistic, p_value, method), low, high, error)
        return replace(outcome, degrees_of_freedom=df, reason=wald_reason(error) if math.isnan(p_value) else None)

    def combined(self, names: tuple[str, str], mover: Mover, error: float, reason: str | None = None) -> Difference:
        """The interval that combines the two estimates' own, and the test that inverts it.

        `reason` is given if the limits turn out to be NaN.
        """
        statistic, p_value = mover.test(self.null, self.alternative, self.tail)
        outcome = self.difference(names, mover.value, statistic, p_value, "mover")
        outcome = self.with_limits(outcome, *mover.limits(self.tail), error)
        return replace(outcome, reason=reason if math.isnan(p_value) else None)

    def of_mean(self, names: tuple[str, str], mean: SampledMean) -> Difference:
        """For a difference that is itself a mean over the rows."""
        statistic, df = mean.statistic(self.null), mean.degrees_of_freedom
        outcome = self.difference(
            names, mean.value, statistic, p_value_of(statistic, self.alternative, df), mean.method
        )
        outcome = self.with_limits(outcome, *mean.limits(self.tail), mean.standard_error)
        return replace(outcome, degrees_of_freedom=df, reason=mean.reason)

    def with_limits(self, outcome: Difference, low: float, high: float, error: float) -> Difference:
        """A one-sided interval is open at its other end."""
        return replace(
            outcome,
            low=-math.inf if self.alternative == "less" else low,
            high=math.inf if self.alternative == "greater" else high,
            standard_error=error,
        )

    def difference(
        self, names: tuple[str, str], gap: float, statistic: float, p_value: float, method: str
    ) -> Difference:
        """A test's outcome, without an interval."""
        return Difference(
            value=gap,
            low=math.nan,
            high=math.nan,
            standard_error=math.nan,
            confidence_level=self.confidence_level,
            method=method,
            first=names[0],
            second=names[1],
            statistic=statistic,
            p_value=p_value,
            adjusted_p_value=p_value,
            alternative=self.alternative,
            margin=self.margin,
        )


def no_worse_side(higher_is_better: bool) -> Alternative:
    return "greater" if higher_is_better else "less"


def with_holm(differences: Sequence[Difference]) -> tuple[Difference, ...]:
    adjusted = holm([pair.p_value for pair in differences])
    return tuple(replace(pair, adjusted_p_value=p) for pair, p in zip(differences, adjusted, strict=True))


def compare_independent(
    first: ROC,
    second: ROC,
    *,
    metric: str = "auc",
    fpr: float | Sequence[float] | None = None,
    tpr: float | Sequence[float] | None = None,
    scale: Scale | None = None,
    threshold: Threshold | None = None,
    method: Literal["delong"] | None = None,
    alternative: Alternative | None = None,
    margin: float = 0.0,
    confidence_level: float = 0.95,
) -> Difference:
    """Test the difference between two samples that share no case.

    For models that scored the same cases, use `compare`.

    Parameters
    ----------
    first, second : ROC
        The two samples' curves.
    metric : str, default "auc"
        Any metric of `compare` but "concordance". Or with `threshold` a proportion of `Confusion`, such as
        "sensitivity" or "npv". All but "auc" and "gini" combine the two samples' own intervals.
    fpr, tpr, scale
        As for `ROC.interval`.
    threshold : float or grade, optional
        For "net_benefit" or a proportion. It is the same for both samples.
    method : {"delong"}, optional
        By default DeLong's where both samples support it: Student's t with Welch's degrees of freedom. Elsewhere
        "mover", which combines the two AUCs' score intervals. "delong" is the first at any size.
    alternative, margin, confidence_level
        As for `compare`.

    Returns
    -------
    Difference
        First minus second.

    Raises
    ------
    InputError
        If either is no curve, or is a hull.

    References
    ----------
    DeLong, DeLong and Clarke-Pearson (1988).
    Zou and Donner (2008).

    Examples
    --------
    >>> from aurocs import roc_from_counts
    >>> old = roc_from_counts([1, 2, 3], positives=[20, 30, 50], negatives=[500, 300, 200])
    >>> new = roc_from_counts([1, 2, 3], positives=[35, 30, 35], negatives=[500, 300, 200])
    >>> round(compare_independent(old, new).p_value, 3)
    0.012
    """
    measure = checked_measure(metric, fpr=fpr, tpr=tpr, scale=scale, threshold=threshold)
    hypothesis = Hypothesis.checked(alternative, margin, confidence_level, no_worse_side(measure.higher_is_better))
    curves = require_curve("first", first), require_curve("second", second)
    if method is not None:
        one_of("method", method, ("delong",))
    names = "first", "second"
    if first.name != second.name:
        names = first.name or "first", second.name or "second"
    if isinstance(measure, CurveMetric) and measure.is_auc:
        return _of_independent_aucs(names, curves, measure, hypothesis, is_default=method is None)
    if method is not None:
        raise InputError(Keyword("method", method), " tests AUCs only. Leave it out.")
    one, other = (measured(curve, measure) for curve in curves)
    error = math.hypot(one.standard_error, other.standard_error)
    return hypothesis.combined(names, Mover(one.marginal, other.marginal), error, one.reason or other.reason)


def _of_independent_aucs(
    names: tuple[str, str], curves: Sequence[ROC], metric: CurveMetric, hypothesis: Hypothesis, *, is_default: bool
) -> Difference:
    samples = one, other = [curve.auc_variance for curve in curves]
    variances = [sample.variance for sample in samples]
    error = metric.factor * math.sqrt(sum(variances))
    if is_default and any(sample.is_small or sample.slack for sample in samples):
        mover = Mover(metric.rescaled_marginal(marginal(one)), metric.rescaled_marginal(marginal(other)))
        return hypothesis.combined(names, mover, error)
    df = welch_df(variances, [sample_size(curve.tally) for curve in curves])
    name = reported_method("delong", one.is_censored or other.is_censored)
    return hypothesis.test(names, metric.factor * (one.auc - other.auc), error, name, df=df)
