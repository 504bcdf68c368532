"""Comparing models that scored the same rows."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal, cast

from aurocs._analysis.comparison.difference import Hypothesis, no_worse_side
from aurocs._analysis.comparison.measures import checked_metric
from aurocs._analysis.comparison.paired import PairedTest, compare_concordances
from aurocs._analysis.comparison.result import Comparison
from aurocs._analysis.outcomes.concordance import read_pairs
from aurocs._base.checks import given, one_of, refuse_without_task
from aurocs._base.choices import ClassAverage, ComparisonMethod, ConcordanceMethod, Metric, Scale, Task
from aurocs._base.errors import InputError
from aurocs._base.messages import Keyword, Message, Option
from aurocs._base.results import Gate, Named, plain
from aurocs._base.types import Alternative, ColumnLike, Direction, Label, Labels, Missing, TableLike
from aurocs._inputs.arguments import RowOptions
from aurocs._inputs.models import ScoreArgument, named_models
from aurocs._inputs.outcomes.censored import Censored
from aurocs._inputs.read import read_sample
from aurocs._inputs.renaming import labels_of_scores
from aurocs._inputs.sources import matching_name
from aurocs._inputs.tasks import TaskRows
from aurocs._stats.uncertainty.curve_metrics import refuse_for_metric


def compare(
    labels: ColumnLike | Censored,
    scores: TableLike | Sequence[Hashable],
    *,
    data: TableLike | None = None,
    positive: Labels | None = None,
    negative: Labels | None = None,
    direction: Direction | Mapping[Any, Direction] = "higher",
    order: Iterable[Hashable] | Mapping[Any, Iterable[Hashable]] | None = None,
    weights: ColumnLike | None = None,
    counts: ColumnLike | None = None,
    clusters: ColumnLike | None = None,
    missing: Missing = "raise",
    ignore: Label | None = None,
    flatten: bool = False,
    task: Task | None = None,
    average: ClassAverage | None = None,
    classes: Iterable[Hashable] | None = None,
    class_axis: int | None = None,
    metric: Metric | Literal["concordance"] = "auc",
    fpr: float | Sequence[float] | None = None,
    tpr: float | Sequence[float] | None = None,
    scale: Scale | None = None,
    threshold: float | None = None,
    method: ComparisonMethod | ConcordanceMethod | None = None,
    baseline: str | None = None,
    alternative: Alternative | None = None,
    margin: float = 0.0,
    fail_if_worse: bool = False,
    confidence_level: float = 0.95,
    replicates: int | None = None,
    seed: int | None = None,
    outcome_order: Iterable[Hashable] | None = None,
) -> Comparison:
    """Test the differences between two or more models that scored the same rows.

    Parameters
    ----------
    labels : list, array, series or tensor of shape (n,)
        Each case's true class, or a `Censored` outcome. For "concordance", the outcomes as `concordance` takes them.
    scores : mapping of name to scores, dataframe, or with `data` a list of column names
        The models. Only the rows that are complete on all of them are used.
    data, positive, negative, weights, counts, clusters, missing, ignore, flatten
        As for `roc`.
    direction, order
        As for `roc`: one value for all the scores, or a mapping by name. A `direction` mapping names every score.
    task : {"multiclass", "multilabel"}, optional
        For many classes or labels. Each model is then a matrix as `roc_multiclass` or `roc_multilabel` takes it, or
        with `data` a pattern such as "p_*" or a column of vectors. The metric is "auc", "gini" or "average_precision",
        and the result is a `ClassComparison`, which tests the models' means and each class.
    average : {"macro", "weighted", "micro"}, optional
        With `task`, the mean that is compared. By default "macro".
    classes, class_axis
        With `task`, as for `roc_multiclass`.
    metric : str, default "auc"
        What is compared: any metric of `ROC.interval`, "concordance", or for probabilities "brier" or "net_benefit".
    fpr, tpr, scale
        As for `ROC.interval`.
    threshold : float, optional
        For "net_benefit", the risk at which a case is flagged.
    method : {"delong", "bootstrap", "venkatraman", "wald", "harrell", "uno"}, optional
        By default DeLong's for the AUC and Gini, Wald's for "brier" and "net_benefit", Harrell's for
        "concordance", and the bootstrap otherwise, where the sample supports that. Elsewhere the two scores' own
        intervals are combined ("mover"), or for "brier" and "net_benefit" Pearson's test is inverted ("pearson").
        "delong", "wald" and "bootstrap", if named, are given as published at any size. Venkatraman's tests whether
        the whole curves are the same, and gives no interval.
    baseline : str, optional
        The name of the score to test each other one against, in place of every pair. It comes second in each.
    alternative : {"two-sided", "greater", "less"}, optional
        "greater" tests the null hypothesis ``first - second <= -margin``, and "less" its mirror image. By default it
        is "two-sided", and with a margin the side on which the first is no worse.
    margin : float, default 0
        For non-inferiority, how much worse the first may be. Worse is higher for "eer", "fpr", "fnr" and "brier".
    fail_if_worse : bool, default False
        The result's `gate` fails for each score that is not shown non-inferior to the `baseline`.
    confidence_level : float, default 0.95
    replicates, seed : int, default 2000 and 0
        For the methods that resample.
    outcome_order : list, optional
        For "concordance", as in `concordance`.

    Returns
    -------
    Comparison
        Each pair's difference, first minus second, and a test that all are equal. An interval
        excludes 0, or the margin, exactly when its unadjusted p-value is under 1 less the confidence level.

    Raises
    ------
    UndefinedROCError
        If there is only one class.
    InputError
        If there are fewer than two scores, or an option does not suit the metric or the method.

    Warns
    -----
    ROCWarning
        If a score ranks backwards, or is heavily tied in Venkatraman's test.

    References
    ----------
    DeLong, DeLong and Clarke-Pearson (1988).
    Obuchowski (1997).
    Venkatraman and Begg (1996).
    Zou and Donner (2008).
    Holm (1979).

    Examples
    --------
    >>> models = {"new": [1, 2, 4, 3, 5, 6], "old": [1, 5, 4, 3, 2, 6]}
    >>> compare([0, 0, 0, 1, 1, 1], models).differences[0]
    <Difference new - old: 0.3333, 95% CI -0.1816 to 0.7304, p 0.251, two-sided, mover>
    """
    arguments = dict(locals())
    asked: dict[str, Any] = given(fpr=fpr, tpr=tpr, scale=scale, threshold=threshold)
    measure = None if metric == "concordance" else checked_metric(metric, **asked)
    no_worse = no_worse_side(measure is None or measure.higher_is_better)
    if fail_if_worse and (baseline is None or alternative not in (None, no_worse)):
        needs = Message(" needs ", Keyword("baseline"), ", and sets ", Option("alternative"), " itself.")
        raise InputError(Option("fail_if_worse"), needs)
    hypothesis = Hypothesis.checked(no_worse if fail_if_worse else alternative, margin, confidence_level, no_worse)
    if task is not None:
        from aurocs._analysis.comparison.classes import ClassTest  # late, since two classes start sooner without it

        own = ("metric", "average", "method", "baseline", "alternative", "margin", "fail_if_worse", "confidence_level")
        class_test = ClassTest.checked(metric, average, method, hypothesis)
        by_class = class_test.run(TaskRows.of_call(compare, arguments, own), baseline)
        return _with_gate(by_class, hypothesis) if fail_if_worse else by_class
    refuse_without_task(average=average, classes=classes, class_axis=class_axis)
    models = _with_last(named_models(scores, data, direction, order), baseline)
    options = RowOptions.of_call(locals())
    if measure is None:
        refuse_for_metric(metric, **asked, replicates=replicates, seed=seed)
        rows = read_pairs(labels, models, options, cast(ConcordanceMethod, method or "harrell"), outcome_order)
        result = compare_concordances(rows, hypothesis, against_last=baseline is not None)
        result = replace(result, _variable_labels=labels_of_scores(rows.scores))
    else:
        test = PairedTest.checked(measure, hypothesis, method=method, replicates=replicates, seed=seed)
        refuse_for_metric(metric, outcome_order=outcome_order)
        sample = read_sample(labels, models, options, allow_censored=True)
        result = replace(test, against_last=baseline is not None).run(sample)
        result = replace(result, metric_options=Named({name: plain(value) for name, value in asked.items()}))
        result = replace(result, _variable_labels=labels_of_scores(sample.scores))
    return _with_gate(result, hypothesis) if fail_if_worse else result


def _with_gate(result: Comparison, hypothesis: Hypothesis) -> Comparison:
    # Every score must pass, so the p-values need no adjustment (Berger 1982).
    failed = [pair.first for pair in result.differences if not pair.p_value <= 1 - hypothesis.confidence_level]
    return replace(result, gate=Gate(hypothesis.margin, tuple(failed)))


def _with_last(models: list[ScoreArgument], baseline: str | None) -> list[ScoreArgument]:
    if baseline is None:
        return models
    names = [model.label for model in models]
    last = one_of("baseline", matching_name(str(baseline), names), names)
    return sorted(models, key=lambda model: model.label == last)
