"""Defaults and PDs by rating grade."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from aurocs._base.checks import number, one_of, proportion, within_limit
from aurocs._base.errors import InputError
from aurocs._base.messages import Message
from aurocs._base.results import Named
from aurocs._base.table import Table, as_html, column_of
from aurocs._base.text import listing, rounded
from aurocs._base.types import Array, ColumnLike, Direction, Floats, Missing
from aurocs._inputs.column import factorize
from aurocs._inputs.frames import ColumnReader
from aurocs._inputs.labels import mark_positives
from aurocs._inputs.masses import read_probabilities
from aurocs._inputs.sample import RowSelection, require_rows
from aurocs._inputs.scores import rankable
from aurocs._stats.tally.build import sum_by_cell
from aurocs._stats.tally.rates import divide
from aurocs._stats.uncertainty.rate_intervals import METHODS, proportion_limits
from aurocs.credit._backtests import backtest_grades


@dataclass(frozen=True, repr=False, eq=False)
class GradeTable(Table):
    """A `Table` with a row for each grade, the safest first.

    Columns: `grade`, `obligors`, `defaults`, `observed_rate` with its limits `low` and `high`, `pd`, the
    Jeffreys test's `p_value`, and `monotone`, which is False where the observed rate is under that of
    the last safer grade with obligors.

    Attributes
    ----------
    portfolio : mapping of str to number
        The columns from `obligors` to `p_value` for all grades together, and the `omitted` rows.
    """

    portfolio: Named[float]

    def _summary(self) -> str:
        return "Portfolio: " + ", ".join(f"{name} {rounded(value)}" for name, value in self.portfolio.items())

    def __repr__(self) -> str:
        return f"{super().__repr__()}\n{self._summary()}"

    def _repr_html_(self) -> str:
        return as_html(self._summary(), Table(self._columns))


def grade_table(
    labels: ColumnLike,
    grades: ColumnLike,
    *,
    pd: ColumnLike | Mapping[Any, float] = None,
    data: Any = None,
    positive: Any = None,
    direction: Direction = "higher",
    order: Iterable[Any] | None = None,
    counts: ColumnLike = None,
    missing: Missing = "raise",
    confidence_level: float = 0.95,
    method: str = "wilson",
) -> GradeTable:
    """Tabulate each grade's defaults, and test its PD against them.

    `pd` maps each grade to its PD, or is a column of each obligor's PD, which is averaged by grade.
    Without it, `pd` and `p_value` are NaN. `method` is "wilson" or "clopper_pearson". The other
    arguments are those of `roc`, with the grades as the scores.

    Examples
    --------
    >>> table = grade_table([0, 1, 0, 1], ["A", "A", "B", "B"], counts=[98, 2, 90, 10],
    ...                     order=["A", "B"], pd={"A": 0.02, "B": 0.05})
    >>> table["p_value"].round(3).tolist()
    [0.452, 0.018]
    """
    level, method = proportion("confidence_level", confidence_level), one_of("method", method, METHODS)
    reader = ColumnReader(data)
    label_column, grade_column = reader.read(labels, "labels"), reader.read(grades, "grades")
    pd_column = None if isinstance(pd, Mapping) else reader.optional(pd, "pd")
    require_rows(label_column)
    selection = RowSelection(reader, None, counts, None, missing)
    flags = mark_positives(label_column, positive)
    scores = rankable(selection.column(grade_column), direction, order)
    found, codes = factorize(scores.values) if scores.grades is None else (column_of(scores.grades), scores.values)
    within_limit("bins", found.size, "Give rating grades, or use ROC.gains for a continuous score.")
    if direction == "lower":
        found, codes = found[::-1], found.size - 1 - codes
    cases = np.ones(codes.size, np.int64) if selection.design.counts is None else selection.design.counts
    obligors, defaults = (sum_by_cell(codes, part, found.size) for part in (cases, cases * selection.rows(flags)))
    if pd_column is None:
        pds = _mapped(pd, found.tolist(), obligors)
    else:
        pds = divide(np.bincount(codes, cases * selection.rows(read_probabilities(pd_column)), found.size), obligors)
    test = backtest_grades(obligors, defaults, pds)
    whole = {
        name: column.item()
        for name, column in _rates(obligors.sum(keepdims=True), defaults.sum(keepdims=True), level, method).items()
    }
    whole |= {
        "pd": test.portfolio_pd,
        "p_value": test.portfolio_p_value,
        "omitted": sum(selection.omitted(label_column, flags)),
    }
    columns = {"grade": found, **_rates(obligors, defaults, level, method), "pd": pds, "p_value": test.p_value}
    return GradeTable(columns | {"monotone": _monotone(columns["observed_rate"])}, Named(whole))


def _mapped(pd: Mapping[Any, float] | None, grades: list[Any], obligors: Array) -> Floats:
    if pd is None:
        return np.full(len(grades), np.nan)
    if lacking := [grade for grade, size in zip(grades, obligors, strict=True) if size and grade not in pd]:
        raise InputError(f"pd lacks the grades {listing(lacking)}. Give a PD for each grade that has obligors.")
    return np.array(
        [number(Message(f"The PD of {grade!r}"), pd[grade], 0, 1) if grade in pd else np.nan for grade in grades]
    )


def _rates(obligors: Array, defaults: Array, confidence_level: float, method: str) -> dict[str, Array]:
    observed = divide(defaults, obligors)
    limits = [
        proportion_limits(rate, size, confidence_level, method) if size else (math.nan, math.nan)
        for rate, size in zip(observed.tolist(), obligors.tolist(), strict=True)
    ]
    low, high = np.reshape(limits, (-1, 2)).T
    return {"obligors": obligors, "defaults": defaults, "observed_rate": observed, "low": low, "high": high}


def _monotone(rates: Floats) -> Array:
    flags, held = np.ones(rates.size, bool), np.flatnonzero(~np.isnan(rates))
    flags[held[1:]] = np.diff(rates[held]) >= 0
    return flags
