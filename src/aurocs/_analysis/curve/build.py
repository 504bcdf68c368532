"""The ways to get a curve, or its area alone."""

import math
from collections.abc import Hashable, Iterable

from aurocs._analysis.curve.roc import ROC
from aurocs._analysis.thresholds.named_tally import NamedTally
from aurocs._base.atomic import PathLike
from aurocs._base.errors import warn
from aurocs._base.types import ColumnLike, Direction, Label, Labels, Missing, TableLike
from aurocs._inputs.arguments import RowOptions
from aurocs._inputs.device import read_in_place
from aurocs._inputs.models import ScoreArgument
from aurocs._inputs.outcomes.censored import Censored
from aurocs._inputs.outcomes.counted import read_counted
from aurocs._inputs.sample import Sample, one_class_error
from aurocs._inputs.scores import Scores
from aurocs._inputs.tensors import own_device
from aurocs._kernel import count_unchecked_pairs
from aurocs._stats.areas.pairs import auc_of_rows
from aurocs._stats.tally.build import tally_rows
from aurocs._stats.tally.censoring import concentration
from aurocs._stats.uncertainty.auc_inference import warn_if_backwards


def roc(
    labels: ColumnLike | Censored,
    scores: ColumnLike,
    *,
    data: TableLike | None = None,
    positive: Labels | None = None,
    negative: Labels | None = None,
    direction: Direction = "higher",
    order: Iterable[Hashable] | None = None,
    weights: ColumnLike | None = None,
    counts: ColumnLike | None = None,
    clusters: ColumnLike | None = None,
    missing: Missing = "raise",
    ignore: Label | None = None,
    flatten: bool = False,
    name: str | None = None,
) -> ROC:
    """Build the exact ROC curve of a score.

    Parameters
    ----------
    labels, scores : list, array, series or tensor of shape (n,)
        Each case's true class, and its score. The labels may be a `Censored` outcome with a horizon.
    data : dataframe, dict or Dataset, optional
        With it, any of the columns may be given by name. `read` makes a Dataset of files.
    positive, negative : a label or a list of labels, optional
        Those of the event, and of no event. One of them is needed unless the labels are booleans, 0 and 1, or -1 and
        1. Of more than two labels, every one must be named.
    direction : {"higher", "lower"}, default "higher"
        The end of the scale that points to a positive. It is never guessed.
    order : list, optional
        For text scores, the grades from the lowest score to the highest.
    weights : column, optional
        Sampling weights. Scaling them all changes no rate and no interval.
    counts : column, optional
        Whole-number frequencies, which give the same results as repeating the rows.
    clusters : column, optional
        The patient, obligor or other unit whose rows are not independent. Only inference changes.
    missing : {"raise", "omit", "complete"}, default "raise"
        Whether a row with a missing value is an error, or is left out and counted in `ROC.omitted`. With several
        scores, "complete" leaves it out for all, even where "omit" judges each on its own rows.
    ignore : optional
        A label, such as -100 for padding, that marks the cases to leave out. Their scores may be anything.
    flatten : bool, default False
        Take labels and scores of one shape, such as masks or tokens, where each element is a case. The first axis
        runs over the images or sequences, and each of those is a cluster unless `clusters` is given. `weights`,
        `counts` and `clusters` have the labels' shape, or one value along that axis.
    name : str, optional
        For rules, legends and reports. By default the score column's name.

    Returns
    -------
    ROC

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

    References
    ----------
    Bamber (1975).
    Hanley and McNeil (1982).

    Examples
    --------
    >>> curve = roc([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8])
    >>> curve.auc
    0.75
    >>> curve.at(0.35)
    <OperatingPoint score >= 0.35: TP 2, FP 1, FN 0, TN 1; TPR 1.0000, FPR 0.5000, PPV 0.6667>
    """
    options = RowOptions(
        data=data,
        positive=positive,
        negative=negative,
        weights=weights,
        counts=counts,
        clusters=clusters,
        missing=missing,
        ignore=ignore,
        flatten=flatten,
    )
    with own_device(scores):
        sample = read_in_place(labels, ScoreArgument(scores, direction, order, name), options, allow_censored=True)
        return curve_of(sample, sample.scores[0])


