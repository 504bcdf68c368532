"""Each of many classes against the rest."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from aurocs._analysis.classes.per_class import PerClass, checked_result
from aurocs._base.messages import Keyword, Message
from aurocs._base.results import lazy
from aurocs._base.types import ColumnLike, Label, Missing, TableLike
from aurocs._inputs.models import ScoreArgument
from aurocs._inputs.tasks import TaskReader
from aurocs._stats.areas.pairs import against_each_other
from aurocs._stats.tally.columns import RowColumns


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Multiclass(PerClass):
    """The outcome of `roc_multiclass`. A class with no rows is in `absent`, and counts only in the micro mean."""

    task = "multiclass"
    _noun = "classes"
    _absence = "No row has the class {}, so the macro and the weighted mean leave it out."
    _other_fix = Message("name each column's class with ", Keyword("classes"))

    @lazy
    def hand_till_auc(self) -> float:
        """The mean AUC over all ordered pairs of classes, which does not depend on their shares.

        For the result of a `MulticlassAccumulator` it is an `InputError`.
        """
        sample = self._rows_for("hand_till_auc", "Use macro_auc")
        return float(np.nanmean(against_each_other(sample.truth, list(sample.scores), sample.design)))

    def to_dict(self) -> dict[str, Any]:
        """Give the result as plain Python values, at full precision.

        Returns
        -------
        dict
            `classes`, `absent`, `omitted`, the four means, and under "aucs" each class's AUC against the rest.
            From an accumulator, "hand_till_auc" is None.
        """
        return {**super().to_dict(), "hand_till_auc": None if self._is_accumulated else self.hand_till_auc}


def roc_multiclass(
    labels: ColumnLike,
    scores: ColumnLike | TableLike,
    *,
    classes: Iterable[Hashable] | None = None,
    ignore: Label | None = None,
    flatten: bool = False,
    class_axis: int | None = None,
    data: TableLike | None = None,
    weights: ColumnLike | None = None,
    counts: ColumnLike | None = None,
    clusters: ColumnLike | None = None,
    missing: Missing = "raise",
) -> Multiclass:
    """Rank each class against the rest by its own column of scores.

    Parameters
    ----------
    labels : list, array, series or tensor of shape (n,)
        Each case's true class.
    scores : array of shape (n, classes), dataframe, mapping, column of vectors, or a list of column names
        Probabilities or logits. They are ranked as they are, with no softmax, so the two can differ. With `data`, a
        pattern such as "p_*" names the columns, where the * stands for the class.
    classes : list, optional
        The class of each column. By default the columns' names, or else the sorted labels. Categorical labels
        whose categories are in another order need it, unless the columns are named.
    ignore : optional
        A label, such as -100, that marks the rows to leave out. Their scores may be anything.
    flatten : bool, default False
        For masks or tokens. Each element of `labels` is a case, and the first axis runs over the images or sequences,
        which are the clusters. `scores` has one more axis, for the classes.
    class_axis : int, optional
        With `flatten`, the axis of `scores` that runs over the classes, such as 1 for (B, C, H, W). By default the
        last.
    data, weights, counts, clusters, missing
        As for `roc`.

    Returns
    -------
    Multiclass

    Raises
    ------
    UndefinedROCError
        If the rows hold fewer than two classes.
    InputError
        If the columns do not match the classes, or for any input that `roc` calls malformed.

    Warns
    -----
    ROCWarning
        If a class has no rows, or its AUC's whole interval is under one half.

    References
    ----------
    Hand and Till (2001).

    Examples
    --------
    >>> scores = [[0.7, 0.2, 0.1], [0.2, 0.5, 0.3], [0.1, 0.6, 0.3], [0.3, 0.1, 0.6]]
    >>> round(roc_multiclass(["cat", "dog", "fox", "fox"], scores).macro_auc, 4)
    0.8472
    """
    reader = TaskReader.checked(
        "multiclass",
        classes,
        flatten,
        class_axis,
        data=data,
        weights=weights,
        counts=counts,
        clusters=clusters,
        missing=missing,
        ignore=ignore,
    )
    [sample] = reader.samples(labels, [ScoreArgument(scores)])  # type: ignore[arg-type]
    return checked_result(Multiclass, RowColumns(sample), reader.options.ignore)
