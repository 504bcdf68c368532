"""The population stability index."""

from collections.abc import Mapping
from itertools import pairwise
from typing import Any, NamedTuple, Self

import numpy as np

from aurocs._analysis.curve.roc import ROC, named_tally_of, tally_of
from aurocs._base.checks import LIMITS, whole, within_limit
from aurocs._base.errors import InputError, warn
from aurocs._base.table import Table, as_html, column_of, records
from aurocs._base.text import exact, listing, plural, rounded
from aurocs._base.types import Array, ColumnLike, Missing
from aurocs._inputs.convert import to_column
from aurocs._inputs.gaps import find_gaps
from aurocs._inputs.keys import sorted_codes
from aurocs._inputs.masses import read_weights
from aurocs._inputs.outcomes.counted import read_complete
from aurocs._inputs.sample import require_rows
from aurocs._stats.decisions.backtests import binned, even_ends, stability_terms
from aurocs._stats.decisions.calibration import population_shares

_HIDDEN_SHIFT = 0.05


class _Numbers(NamedTuple):
    scores: Array  # distinct, from the highest down
    masses: Array


class PSI(float):
    """A population stability index: a float that also knows its bins."""

    __slots__ = ("_omitted", "_table")
    _table: Table
    _omitted: int

    def __new__(cls, table: Table, omitted: int) -> Self:
        index = super().__new__(cls, table["contribution"].sum())
        index._table = table
        index._omitted = omitted
        return index

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._table, self._omitted)

    @property
    def value(self) -> float:
        """The index as a plain float."""
        return float(self)

    @property
    def omitted(self) -> int:
        """The rows that ``missing="omit"`` left out of the two samples."""
        return self._omitted

    def table(self) -> Table:
        """Give each bin's part of the index.

        Returns
        -------
        Table
            Columns: `bin`, the `baseline` and `current` shares, and the bin's `contribution`.
        """
        return self._table

    def to_dict(self) -> dict[str, Any]:
        """Give the result as plain Python values, at full precision.

        Returns
        -------
        dict
            "value", "omitted", and under "bins" the rows of `table`.
        """
        return {"value": self.value, "omitted": self.omitted, "bins": records(self._table)}

    def __str__(self) -> str:
        return str(self.value)

    def __repr__(self) -> str:
        omitted = f", {self.omitted:,} omitted" if self.omitted else ""
        return f"<PSI {rounded(self.value)} over {self._table['bin'].size:,} bins{omitted}>"

    def _repr_html_(self) -> str:
        return as_html(repr(self)[1:-1], self._table)


def psi(baseline: ColumnLike | ROC, current: ColumnLike | ROC, *, bins: int = 10, missing: Missing = "raise") -> PSI:
    """How far the scores' distribution has moved from the baseline's.

    Parameters
    ----------
    baseline, current : column or ROC
        Each sample's scores, or its curve. Text grades are each their own bin.
    bins : int, default 10
        Numbers are cut where the baseline's gains table would be, from the highest down, with open outer bins.
    missing : {"raise", "omit"}, default "raise"
        Whether a missing score is an error, or is left out and counted.

    Returns
    -------
    PSI
        A float of 0 or more, with a `table` of its bins.

    Raises
    ------
    InputError
        If a sample is empty, is a curve that has pooled its scores, or holds text where the other holds numbers.

    Warns
    -----
    ROCWarning
        If a bin is empty in one sample. The index is then infinite, since no hidden constant is added.

    Examples
    --------
    >>> psi(range(100), range(20, 120), bins=4)
    <PSI 0.4394 over 4 bins>
    """
    whole("bins", bins, 2, LIMITS["bins"])
    before, omitted_before = _distribution(baseline, "baseline", missing)
    now, omitted_now = _distribution(current, "current", missing)
    omitted = omitted_before + omitted_now
    if isinstance(before, dict) and isinstance(now, dict):
        return _by_key(before, now, omitted)
    if isinstance(before, dict) or isinstance(now, dict):
        raise InputError("One sample holds grades and the other numbers. Give both on one scale.")
    edges, masses_before, masses_now = binned(before, now, even_ends(before.masses, bins))
    index = _index(_range_names(edges), masses_before, masses_now, omitted)
    if _may_hide_a_shift(index, before, now, bins):
        warn(
            f"The baseline's ties leave {plural(edges.size + 1, 'bin')}, which can hide a shift. "
            "For a bin for each value, give the scores as text, or use psi_from_counts."
        )
    return index


