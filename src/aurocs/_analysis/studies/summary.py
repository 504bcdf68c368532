"""From the arguments of `summary` to the accuracy table of a paper."""

from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any, Unpack

import numpy as np

from aurocs._analysis.studies.screening import Screen, read_screen
from aurocs._analysis.studies.summary_result import Summary, SummarySetting
from aurocs._analysis.studies.summary_rows import PValueAdjustment, SummaryPlan, SummaryRows, summary_rows
from aurocs._base import progress
from aurocs._base.checks import given, refuse_given
from aurocs._base.choices import AUCMethod, GoalOptions, RateMethod
from aurocs._base.errors import InputError
from aurocs._base.messages import Keyword, Message, Option
from aurocs._base.text import exact
from aurocs._base.types import (
    ColumnLike,
    ColumnsLike,
    Direction,
    Labels,
    Missing,
    TableLike,
    Threshold,
    ThresholdsByScore,
)
from aurocs._inputs.arguments import OtherColumn, RowOptions
from aurocs._inputs.frames import frame_columns, is_frame, library_of
from aurocs._inputs.matrix import by_column
from aurocs._inputs.models import ScoreArgument, declared_probabilities, listed, one_or_more_models, thresholds_by_score
from aurocs._inputs.outcomes.censored import Censored
from aurocs._inputs.periods import Period
from aurocs._inputs.read import arguments_of, read_sample
from aurocs._inputs.renaming import Renaming
from aurocs._inputs.sample import Sample
from aurocs._inputs.scores import require_probabilities
from aurocs._inputs.shapes import shape_of, without_unit_axes
from aurocs._inputs.sources import Source
from aurocs._inputs.subgroups import has_subgroups, stacked_subgroups, subgroup_columns, subgroup_samples
from aurocs._stats.decisions.best_threshold import Goal


