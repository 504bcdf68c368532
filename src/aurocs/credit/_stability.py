"""The population stability index."""

from collections.abc import Mapping
from itertools import pairwise
from typing import Any, NoReturn, Self

import numpy as np

from aurocs._analysis.curve.roc import ROC, named_tally_of, tally_of
from aurocs._base.checks import LIMITS, whole, within_limit
from aurocs._base.errors import InputError, warn
from aurocs._base.table import Table, as_html, column_of, records
from aurocs._base.text import exact, listing, plural, rounded
from aurocs._base.types import Array, ColumnLike, Missing
from aurocs._inputs.column import Column
from aurocs._inputs.convert import to_column
from aurocs._inputs.counted import read_complete
from aurocs._inputs.gaps import find_gaps
from aurocs._inputs.keys import sorted_codes
from aurocs._inputs.masses import read_weights
from aurocs._inputs.sample import require_rows
from aurocs._stats.decisions.backtests import binned, even_ends, stability_terms
from aurocs._stats.decisions.calibration import population_shares

_HIDDEN_SHIFT = 0.05
_Scores = tuple[Array, Array]  # the distinct scores from the highest down, and their masses


class PSI(float):
    """A population stability index: a float that also knows its bins.

    Attributes
    ----------
    value : float
    omitted : int
        The rows that ``missing="omit"`` left out of the two samples.
    """

    _table: Table
    omitted: int

    def __new__(cls, table: Table, omitted: int) -> Self:
        index = super().__new__(cls, table["contribution"].sum())
        index.__dict__.update(_table=table, omitted=omitted)
        return index

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._table, self.omitted)

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError(f"cannot assign to {name!r}")

    @property
    def value(self) -> float:
        return float(self)

    def table(self) -> Table:
        """Columns: `bin`, the `baseline` and `current` shares, and the bin's `contribution`."""
        return self._table

    def to_dict(self) -> dict[str, Any]:
        """The value, the omitted rows, and under "bins" the rows of `table`."""
        return {"value": self.value, "omitted": self.omitted, "bins": records(self._table)}

    def __str__(self) -> str:
        return str(self.value)

    def __repr__(self) -> str:
        omitted = f", {self.omitted:,} omitted" * (self.omitted > 0)
        return f"<PSI {rounded(self.value)} over {self._table['bin'].size:,} bins{omitted}>"

    def _repr_html_(self) -> str:
        return as_html(repr(self)[1:-1], self._table)


def psi(baseline: ColumnLike | ROC, current: ColumnLike | ROC, *, bins: int = 10, missing: Missing = "raise") -> PSI:
    """How far the scores' distribution has moved from the baseline's.

    Each sample is a column of scores, or a curve. Numbers are cut where the baseline's gains table would
    be, from the highest down, with open outer bins. Text grades are each their own bin.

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
    (before, lost), (now, also_lost) = (
        _distribution(baseline, "baseline", missing),
        _distribution(current, "current", missing),
    )
    if isinstance(before, dict) and isinstance(now, dict):
        return _by_key(before, now, lost + also_lost)
    if isinstance(before, dict) or isinstance(now, dict):
        raise InputError("One sample holds grades and the other numbers. Give both on one scale.")
    edges, *masses = binned(before, now, even_ends(before[1], bins))
    cuts = [exact(edge) for edge in edges]
    names = (
        [f">= {cuts[0]}", *(f"{low} to < {high}" for high, low in pairwise(cuts)), f"< {cuts[-1]}"] if cuts else ["all"]
    )
    index = _index(names, masses[0], masses[1], lost + also_lost)
    # Heavy ties leave few bins, which can hide a large shift between the values that one of them joins.
    if len(names) < before[0].size <= bins or not cuts:
        each_alone = stability_terms(*binned(before, now, np.arange(1, before[0].size + 1))[1:])[2].sum()
        if not cuts or each_alone > index + _HIDDEN_SHIFT:
            warn(
                f"The baseline's ties leave {plural(len(names), 'bin')}, which can hide a shift. "
                "For a bin for each value, give the scores as text, or use psi_from_counts."
            )
    return index


def psi_from_counts(baseline: ColumnLike | Mapping[Any, float], current: ColumnLike | Mapping[Any, float]) -> PSI:
    """The index from each bin's count or share: two columns in one order, or two mappings by bin.

    Examples
    --------
    >>> round(psi_from_counts({"A": 50, "B": 50}, {"A": 25, "B": 75}), 4)
    0.2747
    """
    if isinstance(baseline, Mapping) and isinstance(current, Mapping):
        return _by_key(baseline, current, 0)
    before, now = map(read_weights, read_complete(None, baseline=baseline, current=current))
    return _index(list(range(1, before.size + 1)), before, now, 0)


def _distribution(sample: ColumnLike | ROC, role: str, missing: Missing) -> tuple[dict[Any, float] | _Scores, int]:
    if isinstance(sample, ROC):
        tally = tally_of(sample) if sample.direction == "higher" else tally_of(sample).flipped()
        if tally.form != "exact":
            raise InputError(f"{role} is a {tally.form} curve, which has pooled its scores. Give the scores.")
        is_counted = not tally.weighted and tally.set_prevalence is None
        masses = tally.positives.masses + tally.negatives.masses if is_counted else np.add(*population_shares(tally))
        if (grades := named_tally_of(sample).grades) is None:
            return (tally.scores, masses), sample.omitted
        return {
            grades[rank]: mass for rank, mass in zip(tally.scores[::-1], masses[::-1].tolist(), strict=True)
        }, sample.omitted
    column = to_column(sample, role)
    gaps = find_gaps([column], missing)
    kept: Column = column if gaps is None else column.take(~gaps)
    require_rows(kept)
    omitted = column.values.size - kept.values.size
    if kept.levels is None:
        scores, counts = np.unique(kept.values, return_counts=True)
        return (scores[::-1], counts[::-1]), omitted
    found, codes = sorted_codes(kept)
    return dict(zip(found, np.bincount(codes).tolist(), strict=True)), omitted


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
    return PSI(Table({"bin": column_of(names), "baseline": before, "current": now, "contribution": terms}), omitted)
