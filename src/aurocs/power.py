"""Planning a study. Each function solves for whichever of the size and the power, or width, is left out."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from aurocs._base.checks import alternative_hypothesis, exactly_one, number, proportion, whole
from aurocs._base.errors import InputError
from aurocs._base.messages import Message, Option, Phrase
from aurocs._base.results import Result
from aurocs._base.text import level, percent, rounded
from aurocs._base.types import Alternative
from aurocs._stats.uncertainty import sample_size
from aurocs._stats.uncertainty.sample_size import Effect

__all__ = ["AUCPrecision", "Power", "RatePrecision", "auc_precision", "one_auc", "rate_precision", "two_aucs"]


@dataclass(frozen=True, kw_only=True, repr=False)
class Power(Result):
    """A study's size and its power.

    Attributes
    ----------
    positives, negatives : int
        Each rounded up.
    exact_positives, exact_negatives : float
        Before rounding, as other tools print them.
    power, alpha : float
    alternative, method : str
    """

    positives: int
    negatives: int
    exact_positives: float
    exact_negatives: float
    power: float
    alpha: float
    alternative: str
    method: str

    def __repr__(self) -> str:
        sizes = f"{self.positives:,} positives and {self.negatives:,} negatives"
        return f"<Power {percent(self.power)} with {sizes}, alpha {self.alpha:g}, {self.alternative}, {self.method}>"


@dataclass(frozen=True, kw_only=True, repr=False)
class AUCPrecision(Result):
    """A study's size, and the whole width that its AUC's interval is expected to have.

    Attributes
    ----------
    positives, negatives : int
    width, confidence_level : float
    """

    positives: int
    negatives: int
    width: float
    confidence_level: float

    def __repr__(self) -> str:
        sizes = f"{self.positives:,} positives and {self.negatives:,} negatives"
        return f"<AUCPrecision {level(self.confidence_level)} CI {rounded(self.width)} wide with {sizes}>"


@dataclass(frozen=True, kw_only=True, repr=False)
class RatePrecision(Result):
    """The cases under a rate's line, such as the positives for TPR, and the whole width of its interval.

    Attributes
    ----------
    size : int
    width, confidence_level : float
    """

    size: int
    width: float
    confidence_level: float

    def __repr__(self) -> str:
        return f"<RatePrecision {level(self.confidence_level)} CI {rounded(self.width)} wide with {self.size:,} cases>"


def one_auc(
    auc: float,
    *,
    power: float | None = None,
    positives: int | None = None,
    negatives: int | None = None,
    ratio: float | None = None,
    alpha: float = 0.05,
    alternative: Alternative = "two-sided",
) -> Power:
    """Plan to show that an AUC differs from one half (Obuchowski, Lieber and Wians 2004).

    Parameters
    ----------
    auc : float
        The AUC that you expect.
    power, positives
        Give one, and the other is solved for.
    negatives, ratio : optional
        With `positives`, the number of negatives; or the negatives for each positive, by default 1.
    alpha : float
    alternative : {"two-sided", "greater", "less"}

    Examples
    --------
    >>> one_auc(0.73, power=0.95, ratio=1.7)
    <Power 95.0% with 30 positives and 51 negatives, alpha 0.05, two-sided, obuchowski>
    """
    ratio = _ratio(positives, negatives, ratio)
    effect = sample_size.against_chance(proportion("auc", auc), ratio)
    return _solve(effect, power, positives, ratio, alpha, alternative, "obuchowski")


def two_aucs(
    reference: float,
    challenger: float,
    *,
    correlation: float = 0.0,
    power: float | None = None,
    positives: int | None = None,
    negatives: int | None = None,
    ratio: float | None = None,
    alpha: float = 0.05,
    alternative: Alternative = "two-sided",
) -> Power:
    """Plan to show that a challenger's AUC differs from a reference's (Hanley and McNeil 1982).

    `correlation` is that of the two estimates when both models score the same cases. At 0 the samples
    are independent, and the sizes are each sample's. "greater" means that the challenger is better.
    The other arguments are those of `one_auc`.

    Examples
    --------
    >>> two_aucs(0.80, 0.85, correlation=0.5, power=0.8, ratio=4).positives
    238
    """
    if number("correlation", correlation, -1, 1) == 1:
        raise InputError(Option("correlation"), " is 1, which two different models cannot have. Give less.")
    ratio = _ratio(positives, negatives, ratio)
    aucs = proportion("reference", reference), proportion(Message(Phrase("challenger", "challenger")), challenger)
    effect = sample_size.against_reference(*aucs, correlation, ratio)
    return _solve(effect, power, positives, ratio, alpha, alternative, "hanley_mcneil")


def auc_precision(
    auc: float,
    *,
    width: float | None = None,
    positives: int | None = None,
    negatives: int | None = None,
    ratio: float | None = None,
    confidence_level: float = 0.95,
) -> AUCPrecision:
    """Plan for Newcombe's interval of an AUC to be at most `width` wide, from end to end.

    Classes with very different spreads can need more. The other arguments are those of `one_auc`.

    Examples
    --------
    >>> auc_precision(0.8, width=0.1).positives
    151
    """
    auc, confidence_level = proportion("auc", auc), proportion("confidence_level", confidence_level)
    per_positive = _ratio(positives, negatives, ratio)
    exactly_one(width=width, positives=positives)
    size, reached = _fit(lambda m: sample_size.auc_width(auc, m, per_positive * m, confidence_level), width, positives)
    return AUCPrecision(
        positives=size, negatives=_round_up(per_positive * size), width=reached, confidence_level=confidence_level
    )


def rate_precision(
    rate: float, *, width: float | None = None, size: int | None = None, confidence_level: float = 0.95
) -> RatePrecision:
    """Plan for Wilson's interval of a rate, such as a sensitivity, to be at most `width` wide.

    Examples
    --------
    >>> rate_precision(0.9, width=0.1).size
    141
    """
    rate, confidence_level = number("rate", rate, 0, 1), proportion("confidence_level", confidence_level)
    if exactly_one(width=width, size=size) == "size":
        whole("size", size, 1)
    size, reached = _fit(lambda cases: sample_size.rate_width(rate, cases, confidence_level), width, size)
    return RatePrecision(size=size, width=reached, confidence_level=confidence_level)


def _ratio(positives: int | None, negatives: int | None, ratio: float | None) -> float:
    if positives is not None:
        whole("positives", positives, 1)
    if negatives is None:
        return 1.0 if ratio is None else number("ratio", ratio, 1e-9, 1e9)
    if positives is None or ratio is not None:
        raise InputError(
            Option("negatives"),
            " goes with ",
            Option("positives"),
            ", in place of ",
            Option("ratio"),
            ". To solve for the size, give ",
            Option("ratio"),
            ".",
        )
    return whole("negatives", negatives, 1) / positives


def _round_up(size: float) -> int:
    return math.ceil(size * (1 - 1e-14))  # 1.1 * 10 must not become 12


def _fit(width_at: Callable[[int], float], width: float | None, size: int | None) -> tuple[int, float]:
    size = sample_size.smallest_size(width_at, proportion("width", width)) if size is None else int(size)
    return size, width_at(size)


def _solve(
    effect: Effect,
    power: float | None,
    positives: int | None,
    ratio: float,
    alpha: float,
    alternative: Alternative,
    method: str,
) -> Power:
    tail = proportion("alpha", alpha) / (2 if alternative_hypothesis(alternative) == "two-sided" else 1)
    if effect.gap == 0:
        raise InputError("The two AUCs are equal, so no study can tell them apart. Give the difference that matters.")
    if alternative == ("less" if effect.gap > 0 else "greater"):
        raise InputError(
            Option("alternative"), f" is {alternative!r}, but the expected AUC lies on the other side. Swap one."
        )
    exactly_one(power=power, positives=positives)
    size = effect.positives(proportion("power", power), tail) if positives is None else float(positives)
    return Power(
        positives=_round_up(size),
        negatives=_round_up(ratio * size),
        exact_positives=size,
        exact_negatives=ratio * size,
        power=effect.power(size, tail) if power is None else float(power),
        alpha=float(alpha),
        alternative=alternative,
        method=method,
    )
