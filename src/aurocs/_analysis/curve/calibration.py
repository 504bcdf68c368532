"""How well predicted probabilities match the outcomes."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, get_args

import numpy as np
from numpy.typing import ArrayLike

from aurocs._analysis.curve.tables import ranges_of
from aurocs._analysis.thresholds.named_tally import NamedTally
from aurocs._base.checks import LIMITS, number, one_of, proportion, rates_given, whole
from aurocs._base.choices import CalibrationMeasure, CalibrationTest
from aurocs._base.errors import InputError
from aurocs._base.messages import Keyword, Option
from aurocs._base.results import Estimate, HypothesisTest, Trackable
from aurocs._base.table import Table, as_html
from aurocs._base.text import rounded
from aurocs._base.types import Ints
from aurocs._stats.decisions import calibration, calibration_inference
from aurocs._stats.decisions.smooth_calibration import smooth_curve
from aurocs._stats.tally.lost_clusters import require_known_clusters
from aurocs._stats.tally.tally import Tally


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Calibration(Trackable):
    """The Brier score with its parts, and Cox's slope and intercept. `ROC.calibration` makes one.

    Attributes
    ----------
    brier, miscalibration, discrimination, uncertainty : float
        The Brier score, or mean squared error, and its parts. It is miscalibration less discrimination plus
        uncertainty.
    slope, slope_standard_error : float
        The calibration slope. 1 is ideal, and under 1 the probabilities are too extreme.
    intercept, intercept_standard_error : float
        The calibration intercept, with the slope held at 1. 0 is ideal, and above 0 the probabilities are too low.
    observed_to_expected : float
        The prevalence over the mean probability. Under censoring, the Kaplan-Meier or Aalen-Johansen risk over
        the mean probability of all the rows.
    reason : str or None
        Why the slope or the intercept is NaN.
    clip : float or None
        How near to 0 or 1 a probability was allowed to be in the logistic fits.
    """

    tracked = ("brier", "slope", "intercept", "observed_to_expected")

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
    clip: float | None
    _coefficients: dict[str, calibration.Coefficient]
    _ratio: calibration_inference.ObservedToExpected
    _reliability: Table
    _named: NamedTally

    @property
    def expected(self) -> float:
        return self._ratio.expected

    def interval(self, coefficient: CalibrationMeasure, *, confidence_level: float = 0.95) -> Estimate:
        """Give the confidence interval of one measure.

        Parameters
        ----------
        coefficient : {"slope", "intercept", "brier", "observed_to_expected"}
        confidence_level : float, default 0.95

        Returns
        -------
        Estimate
            By a method that holds for this sample, which it names.
        """
        require_known_clusters(self._named.tally)
        name = one_of("coefficient", coefficient, get_args(CalibrationMeasure))
        level = proportion("confidence_level", confidence_level)
        if name == "brier":
            return calibration_inference.brier(self._named.tally, self.brier).interval(level)
        if name == "observed_to_expected":
            return calibration_inference.observed_to_expected_interval(self._ratio, level)
        return calibration_inference.coefficient_interval(self._coefficients[name], level, self.reason)

    def test(
        self, method: CalibrationTest = "spiegelhalter", *, bins: int | Iterable[float] | None = None
    ) -> HypothesisTest:
        """Test that the probabilities are right. A small p-value means that they are not.

        Parameters
        ----------
        method : {"spiegelhalter", "hosmer_lemeshow"}, default "spiegelhalter"
            The second has a degree of freedom for each bin, as suits rows that did not fit the model.
        bins : int or list of float, optional
            For "hosmer_lemeshow", as in `ROC.gains`. By default tenths, joined until each expects a case of each
            class.

        Returns
        -------
        HypothesisTest
            NaN, with a `reason`, where the data cannot support it.

        Raises
        ------
        InputError
            For "hosmer_lemeshow", if there are weights or clusters, or the prevalence was set.

        References
        ----------
        Spiegelhalter (1986).
        Hosmer and Lemeshow (1980).
        """
        require_known_clusters(self._named.tally)
        if one_of("method", method, get_args(CalibrationTest)) == "hosmer_lemeshow":
            ends = None if bins is None else _ends(self._named, bins)
            return calibration_inference.hosmer_lemeshow(self._named.tally, ends)
        if bins is not None:
            raise InputError(
                "Spiegelhalter's test has no bins. Leave out ",
                Keyword("bins"),
                ", or pass ",
                Keyword("method", "hosmer_lemeshow"),
                ".",
            )
        return calibration_inference.spiegelhalter(self._named.tally)

    def table(self, *, bins: int | Iterable[float] | None = None, confidence_level: float | None = None) -> Table:
        """List the observed rate against the predicted one by ranges of scores, from the lowest up.

        Parameters
        ----------
        bins : int or list of float, optional
            As in `ROC.gains`, but an empty bin has no row, and under censoring a number of bins is counted from
            the lowest score up. By default the ranges are the steps of the isotonic regression,
            which are fitted to the outcomes and so have no intervals.
        confidence_level : float, optional
            With `bins`, by default 0.95.

        Returns
        -------
        Table
            Columns: `lowest`, `highest` and `predicted` (the mean) of the scores, the `observed` rate of
            positives, and the range's `share` of all cases. With `bins`, also its `rows` and `positives`,
            the observed rate's limits `low` and `high`, their `method`, and a `reason` where they are NaN.
            Under censoring a bin holds its real rows, `positives` and `censored` count those who had the event or
            left before the horizon, and `observed` is the Kaplan-Meier or Aalen-Johansen risk of those rows alone.

        References
        ----------
        Dimitriadis, Gneiting and Jordan (2021).
        Brown, Cai and DasGupta (2001).
        """
        if bins is None:
            if confidence_level is not None:
                raise InputError("The isotonic steps have no intervals. Pass ", Keyword("bins"), " too.")
            return self._reliability
        level = proportion("confidence_level", 0.95 if confidence_level is None else confidence_level)
        counted = self._named.counted()
        if counted.tally is not self._named.tally and not isinstance(bins, Iterable):
            ends = calibration_inference.quantile_ends(counted.tally, whole("bins", bins, 1, LIMITS["bins"]))
        else:
            ends = _ends(counted, bins)
        return Table(calibration_inference.binned(self._named.tally, counted.tally, ends, level))

    def smooth(self, *, predicted: ArrayLike | None = None, confidence_level: float = 0.95) -> Table:
        """Give the smooth calibration curve and its pointwise band.

        It is a logistic fit on a restricted cubic spline of the score's logit, with four knots.

        Parameters
        ----------
        predicted : list of float, optional
            The probabilities to read it at. By default about 200 over the scores' range.
        confidence_level : float, default 0.95

        Returns
        -------
        Table
            Columns: `predicted`, the fitted `observed` rate, its limits `low` and `high`, their `method`, and a
            `reason` if they are NaN, as when a class is too small for a band.

        Raises
        ------
        InputError
            If a probability is 0 or 1 and there is no `clip`, or the fit has no maximum, as when the
            score separates the classes.

        References
        ----------
        Harrell (2015).
        """
        at = None if predicted is None else np.atleast_1d(rates_given("predicted", predicted))
        level = proportion("confidence_level", confidence_level)
        fit = smooth_curve(self._named.tally, self.clip, level, at)
        notes = {"method": fit.method, "reason": fit.reason or ""}
        return Table(fit._asdict() | {name: np.full(fit.low.size, text, object) for name, text in notes.items()})

    def _summary(self) -> str:
        summary = f"Brier {rounded(self.brier)}, slope {rounded(self.slope)}, intercept {rounded(self.intercept)}"
        return f"{summary}. {self.reason}" if self.reason else summary

    def __repr__(self) -> str:
        return f"<Calibration {self._summary()}>"

    def _repr_html_(self) -> str:
        return as_html(self._summary(), self.table())


def _ends(named: NamedTally, bins: int | Iterable[float]) -> Ints:
    return np.unique(ranges_of(named, bins).ends)


def calibrate(named: NamedTally, hull: Callable[[], Tally], clip: float | None) -> Calibration:
    named.require_probabilities("Calibration")
    if clip is not None and not 0 < number("clip", clip) < 0.5:
        raise InputError(Option("clip"), f" is {clip}. Give a number above 0 and under 0.5, such as 0.001.")
    slope, intercept, reason = calibration.slope_and_intercept(named.tally, clip)
    reliability = calibration.by_range(named.tally, hull())  # the steps of the isotonic regression
    ratio = calibration_inference.ObservedToExpected(named.tally, calibration.expected_risk(named.tally))
    measures: dict[str, Any] = calibration.brier_parts(named.tally, reliability)
    return Calibration(
        **measures,
        slope=slope.value,
        slope_standard_error=slope.standard_error,
        intercept=intercept.value,
        intercept_standard_error=intercept.standard_error,
        observed_to_expected=ratio.value,
        reason=reason,
        clip=clip,
        _coefficients={"slope": slope, "intercept": intercept},
        _ratio=ratio,
        _reliability=Table(dict(reliability)),
        _named=named,
    )
