"""Where a score lies in each class."""

from dataclasses import dataclass
from typing import Self

from aurocs._analysis.curve.roc import ROC
from aurocs._base.results import Result
from aurocs._base.thresholds import as_detection_limit
from aurocs._base.types import Threshold
from aurocs._stats.areas.quartiles import quartiles
from aurocs._stats.tally.tally import Side


@dataclass(frozen=True, eq=False)
class Quartiles(Result):
    """The scores of one class.

    Attributes
    ----------
    size : int
        Its cases, whatever their weights.
    lower, median, upper : float or grade
        The quartiles, interpolated as by NumPy and R. With grades, weights, censoring or detection limits, each is the
        lowest score that has its share of the class at or under it. One beyond a limit is its text, such as "<5".
    """

    size: int
    lower: Threshold
    median: Threshold
    upper: Threshold


@dataclass(frozen=True, eq=False)
class Distribution(Result):
    """A score's median and quartiles in each class.

    Attributes
    ----------
    positives, negatives : Quartiles
        The scores of that class.
    """

    positives: Quartiles
    negatives: Quartiles

    @classmethod
    def of(cls, curve: ROC) -> Self:
        grades, ends = curve.named.grades, sorted(curve.tally.scores[[0, -1]].tolist())
        # Nothing can be interpolated from a value that is known only to lie beyond a limit.
        is_measured = grades is None and not any(as_detection_limit(end, *ends) for end in ends)

        def of_class(side: Side) -> Quartiles:
            values = quartiles(curve.tally.scores, side.masses, interpolate=is_measured).tolist()
            if grades is not None:
                return Quartiles(side.cases, *(grades[int(rank)] for rank in values))
            return Quartiles(side.cases, *(as_detection_limit(value, *ends) or value for value in values))

        return cls(*map(of_class, curve.tally.sides))