def roc_auc(
    labels: ColumnLike | Censored,
    scores: ColumnLike,
    *,
    data: TableLike | None = None,
    positive: Labels | None = None,
    negative: Labels | None = None,
    direction: Direction = "higher",
    order: Iterable[Hashable] | None = None,
    weights: ColumnLike | None = None,
    counts: ColumnLike | None = None,
    missing: Missing = "raise",
    ignore: Label | None = None,
    flatten: bool = False,
) -> float:
    """Return the chance that a random positive outranks a random negative. A tie counts one half.

    It equals ``roc(...).auc``, with the same arguments, but is quicker and needs less memory.

    Parameters
    ----------
    labels, scores : list, array, series or tensor of shape (n,)
        Each case's true class, and its score. The labels may be a `Censored` outcome with a horizon.
    data, positive, negative, direction, order, weights, counts, missing, ignore, flatten
        As for `roc`.

    Returns
    -------
    float
        From 0 to 1. A random score gives one half.

    Raises
    ------
    UndefinedROCError
        If there is only one class.
    InputError
        For any other input that has no right answer.

    References
    ----------
    Bamber (1975).

    Examples
    --------
    >>> roc_auc([1, 1, 0, 0], [540, 640, 610, 720], direction="lower")  # low score, high risk
    0.75
    """
    is_bare = data is None and positive is None and negative is None and weights is None and counts is None
    if is_bare and order is None and direction == "higher" and missing == "raise" and ignore is None:
        # In a loop over small batches, the row reader would cost several times the counting.
        won, lost = count_unchecked_pairs(labels, scores)
        if won + lost:
            return won / (won + lost)
    options = RowOptions(
        data=data,
        positive=positive,
        negative=negative,
        weights=weights,
        counts=counts,
        missing=missing,
        ignore=ignore,
        flatten=flatten,
        clusters_by_item=False,
    )
    with own_device(scores):
        sample = read_in_place(labels, ScoreArgument(scores, direction, order), options, allow_censored=True)
        if sample.design.follow_up is not None:
            return curve_of(sample, sample.scores[0]).auc
        auc = auc_of_rows(sample.positive, sample.scores[0], sample.design)
        if math.isnan(auc):
            sample.require_both_classes()
    return auc


def roc_from_counts(
    scores: ColumnLike,
    *,
    positives: ColumnLike,
    negatives: ColumnLike,
    data: TableLike | None = None,
    direction: Direction = "higher",
    order: Iterable[Hashable] | None = None,
    name: str | None = None,
) -> ROC:
    """Build the curve from a table of how many positives and negatives have each score.

    Parameters
    ----------
    scores : list, array or series of shape (n,)
        The scores or grades. One may occur more than once.
    positives, negatives : list, array or series of shape (n,)
        How many cases of each class have that score, in whole numbers.
    data, direction, order, name
        As for `roc`.

    Returns
    -------
    ROC
        The same as from a row for each case.

    Raises
    ------
    UndefinedROCError
        If either class has no case.
    InputError
        If a value is missing, or a count is negative or not whole.

    Warns
    -----
    ROCWarning
        If the AUC's whole interval is under one half.

    Examples
    --------
    Hanley and McNeil's (1982) ratings of 109 CT images:

    >>> curve = roc_from_counts([1, 2, 3, 4, 5], positives=[3, 2, 2, 11, 33], negatives=[33, 6, 6, 11, 2])
    >>> round(curve.auc, 3)
    0.893
    """
    sample = read_counted(scores, positives, negatives, data, direction, order)
    if name is not None:
        sample.scores[0].name = str(name)
    return curve_of(sample, sample.scores[0])


def load(path: PathLike) -> ROC:
    """Open a curve that `ROC.save` wrote. No code in the file is ever run.

    Parameters
    ----------
    path : str or path
        The ``.npz`` file.

    Returns
    -------
    ROC

    Raises
    ------
    InputError
        If the file is damaged, is not a saved curve, or comes from a newer version.

    Examples
    --------
    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     roc([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8]).save(f"{folder}/curve.npz")
    ...     load(f"{folder}/curve.npz").auc
    0.75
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
    if tally.censoring is not None and (caution := concentration(tally.censoring)):
        warn(caution)
    curve = ROC(named)
    if curve.auc < 0.5 and not tally.lost_clusters:
        warn_if_backwards(curve.auc_variance, named.label, curve.direction)
    return curve
