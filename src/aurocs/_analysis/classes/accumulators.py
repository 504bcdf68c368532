"""Many classes or many labels, from many batches."""

from collections.abc import Hashable, Iterable
from dataclasses import replace
from typing import ClassVar, Generic, Self, TypeVar

from aurocs._analysis.classes.batches import Batches, ClassBatches, LabelBatches
from aurocs._analysis.classes.multiclass import Multiclass
from aurocs._analysis.classes.multilabel import Multilabel
from aurocs._analysis.classes.per_class import PerClass, checked_result
from aurocs._base.errors import InputError
from aurocs._base.types import ColumnLike, Label, Missing, TableLike
from aurocs._inputs.gaps import checked_missing
from aurocs._inputs.tasks import TaskReader, undefined_error
from aurocs._stats.areas.bounds import auc_bounds
from aurocs._stats.streaming import coarsen
from aurocs._stats.tally.columns import TalliedColumns

Found = TypeVar("Found", bound=PerClass)


class _Accumulator(Generic[Found]):
    _result: type[Found]
    _new_batches: ClassVar[type[Batches]]

    def __init__(
        self,
        *,
        classes: Iterable[Hashable] | None = None,
        ignore: Label | None = None,
        flatten: bool = False,
        class_axis: int | None = None,
        missing: Missing = "raise",
        max_points: int | None = None,
    ) -> None:
        options = {"missing": checked_missing(missing), "ignore": ignore, "clusters_by_item": False}
        self._reader = TaskReader.checked(self._result.task, classes, flatten, class_axis, **options)
        self._max_points = coarsen.checked_max_points(max_points)
        self.reset()

    def reset(self) -> None:
        """Forget every batch, and keep the options."""
        self._batches = self._new_batches(self._max_points, has_flattened=self._reader.flatten)

    def update(
        self,
        labels: ColumnLike | TableLike,
        scores: ColumnLike | TableLike,
        *,
        weights: ColumnLike | None = None,
        counts: ColumnLike | None = None,
    ) -> None:
        """Add a batch.

        Parameters
        ----------
        labels, scores, weights, counts
            As for `roc_multiclass` or `roc_multilabel`.

        Raises
        ------
        InputError
            If the batch is malformed, or does not fit the earlier ones. The accumulator is then as it was.
        """
        options = replace(self._reader.options, weights=weights, counts=counts)
        self._batches.add(replace(self._reader, options=options), labels, scores)

    def update_from(self, *others: Self) -> None:
        """Add all the batches of other accumulators.

        Parameters
        ----------
        *others : accumulators of this kind
            With this one's classes or labels, and its `max_points`. They do not change.

        Raises
        ------
        InputError
            If they differ in those. This accumulator is then as it was.
        """
        joined = self._batches.copy()
        for other in others:
            if not isinstance(other, _Accumulator) or other._result is not self._result:  # noqa: SLF001
                raise InputError(f"update_from takes another {type(self).__name__}, not a {type(other).__name__}.")
            joined.add_batches(other._batches)  # noqa: SLF001
        self._batches = joined

    def result(self) -> Found:
        """Give the result for every batch so far. More batches may follow.

        Returns
        -------
        Multiclass or Multilabel

        Raises
        ------
        UndefinedROCError
            If no column has both positive and negative cases.
        InputError
            If the labels of many classes do not say which column is for which.

        Warns
        -----
        ROCWarning
            If a column lacks either or ranks backwards, or bounded curves leave an AUC unclear.
        """
        streams = self._batches.settled() if self._batches.rows else None
        if streams is None:
            raise undefined_error(self._result.task)
        columns = streams.columns(lost_clusters=self._batches.has_flattened)
        result = checked_result(self._result, columns, self._reader.options.ignore, is_accumulated=True)
        if self._max_points is not None and isinstance(columns, TalliedColumns):
            bounds = [auc_bounds(tally) for tally in columns.tallies if tally.has_both_classes]
            coarsen.warn_if_wide("AUC", *max(bounds, key=lambda limits: limits[1] - limits[0]))
        return result

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {self._batches.rows:,} rows, {coarsen.size_text(self._max_points)}>"


class MulticlassAccumulator(_Accumulator[Multiclass]):
    """Collect batches of labels and class scores, and give the result for all of them.

    It is that of one `roc_multiclass` call on all the rows, but for `interval` and `hand_till_auc`, which need more
    than is kept. Flattened batches give no interval at all. A batch need not hold every class. An accumulator pickles,
    so each process can fill one for `update_from`.

    Parameters
    ----------
    classes, ignore, flatten, class_axis
        As for `roc_multiclass`.
    missing : {"raise", "omit"}, default "raise"
        As for `roc`.
    max_points : int, optional
        As for `ROCAccumulator`: a bound on each curve's points, and so on the memory.

    Examples
    --------
    >>> batches = MulticlassAccumulator(ignore=-100)
    >>> batches.update([0, 1], [[0.7, 0.2, 0.1], [0.2, 0.5, 0.3]])
    >>> batches.update([2, 2, -100], [[0.1, 0.6, 0.3], [0.3, 0.1, 0.6], [0, 0, 0]])
    >>> batches.result()
    <Multiclass of 3 classes, 0 absent: macro AUC 0.8472, weighted 0.8542>
    """

    _result = Multiclass
    _new_batches = ClassBatches


class MultilabelAccumulator(_Accumulator[Multilabel]):
    """Collect batches of yes-or-no labels and their scores, and give the result for all of them.

    It is that of one `roc_multilabel` call on all the rows, but for `interval`, which needs more than is kept.
    Flattened batches give no interval at all. The labels are booleans, 0 and 1, or -1 and 1. An accumulator pickles, so
    each process can fill one for `update_from`.

    Parameters
    ----------
    classes, ignore, flatten, class_axis
        As for `roc_multilabel`.
    missing : {"raise", "omit"}, default "raise"
        As for `roc_multilabel`.
    max_points : int, optional
        As for `ROCAccumulator`: a bound on each curve's points, and so on the memory.

    Examples
    --------
    >>> batches = MultilabelAccumulator(ignore=-100)
    >>> batches.update([[1, 0], [0, 1]], [[0.9, 0.2], [0.4, 0.7]])
    >>> batches.update([[1, -100], [0, 0]], [[0.3, 0.5], [0.1, 0.6]])
    >>> batches.result().macro_auc
    0.875
    """

    _result = Multilabel
    _new_batches = LabelBatches