def summary(
    labels: ColumnLike | Censored,
    scores: ColumnLike | TableLike | None = None,
    *,
    thresholds: ThresholdsByScore | None = None,
    probabilities: str | Sequence[Hashable] | None = None,
    by: ColumnsLike | None = None,
    period: Period | None = None,
    subgroups: ColumnsLike | None = None,
    all_scores: bool = False,
    floor: float | None = None,
    data: TableLike | None = None,
    positive: Labels | None = None,
    negative: Labels | None = None,
    direction: Direction | Mapping[Any, Direction] = "higher",
    order: Iterable[Hashable] | Mapping[Any, Iterable[Hashable]] | None = None,
    weights: ColumnLike | None = None,
    counts: ColumnLike | None = None,
    clusters: ColumnLike | None = None,
    missing: Missing = "raise",
    prevalence: float | None = None,
    confidence_level: float = 0.95,
    method: AUCMethod | None = None,
    rate_method: RateMethod | None = None,
    adjustment: PValueAdjustment = "holm",
    names: Mapping[Any, str] | None = None,
    **goal: Unpack[GoalOptions],
) -> Summary:
    """Make the accuracy table of a paper, with a row for each score, group and cut-off.

    Every cell is what the single call on that score's rows gives. It also screens many thousands of markers.

    Parameters
    ----------
    labels : column or Censored
        Each case's true class.
    scores : column, mapping of name to scores, dataframe, matrix, or with `data` a list of column names
        A matrix has a column for each score, which is named by its index.
    thresholds : mapping of name to one threshold or several, optional
        The cut-offs that were fixed in advance. One score can do without the mapping, as can several that are all
        `probabilities`.
    probabilities : name or list of names, optional
        The scores that are probabilities, and so share a scale.
    by, period
        The groups, as for `roc_by_group`. Several columns are crossed.
    subgroups : column, or several, optional
        In place of `by`, an overall row and then each column's groups by themselves, with the keys `subgroup` and
        `level`. A row with no value in one of them is left out of that column's groups only.
    all_scores : bool, default False
        With `data` from `read`, screen every column that has no other role, and add its Gini and its information
        value. `scores` is then needed only for those that have a direction, an order or a threshold.
    floor : float, optional
        That of `credit.information_value`.
    direction, order
        One value for all the scores, or a mapping by name, as for `compare`. No direction is guessed.
    data, positive, negative, weights, counts, clusters
        As for `roc`.
    missing : {"raise", "omit", "complete"}, default "raise"
        With "omit", each score uses its own complete rows, and with "complete" those that are complete on all.
    prevalence : float, optional
        The base rate for the predictive values and for choosing. The counts stay the sample's.
    confidence_level : float, default 0.95
    method : {"delong", "score", "logit", "newcombe"}, optional
        For the AUC's interval and test, as for `ROC.auc_interval`.
    rate_method : {"wilson", "clopper_pearson"}, optional
        For the intervals of proportions. By default Wilson's.
    adjustment : {"holm", "fdr"}, default "holm"
        How the p-values are adjusted for the number of scores and groups: for the chance of any false finding, or
        for the false discovery rate.
    names : mapping, optional
        What to call a column, a label or a group in the table and its plot.
    **goal
        The criterion, the costs and the constraints of `ROC.best_threshold`. Any of them adds a cut-off for each score
        in each group. It is marked as `chosen`, because its rates are optimistic.

    Returns
    -------
    Summary
        A `Table`. Columns: `score`, the keys of `by`, `size` (the n), `positives`, `negatives`, `omitted`, `auc`,
        `p_value` (two-sided, against one half), `adjusted_p_value`, `direction`, `method` (of the AUC's
        interval and test) and `reason` (for a NaN).
        With any cut-off also `rule`, `threshold`, `chosen` (whether the data chose it), `tp`, `fp`, `fn`, `tn`,
        `tpr`, `tnr`, `ppv`, `npv`, `lr_positive` and `lr_negative`. The AUC and each rate have their limits in
        ``NAME_low`` and ``NAME_high``. For a censored outcome the classes are estimates, the four counts are estimated
        shares, and `cases`, `controls`, `competing` and `censored` count the rows.
        With clusters, `clusters` counts those. Subgroups are named by their `subgroup`, which is the column, and their
        `level` in it. A screen of all scores has each one's `gini` and `information_value`.

    Raises
    ------
    UndefinedROCError
        If there is only one class. A group or a score that has one class gets NaN and a reason instead.
    InputError
        For any other input that has no right answer.

    Warns
    -----
    ROCWarning
        Once for all the scores that rank backwards.

    References
    ----------
    DeLong, DeLong and Clarke-Pearson (1988).
    Newcombe (2006).
    Wilson (1927).
    Simel, Samsa and Matchar (1991).
    Holm (1979).
    Benjamini and Hochberg (1995).

    Examples
    --------
    >>> ill, cases = [1, 1, 1, 0, 0, 0], [60, 25, 15, 10, 30, 160]
    >>> table = summary(ill, {"grade": [3, 2, 1, 3, 2, 1]}, counts=cases, thresholds={"grade": [2, 3]})
    >>> table["rule"].tolist(), table["tpr"].tolist(), table["tnr"].tolist()
    (['grade >= 2', 'grade >= 3'], [0.85, 0.6], [0.8, 0.95])
    """
    if all_scores and missing == "complete":
        raise InputError(
            Option("all_scores"), " judges each column on its own rows. Use ", Keyword("missing", "omit"), "."
        )
    if not all_scores:
        refuse_given(Message("without ", Option("all_scores")), floor=floor)
        if scores is None:
            raise InputError("Give the ", Option("scores"), ", or screen every column with ", Option("all_scores"), ".")
    if subgroups is not None:
        refuse_given(Message("with ", Option("subgroups")), by=by, all_scores=all_scores)
    divisions = subgroup_columns(subgroups, missing)
    models = [] if scores is None else _models(labels, scores, data, direction, order)
    options = RowOptions.of_call(locals())
    plan = SummaryPlan(
        goal=Goal.checked(**goal) if given(**goal) else None,
        thresholds=_thresholds(thresholds, probabilities, models, all_scores),
        prevalence=prevalence,
        confidence_level=confidence_level,
        method=method,
        rate_method=rate_method,
        adjustment=adjustment,
    )
    screen = None
    if all_scores:
        models, options, screen = read_screen(labels, models, options, floor)
    else:
        options = arguments_of(labels, models, options, [divisions]).read()
        if is_frame(options.data) and not isinstance(options.data, Source):
            options.data = frame_columns(options.data)  # once, and not for each score
    declared = declared_probabilities(probabilities, [model.label for model in models])
    return _summary_of(_own_samples(labels, models, options, divisions, declared), plan, names, screen)


def _thresholds(
    thresholds: ThresholdsByScore | None,
    probabilities: str | Sequence[Hashable] | None,
    models: Sequence[ScoreArgument],
    is_screen: bool,
) -> dict[str, list[Threshold]]:
    by_name = dict(thresholds.items()) if hasattr(thresholds, "items") else {None: thresholds}
    if is_screen and by_name.get(None) is not None:
        raise InputError(
            Option("thresholds"), " does not say which of the screened columns it is for. Name that score."
        )
    names = [model.label for model in models]
    return {
        name: listed(own) for name, own in thresholds_by_score("thresholds", thresholds, names, probabilities).items()
    }


