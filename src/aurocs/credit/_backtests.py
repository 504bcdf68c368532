"""Tests of today's outcomes against what was promised at development."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from aurocs._analysis.curve.roc import ROC, require_curve
from aurocs._base.checks import number
from aurocs._base.errors import InputError
from aurocs._base.results import HypothesisTest, Result, read_only
from aurocs._base.text import listing
from aurocs._base.types import Array, ColumnLike, TableLike
from aurocs._inputs.by_grade import are_keyed, by_key
from aurocs._inputs.masses import read_counts, read_probabilities
from aurocs._inputs.outcomes.counted import read_complete
from aurocs._stats.areas.pairs import dot
from aurocs._stats.decisions.backtests import auc_drop, jeffreys
from aurocs._stats.tally.rates import divide
from aurocs._stats.uncertainty.auc_inference import AUCVariance
from aurocs._stats.uncertainty.distributions import wald_reason
from aurocs.credit._gauc import GeneralisedAUC
from aurocs.credit._pds import pds_of_grades

_ByGrade: TypeAlias = ColumnLike | Mapping[Any, float] | float


def auc_change_test(curve: ROC | GeneralisedAUC, *, initial_auc: float) -> HypothesisTest:
    """The ECB's test of the current AUC against the initial one. A small p-value means deterioration.

    The statistic is ``initial_auc - curve.auc`` over DeLong's standard error.

    Parameters
    ----------
    curve : ROC or GeneralisedAUC
        The current sample's. For the supervisory test, build it on the rating grades.
        For an LGD or CCF model, give the result of `ecb_gauc`.
    initial_auc : float
        The AUC at the model's initial validation, which counts as a constant.

    Returns
    -------
    HypothesisTest
        One-sided, with a normal statistic. It is NaN, with a `reason`, if the AUC has no sample variance.

    Raises
    ------
    InputError
        If `curve` is not a curve, or `initial_auc` is not from 0 to 1.

    References
    ----------
    European Central Bank (2019).
    DeLong, DeLong and Clarke-Pearson (1988).

    Examples
    --------
    >>> from aurocs import roc_from_counts
    >>> current = roc_from_counts([1, 2, 3], positives=[20, 30, 50], negatives=[500, 300, 200])
    >>> auc_change_test(current, initial_auc=0.75)
    <HypothesisTest statistic 2.1096, p 0.0174, less, ecb>
    """
    if isinstance(curve, GeneralisedAUC):
        current = AUCVariance(curve.value, curve.variance, curve.facilities, curve.facilities)
    else:
        current = require_curve("curve", curve).auc_variance
    statistic, p_value = auc_drop(current, number("initial_auc", initial_auc, 0, 1))
    reason = wald_reason(math.sqrt(current.variance)) if math.isnan(p_value) else None
    return HypothesisTest(statistic=statistic, p_value=p_value, alternative="less", method="ecb", reason=reason)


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
        """Each grade's p-value: a float for one grade that was given as numbers, or else an array."""
        return read_only(self._p_values) if self._p_values.ndim else float(self._p_values)

    def to_dict(self) -> dict[str, Any]:
        """Give the result as plain Python values, at full precision.

        Returns
        -------
        dict
            Each attribute by its name.
        """
        return {"p_value": self._p_values.tolist(), **super().to_dict()}

    def __repr__(self) -> str:
        each = np.array2string(self._p_values, formatter={"float_kind": "{:.3g}".format}, separator=", ")
        return f"<JeffreysTest p {each}, portfolio p {self.portfolio_p_value:.3g}>"


def jeffreys_test(
    *, obligors: _ByGrade, defaults: _ByGrade, pd: _ByGrade, data: TableLike | None = None
) -> JeffreysTest:
    """Test each grade's probability of default against its defaults, which are taken as independent.

    Parameters
    ----------
    obligors, defaults : int, column, mapping or pandas Series
        The obligors at the start of the period, and how many of them defaulted. Give numbers for one grade, or
        columns with a row for each. Three mappings or Series are matched by grade, in the order of `obligors`.
    pd : float, column, mapping or pandas Series
        The probability of default that was promised.
    data : dataframe or dict, optional
        With it, the columns may be given by name.

    Returns
    -------
    JeffreysTest
        A p-value for each grade and one for the portfolio. A small one means that the PD is too low.

    Raises
    ------
    InputError
        If a value is missing, a count is not whole, a PD is not from 0 to 1, or there are more defaults than
        obligors.

    References
    ----------
    European Central Bank (2019).
    Brown, Cai and DasGupta (2001).

    Examples
    --------
    >>> jeffreys_test(obligors=[400, 120], defaults=[55, 0], pd=[0.1, 0.004])
    <JeffreysTest p [0.00818, 0.674], portfolio p 0.0112>
    """
    given: dict[str, Any] = {"obligors": obligors, "defaults": defaults, "pd": pd}
    is_one_grade = data is None and all(map(np.isscalar, given.values()))
    if is_one_grade:
        given = {name: [value] for name, value in given.items()}
    elif are_keyed(given.values()):
        given = _by_grade(by_key(obligors, "obligors"), by_key(defaults, "defaults"), by_key(pd, "pd"))
    obligor_column, default_column, pd_column = read_complete(data, **given)
    sizes = read_counts(obligor_column)
    events = read_counts(default_column)
    if (excess := events > sizes).any():
        where = default_column.first(excess)
        raise InputError(f"defaults is above obligors in {where}. Count defaulters among the obligors.")
    pds = read_probabilities(pd_column)
    if is_one_grade:
        return backtest_grades(sizes.reshape(()), events.reshape(()), pds.reshape(()))
    return backtest_grades(sizes, events, pds)


def _by_grade(obligors: Mapping[Any, int], defaults: Mapping[Any, int], pd: Mapping[Any, float]) -> dict[str, Any]:
    """In the order of `obligors`. A count of the defaulters leaves out the grades that have none."""
    if unknown := [grade for grade in defaults if grade not in obligors]:
        raise InputError(f"defaults has the grades {listing(unknown)}, which obligors lacks. Count them there too.")
    grades = list(obligors)
    sizes = [obligors[grade] for grade in grades]
    return {
        "obligors": sizes,
        "defaults": [defaults.get(grade, 0) for grade in grades],
        "pd": np.nan_to_num(pds_of_grades(pd, grades, sizes)),
    }


def backtest_grades(obligors: Array, defaults: Array, pd: Array) -> JeffreysTest:
    pd_where_held = np.where(obligors > 0, pd, 0)  # an empty grade's PD may be NaN
    mean_pd = divide(dot(obligors.ravel(), pd_where_held.ravel()), obligors.sum())
    return JeffreysTest(
        _p_values=jeffreys(obligors, defaults, pd),
        portfolio_pd=float(mean_pd),
        portfolio_p_value=float(jeffreys(obligors.sum(), defaults.sum(), mean_pd)),
    )
