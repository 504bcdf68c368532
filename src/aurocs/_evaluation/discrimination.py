"""How well each of several scores ranks."""

import math
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from aurocs._analysis.curve.metric_gate import MetricGate
from aurocs._analysis.curve.ranking import Description, MetricEstimate, Ranking
from aurocs._base import progress
from aurocs._base.checks import proportion, refuse_given, refuse_without_task
from aurocs._base.choices import AUCMethod, ClassAverage, CurveMetricName, Scale, Task
from aurocs._base.errors import InputError
from aurocs._base.messages import Message, Option
from aurocs._base.results import Gate, no_estimate
from aurocs._base.types import ColumnLike, ColumnsLike, Direction, Horizons, Label, Labels, Missing, TableLike
from aurocs._evaluation.horizons import checked_horizons
from aurocs._evaluation.results import Assessment, Evaluation, Study
from aurocs._evaluation.scores import Score, at_horizons, own_samples, score_arguments, shown_sample, with_own_options
from aurocs._inputs.arguments import OtherColumn, RowOptions
from aurocs._inputs.gaps import Omitted
from aurocs._inputs.outcomes.censored import Censored
from aurocs._inputs.periods import Period
from aurocs._inputs.read import arguments_of
from aurocs._inputs.sample import Sample
from aurocs._inputs.subgroups import subgroup_columns, subgroup_samples
from aurocs._stats.streaming.headlines import headline_of_rows
from aurocs._stats.streaming.slices import Headline
from aurocs._stats.uncertainty.auc_inference import check_method, warn_if_backwards
from aurocs._stats.uncertainty.curve_metrics import CurveMetric, curve_metric

if TYPE_CHECKING:
    from aurocs._evaluation.classes import ClassEvaluation

# Imports are most of the time on a small file, so what plain rows do not need is imported where it is used.


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Discrimination(Evaluation):
    """The outcome of `discrimination`: a mapping of each score's name to its `Assessment`.

    Attributes
    ----------
    models : tuple of Assessment
    gate : Gate or None
        With `fail_under` or `fail_over`, the scores whose metric is past that limit, or undefined.
    """

    gate: Gate | None = None


