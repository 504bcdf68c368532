"""A threshold for each of several scores, chosen or given."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, Unpack

from aurocs._analysis.curve.build import curve_of
from aurocs._base import progress
from aurocs._base.checks import given, one_of, proportion, refuse_given
from aurocs._base.choices import GoalOptions, RateMethod
from aurocs._base.messages import Message, Option
from aurocs._base.types import ColumnLike, ColumnsLike, Direction, Labels, Missing, TableLike, ThresholdsByScore
from aurocs._evaluation.decision import decision_at, point_of
from aurocs._evaluation.group_rates import group_rates
from aurocs._evaluation.lending import at_champions_rate
from aurocs._evaluation.results import Assessment, Evaluation, Study
from aurocs._evaluation.scores import own_samples, score_arguments, with_own_options
from aurocs._inputs.arguments import RowOptions
from aurocs._inputs.outcomes.censored import Censored
from aurocs._inputs.periods import Period
from aurocs._inputs.read import arguments_of, read_sample
from aurocs._inputs.scores import require_probabilities
from aurocs._stats.decisions.best_threshold import Goal
from aurocs.credit._strategy import SwapSet, strategy, swap_sets

_WITHIN_A_CLASS = ("max_fpr", "min_tpr", "min_sensitivity", "min_recall", "min_specificity")


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Thresholds(Evaluation):
    """The outcome of `thresholds`: a mapping of each score's name to its `Assessment`, which holds its `decision`.

    Attributes
    ----------
    models : tuple of Assessment
    swap_sets : tuple of credit.SwapSet
        For a lender, who changes sides between the first score and each other one.
    """

    swap_sets: tuple[SwapSet, ...] = ()


def thresholds(
    labels: ColumnLike | Censored,
    scores: ColumnsLike,
    *,
    threshold: ThresholdsByScore | None = None,
    probabilities: str | Sequence[Hashable] | None = None,
    prevalence: float | None = None,
    guarantee: bool = False,
    bootstrap: bool = False,
    replicates: int | None = None,
    seed: int | None = None,
    audience: Literal["credit"] | None = None,
    by: ColumnsLike | None = None,
    period: Period | None = None,
    data: TableLike | None = None,
    positive: Labels | None = None,
    negative: Labels | None = None,
    direction: Direction | Mapping[Any, Direction] = "higher",
    order: Iterable[Hashable] | Mapping[Any, Iterable[Hashable]] | None = None,
    weights: ColumnLike | None = None,
    counts: ColumnLike | None = None,
    obligors: ColumnLike | None = None,
    clusters: ColumnLike | None = None,
    missing: Missing = "raise",
    confidence_level: float = 0.95,
    method: RateMethod | None = None,
    **goal: Unpack[GoalOptions],
) -> Thresholds:
    """Choose each score's threshold, or evaluate a given one, as ``aurocs threshold`` does.

    Parameters
    ----------
    labels : column or Censored
        As for `roc`.
    scores : column, or several
        One score, or several as for `compare`. Each is judged on its own complete rows, but for a lender all on the
        same rows.
    threshold, probabilities
        As for `report`. A score that has no threshold gets the best one.
    prevalence : float, optional
        The base rate where the scores will be used, if not the sample's.
    guarantee : bool, default False
        Hold one limit on the TPR or the FPR in the population, as `ROC.guaranteed_threshold` does.
    bootstrap : bool, default False
        Add each chosen threshold's interval, and its rates corrected for optimism.
    replicates, seed : int, optional
        For that, as for `ROC.bootstrap`.
    audience : {"credit"}, optional
        Adds the approval rate, the bad rate, the strategy and the swap sets. The first score is the champion, and
        another that has no threshold gets the one nearest to its approval rate.
    by, period
        Adds each score's `group_rates`: what its one threshold does in each of these groups, with the ratios
        between them. The groups are made as for `roc_by_group`.
    data, positive, negative, weights, counts, clusters, missing
        As for `roc`.
    obligors : column, optional
        As for `report`, for a table with a row for each grade.
    direction, order
        As for `roc`, or a mapping by the score's name.
    confidence_level, method
        As for `Confusion.interval`.
    **goal
        The criterion, the costs and the constraints of `ROC.best_threshold`.

    Returns
    -------
    Thresholds
        A mapping of each score's name to its `Assessment`, which `save` writes as a document.

    Raises
    ------
    UndefinedROCError
        If there is only one class.
    InputError
        If no threshold meets the constraints, and for any other input that has no right answer.

    Warns
    -----
    ROCWarning
        If a score's whole interval is under one half.

    Examples
    --------
    >>> found = thresholds([0, 0, 1, 1], {"marker": [1, 3, 2, 4]}, min_recall=1)
    >>> found["marker"].decision.point.rule
    'marker >= 2'
    """
    level = proportion("confidence_level", confidence_level)
    aims: dict[str, Any] = given(**goal)
    wanted = Goal.checked(**goal)
    if audience is not None:
        one_of("audience", audience, ["credit"])
    if guarantee:
        across_classes = {name: aim for name, aim in aims.items() if name not in _WITHIN_A_CLASS}
        refuse_given(Message("with ", Option("guarantee")), **across_classes, bootstrap=bootstrap)
    if by is not None:
        refuse_given(Message("with ", Option("by"), ", since each group has its own"), prevalence=prevalence)
    if not bootstrap:
        refuse_given(Message("without ", Option("bootstrap")), replicates=replicates, seed=seed)
    models = score_arguments(scores, data, direction, order)
    options = RowOptions.of_call(locals())
    own = with_own_options(models, options, threshold=threshold, probabilities=probabilities)
    if all(score.threshold is not None for score in (own if audience is None else own[:1])):
        refuse_given(Message("with ", Option("threshold")), **aims, guarantee=guarantee, bootstrap=bootstrap)

    options = arguments_of(labels, models, options).read()
    if audience is None:
        samples = list(own_samples(labels, own, options))
    else:  # a swap set needs the same rows for all
        samples = [read_sample(labels, models, options, allow_censored=True)]
    columns = [(sample, column) for sample in samples for column in sample.scores]
    curves = [curve_of(*rows) for rows in progress.through("Ranking the scores", columns)]
    for score, (_, column) in zip(own, columns, strict=True):
        if score.is_probability:
            require_probabilities(column)
    found: list[Assessment] = []
    for score, sampled in progress.through("Choosing the thresholds", zip(own, curves, strict=True)):
        model = Assessment.of(sampled, prevalence)
        assert model.curve is not None
        if found and found[0].strategy is not None and score.threshold is None:
            found.append(at_champions_rate(model, found[0].strategy, wanted, level, method))
            continue
        if guarantee and score.threshold is None:
            point, chosen_by = model.curve.guaranteed_threshold(**aims, confidence_level=level), "guarantee"
        else:
            point, chosen_by = point_of(model.curve, score.threshold, wanted)
        decision = decision_at(point, chosen_by, sampled, level, method)
        if bootstrap and score.threshold is None:
            resampled = model.curve.bootstrap(confidence_level=level, **given(replicates=replicates, seed=seed))
            decision = replace(decision, bootstrap=resampled.best_threshold(**aims))
        lending = None if audience is None else strategy(model.curve, point, level, method)
        found.append(replace(model, decision=decision, strategy=lending))
    cut = [model.decision.point.threshold for model in found if model.decision is not None]
    if by is not None:
        found = [
            replace(model, group_rates=group_rates(*rows, at, level, method))
            for model, rows, at in progress.through("Analysing the groups", zip(found, columns, cut, strict=True))
        ]
    return Thresholds(
        models=tuple(found),
        study=Study.of(samples[0], confidence_level=level, audience=audience, prevalence=prevalence, goal=wanted),
        swap_sets=() if audience is None else swap_sets(samples[0], curves, cut[0]),
    )
