"""The difference between two curves' values, and its test."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from aurocs._analysis.curve.roc import ROC, auc_variance_of, require_curve, tally_of
from aurocs._base.checks import alternative_hypothesis, number, proportion
from aurocs._base.errors import InputError, warn
from aurocs._base.messages import Keyword
from aurocs._base.results import Estimate
from aurocs._base.text import printable
from aurocs._base.types import Alternative
from aurocs._stats.uncertainty.auc_inference import reported_method
from aurocs._stats.uncertainty.differences import holm, welch_df
from aurocs._stats.uncertainty.distributions import quantile, wald_test
from aurocs._stats.uncertainty.variance import sample_size, warn_if_few_clusters


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Difference(Estimate):
    """An `Estimate` of the first curve's value minus the second's, with its test.

    Under a one-sided `alternative` the interval is one-sided too, and its other limit is infinite.

    Attributes
    ----------
    first, second : str
        The curves' names.
    statistic, p_value : float
    adjusted_p_value : float
        Holm's adjustment for all the pairs of the comparison.
    alternative : {"two-sided", "greater", "less"}
    margin : float
    degrees_of_freedom : float or None
        For independent samples, whose statistic is Student's t.
    """

    first: str
    second: str
    statistic: float
    p_value: float
    adjusted_p_value: float
    alternative: str
    margin: float
    degrees_of_freedom: float | None = None

    def __repr__(self) -> str:
        test = f"p {self.p_value:.3g}, {self.alternative}"
        if self.margin > 0:
            test += f", margin {self.margin:g}"
        pair = f"{printable(self.first)} - {printable(self.second)}"
        return f"<Difference {pair}: {self._summary()}, {test}, {self.method}>"


@dataclass(frozen=True)
class Hypothesis:
    """What is asked of a difference."""

    alternative: Alternative
    margin: float
    confidence_level: float

    @classmethod
    def checked(cls, alternative: Alternative, margin: float, confidence_level: float) -> Self:
        if number("margin", margin, 0, 1) and alternative_hypothesis(alternative) == "two-sided":
            raise InputError(
                "A margin needs a one-sided test. For non-inferiority, pass ", Keyword("alternative", "greater"), "."
            )
        return cls(alternative_hypothesis(alternative), float(margin), proportion("confidence_level", confidence_level))

    @property
    def tail(self) -> float:
        return (1 - self.confidence_level) / (2 if self.alternative == "two-sided" else 1)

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
        shifted = gap - self.margin if self.alternative == "less" else gap + self.margin
        statistic, p_value = wald_test(shifted, error, self.alternative, df=df)
        half = -quantile(self.tail, df) * error
        low, high = gap - half, gap + half
        if math.isnan(p_value):  # an interval of no width would claim the certainty that the test refuses
            low = high = math.nan
        return replace(
            self.difference(names, gap, statistic, p_value, method),
            low=-math.inf if self.alternative == "less" else low,
            high=math.inf if self.alternative == "greater" else high,
            standard_error=error,
            degrees_of_freedom=df,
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


def with_holm(differences: Sequence[Difference]) -> tuple[Difference, ...]:
    adjusted = holm([pair.p_value for pair in differences])
    return tuple(replace(pair, adjusted_p_value=p) for pair, p in zip(differences, adjusted, strict=True))


def compare_independent(
    first: ROC,
    second: ROC,
    *,
    alternative: Alternative = "two-sided",
    margin: float = 0.0,
    confidence_level: float = 0.95,
) -> Difference:
    """Test the difference between the AUCs of two samples that share no case.

    For models that scored the same cases, use `compare`.

    Parameters
    ----------
    first, second : ROC
        The two samples' curves.
    alternative, margin, confidence_level
        As for `compare`.

    Returns
    -------
    Difference
        First minus second, tested by Student's t with Welch's degrees of freedom.

    Raises
    ------
    InputError
        If either is no curve, or is a hull.

    Warns
    -----
    ROCWarning
        If an AUC's sample variance is 0, or there are few clusters.

    References
    ----------
    DeLong, DeLong and Clarke-Pearson (1988).

    Examples
    --------
    >>> from aurocs import roc_from_counts
    >>> old = roc_from_counts([1, 2, 3], positives=[20, 30, 50], negatives=[500, 300, 200])
    >>> new = roc_from_counts([1, 2, 3], positives=[35, 30, 35], negatives=[500, 300, 200])
    >>> round(compare_independent(old, new).p_value, 3)
    0.012
    """
    hypothesis = Hypothesis.checked(alternative, margin, confidence_level)
    curves = require_curve("first", first), require_curve("second", second)
    for curve in curves:
        warn_if_few_clusters(tally_of(curve))
    variances = [auc_variance_of(curve).variance for curve in curves]
    df = welch_df(variances, [sample_size(tally_of(curve)) for curve in curves])
    names = "first", "second"
    if first.name != second.name:
        names = first.name or "first", second.name or "second"
    if sum(variances) > 0 and 0 in variances:
        warn("One AUC's sample variance is 0, as under perfect separation, so the test overstates the certainty.")
    method = reported_method("delong", any(tally_of(curve).censoring is not None for curve in curves))
    return hypothesis.test(names, first.auc - second.auc, math.sqrt(sum(variances)), method, df=df)
