"""The Matthews correlation, for any number of classes (Gorodkin 2004)."""

import math

import numpy as np

from aurocs._base.errors import InputError
from aurocs._base.text import listing
from aurocs._base.types import ColumnLike
from aurocs._stats.areas.pairs import dot
from aurocs.metrics._arguments import as_target, as_weights, one_column


def matthews_corrcoef(y_true: ColumnLike, y_pred: ColumnLike, *, sample_weight: ColumnLike = None) -> float:
    """Return the correlation between the labels and the predictions, or 0 if either has one class.

    Examples
    --------
    >>> round(matthews_corrcoef([1, 1, 1, 0], [1, 0, 1, 0]), 4)
    0.5774
    """
    targets = as_target(y_true), as_target(y_pred, "y_pred")
    place = {label: index for index, label in enumerate(dict.fromkeys(targets[0].classes + targets[1].classes))}
    if len({isinstance(label, str) for label in place}) > 1:
        raise InputError(f"y_true and y_pred mix text and numbers: {listing(place)}. Give labels of one type.")
    true, predicted = (
        np.array([place[label] for label in target.classes]).take(one_column(target.codes, name))
        for target, name in zip(targets, ("y_true", "y_pred"), strict=True)
    )
    if true.size != predicted.size:
        raise InputError(f"y_pred has {predicted.size:,} rows, but y_true has {true.size:,}. Give one for each case.")
    weights = as_weights(sample_weight, true.size)
    weights = np.ones(true.size) if weights is None else weights / 2.0 ** math.frexp(np.abs(weights).max())[1]
    by_truth, by_prediction = (np.bincount(codes, weights, len(place)) for codes in (true, predicted))
    spreads = [dot(masses, masses.sum() - masses) for masses in (by_truth, by_prediction)]
    if not spreads[0] * spreads[1] > 0:
        return 0.0
    agreement = dot(weights, true == predicted) * by_truth.sum() - dot(by_truth, by_prediction)
    return float(np.clip(agreement / math.sqrt(spreads[0] * spreads[1]), -1, 1))
