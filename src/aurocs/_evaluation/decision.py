"""A threshold, how it was arrived at, and every rate of its confusion matrix."""

from dataclasses import dataclass
from typing import Any

from aurocs._analysis.curve.chosen_threshold import ChosenThreshold
from aurocs._analysis.curve.roc import ROC
from aurocs._analysis.thresholds.confusion import Confusion, OperatingPoint, priced
from aurocs._base.checks import proportion
from aurocs._base.choices import RateMethod
from aurocs._base.errors import InputError
from aurocs._base.messages import Option
from aurocs._base.results import ByRate, Estimate, Result, Savable, plain, write_up
from aurocs._base.table import Table, records
from aurocs._base.types import Threshold
from aurocs._stats.decisions.best_threshold import Goal


@dataclass(frozen=True, repr=False, eq=False)
class Accuracy(Savable):
    """The outcome of `accuracy`.

    Attributes
    ----------
    matrix : Confusion
        The four counts, at the prevalence that was set.
    rates : mapping of str to Estimate
        Each rate, with its interval.
    bayes : Table
        Bayes' rule, from the prior to the posteriors.
    confidence_level : float
        The level of the rates' intervals.
    """

    matrix: Confusion
    rates: ByRate[Estimate]
    bayes: Table
    confidence_level: float

    def to_dict(self) -> dict[str, Any]:
        """Give the counts and the rates as plain Python values, at full precision.

        Returns
        -------
        dict
            "tp", "fp", "fn", "tn", "set_prevalence", "confidence_level", the "rates" by name, and the rows of "bayes".
        """
        return {
            **{name: getattr(self.matrix, name) for name in ("tp", "fp", "fn", "tn")},
            "set_prevalence": self.matrix.set_prevalence,
            "confidence_level": self.confidence_level,
            "rates": self.rates.to_dict(),
            "bayes": records(self.bayes),
        }

    def __repr__(self) -> str:
        return write_up(self).to_text()


def accuracy(
    matrix: Confusion,
    *,
    prevalence: float | None = None,
    confidence_level: float = 0.95,
    method: RateMethod | None = None,
) -> Accuracy:
    """Give every rate of a confusion matrix with its interval, and Bayes' rule, as ``aurocs confusion`` does.

    Parameters
    ----------
    matrix : Confusion
        From four counts, from `confusion`, or from `ROC.at`. Counts that are not whole get no intervals.
    prevalence : float, optional
        The base rate where the test will be used, if not the sample's.
    confidence_level, method
        As for `Confusion.interval`.

    Returns
    -------
    Accuracy
        Which `save` writes as a document.

    Raises
    ------
    InputError
        If `matrix` is no `Confusion`, or an option is malformed.

    Examples
    --------
    >>> accuracy(Confusion(tp=90, fn=10, fp=50, tn=950)).rates["sensitivity"].value
    0.9
    """
    if not isinstance(matrix, Confusion):
        raise InputError(Option("matrix"), f" is a {type(matrix).__name__}. Give a Confusion.")
    level = proportion("confidence_level", confidence_level)
    if prevalence is not None:
        matrix = matrix.with_prevalence(prevalence)
    rates = {
        row.pop("rate"): Estimate(**{**row, "reason": row["reason"] or None}, confidence_level=level)
        for row in records(matrix.table(confidence_level=level, method=method))
    }
    return Accuracy(matrix, ByRate(rates), matrix.bayes(), level)


@dataclass(frozen=True, repr=False, eq=False)
class Decision(Result):
    """One score's threshold, and what it does.

    Attributes
    ----------
    point : OperatingPoint
        The threshold, with its rule and its confusion matrix.
    accuracy : Accuracy
        At the prevalence that was set.
    observed : Confusion
        The counts `tp`, `fp`, `fn` and `tn` as they were sampled, whatever prevalence was set.
    chosen_by : str
        "given", "guarantee", the criterion, or "matched" for a challenger at the champion's approval rate.
    bootstrap : ChosenThreshold or None
        The threshold's interval and its corrected rates, if they were asked for.
    """

    point: OperatingPoint
    accuracy: Accuracy
    observed: Confusion
    chosen_by: str
    bootstrap: ChosenThreshold | None = None

    def to_dict(self) -> dict[str, Any]:
        """Give the decision as plain Python values, at full precision.

        Returns
        -------
        dict
            The fields of `Accuracy.to_dict`, with the rule, its cost, "chosen_by" and the "observed" counts.
        """
        return {
            "rule": self.point.rule,
            "threshold": plain(self.point.threshold),
            "tied_thresholds": plain(self.point.tied_thresholds),
            "cost": self.point.cost,
            **self.accuracy.to_dict(),
            "chosen_by": self.chosen_by,
            "observed": {name: getattr(self.observed, name) for name in ("tp", "fp", "fn", "tn")},
        }

    def __repr__(self) -> str:
        return f"<Decision {self.point.rule}, {self.chosen_by}>"


def point_of(curve: ROC, threshold: Threshold | None, goal: Goal) -> tuple[OperatingPoint, str]:
    """The point at the threshold, or without one the best, and which of those it is."""
    if threshold is None:
        return curve.named.best(goal), goal.criterion
    point = curve.at(threshold)
    return priced(point, goal.cost_fp, goal.cost_fn) if goal.criterion == "cost" else point, "given"


def decision_at(
    point: OperatingPoint, chosen_by: str, sampled: ROC, confidence_level: float, method: RateMethod | None = None
) -> Decision:
    observed = point if point.set_prevalence is None else sampled.at(point.threshold)
    return Decision(point, accuracy(point, confidence_level=confidence_level, method=method), observed, chosen_by)
