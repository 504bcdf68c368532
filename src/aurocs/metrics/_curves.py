"""The ROC, precision-recall and DET curves."""

from typing import Any, NamedTuple

import numpy as np

from aurocs._base.errors import InputError, UndefinedROCError, warn
from aurocs._base.text import listing
from aurocs._base.types import Array, ColumnLike, Flags, Floats
from aurocs._kernel import kernel_for
from aurocs._stats.areas.points import running
from aurocs._stats.tally.rates import divide
from aurocs.metrics._arguments import (
    Target,
    as_numbers,
    as_target,
    as_weights,
    one_column,
    require_flag,
    warn_undefined,
)


class Flagged(NamedTuple):
    """The distinct scores from the highest down. The masses have a leading 0, for flagging nobody."""

    scores: Array
    positives: Array
    negatives: Array

    def where(self, kept: Flags) -> "Flagged":
        with_origin = np.append(True, kept)
        return Flagged(self.scores[kept], self.positives[with_origin], self.negatives[with_origin])

    @property
    def thresholds(self) -> Floats:
        return np.concatenate([[np.inf], self.scores], dtype=np.float64)


def flagged(positive: Flags, scores: Array, weights: Floats | None) -> Flagged:
    if weights is None:
        distinct, positives, negatives = kernel_for(scores).count_scores(scores, positive, True)
        return Flagged(distinct, running(positives), running(negatives))
    if not weights.all():
        positive, scores, weights = (column[weights != 0] for column in (positive, scores, weights))
    distinct, cells = kernel_for(scores).rank_scores(scores, True)
    # Row by row, since the rounding of these sums decides which points count as collinear.
    order, ends = np.argsort(cells, kind="stable"), running(np.bincount(cells))
    positives, negatives = (running((weights * members)[order])[ends] for members in (positive, ~positive))
    return Flagged(distinct, positives, negatives)


def _read(y_true: ColumnLike, y_score: ColumnLike, pos_label: Any, sample_weight: ColumnLike) -> tuple[Target, Flagged]:
    target = as_target(y_true)
    rows = len(one_column(target.codes, "y_true"))
    if pos_label is None and not (set(target.classes) <= {0, 1} or set(target.classes) <= {-1, 1}):
        raise InputError(f"y_true has the values {listing(target.classes)}. Name the event with pos_label=.")
    positive = target.rows_of(1 if pos_label is None else pos_label)
    scores = one_column(as_numbers(y_score, "y_score", rows), "y_score")
    return target, flagged(positive, scores, as_weights(sample_weight, rows))


def _with_ends(inner: Flags, size: int) -> Flags:
    kept = np.ones(size, bool)
    kept[1:-1] = inner
    return kept


def _by_new_positives(positives: Array) -> Flags:
    """Both ends, and the points on either side of each rise in the positives."""
    rises = positives[1:] != positives[:-1]
    return _with_ends(rises[1:] | rises[:-1], positives.size)


def shares(masses: Array, kind: str) -> Floats:
    if masses[-1] > 0:
        return divide(masses, masses[-1])
    warn_undefined(f"y_true has no {kind}, so their rate is NaN.")
    return np.full(masses.size, np.nan)


def roc_curve(
    y_true: ColumnLike,
    y_score: ColumnLike,
    *,
    pos_label: Any = None,
    sample_weight: ColumnLike = None,
    drop_intermediate: bool = True,
) -> tuple[Floats, Floats, Floats]:
    """Return ``(fpr, tpr, thresholds)``, from the threshold `inf` down.

    `drop_intermediate` leaves out each point that lies midway between two equal steps.

    Examples
    --------
    >>> roc_curve([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8])[1]
    array([0. , 0.5, 0.5, 1. , 1. ])
    """
    require_flag("drop_intermediate", drop_intermediate)
    curve = _read(y_true, y_score, pos_label, sample_weight)[1]
    if drop_intermediate:
        steps = np.diff(curve.positives[1:]), np.diff(curve.negatives[1:])
        turns = np.logical_or(*(step[1:] != step[:-1] for step in steps))
        curve = curve.where(_with_ends(turns, curve.scores.size))
    return shares(curve.negatives, "negatives"), shares(curve.positives, "positives"), curve.thresholds


def precision_and_recall(curve: Flagged) -> tuple[Floats, Floats]:
    """From the point that flags nobody, whose precision is taken as 1."""
    everyone = curve.positives + curve.negatives
    precision = np.where(everyone != 0, divide(curve.positives, everyone), 0.0)
    precision[0] = 1
    if curve.positives[-1]:
        return precision, divide(curve.positives, curve.positives[-1])
    warn("y_true has no positives, so the recall is taken as 1 at every threshold.")
    return precision, np.minimum(np.arange(precision.size), 1.0)


def precision_recall_curve(
    y_true: ColumnLike,
    y_score: ColumnLike,
    *,
    pos_label: Any = None,
    sample_weight: ColumnLike = None,
    drop_intermediate: bool = False,
) -> tuple[Floats, Floats, Array]:
    """Return ``(precision, recall, thresholds)``, from the lowest threshold up.

    A last point, of precision 1 and recall 0, has no threshold.

    Examples
    --------
    >>> precision_recall_curve([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8])[1]
    array([1. , 1. , 0.5, 0.5, 0. ])
    """
    require_flag("drop_intermediate", drop_intermediate)
    curve = _read(y_true, y_score, pos_label, sample_weight)[1]
    if drop_intermediate:
        curve = curve.where(_by_new_positives(curve.positives[1:]))
    precision, recall = precision_and_recall(curve)
    return precision[::-1].copy(), recall[::-1].copy(), curve.scores[::-1].copy()


def det_curve(
    y_true: ColumnLike,
    y_score: ColumnLike,
    pos_label: Any = None,
    sample_weight: ColumnLike = None,
    drop_intermediate: bool = False,
) -> tuple[Floats, Floats, Floats]:
    """Return ``(fpr, fnr, thresholds)``, from the highest threshold with no miss to the lowest with no false alarm.

    Examples
    --------
    >>> det_curve([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8])[2]
    array([0.35, 0.4 , 0.8 ])
    """
    require_flag("drop_intermediate", drop_intermediate)
    target, curve = _read(y_true, y_score, pos_label, sample_weight)
    if len(target.classes) != 2:
        raise UndefinedROCError(f"y_true has the values {listing(target.classes)}, and a DET curve needs exactly two.")
    if drop_intermediate:
        curve = curve.where(_by_new_positives(curve.positives)[1:])
    found, alarms = curve.positives, curve.negatives
    strictest = max(int(np.searchsorted(alarms, 0, side="right")) - 1, 0)
    shown = np.arange(int(np.searchsorted(found, found[-1])), strictest - 1, -1)
    return (divide(alarms[shown], alarms[-1]), divide(found[-1] - found[shown], found[-1]), curve.thresholds[shown])
