"""A sample's scores without its outcomes, and two such samples in the same bins."""

import math
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from aurocs._analysis.curve.roc import ROC, named_tally_of, tally_of
from aurocs._base.checks import within_limit
from aurocs._base.errors import InputError
from aurocs._base.results import lazy
from aurocs._base.types import Array, ColumnLike, Direction, Missing
from aurocs._inputs.convert import to_column
from aurocs._inputs.gaps import find_gaps
from aurocs._inputs.keys import sorted_codes
from aurocs._inputs.masses import read_weights
from aurocs._inputs.outcomes.counted import read_complete
from aurocs._stats.decisions.binning import Bins, Distribution, shared_grades
from aurocs._stats.tally.tally import Tally
from aurocs._stats.uncertainty.means import population_shares

Population: TypeAlias = Distribution | Mapping[Any, float]  # the masses by number, or by grade


class Paired(NamedTuple):
    """Two samples' masses in the same bins."""

    names: Callable[[], list[Any]]  # on demand, since monitoring needs none
    baseline: Array
    current: Array


class Reference(NamedTuple):
    """The sample that a model's periods are held against."""

    population: Population
    rows: float
    omitted: int
    curve: ROC | None  # None if it has no outcomes

    @classmethod
    def of_curve(cls, curve: ROC) -> "Reference":
        return cls(_population_of_curve(curve, "baseline"), curve.positives + curve.negatives, curve.omitted, curve)

    @property
    def auc(self) -> float:
        return math.nan if self.curve is None else self.curve.auc


def read_population(sample: ColumnLike | ROC, role: str, missing: Missing) -> tuple[Population, int]:
    """The population of a column or of a curve, and the rows that were omitted from it."""
    if isinstance(sample, ROC):
        return _population_of_curve(sample, role), sample.omitted
    column = to_column(sample, role)
    gaps = find_gaps([column], missing)
    kept = column if gaps is None else column.take(~gaps)
    if not kept.values.size:
        raise InputError(f"{column.subject} is empty, so it has no distribution. Give at least one score.")
    omitted = column.values.size - kept.values.size
    if kept.levels is None:
        values, counts = np.unique(kept.values, return_counts=True)
        return Distribution(values, counts, kept.values.size), omitted
    grades, codes = sorted_codes(kept)
    return dict(zip(grades, np.bincount(codes).tolist(), strict=True)), omitted


def _population_of_curve(curve: ROC, role: str) -> Population:
    tally = tally_of(curve)
    if tally.censoring is not None:
        raise InputError(f"{role} is a censored curve, which lacks the rows that left early. Give the scores.")
    if tally.form != "exact":
        raise InputError(f"{role} is a {tally.form} curve, which has pooled its scores. Give the scores.")
    return population_of(tally, named_tally_of(curve).grades)


def population_of(tally: Tally, grades: tuple[Any, ...] | None) -> Population:
    if tally.has_both_classes and (tally.weighted or tally.set_prevalence is not None):
        masses = np.add(*population_shares(tally))
    else:
        masses = tally.positives.masses + tally.negatives.masses
    rising = slice(None, None, -1) if tally.direction == "higher" else slice(None)
    if grades is None:
        return Distribution(tally.scores[rising], masses[rising], tally.positives.cases + tally.negatives.cases)
    return {grades[rank]: mass for rank, mass in zip(tally.scores[rising], masses[rising].tolist(), strict=True)}


def require_one_scale(baseline: ROC, direction: Direction, grades: tuple[Any, ...] | None) -> None:
    if baseline.direction != direction:
        raise InputError(
            f"The baseline's direction is {baseline.direction!r}, and the score's is not. Use one for both."
        )
    ours = grades or ()
    theirs = named_tally_of(baseline).grades or ()
    if [grade for grade in ours if grade in theirs] != [grade for grade in theirs if grade in ours]:
        raise InputError("The baseline has the grades in another order than the score. Use one order for both.")


def pair_by_key(baseline: Mapping[Any, float], current: Mapping[Any, float]) -> Paired:
    keys = list({**baseline, **current})
    within_limit("bins", len(keys), "Give grades or numbers, not identifiers.")
    before, now = read_complete(
        None, baseline=[baseline.get(key, 0) for key in keys], current=[current.get(key, 0) for key in keys]
    )
    return Paired(keys.copy, read_weights(before), read_weights(now))


class Baseline:
    """The population that others are held against. It is cut into ranges once, however many they are."""

    def __init__(self, population: Population, bins: int | Array) -> None:
        if not isinstance(bins, int) and not isinstance(population, Distribution):
            raise InputError("Edges of bins are given, but the scores are grades, each a bin. Leave the edges out.")
        self._population = population
        self._bins = bins

    def pair(self, current: Population) -> Paired:
        baseline = self._population
        if not isinstance(baseline, Distribution) and not isinstance(current, Distribution):
            return pair_by_key(baseline, current)
        if not isinstance(baseline, Distribution) or not isinstance(current, Distribution):
            raise InputError("One sample holds grades and the other numbers. Give both on one scale.")
        grades = shared_grades(baseline, current) if isinstance(self._bins, int) else None
        if grades is not None:
            each = Bins.for_each(grades)
            before = each.add_up(baseline.values, baseline.masses)
            return Paired(grades.tolist, before, each.add_up(current.values, current.masses))
        ranges, before = self._in_ranges
        now = ranges.add_up(current.values, current.masses)
        shown = ranges.shown(before, now)[::-1]  # from the highest down, as in the gains table

        def names() -> list[str]:
            of_all = ranges.names(baseline.values, current.values)
            return [of_all[place] for place in shown]

        return Paired(names, before[shown], now[shown])

    @lazy
    def _in_ranges(self) -> tuple[Bins, Array]:
        baseline = self._population
        assert isinstance(baseline, Distribution)
        ranges = Bins.of(baseline, self._bins)
        return ranges, ranges.add_up(baseline.values, baseline.masses)