def _range_names(edges: Array) -> list[str]:
    if not edges.size:
        return ["all"]
    cuts = [exact(edge) for edge in edges]
    return [f">= {cuts[0]}", *(f"{low} to < {high}" for high, low in pairwise(cuts)), f"< {cuts[-1]}"]


def _may_hide_a_shift(index: PSI, before: _Numbers, now: _Numbers, bins: int) -> bool:
    """Heavy ties leave few bins, which can hide a large shift between the values that one of them joins."""
    bins_left = index.table()["bin"].size
    if bins_left == 1:
        return True
    if not bins_left < before.scores.size <= bins:
        return False
    _, masses_before, masses_now = binned(before, now, np.arange(1, before.scores.size + 1))
    _, _, terms = stability_terms(masses_before, masses_now)
    return bool(terms.sum() > index + _HIDDEN_SHIFT)


def psi_from_counts(baseline: ColumnLike | Mapping[Any, float], current: ColumnLike | Mapping[Any, float]) -> PSI:
    """The population stability index, from each bin's count or share.

    Parameters
    ----------
    baseline, current : column or mapping
        Two columns with the bins in one order, or two mappings by bin. A bin that one mapping lacks is empty there.

    Returns
    -------
    PSI
        A float of 0 or more, with a `table` of its bins.

    Raises
    ------
    InputError
        If a count is missing or negative, or a sample is empty.

    Warns
    -----
    ROCWarning
        If a bin is empty in one sample. The index is then infinite.

    Examples
    --------
    >>> round(psi_from_counts({"A": 50, "B": 50}, {"A": 25, "B": 75}), 4)
    0.2747
    """
    if isinstance(baseline, Mapping) and isinstance(current, Mapping):
        return _by_key(baseline, current, 0)
    before, now = map(read_weights, read_complete(None, baseline=baseline, current=current))
    return _index(list(range(1, before.size + 1)), before, now, 0)


def _distribution(sample: ColumnLike | ROC, role: str, missing: Missing) -> tuple[dict[Any, float] | _Numbers, int]:
    """The masses by grade or by number, and the omitted rows."""
    if isinstance(sample, ROC):
        return _of_curve(sample, role), sample.omitted
    column = to_column(sample, role)
    gaps = find_gaps([column], missing)
    kept = column if gaps is None else column.take(~gaps)
    require_rows(kept)
    omitted = column.values.size - kept.values.size
    if kept.levels is None:
        scores, counts = np.unique(kept.values, return_counts=True)
        return _Numbers(scores[::-1], counts[::-1]), omitted
    found, codes = sorted_codes(kept)
    return dict(zip(found, np.bincount(codes).tolist(), strict=True)), omitted


def _of_curve(curve: ROC, role: str) -> dict[Any, float] | _Numbers:
    tally = tally_of(curve) if curve.direction == "higher" else tally_of(curve).flipped()
    if tally.form != "exact":
        raise InputError(f"{role} is a {tally.form} curve, which has pooled its scores. Give the scores.")
    if tally.weighted or tally.set_prevalence is not None:
        masses = np.add(*population_shares(tally))
    else:
        masses = tally.positives.masses + tally.negatives.masses
    grades = named_tally_of(curve).grades
    if grades is None:
        return _Numbers(tally.scores, masses)
    return {grades[rank]: mass for rank, mass in zip(tally.scores[::-1], masses[::-1].tolist(), strict=True)}


def _by_key(baseline: Mapping[Any, float], current: Mapping[Any, float], omitted: int) -> PSI:
    keys = list({**baseline, **current})
    within_limit("bins", len(keys), "Give grades or numbers, not identifiers.")
    columns = read_complete(
        None, baseline=[baseline.get(key, 0) for key in keys], current=[current.get(key, 0) for key in keys]
    )
    return _index(keys, read_weights(columns[0]), read_weights(columns[1]), omitted)


def _index(names: list[Any], baseline: Array, current: Array, omitted: int) -> PSI:
    if not (baseline.any() and current.any()):
        raise InputError("A sample is empty, so it has no distribution. Give counts that add up to more than 0.")
    before, now, terms = stability_terms(baseline, current)
    if empty := [name for name, term in zip(names, terms, strict=True) if np.isinf(term)]:
        warn(f"The PSI is infinite, because one sample has nobody in the bin {listing(empty)}. Use fewer, wider bins.")
    columns = {"bin": column_of(names), "baseline": before, "current": now, "contribution": terms}
    return PSI(Table(columns, _keys=("bin",)), omitted)
