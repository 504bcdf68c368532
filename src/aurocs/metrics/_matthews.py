"""The Matthews correlation, for any number of classes."""

import math
from typing import Any

import numpy as np

from aurocs._base.errors import InputError
from aurocs._base.text import listing
from aurocs._base.types import Array, ColumnLike
from aurocs._stats.areas.pairs import dot
from aurocs.metrics._arguments import Target, as_target, as_weights, mixes_text_and_numbers, one_column


def matthews_corrcoef(y_true: ColumnLike, y_pred: ColumnLike, *, sample_weight: ColumnLike | None = None) -> float:
    """Return the correlation between the labels and the predictions, for any number of classes.

    Parameters
    ----------
    y_true, y_pred : array_like of shape (n,)
        Each case's true class and its predicted one.
    sample_weight : array_like of shape (n,), optional
        Each case's weight.

    Returns
    -------
    float
        From -1 to 1. It is 0 if either argument has one class only.

    Raises
    ------
    InputError
        If the lengths differ, or the labels mix text and numbers.

    References
    ----------
    Matthews (1975).
    Gorodkin (2004).

    Examples
    --------
    >>> round(matthews_corrcoef([1, 1, 1, 0], [1, 0, 1, 0]), 4)
    0.5774
    """
    truth = as_target(y_true)
    prediction = as_target(y_pred, "y_pred")
    place = {label: index for index, label in enumerate(dict.fromkeys(truth.classes + prediction.classes))}
    if mixes_text_and_numbers(place):
        raise InputError(f"y_true and y_pred mix text and numbers: {listing(place)}. Give labels of one type.")
    true = _recoded(truth, place, "y_true")
    predicted = _recoded(prediction, place, "y_pred")
    if true.size != predicted.size:
        raise InputError(f"y_pred has {predicted.size:,} rows, but y_true has {true.size:,}. Give one for each case.")
    weights = as_weights(sample_weight, true.size)
    if weights is None:
        weights = np.ones(true.size)
    else:
        _, exponent = math.frexp(np.abs(weights).max())
        weights = weights / 2.0**exponent  # exact, and keeps the products below from overflowing
    by_truth = np.bincount(true, weights, len(place))
    by_prediction = np.bincount(predicted, weights, len(place))
    variances = _variance(by_truth) * _variance(by_prediction)
    if not variances > 0:
        return 0.0
    covariance = dot(weights, true == predicted) * by_truth.sum() - dot(by_truth, by_prediction)
    return float(np.clip(covariance / math.sqrt(variances), -1, 1))


def _recoded(target: Target, place: dict[Any, int], name: str) -> Array:
    return np.array([place[label] for label in target.classes]).take(one_column(target.codes, name))


def _variance(class_masses: Array) -> float:
    return dot(class_masses, class_masses.sum() - class_masses)
