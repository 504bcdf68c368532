"""The ECB's generalised AUC, for estimates of loss given default and of credit conversion factors."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Literal, NamedTuple

import numpy as np

from aurocs._base.checks import number, one_of, proportion
from aurocs._base.errors import InputError, UndefinedROCError
from aurocs._base.messages import Keyword, Option
from aurocs._base.results import Estimate
from aurocs._base.table import Table, column_of
from aurocs._base.text import exact, listing
from aurocs._base.types import Array, ColumnLike, Ints, Missing, TableLike
from aurocs._inputs.arguments import RowOptions
from aurocs._inputs.column import Column
from aurocs._inputs.models import ScoreArgument
from aurocs._inputs.rows import CheckedRows, read_rows
from aurocs._inputs.sample import Design
from aurocs._inputs.scores import Scores
from aurocs._stats.areas.concordance import ordered_pairs
from aurocs._stats.tally.build import sum_by_cell
from aurocs._stats.uncertainty.auc_inference import AUCVariance, chosen_method, limits

Cut = Literal["segments", "pools"]

# Divided, not multiplied, so that each edge is the number that a file's "0.3" is read as.
_SEGMENT_EDGES = np.array([5, 10, 20, 30, 40, 50, 60, 70, 80, 90, 100]) / 100
_MOST_POOLS = 20
_LARGEST_LIKELY_SHARE = 2
_MOST_OUTLIERS = 0.25  # a realised CCF can be far above 1, but seldom is


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class GeneralisedAUC(Estimate):
    """An `Estimate` of the ECB's generalised AUC. `ecb_gauc` makes one, and `auc_change_test` takes it.

    Attributes
    ----------
    interval_method : {"influence", "score"}
        As for `aurocs.Concordance`. The variance is the ECB's with either.
    somers_d : float
        ``2 * value - 1``, over the pairs whose estimates lie in different rows of the table.
    variance : float
        The square of the standard error, which the ECB's report lists.
    cut : {"segments", "pools"}
        How the table was made.
    facilities, omitted : int
        Those in the table, and those that ``missing="omit"`` left out.
    """

    interval_method: str
    somers_d: float
    variance: float
    cut: Cut
    facilities: int
    omitted: int
    _table: Table

    def table(self) -> Table:
        """Give the contingency table that the ECB's report lists.

        Returns
        -------
        Table
            A row for each segment or pool, named in the column `estimate`, and a column of counts for each
            range of the realised values.
        """
        return self._table

    def to_dict(self) -> dict[str, Any]:
        """Give the result as plain Python values, at full precision.

        Returns
        -------
        dict
            Each attribute by its name, and under "table" the columns of `table`.
        """
        return {**super().to_dict(), "table": self._table.to_dict()}

    def __repr__(self) -> str:
        sizes = f"{self.facilities:,} facilities in {self.cut}"
        if self.omitted:
            sizes += f", {self.omitted:,} omitted"
        return f"<GeneralisedAUC {self._summary()}, SE {self.standard_error:.3g}, {sizes}>"


class _Facilities(NamedTuple):
    realised: Array
    estimates: Array
    counts: Ints
    omitted: int


class _Classes(NamedTuple):
    """Each facility's row or column of the table, and the names of all rows or columns."""

    codes: Ints
    names: list[Any]


@dataclass(slots=True)
class _Realised:
    values: ColumnLike | Column

    def arguments(self) -> dict[str, ColumnLike | Column]:
        return {"realised": self.values}

    def interpret(self, rows: CheckedRows) -> _Facilities:
        columns = [*rows.outcome_columns, *rows.score_columns]
        realised, estimates = (_floats(rows.kept(column)) for column in columns)
        counts = rows.design.cases(realised.size)
        return _Facilities(realised, estimates, counts, sum(rows.omitted(np.zeros(columns[0].values.size, bool))))


def ecb_gauc(
    realised: ColumnLike,
    estimates: ColumnLike,
    *,
    data: TableLike | None = None,
    cut: Cut | Iterable[float] | None = None,
    counts: ColumnLike | None = None,
    missing: Missing = "raise",
    confidence_level: float = 0.95,
) -> GeneralisedAUC:
    """Give the generalised AUC of an LGD or CCF model, as the ECB's validation report defines it.

    Both variables are cut into a table, and pairs that share a row of estimates are left out. So it is not
    `concordance`, which counts a tied estimate as half right and leaves out pairs with equal outcomes.

    Parameters
    ----------
    realised, estimates : list, array, series or tensor of shape (n,)
        Each facility's realised and estimated value, as shares: 0.45 for 45%.
    data, counts, missing
        As for `aurocs.roc`.
    cut : {"segments", "pools"} or list of float, optional
        "segments" cuts both variables at 0.05, 0.1, 0.2, ..., 1, and a value on an edge goes up. "pools" has a
        row for each distinct estimate and cuts the realised values at those estimates, where a value on an
        edge goes down. By default it is "pools" for up to 20 distinct estimates. List every pool's estimate
        if some pool has no facility in the sample.
    confidence_level : float, default 0.95

    Returns
    -------
    GeneralisedAUC

    Raises
    ------
    UndefinedROCError
        If all estimates fall in one row of the table.
    InputError
        If a column is not numeric or looks like percentages, there are over 20 pools, or an estimate is not among
        the listed pools.

    References
    ----------
    European Central Bank (2019).
    Somers (1962).

    Examples
    --------
    >>> ecb_gauc([0.0, 0.3, 0.1, 0.9], [0.2, 0.2, 0.6, 0.6], counts=[50, 30, 20, 60])
    <GeneralisedAUC 0.8281, 95% CI 0.7616 to 0.8947, SE 0.034, 160 facilities in pools>
    """
    confidence_level = proportion("confidence_level", confidence_level)
    models = [ScoreArgument(estimates, role="estimates")]
    facilities = read_rows(_Realised(realised), models, RowOptions(data=data, counts=counts, missing=missing))
    pools = _pools(cut, facilities.estimates)
    _require_shares(facilities, has_pools=pools is not None)
    if pools is None:
        rows, columns = _in_segments(facilities.estimates), _in_segments(facilities.realised)
    else:
        rows, columns = _in_pools(facilities.estimates, pools), _between_pools(facilities.realised, pools)
    shape = len(rows.names), len(columns.names)
    table = sum_by_cell(rows.codes * shape[1] + columns.codes, facilities.counts, math.prod(shape)).reshape(shape)
    sample = _gauc_of_table(table)
    low, high = limits(sample, confidence_level, None)
    return GeneralisedAUC(
        value=sample.auc,
        low=low,
        high=high,
        standard_error=math.sqrt(sample.variance),
        confidence_level=confidence_level,
        method="ecb",
        interval_method=chosen_method(sample, None) if sample.is_small else "influence",
        somers_d=2 * sample.auc - 1,
        variance=sample.variance,
        cut="segments" if pools is None else "pools",
        facilities=int(table.sum()),
        omitted=facilities.omitted,
        _table=Table(
            {"estimate": column_of(rows.names), **dict(zip(columns.names, table.T, strict=True))}, _keys=("estimate",)
        ),
    )