def discrimination(
    labels: ColumnLike | Censored,
    scores: ColumnsLike,
    *,
    metric: CurveMetricName = "auc",
    fpr: float | Sequence[float] | None = None,
    tpr: float | Sequence[float] | None = None,
    scale: Scale | None = None,
    task: Task | None = None,
    average: ClassAverage | None = None,
    classes: Iterable[Hashable] | None = None,
    ignore: Label | None = None,
    horizon: Horizons | None = None,
    by: ColumnsLike | None = None,
    period: Period | None = None,
    subgroups: ColumnsLike | None = None,
    pd: Any = None,
    initial_auc: float | Mapping[Any, float] | None = None,
    fail_under: float | None = None,
    fail_over: float | None = None,
    strata: ColumnsLike | None = None,
    covariates: ColumnsLike | None = None,
    distribution: Literal["empirical", "normal"] | None = None,
    replicates: int | None = None,
    seed: int | None = None,
    memory_limit: str | None = None,
    data: TableLike | None = None,
    positive: Labels | None = None,
    negative: Labels | None = None,
    direction: Direction | Mapping[Any, Direction] = "higher",
    order: Iterable[Any] | Mapping[Any, Iterable[Any]] | None = None,
    weights: ColumnLike | None = None,
    counts: ColumnLike | None = None,
    obligors: ColumnLike | None = None,
    clusters: ColumnLike | None = None,
    missing: Missing = "raise",
    confidence_level: float = 0.95,
    method: AUCMethod | None = None,
) -> "Discrimination | ClassEvaluation":
    """Give each score's AUC with its interval, Gini and KS, as ``aurocs auc`` does.

    Parameters
    ----------
    labels : column or Censored
        As for `roc`.
    scores : column, or several
        One score, or several as for `compare`. Each is judged on its own complete rows, unless `missing` is
        "complete".
    metric, fpr, tpr, scale
        A further metric, as for `ROC.interval`. It is each assessment's `metric`, and the one that the gate judges.
    task : {"multiclass", "multilabel"}, optional
        For many classes or labels, where `scores` is one model or several, as for `compare`. The result is then a
        `ClassEvaluation`, with the metric's means and its value in each class.
    average : {"macro", "weighted", "micro"}, optional
        With `task`, the one mean to give and to gate. By default all three are given, and the macro mean is gated.
    classes, ignore
        With `task`, as for `roc_multiclass`.
    horizon : number, list or mapping, optional
        For a `Censored` that has none, one horizon or several, as for `report`.
    by, period
        Also in these groups, as for `roc_by_group`.
    subgroups : column, or several, optional
        Also in the groups of each of these by itself, as for `report`.
    pd, initial_auc
        As for `report`: a back-test of the PDs, and the ECB's test against the documented AUC. With PDs, a sample of
        one class gets its back-test and no AUC.
    fail_under, fail_over : float, optional
        The result's `gate` fails for each score whose metric over all the rows is past this limit. `fail_over` is for
        "eer", "fpr" and "fnr", where lower is better, and `fail_under` for the others.
    strata, covariates, distribution
        Also adjusted for these, as by `adjusted_roc`.
    replicates, seed : int, optional
        For the interval of an AUC that is adjusted for covariates.
    memory_limit : str, optional
        Such as "1GB", for `data` from `read` that does not fit in memory. The work is then done on disk, and is still
        exact. It takes no groups, clusters, censoring, PDs or adjustment, and no metric but "auc" and "gini".
    data, positive, negative, weights, counts, clusters, missing
        As for `roc`.
    obligors : column, optional
        As for `report`, for a table with a row for each grade.
    direction, order
        As for `roc`, or a mapping by the score's name.
    confidence_level, method
        As for `ROC.auc_interval`.

    Returns
    -------
    Discrimination
        A mapping of each score's name to its `Assessment`, which `save` writes as a document.

    Raises
    ------
    UndefinedROCError
        If there is only one class.
    InputError
        For any other input that has no right answer, or options that do not go together.

    Warns
    -----
    ROCWarning
        If a score's whole interval is under one half.

    References
    ----------
    DeLong, DeLong and Clarke-Pearson (1988).

    Examples
    --------
    >>> from aurocs import read
    >>> loans = read("examples/data/lending_club.csv")
    >>> discrimination("status", ["int_rate", "revol_util"], data=loans, positive="bad")["int_rate"].auc
    <Estimate 0.7420, 95% CI 0.7216 to 0.7623, SE 0.0104, delong>
    """
    arguments = dict(locals())
    level = proportion("confidence_level", confidence_level)
    check_method(method)
    measure = curve_metric(metric, fpr=fpr, tpr=tpr, scale=scale, method=method if metric in ("auc", "gini") else None)
    limit = MetricGate.checked(measure, fail_under, fail_over)
    if task is not None:
        from aurocs._evaluation.classes import class_discrimination

        return class_discrimination(discrimination, arguments, measure, limit)
    refuse_without_task(average=average, classes=classes, ignore=ignore)
    if covariates is None:
        refuse_given(
            Message("without ", Option("covariates")), distribution=distribution, replicates=replicates, seed=seed
        )
    models = score_arguments(scores, data, direction, order)
    labels, horizons = checked_horizons(labels, horizon, models)
    options = RowOptions(
        data=data,
        positive=positive,
        negative=negative,
        weights=weights,
        counts=counts,
        obligors=obligors,
        clusters=clusters,
        missing=missing,
        by=by,
        period=period,
    )
    if strata is not None or covariates is not None:
        from aurocs._evaluation.adjusted import Adjustment

        adjustment = Adjustment.checked(strata, covariates, distribution)
        adjustment.refuse(by=by, fail_under=fail_under, memory_limit=memory_limit, pd=pd, initial_auc=initial_auc)
        adjustment.refuse(horizon=horizons or None, subgroups=subgroups, metric=None if metric == "auc" else metric)
        found, study = adjustment.assess(labels, models, options, level)
        return Discrimination(
            models=tuple(adjustment.with_intervals(model, level, method, replicates, seed) for model in found),
            study=study,
        )
    if memory_limit is not None:
        from aurocs._evaluation.on_disk import summarise_on_disk

        refuse_given(
            Message("with ", Option("memory_limit")),
            subgroups=subgroups,
            pd=pd,
            initial_auc=initial_auc,
            obligors=obligors,
        )
        if not measure.is_auc:
            raise InputError(
                f"The {measure.label} with its interval needs the whole curve in memory. Leave out ",
                Option("memory_limit"),
                " or ",
                Option("metric"),
                ".",
            )
        summaries = summarise_on_disk(labels, models, options, memory_limit)
        found = [
            _of_headline(model.label, model.direction, *summary, level, method)
            for model, summary in zip(models, summaries, strict=True)
        ]
        study = Study(confidence_level=level, has_weights=weights is not None, has_counts=counts is not None)
    else:
        divisions = subgroup_columns(subgroups, missing)
        options = arguments_of(labels, models, options, [*_pd_columns(pd), divisions]).read()
        own = at_horizons(with_own_options(models, options, pd=pd, initial_auc=initial_auc), horizons)
        samples = list(own_samples(labels, own, options, [divisions]))
        found = [
            _assessed(score, sample, level, method, needs_curve=not measure.is_auc)
            for score, sample in progress.through("Ranking the scores", zip(own, samples, strict=True))
        ]
        study = Study.of(samples[0], confidence_level=level, method=method)
    if metric != "auc":
        found = [replace(model, metric=_metric_of(model, measure, level)) for model in found]
    values = {model.name: float(model.metric or model.auc or math.nan) for model in found}
    gate = None if limit is None else limit.judge(values)
    return Discrimination(models=tuple(found), study=study, gate=gate)


