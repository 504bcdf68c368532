"""Rows by period or segment, some of which may have no outcome yet, or no score."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from aurocs._base.errors import InputError, warn
from aurocs._base.messages import Keyword
from aurocs._base.text import exact, listing, plural
from aurocs._base.threads import parallel_map
from aurocs._base.types import Array, ColumnLike, Flags
from aurocs._inputs.arguments import OtherColumn, RowOptions
from aurocs._inputs.calls import fingerprint_of_values
from aurocs._inputs.column import Column
from aurocs._inputs.keys import Grouping
from aurocs._inputs.labels import mark_positives
from aurocs._inputs.models import ScoreArgument
from aurocs._inputs.rows import CheckedRows, read_rows
from aurocs._inputs.scores import Scores, rankable
from aurocs._stats.tally.build import sum_by_cell, tally_groups
from aurocs._stats.tally.merge import merge_tallies
from aurocs._stats.tally.rates import divide
from aurocs._stats.tally.tally import Tally
from aurocs.credit._grades import obstacle_to_backtest
from aurocs.credit._pds import PDs
from aurocs.credit._populations import Population, population_of

# What a row counts for. All four count for the distribution of the scores.
_OBSERVED, _PENDING, _NO_PD, _NO_SCORE = _STATES = range(4)


@dataclass(frozen=True)
class Cohort:
    """The rows of one period, or of one segment in one period."""

    observed: Tally  # the rows that have an outcome
    pending: Tally  # those that have none yet, all as negatives
    mean_pd: float  # of the rows that have an outcome, or of all if none has
    population: Population
    omitted: int

    @property
    def size(self) -> float:
        return self.observed.positives.size + self.observed.negatives.size + self.pending.negatives.size

    def fingerprint(self) -> str:
        """Where every row has a score and an outcome, the other parts only repeat the observed ones."""
        observed = self.observed
        cells = observed.scores, observed.positives.masses, observed.negatives.masses, observed.rows
        others = () if self.population.cases == observed.cases else (self.pending, self.population)
        return fingerprint_of_values("", (*cells, self.mean_pd, self.omitted, *others)).sha256


@dataclass(frozen=True)
class Cohorts:
    cohorts: list[Cohort]
    grouping: Grouping | None  # without its rows' codes. With none, all the rows are one cohort
    scale: Scores  # without their values, which would only take up memory
    backtest_obstacle: str | None


class NoOutcomeNeeded:
    """The labels are read as a further column, so that a row without one is kept."""

    def arguments(self) -> Mapping[str, Any]:
        return {}

    def interpret(self, rows: CheckedRows) -> CheckedRows:
        return rows


def read_cohorts(
    labels: ColumnLike | Column | None, model: ScoreArgument, pds: PDs | None, options: RowOptions
) -> Cohorts:
    may_omit = options.missing != "raise"
    mark = partial(mark_positives, positive=options.positive, negative=options.negative)
    others = [OtherColumn("labels", labels, mark, may_be_missing=True)]
    if pds is not None:
        others.append(pds.column._replace(may_be_missing=may_omit))
    rows = read_rows(
        NoOutcomeNeeded(), [model._replace(may_be_missing=may_omit and not options.peers)], options, others
    )
    columns = {role: found[0] for role, found in rows.others().items()}
    grouping = _grouping(rows)
    states = _states(rows, columns)
    count = 1 if grouping is None else grouping.size
    slots: Array = np.zeros(states.size, np.int64) if grouping is None else grouping.codes
    if states.any():  # most often every row is observed, and the codes need no copy
        slots = slots + states * np.int64(count)

    has_score = states != _NO_SCORE
    scored: Any = slice(None) if has_score.all() else has_score  # a slice copies nothing
    scores = rankable(rows.kept(rows.score_columns[0]).take(scored), model.direction, model.order)
    positive = columns["labels"].values & (states == _OBSERVED) if "labels" in columns else np.zeros(states.size, bool)
    tallies = tally_groups(positive[scored], scores, rows.design.take(scored), slots[scored], _NO_SCORE * count)

    def by_state(values: Array, of_rows: Any = slice(None)) -> Array:
        return sum_by_cell(slots[of_rows], values, len(_STATES) * count).reshape(-1, count)

    cases = np.array([tally.cases for tally in tallies] + [0] * count).reshape(-1, count)
    if (unscored := np.flatnonzero(~has_score)).size:
        cases += by_state(rows.design.take(unscored).cases(unscored.size), unscored)
    masses = cases if rows.design.weights is None else by_state(rows.design.masses(states.size))
    mean_pds = np.full(count, np.nan)
    if pds is not None:
        row_pds = pds.of_rows(scores, columns["pd"].take(scored) if "pd" in columns else None)
        expected = row_pds.astype(np.float64, copy=False)
        if not rows.design.is_plain:
            expected = expected * rows.design.masses(states.size)[scored]
        means = divide(by_state(expected, scored), masses)
        mean_pds = np.where(cases[_OBSERVED] > 0, means[_OBSERVED], means[_PENDING])
    omitted = cases[_NO_PD] + cases[_NO_SCORE] + _omitted_for_design(rows, grouping)
    if not may_omit:
        _require_all_outcomes_or_none(cases, columns.get("labels"), grouping)

    def cohort(place: int) -> Cohort:
        observed, pending, _ = own = tallies[place::count]
        without_score = int(cases[_NO_SCORE, place]), float(masses[_NO_SCORE, place])
        population = population_of(_together(own), scores.grades, *without_score)
        return Cohort(observed, pending, float(mean_pds[place]), population, int(omitted[place]))

    cohorts = parallel_map(cohort, count, sum(tally.scores.size for tally in tallies))
    scale = replace(scores, values=scores.values[:0].copy())
    grouping = grouping and replace(grouping, codes=grouping.codes[:0].copy())
    return Cohorts(cohorts, grouping, scale, obstacle_to_backtest(rows.design))


def population_of_rows(model: ScoreArgument, options: RowOptions) -> Population:
    """Of every row, whatever else it lacks."""
    return read_cohorts(None, model, None, replace(options, by=None, period=None, clusters=None)).cohorts[0].population


def _states(rows: CheckedRows, columns: Mapping[str, Column]) -> Array:
    score = rows.score_columns[0]
    states = np.full(rows.select(score.values).size, _OBSERVED if "labels" in columns else _PENDING, np.int8)
    for role, state in (("labels", _PENDING), ("pd", _NO_PD)):
        if role in columns and columns[role].missing is not None:
            states[columns[role].missing] = state
    if score.missing is not None:
        states[rows.select(score.missing)] = _NO_SCORE
    return states


def _together(tallies: list[Tally]) -> Tally:
    held = [replace(tally, rows=None) for tally in tallies if tally.scores.size]
    if len(held) > 1:
        return merge_tallies(held)
    return held[0] if held else tallies[0]


def _unclassed(rows: CheckedRows) -> Flags:
    """Omitted rows are counted by class, and here all count as negatives."""
    return np.zeros(rows.size, bool)


def _grouping(rows: CheckedRows) -> Grouping | None:
    grouping = rows.grouping(_unclassed(rows))
    if grouping is None:
        return None
    if not grouping.keys:
        raise InputError("No row has both a period and any weight, so there is nothing to monitor.")
    in_periods = sum(map(sum, grouping.omitted or ()))
    if without_period := sum(rows.omitted(_unclassed(rows))) - in_periods:
        warn(f"No row of the table counts the {plural(without_period, 'row')} omitted for a missing period or segment.")
    return grouping


def _omitted_for_design(rows: CheckedRows, grouping: Grouping | None) -> Array | int:
    """The rows that lack a weight, a count or a cluster."""
    if grouping is None:
        return sum(rows.omitted(_unclassed(rows)))
    return 0 if grouping.omitted is None else np.sum(grouping.omitted, axis=1)


def _require_all_outcomes_or_none(cases: Array, labels: Column | None, grouping: Grouping | None) -> None:
    partly_known = np.flatnonzero((cases[_OBSERVED] > 0) & (cases[_PENDING] > 0))
    if labels is None or not partly_known.size:
        return
    where = ""
    if grouping is not None:
        where = f" of the period {listing([', '.join(map(exact, grouping.keys[place])) for place in partly_known])}"
    raise InputError(
        labels.subject,
        f" is missing in some rows{where}, but not in all. The outcomes that come in first are often "
        "unlike the rest. Empty those labels, or to judge on those that are in, pass ",
        Keyword("missing", "omit"),
        ".",
    )
