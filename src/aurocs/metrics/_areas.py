"""Areas under curves, for two classes, many classes and many labels."""

import math
from collections.abc import Callable
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np

from aurocs._base.checks import number, one_of
from aurocs._base.errors import InputError
from aurocs._base.text import listing
from aurocs._base.types import Array, ColumnLike, Flags, Floats
from aurocs._inputs.classes import by_column
from aurocs._inputs.sample import Design
from aurocs._inputs.scores import Scores
from aurocs._stats.areas.pairs import auc_of_rows, dot
from aurocs._stats.areas.partial import PartialArea
from aurocs.metrics._arguments import Target, as_array, as_numbers, as_target, as_weights, one_column, warn_undefined
from aurocs.metrics._curves import flagged, precision_and_recall, shares

_AVERAGES = ("micro", "macro", "samples", "weighted")
_Binary = Callable[[Flags, Array, Floats | None], float]


def auc(x: ColumnLike, y: ColumnLike) -> float:
    """Return the area under the points by the trapezoid rule. `x` must only rise, or only fall.

    Examples
    --------
    >>> auc([0, 0.5, 1], [0, 1, 1])
    0.75
    """
    x, y = (
        one_column(as_array(values, name), name).astype(np.float64, copy=False) for values, name in ((x, "x"), (y, "y"))
    )
    if not 2 <= x.size == y.size:
        raise InputError(f"x has {x.size:,} values and y has {y.size:,}. Give two or more points.")
    steps = np.diff(x)
    if (falls := (steps < 0).any()) and not (steps <= 0).all():
        raise InputError("x both rises and falls, so the points are not a curve. Sort them.")
    return (-0.5 if falls else 0.5) * dot(steps, y[1:] + y[:-1])


def _binary_auc(positive: Flags, scores: Array, weights: Floats | None, max_fpr: float | None = None) -> float:
    if max_fpr is None and (weights is None or weights.min() >= 0):
        area = auc_of_rows(positive, Scores(scores, "higher"), Design(weights))
    elif positive.all() or not positive.any():
        area = math.nan
    else:
        curve = flagged(positive, scores, weights)
        fpr, tpr = shares(curve.negatives, "negatives"), shares(curve.positives, "positives")
        area = auc(fpr, tpr)  # which also refuses negative weights that make the curve turn back
        return (
            area if max_fpr is None or math.isnan(area) else PartialArea("fpr", 0, max_fpr, "mcclish").under(fpr, tpr)
        )
    if math.isnan(area):
        warn_undefined("y_true holds one class only, so the AUC is NaN.")
    return area


def _binary_precision(positive: Flags, scores: Array, weights: Floats | None) -> float:
    precision, recall = precision_and_recall(flagged(positive, scores, weights))
    return max(dot(np.diff(recall), precision[1:]), 0.0)


def _over_labels(area: _Binary, truth: Flags, scores: Array, weights: Floats | None, average: str | None) -> Any:
    if truth.shape != scores.shape:
        raise InputError(
            f"y_score has shape {scores.shape}, and needs {truth.shape}: a column for each class or label."
        )
    if truth.ndim == 1:
        return area(truth, scores, weights)
    if average == "micro":
        return area(truth.ravel(), scores.ravel(), None if weights is None else weights.repeat(truth.shape[1]))
    if average == "samples":
        areas, importance = np.array([area(*row, None) for row in zip(truth, scores, strict=True)]), weights
    else:
        importance = None if average != "weighted" else truth.sum(axis=0) if weights is None else weights @ truth
        if importance is not None and not importance.sum():
            return 0.0
        areas = np.array([area(*column, weights) for column in zip(by_column(truth), by_column(scores), strict=True)])
    if average is None:
        return areas
    return float(np.average(areas if importance is None else np.where(importance == 0, 0, areas), weights=importance))