def _metric_of(model: Assessment, metric: CurveMetric, level: float) -> MetricEstimate:
    if model.gini is None:
        estimate = no_estimate(model.reason)
    elif metric.is_auc:
        estimate = model.gini
    else:
        assert model.curve is not None
        estimate = metric.intervals(model.curve.tally)(level)
    divisions = [model.segments, *(model.subgroups or {}).values()]
    tables = (each.groups.table(metric.name, **metric.options, confidence_level=level) for each in divisions if each)
    return MetricEstimate(
        **vars(estimate),
        name=metric.name,
        description=metric.description,
        higher_is_better=metric.higher_is_better,
        groups=tuple(tables),
    )


def _pd_columns(pd: object) -> list[OtherColumn]:
    if pd is None:
        return []
    from aurocs.credit._pds import pd_columns

    return pd_columns(pd)


def _assessed(score: Score, sample: Sample, level: float, method: AUCMethod | None, *, needs_curve: bool) -> Assessment:
    sample = shown_sample(sample, [score])
    (scores,) = sample.scores
    is_on_host = isinstance(sample.positive, np.ndarray)
    has_credit_tests = score.pds is not None or score.initial_auc is not None
    if sample.design.is_plain and is_on_host and not (needs_curve or has_credit_tests):
        headline = headline_of_rows(sample.positive, scores)
        model = _of_headline(score.name, scores.direction, headline, sample.omitted, level, method)
    else:
        from aurocs._evaluation.assess import assessment_of, with_credit_tests

        model = with_credit_tests(assessment_of(sample, scores, level, method), score, sample, 0, level)
    if model.auc is not None and (divided := subgroup_samples(sample)):
        from aurocs._evaluation.subgroups import subgroup_segments, with_overall

        parts, clusters = (
            subgroup_segments(divided, 0, level, method),
            Study.of(sample, confidence_level=level).clusters,
        )
        model = replace(model, subgroups=with_overall(model.description, model.auc, parts, clusters))
    if sample.grouping is None or model.ranking is None:
        return model
    from aurocs._evaluation.segments import segments_of

    return replace(model, segments=segments_of(sample, scores, level, method))


def _of_headline(
    name: str, direction: Direction, headline: Headline, omitted: Omitted, level: float, method: AUCMethod | None
) -> Assessment:
    warn_if_backwards(headline.auc_variance, name, direction)
    size = headline.positives + headline.negatives
    description = Description(
        name, direction, headline.positives, headline.negatives, omitted, size=size if isinstance(size, int) else None
    )
    return Assessment(description=description, ranking=Ranking.of_headline(headline, level, method))
