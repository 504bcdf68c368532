"""The scores of one call, each with the options that are its own."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from aurocs._base.checks import proportion
from aurocs._base.errors import InputError, about_score
from aurocs._base.messages import Option
from aurocs._base.text import exact
from aurocs._base.types import (
    Array,
    ColumnLike,
    ColumnsLike,
    Direction,
    Floats,
    TableLike,
    Threshold,
    ThresholdsByScore,
)
from aurocs._evaluation.horizons import one_horizon_error
from aurocs._inputs.arguments import OtherColumn, RowOptions
from aurocs._inputs.models import (
    ScoreArgument,
    declared_probabilities,
    listed,
    one_or_more_models,
    per_score,
    thresholds_by_score,
)
from aurocs._inputs.outcomes.censored import Censored
from aurocs._inputs.read import read_sample
from aurocs._inputs.sample import Sample
from aurocs._inputs.scores import Scores

if TYPE_CHECKING:
    from aurocs.credit._binned import BinsLike
    from aurocs.credit._pds import PDs


@dataclass(frozen=True, kw_only=True)
class Score:
    argument: ScoreArgument
    threshold: Threshold | None = None
    further_thresholds: Sequence[Threshold] = ()
    horizon: float | None = None  # where the call has several
    is_repeated: bool = False  # whether the same column is judged at other horizons too
    is_probability: bool = False
    pds: "PDs | None" = None
    initial_auc: float | None = None
    bins: int | Array = 10  # of the PSI, and of a continuous score's back-test

    @property
    def name(self) -> str:
        """As it was given, which is how options name it."""
        return self.argument.label

    def has_pds(self, audience: str | None) -> bool:
        """In a validation, a score that is a probability is its own PD."""
        return self.pds is not None or (self.is_probability and audience == "credit")

    def outcome(self, labels: ColumnLike | Censored) -> ColumnLike | Censored:
        """At this score's horizon."""
        if self.horizon is None or not isinstance(labels, Censored):
            return labels
        return replace(labels, horizon=self.horizon)

    def shown(self, scores: Scores) -> Scores:
        """Its column, under a name that no other horizon shares."""
        if not self.is_repeated:
            return scores
        return replace(scores, name=f"{scores.name or 'score'} at {exact(self.horizon)}")

    @property
    def pd_column(self) -> OtherColumn:
        """Under a key of its own, so that several scores' can be read together."""
        if self.pds is None:
            return OtherColumn("pd", None)
        return self.pds.column._replace(key=f"pd of {self.name}")

    def pds_in(self, sample: Sample, place: int) -> tuple[str, Floats]:
        """The name of its PDs and each row's, given its place among the sample's scores."""
        assert self.pds is not None
        (column,) = sample.others.get(f"pd of {self.name}", [None])
        return (column and column.name) or "pd", self.pds.of_rows(sample.scores[place], column)


def score_arguments(
    scores: ColumnsLike,
    data: TableLike | None,
    direction: Direction | Mapping[Any, Direction],
    order: Iterable[Hashable] | None,
) -> list[ScoreArgument]:
    models = one_or_more_models(scores, data, direction, order)
    if not models:
        raise InputError(Option("scores"), " is empty. Give at least one score.")
    return models


