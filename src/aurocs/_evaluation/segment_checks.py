"""Each segment of a validation against its own baseline, its own PDs and the limits."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from aurocs._analysis.curve.roc import ROC
from aurocs._analysis.groups.groups import Groups, GroupTallies
from aurocs._analysis.groups.keyed import keyed_table
from aurocs._analysis.thresholds.named_tally import NamedTally
from aurocs._base.errors import InputError, collecting_warnings, warn
from aurocs._base.messages import ADVICE
from aurocs._base.table import Table, column_of
from aurocs._base.text import printable
from aurocs._base.types import Array, ColumnLike
from aurocs._evaluation.results import Assessment
from aurocs._inputs.arguments import RowOptions
from aurocs._inputs.gaps import Omitted
from aurocs._inputs.keys import Grouping
from aurocs._inputs.models import ScoreArgument
from aurocs._inputs.outcomes.censored import Censored
from aurocs._inputs.read import arguments_of, read_sample
from aurocs._inputs.sample import Sample
from aurocs._inputs.scores import Scores
from aurocs._stats.tally.build import tally_groups
from aurocs._stats.tally.tally import Tally
from aurocs.credit._baseline import Baseline, read_beside, reading_baseline, whole_curve
from aurocs.credit._cohorts import read_cohorts
from aurocs.credit._limits import LightLimits
from aurocs.credit._measures import Standing, Yardstick, measures, with_lights
from aurocs.credit._populations import Population, population_of
from aurocs.credit._segments import Segment, baselines_of_curves, own_parts, tells_apart


def segment_columns(grouping: Grouping) -> list[str]:
    """A period has no part of its own in the baseline, and is held against all of its segment's."""
    return [name for name in grouping.names if name not in grouping.dated]


@dataclass(frozen=True)
class SegmentBaselines:
    grouping: Grouping  # of the current rows, under the names in the data
    by_score: Mapping[str, Mapping[Segment, Baseline]]

    @property
    def names(self) -> list[str]:
        return segment_columns(self.grouping)

    @classmethod
    def of_wholes(cls, grouping: Grouping, baselines: Mapping[str, Baseline]) -> Self:
        return cls(grouping, {name: {(): baseline} for name, baseline in baselines.items()})

    def with_curves(self, curves: Mapping[str, ROC | Groups]) -> Self:
        if not self.names or not curves:
            return self
        parted = {
            name: each
            for name, each in curves.items()
            if tells_apart(each, self.names) and whole_curve(each).follow_up is None
        }
        if len(parted) < len(curves):
            warn(self._not_tested, ADVICE, " Give the baseline's rows.")
        return replace(self, by_score={name: baselines_of_curves(each, self.names) for name, each in parted.items()})

    def with_rows(
        self, labels: ColumnLike | Censored, models: Sequence[ScoreArgument], options: RowOptions, current: object
    ) -> Self:
        if not self.names:
            return self
        models = [model for model in models if model.label in self.by_score]
        options = replace(options, by={name: name for name in self.names})
        try:
            with collecting_warnings(), reading_baseline(options):  # its warnings were given for the whole of it
                read = read_beside(arguments_of(labels, models, options), current)
                return replace(self, by_score={model.label: _baselines_of(labels, model, read) for model in models})
        except InputError as error:
            warn(self._not_tested, ADVICE, " ", error.message)
            return replace(self, by_score={})

    @property
    def _not_tested(self) -> str:
        return f"The segments of {printable(', '.join(self.names))} are not tested against their own past."


def _baselines_of(labels: ColumnLike | Censored, model: ScoreArgument, options: RowOptions) -> dict[Segment, Baseline]:
    sample = read_sample(labels, [model], options, allow_censored=True)
    assert sample.grouping is not None
    (scores,) = sample.scores
    tallies = tally_groups(sample.positive, scores, sample.design, sample.grouping.codes, sample.grouping.size)
    populations = _populations(sample, sample.grouping, tallies, scores, model, options)
    return {
        key: Baseline.of_tally(NamedTally(tally, scores.name, scores.grades), population)
        for key, tally, population in zip(sample.grouping.keys, tallies, populations, strict=True)
    }


def _populations(
    sample: Sample,
    grouping: Grouping,
    tallies: Sequence[Tally],
    scores: Scores,
    model: ScoreArgument,
    options: RowOptions,
) -> list[Population]:
    """Every row's score counts, whether or not the row could be used for the curve."""
    if not any(sample.omitted) and sample.design.follow_up is None:
        return [population_of(tally, scores.grades) for tally in tallies]
    with collecting_warnings():  # the rows that lack a segment are counted elsewhere
        split = read_cohorts(None, model, None, replace(options, clusters=None))
    assert split.grouping is not None
    by_key = {key: cohort.population for key, cohort in zip(split.grouping.keys, split.cohorts, strict=True)}
    return [by_key.get(key, Population(None, 0)) for key in grouping.keys]


def segment_checks(
    model: Assessment,
    sample: Sample,
    scores: Scores,
    segments: GroupTallies,
    argument: ScoreArgument,
    options: RowOptions,
    past: SegmentBaselines,
    how: Yardstick,
    limits: LightLimits,
) -> Table:
    assert sample.grouping is not None
    tallies, parts = segments.tallies, past.by_score.get(argument.label)
    populations = _populations(sample, past.grouping, tallies, scores, argument, options)
    tested = None if model.backtest is None else model.backtest.segments
    pds = np.full(len(tallies), np.nan) if tested is None else tested["pd"]
    omitted = [sum(each) for each in sample.grouping.omitted or [Omitted()] * len(tallies)]
    standings = [
        Standing(headline, population, pd, omitted=left_out)
        for headline, population, pd, left_out in zip(segments.headlines, populations, pds, omitted, strict=True)
    ]
    columns = measures(standings, None if parts is None else own_parts(past.grouping, past.names, parts), how)
    columns |= _counted_rows(standings)
    del columns["pending"]
    # Among many segments, one would be lit by chance.
    adjusted = columns["jeffreys_p_value"] if tested is None else tested["adjusted_p_value"]
    lit = with_lights(columns | {"jeffreys_p_value": adjusted}, limits)
    columns |= {"adjusted_p_value": adjusted, "light": lit["light"], "breaches": lit["breaches"]}
    return keyed_table(sample.grouping.names, sample.grouping.keys, columns)


def _counted_rows(standings: Sequence[Standing]) -> dict[str, Array]:
    """Under censoring the classes' sizes are estimates, so the rows are counted, as they are for the whole."""
    counts = [each.headline.censoring.counts for each in standings if each.headline.censoring is not None]
    if len(counts) < len(standings):
        return {}
    return {
        "rows": column_of(each.cases + each.controls + each.censored for each in counts),
        "defaults": column_of(each.cases for each in counts),
    }
