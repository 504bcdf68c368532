"""The earlier sample of each of a report's scores."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

from aurocs._analysis.curve.build import curve_of
from aurocs._analysis.curve.roc import ROC
from aurocs._analysis.groups.groups import Groups
from aurocs._base import progress
from aurocs._base.errors import InputError, warn
from aurocs._base.messages import ADVICE, Phrase
from aurocs._base.text import plural, printable
from aurocs._base.types import ColumnLike
from aurocs._evaluation.segment_checks import SegmentBaselines, segment_columns
from aurocs._inputs.arguments import Arguments, RowOptions
from aurocs._inputs.calls import fingerprint_of_values
from aurocs._inputs.keys import Grouping
from aurocs._inputs.models import ScoreArgument
from aurocs._inputs.outcomes.censored import Censored
from aurocs._inputs.read import arguments_of, read_sample
from aurocs._inputs.sample import Sample
from aurocs._inputs.scores import Scores
from aurocs._inputs.sources import FileSource, Fingerprint, Provenance, provenance_of
from aurocs.credit._baseline import (
    Baseline,
    BaselineComparison,
    BaselineLike,
    baseline_options,
    compare_with_baseline,
    earlier_curves,
    opened_baseline,
    read_beside,
    reading_baseline,
    refuse_baseline_weights,
    require_one_scale,
    whole_curve,
)
from aurocs.credit._cohorts import population_of_rows
from aurocs.credit._measures import Yardstick
from aurocs.credit._populations import Population, population_of


@dataclass(frozen=True)
class Baselines:
    by_score: Mapping[str, Baseline]
    by_segment: SegmentBaselines | None
    provenance: Provenance | None

    @property
    def fingerprints(self) -> list[Fingerprint]:
        """Of a baseline that came from no file."""
        if not self.by_score or self.provenance is not None:
            return []
        return [fingerprint_of_values("the baseline", self.by_score)]

    def compare(
        self,
        model: ScoreArgument,
        sample: Sample,
        scores: Scores,
        curve: ROC | None,
        options: RowOptions,
        how: Yardstick,
    ) -> BaselineComparison | None:
        """The current rows of one score against its past, if it has one."""
        past = self.by_score.get(model.label)
        if past is None:
            return None
        if past.curve is not None:
            require_one_scale(past.curve, scores.direction, scores.grades)
        now = _population_in(sample, curve, model, options)
        return compare_with_baseline(past, curve, now, how.bins, how.floor, how.confidence_level, how.method)


@dataclass(frozen=True)
class GivenBaseline:
    """A report's `baseline` with its options, before any of its rows is read."""

    source: BaselineLike | None
    curves: Mapping[str, ROC | Groups] | None  # None for a table of rows
    provenance: Provenance | None  # of a saved curve
    weights: str | None
    is_unweighted: bool

    @classmethod
    def opened(
        cls, baseline: BaselineLike | None, models: Sequence[ScoreArgument], weights: str | None, is_unweighted: bool
    ) -> Self:
        source, provenance = opened_baseline(baseline)
        curves = earlier_curves(source, [model.label for model in models])
        if curves is not None:
            refuse_baseline_weights(weights, is_unweighted)
        return cls(source, curves, provenance, weights, is_unweighted)

    @property
    def is_given(self) -> bool:
        return self.curves is None or bool(self.curves)

    def read(self, labels: ColumnLike | Censored, current: Arguments, segments: Grouping | None) -> Baselines:
        """Each score's past, and if the current rows' `segments` are given, each segment's."""
        parts = None
        if self.curves is not None:
            wholes = {name: Baseline.of_curve(whole_curve(curve)) for name, curve in self.curves.items()}
            if segments is not None:
                parts = SegmentBaselines.of_wholes(segments, wholes).with_curves(self.curves)
            return Baselines(wholes, parts, self.provenance)

        _require_other_rows(current, self.source)
        models, data = current.models, current.options.data
        options = baseline_options(current, self.source, self.weights, self.is_unweighted)
        options = _read_at_once(labels, models, options, segments, data)
        with progress.during("Analysing the baseline"):
            wholes, provenance = _wholes(labels, models, options, data)
            if segments is not None:
                parts = SegmentBaselines.of_wholes(segments, wholes).with_rows(labels, models, options, data)
        return Baselines(wholes, parts, provenance)


def _read_at_once(
    labels: ColumnLike | Censored,
    models: Sequence[ScoreArgument],
    options: RowOptions,
    segments: Grouping | None,
    current: object,
) -> RowOptions:
    """With every column read in one pass. If any is amiss, none is read, and each part is left to read its own."""
    by = {name: name for name in segment_columns(segments)} if segments else {}
    try:
        with reading_baseline(options):
            read = read_beside(arguments_of(labels, models, replace(options, by=by or None)), current)
    except InputError:
        return options
    return replace(options, data=read.data)


def _require_other_rows(current: Arguments, baseline: object) -> None:
    """A sample that is compared with itself, even in part, looks more stable than it is."""
    data = current.options.data
    if not (isinstance(data, FileSource) and isinstance(baseline, FileSource)):
        if baseline is data:
            raise InputError("The baseline is the sample that is tested against it. Give the earlier rows.")
        return
    with reading_baseline(RowOptions()):
        shared = data.rows_shared_with(baseline, current.fields())
    if shared:
        raise InputError(
            f"The baseline holds {plural(shared, 'row')} of the sample that is tested against it. ",
            Phrase("baseline_where", "Read it with a where= that keeps only the earlier rows."),
        )


def _wholes(
    labels: ColumnLike | Censored, models: Sequence[ScoreArgument], options: RowOptions, current: object
) -> tuple[dict[str, Baseline], Provenance | None]:
    """For each score that the baseline has. A challenger may be newer than it, so only the first is needed."""

    def read(wanted: Sequence[ScoreArgument]) -> tuple[dict[str, Baseline], Provenance | None]:
        with reading_baseline(options):
            own = read_beside(arguments_of(labels, wanted, options), current)
            return {model.label: _baseline_of(labels, model, own) for model in wanted}, provenance_of(own.data)

    try:
        return read(models)
    except InputError:
        if len(models) == 1:
            raise
    baselines, provenance = read(models[:1])
    for model in models[1:]:
        try:
            baselines |= read([model])[0]
        except InputError as error:
            warn(f"{printable(model.label)!r} is not tested against its past.", ADVICE, " ", error.message)
    return baselines, provenance


def _baseline_of(labels: ColumnLike | Censored, model: ScoreArgument, options: RowOptions) -> Baseline:
    sample = read_sample(labels, [model], options, allow_censored=True)
    has_both_classes = sample.positive.any() and not sample.positive.all()
    curve = curve_of(sample, sample.scores[0]) if has_both_classes else None
    population = _population_in(sample, curve, model, options)
    if curve is None:
        return Baseline(None, sample.design.masses(sample.positive.size).sum().item(), sum(sample.omitted), population)
    return Baseline.of_curve(curve, population)


def _population_in(sample: Sample, curve: ROC | None, model: ScoreArgument, options: RowOptions) -> Population:
    """Every row's score counts, whether or not the row could be used for the curve."""
    if curve is None or any(sample.omitted) or sample.design.follow_up is not None:
        return population_of_rows(model, options)
    return population_of(replace(curve.tally, set_prevalence=None), curve.named.grades)