def with_own_options(
    models: Sequence[ScoreArgument],
    options: RowOptions,
    *,
    threshold: ThresholdsByScore | None = None,
    probabilities: str | Sequence[Hashable] | None = None,
    pd: ColumnLike | Mapping[Any, Any] | None = None,
    initial_auc: float | Mapping[Any, float] | None = None,
    psi_bins: "BinsLike | Mapping[Any, BinsLike] | None" = None,
    takes_several_thresholds: bool = False,
) -> list[Score]:
    names = [model.label for model in models]
    declared = declared_probabilities(probabilities, names)
    thresholds = thresholds_by_score("threshold", threshold, names, declared)
    further = {}
    if takes_several_thresholds:
        lists = {name: _distinct_thresholds(name, own) for name, own in thresholds.items()}
        thresholds = {name: own[0] for name, own in lists.items() if own}
        further = {name: own[1:] for name, own in lists.items()}
    initial_aucs = per_score("initial_auc", initial_auc, names, bare="first")
    bins, pds = {}, {}
    if pd is not None or psi_bins is not None:
        from aurocs.credit._binned import checked_bins
        from aurocs.credit._pds import pds_by_score

        given = per_score("psi_bins", psi_bins, names, bare="all")
        bins = {name: checked_bins(each, "psi_bins") for name, each in given.items() if each is not None}
        pds = pds_by_score(pd, models, options)
    return [
        Score(
            argument=model,
            threshold=thresholds.get(name),
            further_thresholds=further.get(name, ()),
            is_probability=name in declared,
            pds=pds.get(name),
            initial_auc=proportion("initial_auc", initial_aucs[name]) if name in initial_aucs else None,
            bins=bins.get(name, 10),
        )
        for name, model in zip(names, models, strict=True)
    ]


def _distinct_thresholds(score: str, given: object) -> list[Threshold]:
    thresholds = listed(given)
    if any(isinstance(each, list | tuple) for each in thresholds):
        raise InputError(Option("threshold"), f" is {given!r} for {score!r}. Give one, or a flat list of them.")
    if any(thresholds.count(each) > 1 for each in thresholds):
        raise InputError(Option("threshold"), f" gives {score!r} the same value twice. Give each once.")
    return thresholds


def at_horizons(scores: Sequence[Score], horizons: Mapping[str, Sequence[float]]) -> list[Score]:
    """Each score once for each of its horizons."""
    if not horizons:
        return list(scores)
    found = []
    for score in scores:
        times = horizons[score.name]
        if len(times) > 1 and (score.is_probability or score.pds):
            raise one_horizon_error(score.name, times)
        if len(times) > 1 and score.initial_auc is not None:
            raise InputError(
                Option("initial_auc"), f" is for one horizon, but {score.name!r} has several. Give it one."
            )
        found += [replace(score, horizon=time, is_repeated=len(times) > 1) for time in times]
    return found


def shared_samples(
    labels: ColumnLike | Censored, scores: Sequence[Score], options: RowOptions, others: Sequence[OtherColumn] = ()
) -> list[Sample]:
    """For each score, the rows that are complete on all of them, at its horizon. Each sample lists every score."""
    columns = {score.name: score for score in scores}
    arguments = [score.argument for score in columns.values()]
    others = [*(score.pd_column for score in columns.values()), *others]
    by_horizon: dict[float | None, Sample] = {}
    for score in scores:
        if score.horizon not in by_horizon:
            sample = read_sample(score.outcome(labels), arguments, options, others, allow_censored=True)
            read = dict(zip(columns, sample.scores, strict=True))
            by_horizon[score.horizon] = replace(sample, scores=[read[each.name] for each in scores])
    return [by_horizon[score.horizon] for score in scores]


def shown_sample(sample: Sample, scores: Sequence[Score]) -> Sample:
    return replace(sample, scores=[score.shown(own) for score, own in zip(scores, sample.scores, strict=True)])


def own_samples(
    labels: ColumnLike | Censored, scores: Sequence[Score], options: RowOptions, others: Sequence[OtherColumn] = ()
) -> Iterator[Sample]:
    """Each score by itself, and but for complete cases on its own rows. A score with PDs may lack a class."""
    shared = shared_samples(labels, scores, options, others) if options.missing == "complete" else None
    for place, score in enumerate(scores):
        if shared is None:
            (sample,) = shared_samples(labels, [score], options, others)
        else:
            sample = replace(shared[place], scores=[shared[place].scores[place]])
        if score.pds is None or not sample.positive.size:
            with about_score(score.name, len(scores)):
                sample.require_both_classes()
        yield sample
