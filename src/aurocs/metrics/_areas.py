"""Areas under curves, for two classes, many classes and many labels."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any, Literal, TypeAlias, get_args

import numpy as np

from aurocs._base.checks import number, one_of
from aurocs._base.errors import InputError
from aurocs._base.messages import Keyword, Option
from aurocs._base.text import listing
from aurocs._base.types import Array, ColumnLike, Flags, Floats, Ints, Label
from aurocs._inputs.matrix import by_column
from aurocs._inputs.sample import Design
from aurocs._inputs.scores import Scores
from aurocs._kernel import kernel_for
from aurocs._stats.areas.pairs import auc_of_rows, dot, mean_over_pairs
from aurocs._stats.areas.partial import PartialArea
from aurocs.metrics._arguments import (
    Target,
    as_column,
    as_numbers,
    as_target,
    as_weights,
    refuse_crossed_columns,
    warn_undefined,
)
from aurocs.metrics._curves import flagged_masses, precision_and_recall, shares

Average: TypeAlias = Literal["micro", "macro", "samples", "weighted"]
MulticlassScheme: TypeAlias = Literal["raise", "ovr", "ovo"]
_BinaryArea: TypeAlias = Callable[[Flags, Array, Floats | None], float]

_AVERAGES = get_args(Average)
_SCHEMES = get_args(MulticlassScheme)


def auc(x: ColumnLike, y: ColumnLike) -> float:
    """Return the area under the points, by the trapezoid rule.

    Parameters
    ----------
    x, y : array_like of shape (n,)
        The points' coordinates. `x` must only rise, or only fall.

    Returns
    -------
    float
        The same whichever way `x` runs.

    Raises
    ------
    InputError
        If there are fewer than two points, or `x` both rises and falls.

    Examples
    --------
    >>> auc([0, 0.5, 1], [0, 1, 1])
    0.75
    """
    x = as_column(x, "x").astype(np.float64, copy=False)
    y = as_column(y, "y").astype(np.float64, copy=False)
    if not 2 <= x.size == y.size:
        raise InputError(f"x has {x.size:,} values and y has {y.size:,}. Give two or more points.")
    steps = np.diff(x)
    falls = (steps < 0).any()
    if falls and not (steps <= 0).all():
        raise InputError("x both rises and falls, so the points are not a curve. Sort them.")
    area = 0.5 * dot(steps, y[1:] + y[:-1])
    return -area if falls else area


def roc_auc_score(
    y_true: ColumnLike,
    y_score: ColumnLike,
    *,
    average: Average | None = "macro",
    sample_weight: ColumnLike | None = None,
    max_fpr: float | None = None,
    multi_class: MulticlassScheme = "raise",
    labels: ColumnLike | None = None,
) -> Any:
    """Return the area under the ROC curve.

    Parameters
    ----------
    y_true : array_like of shape (n,) or (n, labels)
        Each case's class, or a matrix of 0 and 1. Of two classes, the greater is the positive one.
    y_score : array_like of shape (n,) or (n, k)
        Finite scores, with a column for each label. For three or more classes they are probabilities, with a
        column for each class in sorted order.
    average : {"macro", "weighted", "micro", "samples"} or None, default "macro"
        For many classes or labels: the plain mean of their AUCs, the mean weighted by their positives, one AUC
        over all cells, or the mean of the rows' AUCs. None keeps each.
    sample_weight : array_like of shape (n,), optional
        Each case's weight.
    max_fpr : float, optional
        Give the standardised partial area up to this false positive rate. Not for three or more classes.
    multi_class : {"raise", "ovr", "ovo"}, default "raise"
        For three or more classes: each against the rest, or the mean over all pairs.
    labels : array_like of shape (k,), optional
        The sorted classes that the columns of `y_score` stand for. By default those in `y_true`.

    Returns
    -------
    float or array
        An array, with a value for each class or label, only for many of them with ``average=None``.

    Raises
    ------
    InputError
        If a score is not finite, the shapes differ, or the options do not fit the kind of `y_true`.
    NotImplementedError
        For ``multi_class="ovo"`` with ``average=None``.

    Warns
    -----
    ROCWarning
        If there is one class only. The AUC is then NaN.

    References
    ----------
    McClish (1989).
    Hand and Till (2001).

    Examples
    --------
    >>> roc_auc_score([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8])
    0.75
    """
    if average is not None:
        one_of("average", average, _AVERAGES)
    one_of("multi_class", multi_class, _SCHEMES)
    if max_fpr is not None and number("max_fpr", max_fpr, 0, 1) == 0:
        raise InputError(Option("max_fpr"), " is 0. Give a rate above 0 and at most 1.")
    if max_fpr == 1:
        max_fpr = None
    target = as_target(y_true)
    refuse_crossed_columns(y_true, y_score, target)
    scores = as_numbers(y_score, "y_score", len(target.codes))
    weights = as_weights(sample_weight, len(target.codes))
    if not target.is_multilabel and (len(target.classes) > 2 or scores.shape[1:] > (2,)):
        if max_fpr is not None or multi_class == "raise":
            raise InputError(
                "For three or more classes, pass ", Keyword("multi_class", "ovr"), ' or "ovo", and no max_fpr.'
            )
        return _multiclass_auc(_own_columns(target, labels, scores), scores, weights, average, multi_class)
    positive = target.rows_of(1 if target.is_multilabel else target.classes[-1])
    area = _binary_auc if max_fpr is None else partial(_binary_auc, max_fpr=max_fpr)
    return _over_labels(area, positive, scores, weights, average)


def average_precision_score(
    y_true: ColumnLike,
    y_score: ColumnLike,
    *,
    average: Average | None = "macro",
    pos_label: Label | None = 1,
    sample_weight: ColumnLike | None = None,
) -> Any:
    """Return the mean precision over the positives, with no interpolation.

    Parameters
    ----------
    y_true : array_like of shape (n,) or (n, labels)
        Each case's class, or a matrix of 0 and 1.
    y_score : array_like of shape (n,) or (n, k)
        Finite scores, with a column for each label, or for each of three or more classes in sorted order.
    average, sample_weight
        As for `roc_auc_score`.
    pos_label : default 1
        The positive one of two classes.

    Returns
    -------
    float or array
        An array, with a value for each class or label, only for many of them with ``average=None``.

    Raises
    ------
    InputError
        If a score is not finite, the shapes differ, or `pos_label` is not one of two classes.

    Warns
    -----
    ROCWarning
        If there are no positives.

    Examples
    --------
    >>> round(average_precision_score([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8]), 4)
    0.8333
    """
    if average is not None:
        one_of("average", average, _AVERAGES)
    target = as_target(y_true)
    refuse_crossed_columns(y_true, y_score, target)
    scores = as_numbers(y_score, "y_score", len(target.codes))
    weights = as_weights(sample_weight, len(target.codes))
    is_multiclass = not target.is_multilabel and len(target.classes) > 2
    if is_multiclass or target.is_multilabel:
        if pos_label != 1:
            raise InputError(Option("pos_label"), f" is {pos_label!r}. With many classes or labels, leave it out.")
    elif pos_label is None or (len(target.classes) == 2 and pos_label not in target.classes):
        raise InputError(Option("pos_label"), f" is {pos_label!r}. Name one of {listing(target.classes)}.")
    truth = _one_hot(target.codes, len(target.classes)) if is_multiclass else target.rows_of(pos_label)
    return _over_labels(_binary_precision, truth, scores, weights, average)


def _binary_auc(positive: Flags, scores: Array, weights: Floats | None, max_fpr: float | None = None) -> float:
    if max_fpr is None and (weights is None or weights.min() >= 0):
        area = auc_of_rows(positive, Scores(scores, "higher"), Design(weights))
    elif positive.all() or not positive.any():
        area = math.nan
    else:
        return _area_of_points(positive, scores, weights, max_fpr)
    if math.isnan(area):
        warn_undefined("y_true holds one class only, so the AUC is NaN.")
    return area


def _area_of_points(positive: Flags, scores: Array, weights: Floats | None, max_fpr: float | None) -> float:
    curve = flagged_masses(positive, scores, weights)
    fpr = shares(curve.negatives, "negatives")
    tpr = shares(curve.positives, "positives")
    whole_area = auc(fpr, tpr)  # which also refuses negative weights that make the curve turn back
    if max_fpr is None or math.isnan(whole_area):
        return whole_area
    return PartialArea("fpr", 0, max_fpr, "mcclish").under(fpr, tpr)


def _binary_precision(positive: Flags, scores: Array, weights: Floats | None) -> float:
    if weights is None and (cases := int(np.count_nonzero(positive))):
        return math.fsum(kernel_for(scores).summarise_ranges(scores, positive, True, _sum_precisions)) / cases
    precision, recall = precision_and_recall(flagged_masses(positive, scores, weights))
    return max(dot(np.diff(recall), precision[1:]), 0.0)


def _sum_precisions(positives: Ints, negatives: Ints, before: tuple[int, int]) -> float:
    return kernel_for(positives).sum_precisions(positives, negatives, (1.0, 1.0), before)


def _over_labels(
    area: _BinaryArea, truth: Flags, scores: Array, weights: Floats | None, average: Average | None
) -> Any:
    if truth.shape != scores.shape:
        raise InputError(
            f"y_score has shape {scores.shape}, and needs {truth.shape}: a column for each class or label."
        )
    if truth.ndim == 1:
        return area(truth, scores, weights)
    if average == "micro":
        cell_weights = None if weights is None else weights.repeat(truth.shape[1])
        return area(truth.ravel(), scores.ravel(), cell_weights)
    if average == "samples":
        rows = zip(truth, scores, strict=True)
        return _mean(np.array([area(flags, values, None) for flags, values in rows]), weights)
    positives = None
    if average == "weighted":
        positives = truth.sum(axis=0) if weights is None else weights @ truth
        if not positives.sum():
            return 0.0
    columns = zip(by_column(truth), by_column(scores), strict=True)
    areas = np.array([area(flags, values, weights) for flags, values in columns])
    return areas if average is None else _mean(areas, positives)


def _mean(areas: Floats, weights: Array | None) -> float:
    if weights is not None:
        areas = np.where(weights == 0, 0, areas)  # an undefined area of no weight must not spoil the mean
    return float(np.average(areas, weights=weights))


def _one_hot(codes: Array, classes: int) -> Flags:
    flags: Flags = codes[:, None] == np.arange(classes)
    return flags


def _own_columns(target: Target, labels: ColumnLike | None, scores: Array) -> Array:
    """Each row's class, as the index of its column of scores."""
    classes = target.classes if labels is None else as_column(labels, "labels").tolist()
    if classes != sorted(set(classes)) or not set(target.classes) <= set(classes):
        raise InputError(Option("labels"), f" is {listing(classes)}. List each class of y_true once, in sorted order.")
    if scores.shape[1:] != (len(classes),):
        raise InputError(
            f"y_score has shape {scores.shape}, but there are {len(classes):,} classes. ",
            "Give a column for each, or pass ",
            Keyword("labels"),
            ".",
        )
    if not np.allclose(1, scores @ np.ones(len(classes))):
        raise InputError("The rows of y_score do not add up to 1. Give probabilities, or use aurocs.roc_multiclass.")
    return np.array([classes.index(label) for label in target.classes]).take(target.codes)


def _multiclass_auc(
    codes: Array, scores: Array, weights: Floats | None, average: Average | None, scheme: MulticlassScheme
) -> Any:
    if average == "samples" or (scheme == "ovo" and (average == "micro" or weights is not None)):
        with_weights = "" if weights is None else " with sample_weight"
        raise InputError(f"multi_class={scheme!r} does not take average={average!r}{with_weights}.")
    if scheme == "ovr":
        return _over_labels(_binary_auc, _one_hot(codes, scores.shape[1]), scores, weights, average)
    if average is None:
        raise NotImplementedError('multi_class="ovo" has no value for each class. Pass average="macro" or "weighted".')
    if (codes == codes[0]).all():
        return _binary_auc(codes == codes[0], scores[:, 0], None)
    return mean_over_pairs(codes, by_column(scores), weighted=average == "weighted")
