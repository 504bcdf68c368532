"""One curve from many batches."""

from collections.abc import Iterable
from typing import Any

from aurocs._analysis.curve.build import checked_curve
from aurocs._analysis.curve.pooling import require_same
from aurocs._analysis.curve.roc import ROC
from aurocs._analysis.thresholds.named_tally import NamedTally
from aurocs._base.checks import whole
from aurocs._base.errors import InputError
from aurocs._base.types import ColumnLike, Direction, Missing
from aurocs._inputs.device import read_in_place
from aurocs._inputs.gaps import Omitted, checked_missing
from aurocs._inputs.labels import labels_seen, positive_label
from aurocs._inputs.models import ScoreArgument
from aurocs._inputs.sample import one_class_error
from aurocs._inputs.scores import checked_direction, checked_order
from aurocs._stats.streaming import coarsen
from aurocs._stats.streaming.stream import Stream


class ROCAccumulator:
    """Collect batches of labels and scores, and give the curve of all of them.

    The result is that of one `roc` call on all the rows, whatever the batches and their order. A batch
    may hold one class. An accumulator pickles, so each process can fill one for `update_from`.

    Parameters
    ----------
    positive, direction, order, missing, name
        As for `roc`.
    max_points : int, optional
        Bound the memory, and the curve to this many points. `ROC.auc_bounds` and `ROC.tpr_bounds` are
        then hard limits on the exact values. No score range is needed, and the tails stay exact.

    Examples
    --------
    >>> batches = ROCAccumulator()
    >>> batches.update([0, 1], [1, 2])
    >>> batches.update([0, 1], [3, 4])
    >>> batches.result().auc  # each batch alone has an AUC of 1
    0.75
    """

    def __init__(
        self,
        *,
        positive: Any = None,
        direction: Direction = "higher",
        order: Iterable[Any] | None = None,
        missing: Missing = "raise",
        max_points: int | None = None,
        name: str | None = None,
    ) -> None:
        self._positive, self._name = positive, name
        self._direction, self._missing = checked_direction(direction), checked_missing(missing)
        self._order = None if order is None else checked_order(order)
        self._max_points = None if max_points is None else whole("max_points", max_points, coarsen.FEWEST_POINTS)
        self.reset()

    def reset(self) -> None:
        """Forget every batch, and keep the options."""
        self._stream = Stream(self._direction, self._max_points)
        self._labels: list[Any] = []
        self._grades: tuple[Any, ...] | None = None
        self._omitted = Omitted()

    def update(
        self, labels: ColumnLike, scores: ColumnLike, *, weights: ColumnLike = None, counts: ColumnLike = None
    ) -> None:
        """Add a batch. One that is refused changes nothing."""
        model = ScoreArgument(scores, self._direction, self._order)
        sample = read_in_place(
            labels,
            model,
            positive=self._positive,
            weights=weights,
            counts=counts,
            missing=self._missing,
            allow_empty=True,
        )
        self._admit(labels_seen(sample.labels, sample.positive), sample.scores[0].grades, sample.positive.shape[0] > 0)
        if any(sample.omitted):
            self._omitted = Omitted.total([self._omitted, sample.omitted])
        self._stream.add_rows(sample.positive, sample.scores[0], sample.design)

    def _admit(self, labels: list[Any], grades: tuple[Any, ...] | None, has_rows: bool) -> None:
        """Hold all batches together to the rules that one call on them would apply."""
        if has_rows and not self._stream.is_empty:
            require_same("the order of the grades", self._grades, grades)
        if fresh := [label for label in labels if label not in self._labels]:
            positive_label(self._labels + fresh, self._positive, "labels, over all batches,")
            self._labels = self._labels + fresh
        self._grades = grades if has_rows else self._grades

    def update_from(self, *others: "ROCAccumulator") -> None:
        """Add all the batches of other accumulators, which must have the same options and do not change."""
        trial = ROCAccumulator.__new__(ROCAccumulator)  # so that a refusal leaves this one as it was
        trial.__dict__.update(self.__dict__, _stream=self._stream.copy())
        for other in others:
            if not isinstance(other, ROCAccumulator):
                raise InputError(
                    f"update_from takes accumulators, not a {type(other).__name__}. For curves, use ROC.merge."
                )
            require_same("positive", *(1 if each._positive is None else each._positive for each in (self, other)))
            require_same("direction", self._direction, other._direction)
            require_same("max_points", self._max_points, other._max_points)
            trial._admit(other._labels, other._grades, not other._stream.is_empty)
            trial._stream.add_stream(other._stream)
            trial._omitted = Omitted.total([trial._omitted, other._omitted])
        self.__dict__.update(trial.__dict__)

    def result(self) -> ROC:
        """The curve of every batch so far. More batches may follow."""
        if self._stream.is_empty:
            raise one_class_error(False, False, sum(self._omitted))
        curve = checked_curve(NamedTally(self._stream.tally(), self._name, self._grades, self._omitted))
        coarsen.warn_if_wide("AUC", *curve.auc_bounds)
        return curve

    def __repr__(self) -> str:
        size = "exact" if self._max_points is None else f"at most {self._max_points:,} points"
        return f"<ROCAccumulator of {self._stream.rows:,} rows, {size}>"
