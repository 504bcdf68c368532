"""The size of a study, or the width of the interval that it will give."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from aurocs._base.checks import exactly_one, number, one_of, proportion, refuse_given, whole
from aurocs._base.messages import Message, Option
from aurocs._base.results import Savable
from aurocs._base.text import level, rounded
from aurocs._stats.uncertainty.sample_size import auc_width, rate_width, smallest_size
from aurocs.power._class_sizes import describe_sizes, negatives_per_positive, round_up, to_recruit


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class AUCPrecision(Savable):
    """A study's size, and the width that its AUC's interval is expected to have.

    Attributes
    ----------
    positives, negatives : int
        The cases in each class.
    total : int
        The number to recruit. With `prevalence`, the fewest that are expected to hold both classes.
    prevalence : float or None
        The share of positives that is expected among those recruited.
    width : float
        The interval's width at that size, from end to end.
    confidence_level : float
        The interval's level.
    method : {"newcombe"}
        The interval's.
    """

    positives: int
    negatives: int
    total: int
    prevalence: float | None
    width: float
    confidence_level: float
    method: str = "newcombe"

    def __repr__(self) -> str:
        sizes = describe_sizes(self.positives, self.negatives, self.total, self.prevalence)
        return (
            f"<AUCPrecision {level(self.confidence_level)} CI {rounded(self.width)} wide with {sizes}, {self.method}>"
        )


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class RatePrecision(Savable):
    """A study's size, and the width that a rate's interval is expected to have.

    Attributes
    ----------
    size : int
        The cases in the rate's denominator, such as the positives for a sensitivity.
    total : int or None
        With `prevalence`, the number to recruit: the fewest that are expected to hold so many of that class.
    prevalence : float or None
        The share of positives that is expected among those recruited.
    among : {"positives", "negatives"} or None
        With `prevalence`, the class that the rate is of.
    width : float
        The interval's width at that size, from end to end.
    confidence_level : float
        The interval's level.
    method : {"wilson"}
        The interval's.
    """

    size: int
    total: int | None
    prevalence: float | None
    among: str | None
    width: float
    confidence_level: float
    method: str = "wilson"

    def __repr__(self) -> str:
        sizes = (
            f"{self.size:,} cases" if self.total is None else f"{self.size:,} {self.among}, {self.total:,} to recruit"
        )
        interval = f"{level(self.confidence_level)} CI {rounded(self.width)} wide"
        return f"<RatePrecision {interval} with {sizes}, {self.method}>"


def auc_precision(
    auc: float,
    *,
    width: float | None = None,
    positives: int | None = None,
    negatives: int | None = None,
    ratio: float | None = None,
    prevalence: float | None = None,
    confidence_level: float = 0.95,
) -> AUCPrecision:
    """Plan for Newcombe's interval of an AUC to be narrow enough.

    Classes with very different spreads can need more cases.

    Parameters
    ----------
    auc : float
        The AUC that you expect.
    width : float, optional
        The widest interval that will do, from end to end. The size is then solved for.
    positives : int, optional
        In place of `width`, the positives that you will have. The width is then solved for.
    negatives, ratio, prevalence
        As for `one_auc`.
    confidence_level : float, default 0.95
        The interval's level.

    Returns
    -------
    AUCPrecision
        Both classes' sizes, and the width that they reach.

    Raises
    ------
    InputError
        Unless exactly one of `width` and `positives` is given, or if no study could reach the width.

    References
    ----------
    Newcombe (2006).

    Examples
    --------
    >>> auc_precision(0.8, width=0.1).positives
    151
    """
    auc = proportion("auc", auc)
    confidence_level = proportion("confidence_level", confidence_level)
    per_positive = negatives_per_positive(positives, negatives, ratio, prevalence)
    exactly_one(width=width, positives=positives)

    def width_at(size: int) -> float:
        return auc_width(auc, size, per_positive * size, confidence_level)

    positives = _given_or_needed(positives, width, width_at)
    return AUCPrecision(
        positives=positives,
        negatives=round_up(per_positive * positives),
        total=to_recruit(positives, per_positive * positives, prevalence),
        prevalence=prevalence,
        width=width_at(positives),
        confidence_level=confidence_level,
    )


def rate_precision(
    rate: float,
    *,
    width: float | None = None,
    size: int | None = None,
    prevalence: float | None = None,
    among: Literal["positives", "negatives"] | None = None,
    confidence_level: float = 0.95,
) -> RatePrecision:
    """Plan for Wilson's interval of a rate, such as a sensitivity, to be narrow enough.

    Parameters
    ----------
    rate : float
        The rate that you expect, from 0 to 1.
    width : float, optional
        The widest interval that will do, from end to end. The size is then solved for.
    size : int, optional
        In place of `width`, the cases in the rate's denominator. The width is then solved for.
    prevalence : float, optional
        The positives' share of those who will be recruited, for the result's `total`.
    among : {"positives", "negatives"}, default "positives"
        With `prevalence`, whether the rate is a sensitivity or a specificity.
    confidence_level : float, default 0.95
        The interval's level.

    Returns
    -------
    RatePrecision
        The size, and the width that it reaches.

    Raises
    ------
    InputError
        Unless exactly one of `width` and `size` is given, or if no study could reach the width.

    References
    ----------
    Wilson (1927).

    Examples
    --------
    >>> rate_precision(0.9, width=0.1).size
    141
    """
    rate = number("rate", rate, 0, 1)
    confidence_level = proportion("confidence_level", confidence_level)
    if exactly_one(width=width, size=size) == "size":
        whole("size", size, 1)

    def width_at(cases: int) -> float:
        return rate_width(rate, cases, confidence_level)

    size = _given_or_needed(size, width, width_at)
    total = None
    if prevalence is None:
        refuse_given(Message("without ", Option("prevalence")), among=among)
    else:
        among = one_of("among", among or "positives", ("positives", "negatives"))
        classes = (size, 0) if among == "positives" else (0, size)
        total = to_recruit(*classes, number("prevalence", proportion("prevalence", prevalence), 1e-9))
    return RatePrecision(
        size=size,
        total=total,
        prevalence=prevalence,
        among=among,
        width=width_at(size),
        confidence_level=confidence_level,
    )


def _given_or_needed(size: int | None, width: float | None, width_at: Callable[[int], float]) -> int:
    if size is not None:
        return int(size)
    return smallest_size(width_at, proportion("width", width))
