"""Several yes-or-no labels for each case."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass

from aurocs._analysis.classes.per_class import PerClass, checked_result
from aurocs._base.text import rounded
from aurocs._base.types import ColumnLike, Direction, Label, Missing, TableLike
from aurocs._inputs.models import ScoreArgument, reusable_order
from aurocs._inputs.tasks import TaskReader
from aurocs._stats.tally.columns import RowColumns


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Multilabel(PerClass):
    """The outcome of `roc_multilabel`. A label that no case has, or every case, is in `absent`.

    It is left out of the macro and the weighted mean, but its cells count in the micro mean.
    """

    task = "multilabel"
    _noun = "labels"
    _absence = "No case has the label {}, or every case has, so the macro and the weighted mean leave it out."
    _other_fix = "check which value of the labels is positive"

    def _summary(self) -> str:
        return f"{super()._summary()}, micro {rounded(self.micro_auc)}"


def roc_multilabel(
    labels: ColumnLike | TableLike,
    scores: ColumnLike | TableLike,
    *,
    classes: Iterable[Hashable] | None = None,
    ignore: Label | None = None,
    flatten: bool = False,
    class_axis: int | None = None,
    data: TableLike | None = None,
    positive: Label | None = None,
    direction: Direction = "higher",
    order: Iterable[Hashable] | None = None,
    weights: ColumnLike | None = None,
    counts: ColumnLike | None = None,
    clusters: ColumnLike | None = None,
    missing: Missing = "raise",
) -> Multilabel:
    """Rank the cases on each of several yes-or-no labels, by that label's own column of scores.

    Parameters
    ----------
    labels, scores : array of shape (n, labels), dataframe, mapping, column of vectors, or a list of column names
        Whether each case has each label, and its score for it. Named columns are matched by name, apart from
        letter case and words that all of a table's names share, so "p_edema" goes with "Edema". Names that do not
        pair off are an error, unless you list the columns of `data` in the same order for both. With `data`,
        patterns such as "y_*" and "p_*" name the columns, where the * stands for the label.
    classes : list, optional
        The name of each label. By default the columns' names, or else 0, 1, ...
    ignore : optional
        A value of `labels`, such as -100, that marks the cells to leave out. Their scores may be anything.
    flatten, class_axis
        As for `roc_multiclass`, but `labels` has the shape of `scores`.
    missing : {"raise", "omit"}, default "raise"
        With "omit", a missing label or score leaves out that cell, and not its whole row.
    data, positive, direction, order, weights, counts, clusters
        As for `roc`.

    Returns
    -------
    Multilabel

    Raises
    ------
    UndefinedROCError
        If no label has both positive and negative cases.
    InputError
        If the two tables do not match, or for any input that `roc` calls malformed.

    Warns
    -----
    ROCWarning
        If a label has no positive cases, or no negative ones, or its AUC's whole interval is under one half.

    Examples
    --------
    >>> labels = [[1, 0], [0, 1], [1, -100], [0, 0]]
    >>> scores = [[0.9, 0.2], [0.4, 0.7], [0.3, 0.5], [0.1, 0.6]]
    >>> roc_multilabel(labels, scores, ignore=-100)
    <Multilabel of 2 labels, 0 absent: macro AUC 0.8750, weighted 0.8333, micro 0.8333>
    """
    reader = TaskReader.checked(
        "multilabel",
        classes,
        flatten,
        class_axis,
        data=data,
        positive=positive,
        weights=weights,
        counts=counts,
        clusters=clusters,
        missing=missing,
        ignore=ignore,
    )
    [sample] = reader.samples(labels, [ScoreArgument(scores, direction, reusable_order(order))])  # type: ignore[arg-type]
    return checked_result(Multilabel, RowColumns(sample), reader.options.ignore)
