"""Rows by period, of which the latest may have no outcome yet."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from aurocs._base.errors import InputError, warn
from aurocs._base.messages import Keyword
from aurocs._base.text import exact, listing, plural
from aurocs._base.types import Array, ColumnLike, Flags
from aurocs._inputs.column import Column
from aurocs._inputs.keys import Grouping
from aurocs._inputs.labels import mark_positives
from aurocs._inputs.models import ScoreArgument
from aurocs._inputs.rows import OtherColumn, RowOptions, Rows, read_rows
from aurocs._inputs.sample import Design
from aurocs._inputs.scores import Scores
from aurocs._stats.tally.build import tally_groups, tally_rows
from aurocs._stats.tally.merge import merge_tallies
from aurocs._stats.tally.rates import divide
from aurocs._stats.tally.tally import Tally
from aurocs.credit._pds import PDsLike, pd_column
from aurocs.credit._populations import Reference, population_of


@dataclass(frozen=True)
class Period:
    observed: Tally  # the rows that have an outcome
    pending: Tally  # the rest, all as negatives
    mean_pd: float  # of the rows that have an outcome, or of all if none has

    def everyone(self) -> Tally | None:
        held = [replace(tally, rows=None) for tally in (self.observed, self.pending) if tally.scores.size]
        return merge_tallies(held) if held else None


@dataclass(frozen=True)
class Periods:
    periods: list[Period]
    grouping: Grouping
    scores: Scores
    design: Design
    has_pds: bool

    def names(self, places: Array) -> str:
        return listing([", ".join(map(exact, self.grouping.keys[place])) for place in places])


class _NoOutcomeNeeded:
    """The labels are read as a further column, so that a row without one is kept."""

    def arguments(self) -> Mapping[str, Any]:
        return {}

    def interpret(self, rows: Rows) -> Rows:
        return rows


def read_periods(
    labels: ColumnLike | Column | None, model: ScoreArgument, pd: PDsLike | Column | None, options: RowOptions
) -> Periods:
    others = [
        OtherColumn("labels", labels, partial(mark_positives, positive=options.positive), may_be_missing=True),
        pd_column(pd, model.scores, options.data),
    ]
    rows = read_rows(_NoOutcomeNeeded(), [model], options, others)
    (scores,) = rows.scores()
    grouping = _grouping(rows)
    columns = rows.others()
    if labels is None:
        positive = np.zeros(grouping.codes.size, bool)
        is_pending: Flags | None = ~positive
    else:
        (label_column,) = columns["labels"]
        is_pending = label_column.missing
        positive = label_column.values if is_pending is None else label_column.values & ~is_pending

    # Each period has two slots: the first for its rows that have an outcome, and the second for the rest.
    count = len(grouping.keys)
    slots = grouping.codes if is_pending is None else grouping.codes + count * is_pending
    tallies = tally_groups(positive, scores, rows.design, slots, 2 * count)
    sizes = np.array([tally.positives.size + tally.negatives.size for tally in tallies])
    if pd is None:
        means = np.full(2 * count, np.nan)
    else:
        pds = columns["pd"][0].values
        means = divide(np.bincount(slots, pds * rows.design.masses(pds.size), 2 * count), sizes)
    has_outcomes = sizes[:count] > 0
    mean_pds = np.where(has_outcomes, means[:count], means[count:]).tolist()
    each = list(map(Period, tallies[:count], tallies[count:], mean_pds))
    periods = Periods(each, grouping, scores, rows.design, has_pds=pd is not None)

    partly_known = np.flatnonzero(has_outcomes & (sizes[count:] > 0))
    if partly_known.size and options.missing == "raise":
        raise InputError(
            f"{columns['labels'][0].subject} is missing in some rows of the period {periods.names(partly_known)}, "
            "but not in all. The outcomes that come in first are often unlike the rest. Empty that period's "
            "labels, or to judge it on those that are in, pass ",
            Keyword("missing", "omit"),
            ".",
        )
    return periods


def read_unlabelled(model: ScoreArgument, options: RowOptions) -> Reference:
    """A baseline whose rows have no outcomes."""
    rows = read_rows(_NoOutcomeNeeded(), [model], options)
    (scores,) = rows.scores()
    if not scores.values.size:
        raise InputError("The baseline has no row with a score and any weight, so it has no distribution.")
    tally = tally_rows(np.zeros(scores.values.size, bool), scores, rows.design)
    omitted = sum(rows.omitted(_unclassed(rows)))
    return Reference(population_of(tally, scores.grades), tally.negatives.size, omitted, curve=None)


def _unclassed(rows: Rows) -> Flags:
    """Omitted rows are counted by class, and here all count as negatives."""
    return np.zeros(rows.score_columns[0].values.size, bool)


def _grouping(rows: Rows) -> Grouping:
    unclassed = _unclassed(rows)
    grouping = rows.grouping(unclassed)
    assert grouping is not None
    if not grouping.keys:
        raise InputError("No row has both a period and any weight, so there is nothing to monitor.")
    in_periods = sum(map(sum, grouping.omitted or ()))
    if without_period := sum(rows.omitted(unclassed)) - in_periods:
        warn(f"No row of the table counts the {plural(without_period, 'row')} omitted for a missing period.")
    return grouping
