"""The population stability index."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from aurocs._analysis.curve.roc import ROC
from aurocs._base.checks import checked_floor
from aurocs._base.errors import InputError
from aurocs._base.messages import Keyword
from aurocs._base.table import Table, column_of
from aurocs._base.types import Array, ColumnLike, Missing
from aurocs._inputs.by_grade import are_keyed, by_key
from aurocs._inputs.masses import read_weights
from aurocs._inputs.outcomes.counted import read_complete
from aurocs._stats.decisions.binning import divergence
from aurocs.credit._binned import BinsLike, SumOverBins, checked_bins
from aurocs.credit._populations import (
    BaselineBins,
    Paired,
    Population,
    pair_by_key,
    population_of_column,
    population_of_curve,
)


class PSI(SumOverBins):
    """A population stability index: a float that also knows its bins.

    Its `table` has the columns `bin`, the `baseline` and `current` shares, the bin's `contribution`, and
    `one_sided`, which marks a bin that is empty in one of the samples.
    """

    __slots__ = ()


def psi(
    baseline: ColumnLike | ROC,
    current: ColumnLike | ROC,
    *,
    bins: BinsLike = 10,
    floor: float | None = None,
    missing: Missing = "raise",
) -> PSI:
    """Measure how far the scores' distribution has moved from the baseline's.

    Parameters
    ----------
    baseline, current : column or ROC
        Each sample's scores, or its curve, whose weights and counts then apply. Text grades are each a bin.
    bins : int or list of float, default 10
        How many bins of equal baseline share to cut numbers into. A value that alone holds more than that share
        is a bin of its own, and so is every value if the two samples have 25 at most. Or the edges of fixed
        bands, where a score on an edge lies in the band above it. The outer bins are open.
    floor : float, optional
        The share that a bin counts as in a sample that has nobody in it. By default that is half a case. With 0,
        such a bin makes the index infinite. Other shares stay as they are.
    missing : {"raise", "omit"}, default "raise"
        Whether a missing score is an error, or goes into one more bin, as do a curve's omitted rows that have a label.

    Returns
    -------
    PSI
        A float of 0 or more, with a `table` of its bins.

    Raises
    ------
    InputError
        If a sample is empty, is a curve that has pooled its scores, or holds text where the other holds numbers,
        or if edges are given for text.

    References
    ----------
    Siddiqi (2006).

    Examples
    --------
    >>> psi(range(100), range(20, 120), bins=4)
    <PSI 0.4394 over 4 bins>
    >>> psi([0] * 95 + [1] * 5, [0] * 80 + [1] * 20)
    <PSI 0.2337 over 2 bins>
    >>> psi([550, 620, 680, 710], [610, 640, 690, 720], bins=[600, 700]).table()
             bin  baseline  current  contribution  one_sided
          >= 700    0.2500   0.2500        0.0000         no
    600 to < 700    0.5000   0.7500        0.1014         no
           < 600    0.2500   0.0000        0.0866        yes
    """
    cutting = checked_bins(bins)
    floor = checked_floor(floor)
    before = _population(baseline, "baseline", missing)
    return psi_of(BaselineBins(before, cutting), _population(current, "current", missing), floor)


def _population(sample: ColumnLike | ROC, role: str, missing: Missing) -> Population:
    if isinstance(sample, ROC):
        return population_of_curve(sample, role)
    return population_of_column(sample, role, missing)


def psi_of(baseline: BaselineBins, current: Population, floor: float | None) -> PSI:
    return _index(baseline.pair(current), (baseline.population.cases, current.cases), floor)


def psi_value(baseline: BaselineBins, current: Population, floor: float | None) -> float:
    """`psi_of` without its table, whose bins take longer to name than to count."""
    paired, cases = baseline.pair(current), (baseline.population.cases, current.cases)
    return float(divergence(paired.baseline, paired.current, cases, floor).contributions.sum())


def psi_from_counts(
    baseline: ColumnLike | Mapping[Any, float], current: ColumnLike | Mapping[Any, float], *, floor: float | None = None
) -> PSI:
    """Give the population stability index, from each bin's count or share.

    Parameters
    ----------
    baseline, current : column, mapping or pandas Series
        Two columns with the bins in one order. Or two mappings or Series, such as two ``value_counts()``, which
        are matched by key. A bin that one of them lacks is empty there.
    floor
        As for `psi`.

    Returns
    -------
    PSI
        A float of 0 or more, with a `table` of its bins.

    Raises
    ------
    InputError
        If a count is missing or negative, or a sample is empty. Also if shares are given, one of them is 0, and
        there is no `floor`: half a case is then unknown.

    References
    ----------
    Siddiqi (2006).

    Examples
    --------
    >>> round(psi_from_counts({"A": 50, "B": 50}, {"B": 75, "A": 25}), 4)
    0.2747
    """
    floor = checked_floor(floor)
    if are_keyed([baseline, current]):
        paired = pair_by_key(by_key(baseline, "baseline"), by_key(current, "current"))
    else:
        before, now = map(read_weights, read_complete(None, baseline=baseline, current=current))
        paired = pair_by_key(dict(enumerate(before, 1)), dict(enumerate(now, 1)))
    if not (paired.baseline.any() and paired.current.any()):
        raise InputError("A sample is empty, so it has no distribution. Give counts that add up to more than 0.")
    if floor is None:
        _require_counts_where_empty(paired.baseline, paired.current)
        _require_counts_where_empty(paired.current, paired.baseline)
    return _index(paired, (sum(paired.baseline.tolist()), sum(paired.current.tolist())), floor)


def _require_counts_where_empty(masses: Array, others: Array) -> None:
    if ((masses == 0) & (others > 0)).any() and (masses != np.round(masses)).any():
        raise InputError(
            "A bin that is empty in one sample counts as half a case, but shares do not say how many cases there "
            "are. Give whole counts, or say with ",
            Keyword("floor"),
            " what share an empty bin counts as.",
        )


def _index(paired: Paired, cases: tuple[float, float], floor: float | None) -> PSI:
    shift = divergence(paired.baseline, paired.current, cases, floor)
    columns = {
        "bin": column_of(paired.names()),
        "baseline": shift.first_shares,
        "current": shift.second_shares,
        "contribution": shift.contributions,
        "one_sided": shift.is_one_sided,
    }
    return PSI(Table(columns, _keys=("bin",)), 0, floor)
