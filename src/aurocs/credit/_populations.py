"""A sample's scores without its outcomes, and two such samples in the same bins."""

from collections.abc import Callable, Hashable, Mapping
from functools import partial
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from aurocs._analysis.curve.roc import ROC
from aurocs._base.checks import within_limit
from aurocs._base.errors import InputError
from aurocs._base.results import lazy
from aurocs._base.types import Array, ColumnLike, Missing
from aurocs._inputs.by_grade import MISSING_KEY
from aurocs._inputs.convert import to_column
from aurocs._inputs.gaps import find_gaps
from aurocs._inputs.keys import sorted_codes
from aurocs._inputs.masses import read_weights
from aurocs._inputs.outcomes.counted import read_complete
from aurocs._stats.decisions.binning import Bins, MassesByValue, shared_grades
from aurocs._stats.tally.tally import Tally
from aurocs._stats.uncertainty.means import population_shares

Masses: TypeAlias = MassesByValue | Mapping[Any, float]  # by number, or by grade


class Population(NamedTuple):
    scored: Masses | None  # None if every score is missing
    cases: int  # with or without a score, whatever their weights
    missing_share: float = 0.0


class Paired(NamedTuple):
    """Two samples' masses in the same bins."""

    names: Callable[[], list[Any]]  # on demand, since monitoring needs none
    baseline: Array
    current: Array
    add_up: Callable[[Masses], Array]  # any other masses on the same scale, in these bins


def population_of_column(scores: ColumnLike, role: str, missing: Missing) -> Population:
    column = to_column(scores, role)
    cases = column.values.size
    if not cases:
        raise InputError(column.subject, " is empty, so it has no distribution. Give at least one score.")
    gaps = find_gaps([column], missing)
    kept = (column if gaps is None else column.take(~gaps)).with_categories_as_levels()
    scored: Masses | None
    if not kept.values.size:
        scored = None
    elif kept.levels is None:
        values, counts = np.unique(kept.values, return_counts=True)
        scored = MassesByValue(values, counts, kept.values.size)
    else:
        grades, codes = sorted_codes(kept)
        scored = dict(zip(grades, np.bincount(codes).tolist(), strict=True))
    return Population(scored, cases, (cases - kept.values.size) / cases)


def population_of_curve(curve: ROC, role: str) -> Population:
    """A curve keeps only the number of its omitted rows. Those that had a label count as lacking a score."""
    named = curve.named
    tally = named.tally
    if tally.censoring is not None:
        raise InputError(f"{role} is a censored curve, which lacks the rows that left early. Give the scores.")
    if tally.form != "exact":
        raise InputError(f"{role} is a {tally.form} curve, which has pooled its scores. Give the scores.")
    omitted = named.omitted.positive, named.omitted.negative
    # Each takes the mean weight of its class.
    mass = sum(rows * side.size / side.cases for rows, side in zip(omitted, tally.sides, strict=True))
    return population_of(tally, named.grades, sum(omitted), mass)


def population_of(
    tally: Tally, grades: tuple[Hashable, ...] | None, missing_cases: int = 0, missing_mass: float = 0.0
) -> Population:
    cases = tally.positives.cases + tally.negatives.cases
    if not cases:
        return Population(None, missing_cases, 1.0)
    if tally.has_both_classes and (tally.weighted or tally.set_prevalence is not None):
        masses = np.add(*population_shares(tally))
    else:
        masses = tally.positives.masses + tally.negatives.masses
    everyone = tally.positives.size + tally.negatives.size + missing_mass
    return Population(masses_of(tally, masses, grades), cases + missing_cases, missing_mass / everyone)


def masses_of(tally: Tally, masses: Array, grades: tuple[Hashable, ...] | None) -> Masses:
    """From a mass for each of the tally's scores."""
    rising = slice(None, None, -1) if tally.direction == "higher" else slice(None)
    if grades is None:
        return MassesByValue(tally.scores[rising], masses[rising], tally.positives.cases + tally.negatives.cases)
    return {grades[rank]: mass for rank, mass in zip(tally.scores[rising], masses[rising].tolist(), strict=True)}


def _in_bins(bins: Bins, shown: Array | slice, masses: Masses) -> Array:
    assert isinstance(masses, MassesByValue)
    return bins.add_up(masses.values, masses.masses)[shown]


def _by_keys(keys: list[Hashable], masses: Masses) -> Array:
    assert not isinstance(masses, MassesByValue)
    return np.array([masses.get(key, 0) for key in keys])


def pair_by_key(baseline: Mapping[Any, float], current: Mapping[Any, float]) -> Paired:
    keys = list({**baseline, **current})
    within_limit("bins", len(keys), "Give grades or numbers, not identifiers.")
    before, now = read_complete(
        None, baseline=[baseline.get(key, 0) for key in keys], current=[current.get(key, 0) for key in keys]
    )
    return Paired(keys.copy, read_weights(before), read_weights(now), partial(_by_keys, keys))


class BaselineBins:
    """The population that others are held against. It is cut into ranges once, however many they are."""

    def __init__(self, population: Population, bins: int | Array) -> None:
        if population.scored is None:
            raise InputError("The baseline has no score in any row, so it has no distribution.")
        if not isinstance(bins, int) and not isinstance(population.scored, MassesByValue):
            raise InputError("Edges of bins are given, but the scores are grades, each a bin. Leave the edges out.")
        self.population = population
        self._scored = population.scored
        self._bins = bins

    def pair(self, current: Population) -> Paired:
        """Missing scores are one more bin, the last."""
        scored = self._pair_scores(self._scored if current.scored is None else current.scored)
        if not (self.population.missing_share or current.missing_share):
            return scored
        return Paired(
            lambda: [*scored.names(), MISSING_KEY],
            _with_missing(scored.baseline, self.population.missing_share),
            _with_missing(scored.current, current.missing_share),
            lambda masses: np.append(scored.add_up(masses), 0),
        )

    def _pair_scores(self, current: Masses) -> Paired:
        baseline = self._scored
        if not isinstance(baseline, MassesByValue) and not isinstance(current, MassesByValue):
            return pair_by_key(baseline, current)
        if not isinstance(baseline, MassesByValue) or not isinstance(current, MassesByValue):
            raise InputError("One sample holds grades and the other numbers. Give both on one scale.")
        grades = shared_grades(baseline, current) if isinstance(self._bins, int) else None
        if grades is not None:
            add_up = partial(_in_bins, Bins.for_each(grades), slice(None))
            return Paired(grades.tolist, add_up(baseline), add_up(current), add_up)
        ranges, before = self._in_ranges
        now = ranges.add_up(current.values, current.masses)
        shown = ranges.shown(before, now)[::-1]  # from the highest down, as in the gains table

        def names() -> list[str]:
            of_all = ranges.names(baseline.values, current.values)
            return [of_all[place] for place in shown]

        return Paired(names, before[shown], now[shown], partial(_in_bins, ranges, shown))

    @lazy
    def _in_ranges(self) -> tuple[Bins, Array]:
        baseline = self._scored
        assert isinstance(baseline, MassesByValue)
        ranges = Bins.of(baseline, self._bins)
        return ranges, ranges.add_up(baseline.values, baseline.masses)


def _with_missing(masses: Array, missing_share: float) -> Array:
    return np.append(masses / masses.sum() * (1 - missing_share), missing_share)
