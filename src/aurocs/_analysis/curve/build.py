"""The ways to get a curve, or its area alone."""

import math
from collections.abc import Iterable
from typing import Any

from aurocs._analysis.curve.roc import ROC
from aurocs._analysis.thresholds.named_tally import NamedTally
from aurocs._base.atomic import PathLike
from aurocs._base.types import ColumnLike, Direction, Missing
from aurocs._inputs.counted import read_counted
from aurocs._inputs.device import read_in_place
from aurocs._inputs.models import ScoreArgument
from aurocs._inputs.sample import Sample, one_class_error
from aurocs._inputs.scores import Scores
from aurocs._stats.areas.pairs import auc_of_rows
from aurocs._stats.tally.build import tally_rows
from aurocs._stats.uncertainty.auc_inference import warn_if_backwards


def roc(
    labels: ColumnLike,
    scores: ColumnLike,
    *,
    data: Any = None,
    positive: Any = None,
    direction: Direction = "higher",
    order: Iterable[Any] | None = None,
    weights: ColumnLike = None,
    counts: ColumnLike = None,
    clusters: ColumnLike = None,
    missing: Missing = "raise",
    name: str | None = None,
) -> ROC:
    """Build the exact ROC curve of a score.

    Parameters
    ----------
    labels, scores : list, array, series or tensor of shape (n,)
        Each case's true class, and its score.
    data : dataframe or dict, optional
        With it, any of the columns may be given by name.
    positive : optional
        The label of the event. Needed unless the labels are booleans, 0 and 1, or -1 and 1.
    direction : {"higher", "lower"}
        The end of the scale that points to a positive. It is never guessed.
    order : list, optional
        For text scores, the grades from the lowest score to the highest.
    weights : column, optional
        Sampling weights. Scaling them all changes no rate and no interval.
    counts : column, optional
        Whole-number frequencies, which give the same results as repeating the rows.
    clusters : column, optional
        The patient, obligor or other unit whose rows are not independent. Only inference changes.
    missing : {"raise", "omit"}
        Whether a row with a missing value is an error, or is left out and counted in `ROC.omitted`.
    name : str, optional
        For rules, legends and reports. By default the score column's name.

    Raises
    ------
    UndefinedROCError
        If there is only one class.
    InputError
        For any other input that has no right answer.

    Warns
    -----
    ROCWarning
        If the AUC's whole interval is under one half.

    Examples
    --------
    >>> curve = roc([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8])
    >>> curve.auc
    0.75
    >>> curve.at(0.35)
    <OperatingPoint score >= 0.35: TP 2, FP 1, FN 0, TN 1; TPR 1.0000, FPR 0.5000, PPV 0.6667>
    """
    design = {"weights": weights, "counts": counts, "clusters": clusters}
    model = ScoreArgument(scores, direction, order, name)
    sample = read_in_place(labels, model, data=data, positive=positive, missing=missing, **design)
    return curve_of(sample, sample.scores[0])


def roc_auc(
    labels: ColumnLike,
    scores: ColumnLike,
    *,
    data: Any = None,
    positive: Any = None,
    direction: Direction = "higher",
    order: Iterable[Any] | None = None,
    weights: ColumnLike = None,
    counts: ColumnLike = None,
    missing: Missing = "raise",
) -> float:
    """Return the chance that a random positive outranks a random negative. A tie counts one half.

    It equals ``roc(...).auc``, with the same arguments, but is quicker and needs less memory.

    Examples
    --------
    >>> roc_auc([1, 1, 0, 0], [540, 640, 610, 720], direction="lower")  # low score, high risk
    0.75
    """
    model = ScoreArgument(scores, direction, order)
    sample = read_in_place(labels, model, data=data, positive=positive, weights=weights, counts=counts, missing=missing)
    auc = auc_of_rows(sample.positive, sample.scores[0], sample.design)
    if math.isnan(auc):
        sample.require_both_classes()
    return auc


def roc_from_counts(
    scores: ColumnLike,
    *,
    positives: ColumnLike,
    negatives: ColumnLike,
    data: Any = None,
    direction: Direction = "higher",
    order: Iterable[Any] | None = None,
    name: str | None = None,
) -> ROC:
    """Build the curve from a table of how many positives and negatives have each score.

    Examples
    --------
    Hanley and McNeil's (1982) ratings of 109 CT images:

    >>> curve = roc_from_counts([1, 2, 3, 4, 5], positives=[3, 2, 2, 11, 33], negatives=[33, 6, 6, 11, 2])
    >>> round(curve.auc, 3)
    0.893
    """
    sample = read_counted(scores, positives, negatives, data, direction, order)
    sample.scores[0].name = sample.scores[0].name if name is None else str(name)
    return curve_of(sample, sample.scores[0])


def load(path: PathLike) -> ROC:
    """Open a curve that `ROC.save` wrote. No code in the file is ever run.

    Raises
    ------
    InputError
        If the file is damaged, is not a saved curve, or comes from a newer version.
    """
    from aurocs._store.npz import read

    return ROC(NamedTally(*read(path)))


def curve_of(sample: Sample, scores: Scores) -> ROC:
    tally = tally_rows(sample.positive, scores, sample.design)
    return checked_curve(NamedTally(tally, scores.name, scores.grades, sample.omitted))


def checked_curve(named: NamedTally) -> ROC:
    """The curve, if it has both classes, with a warning if it ranks backwards."""
    tally = named.tally
    if not tally.has_both_classes:
        raise one_class_error(tally.positives.total > 0, tally.negatives.total > 0, sum(named.omitted))
    curve = ROC(named)
    if curve.auc < 0.5:
        warn_if_backwards(curve._auc_variance, named.label, curve.direction)
    return curve