def _gauc_of_table(table: Ints) -> AUCVariance:
    """The concordance with the roles exchanged, so that the divisor is the pairs in different rows."""
    rows, columns = np.nonzero(table)
    if np.unique(rows).size < 2:
        raise UndefinedROCError(
            "There is no comparable pair, because the estimates do not fall in two or more segments or pools. "
            "Check that they are shares, such as 0.45 for 45%."
        )
    pairs = ordered_pairs(rows, Design(counts=table[rows, columns]))
    scored = pairs.scored_by(Scores(columns, "higher"))
    return AUCVariance(scored.concordance, scored.variance, *pairs.effective_sizes, overlap=pairs.overlap)


def _floats(column: Column) -> Array:
    column.require_numbers()
    return column.values if column.values.dtype.kind == "f" else column.values.astype(np.float64)


def _pools(cut: Cut | Iterable[float] | None, estimates: Array) -> Array | None:
    """The pools' estimates in rising order, or None for segments."""
    if cut is None or isinstance(cut, str):
        pools = np.unique(estimates)
        if cut is None and pools.size > _MOST_POOLS:
            return None
        if cut is not None and one_of("cut", cut, ("segments", "pools")) == "segments":
            return None
    elif isinstance(cut, Iterable):
        pools = np.unique(np.array([number("cut", pool) for pool in cut], estimates.dtype))
    else:
        raise InputError(Option("cut"), f' is {cut!r}. Give "segments", "pools", or a list of the pools\' estimates.')
    if pools.size > _MOST_POOLS:
        raise InputError(
            f"There are {pools.size:,} pools, and the ECB allows {_MOST_POOLS}. Use ", Keyword("cut", "segments"), "."
        )
    return pools


def _require_shares(facilities: _Facilities, *, has_pools: bool) -> None:
    """Pools give the same table in any unit that both columns share. The segments are cut on shares."""

    def too_large(values: Array) -> float:
        """Zeros do not count, since a cure is 0 in any unit."""
        counts = facilities.counts
        return float(counts[values > _LARGEST_LIKELY_SHARE].sum() / max(counts[values > 0].sum(), 1))

    estimates, realised = too_large(facilities.estimates), too_large(facilities.realised)
    if has_pools and estimates > 0.5 and realised > _MOST_OUTLIERS:
        return
    for name, share in (("estimates", estimates), ("realised values", realised)):
        if share > 0.5:
            raise InputError(
                f"Most {name} other than 0 are above {_LARGEST_LIKELY_SHARE}, like percentages. Divide them by 100."
            )


def _place(values: Array, edges: Array, side: Literal["left", "right"]) -> Ints:
    # In the narrower type, so that a float32 0.7 lies on the edge 0.7 and not under it.
    narrower = min(values.dtype, edges.dtype)
    return np.searchsorted(edges.astype(narrower), values.astype(narrower), side)


def _in_segments(values: Array) -> _Classes:
    edges = [exact(edge) for edge in _SEGMENT_EDGES]
    names = [f"< {edges[0]}", *(f"[{low}, {high})" for low, high in pairwise(edges)), f">= {edges[-1]}"]
    return _Classes(_place(values, _SEGMENT_EDGES, "right"), names)


def _in_pools(estimates: Array, pools: Array) -> _Classes:
    if (unlisted := np.setdiff1d(estimates, pools)).size:
        raise InputError(f"estimates holds {listing(unlisted)}, which ", Option("cut"), " lacks. List every pool.")
    return _Classes(_place(estimates, pools, "left"), _as_written(pools))


def _between_pools(realised: Array, pools: Array) -> _Classes:
    edges = [exact(edge) for edge in _as_written(pools)]
    names = [*(f"<= {edge}" for edge in edges[:1]), *(f"({low}, {high}]" for low, high in pairwise(edges))]
    return _Classes(_place(realised, pools, "left"), [*names, *(f"> {edge}" for edge in edges[-1:])])


def _as_written(pools: Array) -> list[float]:
    """Python floats with the digits of the pools' own type."""
    return [float(str(pool)) for pool in pools]