def roc_auc_score(
    y_true: ColumnLike,
    y_score: ColumnLike,
    *,
    average: str | None = "macro",
    sample_weight: ColumnLike = None,
    max_fpr: float | None = None,
    multi_class: str = "raise",
    labels: ColumnLike = None,
) -> Any:
    """Return the area under the ROC curve: a float, or with ``average=None`` one for each class or label.

    `max_fpr` gives McClish's standardised partial area. For three or more classes, `y_score` holds
    probabilities for the sorted `labels`, and `multi_class` is "ovr" or "ovo".

    Examples
    --------
    >>> roc_auc_score([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8])
    0.75
    """
    if average is not None:
        one_of("average", average, _AVERAGES)
    one_of("multi_class", multi_class, ("raise", "ovr", "ovo"))
    if max_fpr is not None and not number("max_fpr", max_fpr, 0, 1):
        raise InputError("max_fpr is 0. Give a rate above 0 and at most 1.")
    max_fpr = None if max_fpr == 1 else max_fpr
    target = as_target(y_true)
    scores, weights = (as_numbers(y_score, "y_score", len(target.codes)), as_weights(sample_weight, len(target.codes)))
    if target.codes.ndim == 1 and (len(target.classes) > 2 or scores.shape[1:] > (2,)):
        if max_fpr is not None or multi_class == "raise":
            raise InputError('For three or more classes, pass multi_class="ovr" or "ovo", and no max_fpr.')
        return _multiclass_auc(_in_columns(target, labels, scores), scores, weights, average, multi_class)
    positive = target.rows_of(target.classes[-1] if target.codes.ndim == 1 else 1)
    return _over_labels(
        _binary_auc if max_fpr is None else partial(_binary_auc, max_fpr=max_fpr), positive, scores, weights, average
    )


def _in_columns(target: Target, labels: ColumnLike, scores: Array) -> Array:
    """Each row's class, as the index of its column of scores."""
    classes = target.classes if labels is None else one_column(as_array(labels, "labels"), "labels").tolist()
    if classes != sorted(set(classes)) or not set(target.classes) <= set(classes):
        raise InputError(f"labels is {listing(classes)}. List each class of y_true once, in sorted order.")
    if scores.shape[1:] != (len(classes),):
        raise InputError(
            f"y_score has shape {scores.shape}, but there are {len(classes):,} classes. "
            "Give a column for each, or pass labels=."
        )
    if not np.allclose(1, scores @ np.ones(len(classes))):
        raise InputError("The rows of y_score do not add up to 1. Give probabilities, or use aurocs.roc_multiclass.")
    return np.array([classes.index(label) for label in target.classes]).take(target.codes)


def _multiclass_auc(codes: Array, scores: Array, weights: Floats | None, average: str | None, scheme: str) -> Any:
    if average == "samples" or (scheme == "ovo" and (average == "micro" or weights is not None)):
        raise InputError(
            f"multi_class={scheme!r} does not take average={average!r}{' with sample_weight' * (weights is not None)}."
        )
    if scheme == "ovr":
        return _over_labels(_binary_auc, codes[:, None] == np.arange(scores.shape[1]), scores, weights, average)
    if average is None:
        raise NotImplementedError('multi_class="ovo" has no value for each class. Pass average="macro" or "weighted".')
    members = {own: scores[codes == own] for own in np.unique(codes).tolist()}
    if len(members) < 2:
        return _binary_auc(codes == codes[0], scores[:, 0], None)

    def both_ways(first: int, second: int) -> float:
        is_first = np.repeat([True, False], [len(members[first]), len(members[second])])
        columns = (np.concatenate([members[first][:, own], members[second][:, own]]) for own in (first, second))
        return (
            sum(_binary_auc(flags, column, None) for flags, column in zip((is_first, ~is_first), columns, strict=True))
            / 2
        )

    pairs = list(combinations(members, 2))
    sizes = [len(members[first]) + len(members[second]) for first, second in pairs]
    return float(np.average([both_ways(*pair) for pair in pairs], weights=sizes if average == "weighted" else None))


def average_precision_score(
    y_true: ColumnLike,
    y_score: ColumnLike,
    *,
    average: str | None = "macro",
    pos_label: Any = 1,
    sample_weight: ColumnLike = None,
) -> Any:
    """Return the mean precision over the positives: a float, or with ``average=None`` one for each class or label.

    Examples
    --------
    >>> round(average_precision_score([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8]), 4)
    0.8333
    """
    if average is not None:
        one_of("average", average, _AVERAGES)
    target = as_target(y_true)
    scores, weights = (as_numbers(y_score, "y_score", len(target.codes)), as_weights(sample_weight, len(target.codes)))
    is_binary = target.codes.ndim == 1 and len(target.classes) <= 2
    if pos_label is None or (
        len(target.classes) == 2 and pos_label not in target.classes if is_binary else pos_label != 1
    ):
        fix = f"Name one of {listing(target.classes)}" if is_binary else "With many classes or labels, leave it out"
        raise InputError(f"pos_label is {pos_label!r}. {fix}.")
    is_multiclass = target.codes.ndim == 1 and not is_binary
    truth = target.codes[:, None] == np.arange(len(target.classes)) if is_multiclass else target.rows_of(pos_label)
    return _over_labels(_binary_precision, truth, scores, weights, average)
