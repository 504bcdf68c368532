"""The size or the power of a test of AUCs."""

from dataclasses import dataclass
from typing import NamedTuple

from aurocs._base.checks import alternative_hypothesis, exactly_one, number, proportion
from aurocs._base.errors import InputError
from aurocs._base.messages import Message, Option, Phrase
from aurocs._base.results import Savable
from aurocs._base.text import percent
from aurocs._base.types import Alternative
from aurocs._stats.uncertainty.sample_size import Effect, against_chance, against_reference
from aurocs.power._class_sizes import describe_sizes, negatives_per_positive, round_up, to_recruit

_CHALLENGER = Message(Phrase("challenger", "challenger"))


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Power(Savable):
    """A study's size and its power.

    Attributes
    ----------
    positives, negatives : int
        The cases in each class, each rounded up.
    exact_positives, exact_negatives : float
        The same before rounding, as other tools print them.
    total : int
        The number to recruit. With `prevalence`, the fewest that are expected to hold both classes.
    prevalence : float or None
        The share of positives that is expected among those recruited.
    power : float
        The chance that the test rejects, if the AUCs are as expected.
    alpha : float
        The test's level.
    alternative : {"two-sided", "greater", "less"}
        The side or sides on which the test rejects.
    method : {"obuchowski", "hanley_mcneil"}
        Whose variance was used.
    auc, reference : float
        The AUC that is expected, and the one that it is tested against.
    correlation : float or None
        The correlation between two models' AUCs.
    """

    positives: int
    negatives: int
    exact_positives: float
    exact_negatives: float
    total: int
    prevalence: float | None
    power: float
    alpha: float
    alternative: str
    method: str
    auc: float
    reference: float
    correlation: float | None

    def __repr__(self) -> str:
        sizes = describe_sizes(self.positives, self.negatives, self.total, self.prevalence)
        return f"<Power {percent(self.power)} with {sizes}, alpha {self.alpha:g}, {self.alternative}, {self.method}>"


class _Question(NamedTuple):
    auc: float
    reference: float
    correlation: float | None
    method: str
    prevalence: float | None


def one_auc(
    auc: float,
    *,
    power: float | None = None,
    positives: int | None = None,
    negatives: int | None = None,
    ratio: float | None = None,
    prevalence: float | None = None,
    alpha: float = 0.05,
    alternative: Alternative = "two-sided",
) -> Power:
    """Plan to show that an AUC differs from one half.

    Parameters
    ----------
    auc : float
        The AUC that you expect.
    power : float, optional
        The power that you want. The size is then solved for.
    positives : int, optional
        In place of `power`, the positives that you will have. The power is then solved for.
    negatives : int, optional
        With `positives`, and in place of `ratio`, the negatives that you will have.
    ratio : float, optional
        The negatives for each positive. By default 1.
    prevalence : float, optional
        The positives' share of those who will be recruited, for the result's `total`. Without `ratio` or `negatives`
        it sets the ratio too, as in a consecutive series.
    alpha : float, default 0.05
        The test's level.
    alternative : {"two-sided", "greater", "less"}, default "two-sided"
        The side of one half on which the AUC is to be shown.

    Returns
    -------
    Power
        Both classes' sizes and the power, whichever was given.

    Raises
    ------
    InputError
        Unless exactly one of `power` and `positives` is given, or if `auc` is one half, or on the other side of it
        than `alternative` says.

    References
    ----------
    Obuchowski, Lieber and Wians (2004).

    Examples
    --------
    >>> one_auc(0.73, power=0.95, ratio=1.7)
    <Power 95.0% with 30 positives and 51 negatives, alpha 0.05, two-sided, obuchowski>
    """
    ratio = negatives_per_positive(positives, negatives, ratio, prevalence)
    question = _Question(proportion("auc", auc), 0.5, None, "obuchowski", prevalence)
    return _solve(against_chance(question.auc, ratio), power, positives, ratio, alpha, alternative, question)


def two_aucs(
    reference: float,
    challenger: float,
    *,
    correlation: float = 0.0,
    power: float | None = None,
    positives: int | None = None,
    negatives: int | None = None,
    ratio: float | None = None,
    prevalence: float | None = None,
    alpha: float = 0.05,
    alternative: Alternative = "two-sided",
) -> Power:
    """Plan to show that a challenger's AUC differs from a reference's.

    Parameters
    ----------
    reference, challenger : float
        The AUCs that you expect.
    correlation : float, default 0
        That of the two estimates, when both models score the same cases. At 0 the samples are independent, and
        the sizes are each sample's.
    power, positives, negatives, ratio, prevalence, alpha
        As for `one_auc`.
    alternative : {"two-sided", "greater", "less"}, default "two-sided"
        "greater" means that the challenger is better.

    Returns
    -------
    Power
        Both classes' sizes and the power, whichever was given.

    Raises
    ------
    InputError
        Unless exactly one of `power` and `positives` is given, or if `correlation` is 1, or if the AUCs are equal
        or in the other order than `alternative` says.

    References
    ----------
    Hanley and McNeil (1982).

    Examples
    --------
    >>> two_aucs(0.80, 0.85, correlation=0.5, power=0.8, ratio=4).positives
    238
    """
    if number("correlation", correlation, -1, 1) == 1:
        raise InputError(Option("correlation"), " is 1, which two different models cannot have. Give less.")
    ratio = negatives_per_positive(positives, negatives, ratio, prevalence)
    reference = proportion("reference", reference)
    challenger = proportion(_CHALLENGER, challenger)
    effect = against_reference(reference, challenger, correlation, ratio)
    question = _Question(challenger, reference, float(correlation), "hanley_mcneil", prevalence)
    return _solve(effect, power, positives, ratio, alpha, alternative, question)


def _solve(
    effect: Effect,
    power: float | None,
    positives: int | None,
    ratio: float,
    alpha: float,
    alternative: Alternative,
    question: _Question,
) -> Power:
    tail = proportion("alpha", alpha)
    if alternative_hypothesis(alternative) == "two-sided":
        tail /= 2
    if effect.gap == 0:
        raise InputError("The two AUCs are equal, so no study can tell them apart. Give the difference that matters.")
    wrong_side = "less" if effect.gap > 0 else "greater"
    if alternative == wrong_side:
        raise InputError(
            Option("alternative"), f" is {alternative!r}, but the expected AUC lies on the other side. Swap one."
        )
    exactly_one(power=power, positives=positives)
    if positives is None:
        power = proportion("power", power)
        size = effect.positives(power, tail)
    else:
        size = float(positives)
        power = effect.power(size, tail)
    return Power(
        positives=round_up(size),
        negatives=round_up(ratio * size),
        total=to_recruit(size, ratio * size, question.prevalence),
        exact_positives=size,
        exact_negatives=ratio * size,
        power=power,
        alpha=float(alpha),
        alternative=alternative,
        **question._asdict(),
    )