def _models(
    labels: ColumnLike | Censored,
    scores: ColumnsLike,
    data: TableLike | None,
    direction: Direction | Mapping[Any, Direction],
    order: Iterable[Hashable] | None,
) -> list[ScoreArgument]:
    # Labels with several columns are refused later, by a message that must give the shape of the whole scores.
    is_mask = isinstance(scores, np.ndarray) and len(without_unit_axes(shape_of(labels) or ())) > 1
    models = one_or_more_models(scores if is_mask else _split(scores), data, direction, order, "screened scores")
    if not models:
        raise InputError(Option("scores"), " is empty. Give at least one score.")
    if models[0].name is None:
        own_name = getattr(scores, "name", None)
        return [models[0]._replace(name="score" if own_name in (None, "") else str(own_name))]
    return models


def _split(scores: Any) -> Any:
    """A matrix as a mapping of its columns. So too a pandas table, whose Series cost as much as its AUCs."""
    if isinstance(scores, np.ndarray) and scores.ndim == 2 and scores.shape[1] > 1:
        return dict(enumerate(scores.T if isinstance(scores, np.ma.MaskedArray) else by_column(scores)))
    if library_of(scores) == "pandas" and is_frame(scores) and scores.columns.is_unique:
        kinds = set(scores.dtypes)
        if len(kinds) == 1 and isinstance(kind := kinds.pop(), np.dtype) and kind.kind in "iuf":
            first = scores.columns[0]  # it stays a Series, so that the index is still checked
            return dict(zip(scores.columns, by_column(scores.to_numpy()), strict=True)) | {first: scores[first]}
    return scores


def _own_samples(
    labels: ColumnLike | Censored,
    models: Sequence[ScoreArgument],
    options: RowOptions,
    divisions: OtherColumn,
    probabilities: Collection[str],
) -> Iterator[Sample]:
    """Each score on its own complete rows. Where all have the same rows, one reading serves them all."""
    batches = [[model] for model in models] if options.missing == "omit" else [list(models)]
    for batch in progress.through("Analysing the scores", batches):
        sample = read_sample(labels, batch, options, [divisions], allow_censored=True, allow_undefined=True)
        for model, scores in zip(batch, sample.scores, strict=True):
            if model.label in probabilities:
                require_probabilities(scores)
        yield sample


def _summary_of(
    samples: Iterator[Sample], plan: SummaryPlan, names: Mapping[Any, str] | None, screen: Screen | None
) -> Summary:
    """There is at least one sample. The plan's thresholds go by the scores' names before any renaming."""
    held = [next(samples)] if names is None else list(samples)  # a new name may be that of any score
    first = held[0]
    if names is not None:
        further = subgroup_samples(first) if screen is None else [screen.sample]
        renaming = Renaming.checked(names, [*held, *further])
        plan = replace(plan, thresholds={renaming.column(name): own for name, own in plan.thresholds.items()})
    else:
        renaming = Renaming.checked(None, held)
    renamed: Iterator[Sample] = map(renaming.sample, chain(held, samples))
    if has_subgroups(first):
        renamed = (part for sample in renamed for part in stacked_subgroups(sample, renaming))
    rows = summary_rows(renamed, plan)
    if screen is not None:
        rows = screen.added_to(rows, renaming)
    return Summary(
        dict(rows.table),
        confidence_level=plan.confidence_level,
        method=plan.method,
        adjustment=plan.adjustment,
        prevalence=plan.prevalence,
        setting=_setting(first, rows, plan, renaming, is_screen=screen is not None),
        _keys=rows.table.key_columns,
    )


def _setting(
    sample: Sample, rows: SummaryRows, plan: SummaryPlan, renaming: Renaming, *, is_screen: bool
) -> SummarySetting:
    outcome = None if sample.labels is None else sample.labels.name
    positives, negatives = renaming.class_names(sample)
    follow_up = sample.design.follow_up
    return SummarySetting(
        conditions=rows.conditions,
        rate_methods=rows.rate_methods,
        goal=plan.goal,
        outcome=renaming.column(outcome) if outcome else None,
        positive_labels=() if positives else [exact(label) for label in sample.label_roles().positive],
        class_names=(positives, negatives),
        has_weights=sample.design.weights is not None,
        has_clusters=sample.design.clusters is not None,
        horizon=None if follow_up is None else follow_up.horizon,
        controls=None if follow_up is None else follow_up.controls,
        shares_rows=len(sample.scores) > 1,
        has_subgroups=has_subgroups(sample),
        is_screen=is_screen,
        variable_labels=renaming.labels,
    )
