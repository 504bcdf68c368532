"""Tests of today's outcomes against what was promised at development."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from aurocs._analysis.curve.roc import ROC, auc_variance_of, require_curve
from aurocs._base.checks import number
from aurocs._base.errors import InputError
from aurocs._base.results import HypothesisTest, Result, read_only
from aurocs._base.types import Array, ColumnLike
from aurocs._inputs.counted import read_complete
from aurocs._inputs.masses import read_counts, read_probabilities
from aurocs._stats.areas.pairs import dot
from aurocs._stats.decisions.backtests import auc_drop, jeffreys
from aurocs._stats.tally.rates import divide


def auc_change_test(curve: ROC, *, initial_auc: float) -> HypothesisTest:
    """The ECB's test of the current AUC against the initial one. A small p-value means deterioration.

    The statistic is ``(initial_auc - curve.auc)`` over DeLong's standard error. The initial AUC counts as
    a constant. For the supervisory test, build the curve on the rating grades.

    Examples
    --------
    >>> from aurocs import roc_from_counts
    >>> current = roc_from_counts([1, 2, 3], positives=[20, 30, 50], negatives=[500, 300, 200])
    >>> auc_change_test(current, initial_auc=0.75)
    <HypothesisTest statistic 2.1096, p 0.0174, less, ecb>
    """
    statistic, p_value = auc_drop(
        auc_variance_of(require_curve("curve", curve)), number("initial_auc", initial_auc, 0, 1)
    )
    return HypothesisTest(statistic=statistic, p_value=p_value, alternative="less", method="ecb")


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class JeffreysTest(Result):
    """The outcome of `jeffreys_test`. A small p-value means that the PD is too low.

    Attributes
    ----------
    p_value : float or array
        For each grade. NaN for one with no obligors.
    portfolio_pd, portfolio_p_value : float
        The mean PD over all obligors, and its test against all defaults.
    """

    _p_values: Array
    portfolio_pd: float
    portfolio_p_value: float

    @property
    def p_value(self) -> Any:
        return read_only(self._p_values) if self._p_values.ndim else float(self._p_values)

    def to_dict(self) -> dict[str, Any]:
        """The result as plain Python values."""
        return {"p_value": self._p_values.tolist(), **super().to_dict()}

    def __repr__(self) -> str:
        each = np.array2string(self._p_values, formatter={"float_kind": "{:.3g}".format}, separator=", ")
        return f"<JeffreysTest p {each}, portfolio p {self.portfolio_p_value:.3g}>"


def jeffreys_test(*, obligors: ColumnLike, defaults: ColumnLike, pd: ColumnLike, data: Any = None) -> JeffreysTest:
    """Test each grade's probability of default against its defaults, which are taken as independent.

    Give numbers for one grade, or columns with a row for each.

    Examples
    --------
    >>> jeffreys_test(obligors=[400, 120], defaults=[55, 0], pd=[0.1, 0.004])
    <JeffreysTest p [0.00818, 0.674], portfolio p 0.0112>
    """
    given = {"obligors": obligors, "defaults": defaults, "pd": pd}
    is_one = data is None and all(np.isscalar(value) for value in given.values())
    sizes, events, chances = read_complete(
        data, **({name: [value] for name, value in given.items()} if is_one else given)
    )
    obligors, defaults = read_counts(sizes), read_counts(events)
    if (excess := defaults > obligors).any():
        raise InputError(f"defaults is above obligors in {events.first(excess)}. Count defaulters among the obligors.")
    return backtest_grades(obligors, defaults, read_probabilities(chances), () if is_one else (-1,))


def backtest_grades(obligors: Array, defaults: Array, pd: Array, shape: tuple[int, ...] = (-1,)) -> JeffreysTest:
    mean = divide(dot(obligors, np.where(obligors > 0, pd, 0)), obligors.sum())
    return JeffreysTest(
        _p_values=jeffreys(obligors, defaults, pd).reshape(shape),
        portfolio_pd=float(mean),
        portfolio_p_value=float(jeffreys(obligors.sum(), defaults.sum(), mean)),
    )
