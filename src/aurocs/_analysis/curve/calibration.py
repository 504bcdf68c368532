"""How well predicted probabilities match the outcomes."""

from dataclasses import dataclass
from typing import Any, Literal

from aurocs._analysis.thresholds.named_tally import NamedTally
from aurocs._base.checks import one_of, proportion
from aurocs._base.results import Estimate, Result
from aurocs._base.table import Table, as_html
from aurocs._base.text import rounded
from aurocs._stats.decisions import calibration
from aurocs._stats.uncertainty.distributions import two_sided_z


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Calibration(Result):
    """The Brier score with its parts, and Cox's slope and intercept.

    Attributes
    ----------
    brier, miscalibration, discrimination, uncertainty : float
        The mean squared error, which is miscalibration less discrimination plus uncertainty.
    slope, slope_standard_error : float
        1 is ideal. Under 1, the probabilities are too extreme.
    intercept, intercept_standard_error : float
        With the slope held at 1. 0 is ideal. Above 0, the probabilities are too low.
    observed_to_expected : float
        The prevalence over the mean probability.
    reason : str or None
        Why the slope or the intercept is NaN.
    """

    brier: float
    miscalibration: float
    discrimination: float
    uncertainty: float
    slope: float
    slope_standard_error: float
    intercept: float
    intercept_standard_error: float
    observed_to_expected: float
    reason: str | None
    _reliability: Table

    def interval(self, coefficient: Literal["slope", "intercept"], *, confidence_level: float = 0.95) -> Estimate:
        """Give Wald's interval for the slope or the intercept.

        Parameters
        ----------
        coefficient : {"slope", "intercept"}
        confidence_level : float, default 0.95

        Returns
        -------
        Estimate
        """
        value = getattr(self, one_of("coefficient", coefficient, ("slope", "intercept")))
        error = getattr(self, f"{coefficient}_standard_error")
        half = two_sided_z(proportion("confidence_level", confidence_level)) * error
        return Estimate(
            value=value,
            low=value - half,
            high=value + half,
            standard_error=error,
            confidence_level=confidence_level,
            method="wald",
        )

    def table(self) -> Table:
        """Give the isotonic reliability curve: a row for each range of scores that share one observed rate.

        Returns
        -------
        Table
            Columns: `lowest`, `highest` and `predicted` (the mean) of the scores, the `observed` rate of
            positives, and the range's `share` of all cases.
        """
        return self._reliability

    def _summary(self) -> str:
        summary = f"Brier {rounded(self.brier)}, slope {rounded(self.slope)}, intercept {rounded(self.intercept)}"
        return f"{summary}. {self.reason}" if self.reason else summary

    def __repr__(self) -> str:
        return f"<Calibration {self._summary()}>"

    def _repr_html_(self) -> str:
        return as_html(self._summary(), self.table())


def calibrate(named: NamedTally) -> Calibration:
    named.require_probabilities("Calibration")
    slope, intercept, reason = calibration.slope_and_intercept(named.tally)
    reliability = calibration.reliability(named.tally)
    parts: dict[str, Any] = calibration.brier_parts(named.tally, reliability)
    return Calibration(
        **parts,
        slope=slope.value,
        slope_standard_error=slope.standard_error,
        intercept=intercept.value,
        intercept_standard_error=intercept.standard_error,
        reason=reason,
        _reliability=Table(dict(reliability)),
    )
