"""Decision curves (Vickers and Elkin 2006), their intervals, and the differences between two rules.

Net benefit is a mean over the rows: 1 for a flagged positive, minus the odds for a flagged negative. Under censoring
it is ``F (R - (1 - R) odds)``, from the share `F` of all rows that is flagged, and those rows' own risk `R`.
"""

from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from aurocs._base.results import lazy
from aurocs._base.types import Array, Flags, Floats
from aurocs._kernel.twin import range_sums
from aurocs._stats.areas.points import running
from aurocs._stats.tally.build import counted_rows, regrouped
from aurocs._stats.tally.censoring import NOT_FOLLOWED, Censoring
from aurocs._stats.tally.lookup import points_at
from aurocs._stats.tally.tally import Side, Tally
from aurocs._stats.tally.units import sum_of_products
from aurocs._stats.uncertainty.mean_intervals import SampledMean
from aurocs._stats.uncertainty.variance import Terms, needs_rows

# A rule's cells are those it flags and the rest. Two rules' are both, the first only, the second only and neither.
_FLAGGED = np.array([1.0, 0.0])
_FLAGGED_LESS_EVERYONE = _FLAGGED - 1
_FIRST_LESS_SECOND = np.array([0.0, 1.0, -1.0, 0.0])


def _values(flags: Floats, risk: float) -> Terms:
    return flags, -risk / (1 - risk) * flags


class _Censored(NamedTuple):
    """A net benefit under censoring."""

    value: float
    influence: Floats

    @classmethod
    def of(cls, censoring: Censoring, flagged: Flags, risk: float) -> "_Censored | None":
        own = censoring.within(flagged)
        if own is None:
            return None
        total = censoring.masses.sum()
        parts = own.weights() * own.masses * np.where(own.cases, 1, -risk / (1 - risk)) / total
        value = float(parts.sum())
        return cls(value, own.influence(parts) - own.unweighted_influence(censoring.masses * (value / total)))


def _censored_gap(kinds: Tally, values: Terms, first: _Censored | None, second: _Censored | None) -> SampledMean:
    if first is None or second is None:
        return SampledMean.undefined(NOT_FOLLOWED)
    influence = first.influence - second.influence
    return SampledMean.of(kinds, values, (first.value - second.value, sum_of_products(influence, influence)))


@dataclass(frozen=True, eq=False)
class DecisionCurve:
    """The rules that flag the scores at or above each of some risks."""

    tally: Tally
    risks: Floats

    def columns(self, confidence_level: float) -> dict[str, Any]:
        found = [self.benefit(index).interval(confidence_level) for index in range(self.risks.size)]
        return {
            "threshold": self.risks,
            "model": [each.value for each in found],
            "treat_all": self.treat_all(),
            "treat_none": np.zeros(self.risks.size),
            "low": [each.low for each in found],
            "high": [each.high for each in found],
            "method": [each.method for each in found],
            "reason": [each.reason or "" for each in found],
        }

    def treat_all(self) -> Floats:
        prevalence, rest = self.tally.class_shares
        return prevalence - rest * self.risks / (1 - self.risks)

    def values(self) -> Floats:
        """The net benefit at every risk, without the work of its interval."""
        if self._censoring is not None:
            return np.array([self.benefit(index).value for index in range(self.risks.size)])
        tpr, fpr = (np.array([side.masses[0] / side.total for side in sides]) for sides in self._split_sides)
        prevalence, rest = self.tally.class_shares
        benefits: Floats = prevalence * tpr - rest * fpr * self.risks / (1 - self.risks)
        return benefits

    def benefit(self, index: int, *, over_treating_all: bool = False) -> SampledMean:
        """The net benefit at one of the risks, which is also its gain over treating none."""
        risk, kinds = self.risks[index], self._two_cells(index)
        values = _values(_FLAGGED_LESS_EVERYONE if over_treating_all else _FLAGGED, risk)
        if self._censoring is None:
            return SampledMean.of(kinds, values)
        flags = self.all_flags(index)
        rules = flags, np.full(flags.size, over_treating_all)
        return _censored_gap(kinds, values, *(_Censored.of(self._censoring, rule, risk) for rule in rules))

    def supported_ranges(self, confidence_level: float) -> list[tuple[float, float]]:
        """Each run of the risks at which the intervals of the gains over treating none and all are both above 0."""

        def is_supported(index: int) -> bool:
            gains = (self.benefit(index, over_treating_all=rival) for rival in (False, True))
            return all(gain.is_shown_positive((1 - confidence_level) / 2) for gain in gains)

        runs = (list(run) for supported, run in groupby(range(self.risks.size), is_supported) if supported)
        return [(float(self.risks[run[0]]), float(self.risks[run[-1]])) for run in runs]

    @property
    def _censoring(self) -> Censoring | None:
        """None at a set prevalence too, where each class's scores are all that is left of the sample."""
        return self.tally.censoring if self.tally.set_prevalence is None else None

    @lazy
    def _points(self) -> Array:
        return points_at(self.tally, self.risks.tolist())

    @lazy
    def _everyone(self) -> tuple[Array, Array]:
        """Each row's cell among all the rows' scores, and how many of those cells each risk flags."""
        everyone = counted_rows(self.tally)
        assert everyone.rows is not None
        return everyone.rows.cells, points_at(everyone, self.risks.tolist())

    def flags(self, index: int) -> Flags:
        """Of the tally's rows, at one of the risks."""
        assert self.tally.rows is not None
        return np.asarray(self.tally.rows.cells < self._points[index])

    def all_flags(self, index: int) -> Flags:
        """Of the rows of unknown state too."""
        cells, points = self._everyone
        return np.asarray(cells < points[index])

    @lazy
    def _split_sides(self) -> list[list[Side]]:
        """For each risk, each class's flagged and unflagged sums."""

        starts, places = np.unique(np.append(0, self._points), return_inverse=True)

        def split(sums: Array) -> Array:
            between = range_sums(sums, starts)
            return np.column_stack([running(between), running(between[::-1])[::-1]])[places[1:]]

        def split_side(side: Side) -> list[Side]:
            squares = [None] * self.risks.size if side.squares is None else split(side.squares)
            return [replace(side, masses=m, squares=s) for m, s in zip(split(side.masses), squares, strict=True)]

        return [split_side(side) for side in self.tally.sides]

    def _two_cells(self, index: int) -> Tally:
        tally = self.tally
        rows = replace(tally.rows, cells=1 - self.flags(index)) if tally.rows and needs_rows(tally) else None
        positives, negatives = (side[index] for side in self._split_sides)
        return replace(tally, scores=_FLAGGED, positives=positives, negatives=negatives, rows=rows)


def net_benefit(tally: Tally, risk: float) -> SampledMean:
    return DecisionCurve(tally, np.array([risk])).benefit(0)


def paired_net_benefit(first: Tally, second: Tally, risk: float) -> SampledMean:
    """First minus second, for two scores of the same rows."""
    curves = [DecisionCurve(tally, np.array([risk])) for tally in (first, second)]
    kinds = regrouped(first, 2 * ~curves[0].flags(0) + ~curves[1].flags(0), 4)
    values = _values(_FIRST_LESS_SECOND, risk)
    if first.censoring is None:
        # The rule that chanced on the heavy rows is the one that looks better, so the other's look too light.
        return SampledMean.of(kinds, values, steady_weights=True)
    return _censored_gap(kinds, values, *(_Censored.of(first.censoring, curve.all_flags(0), risk) for curve in curves))
