"""One curve from many batches."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from typing import Any, Self

from aurocs._analysis.curve.build import checked_curve
from aurocs._analysis.curve.pooling import require_same
from aurocs._analysis.curve.roc import ROC
from aurocs._analysis.thresholds.named_tally import NamedTally
from aurocs._base.errors import InputError
from aurocs._base.types import ColumnLike, Direction, Label, Missing
from aurocs._inputs.align import checked_ignore
from aurocs._inputs.arguments import RowOptions
from aurocs._inputs.device import read_in_place
from aurocs._inputs.gaps import Omitted, checked_missing
from aurocs._inputs.labels import labels_seen, positive_label
from aurocs._inputs.models import ScoreArgument
from aurocs._inputs.outcomes.binary import read_plain
from aurocs._inputs.sample import Design, Sample, one_class_error
from aurocs._inputs.scores import Scores, checked_direction, checked_order
from aurocs._inputs.tensors import own_device
from aurocs._stats.streaming import coarsen
from aurocs._stats.streaming.stream import Stream

_PLAIN_DESIGN = Design()


@dataclass
class _Batches:
    """What has been collected, with the options that another collection must share in order to join it."""

    positive: Any
    direction: Direction
    max_points: int | None
    stream: Stream
    labels: tuple[Any, ...] = ()
    grades: tuple[Any, ...] | None = None
    omitted: Omitted = Omitted()  # noqa: RUF009
    lost_clusters: bool = False

    @classmethod
    def empty(cls, positive: object, direction: Direction, max_points: int | None) -> Self:
        return cls(positive, direction, max_points, Stream(direction, max_points))

    @property
    def event(self) -> Any:
        return 1 if self.positive is None else self.positive

    @property
    def has_zeros_and_ones(self) -> bool:
        """Whether a batch of labels 0 and 1 and of plain numbers is sure to fit the earlier ones."""
        return 0 in self.labels and self.event == 1 and self.grades is None

    def copy(self) -> Self:
        return replace(self, stream=self.stream.copy())

    def add_sample(self, sample: Sample) -> None:
        scores = sample.scores[0]
        self._admit(labels_seen(sample.labels, sample.positive), scores.grades, has_rows=sample.positive.shape[0] > 0)
        if any(sample.omitted):
            self.omitted = Omitted.total([self.omitted, sample.omitted])
        self.stream.add_rows(sample.positive, scores, sample.design)

    def add_batches(self, other: "_Batches") -> None:
        require_same("positive", self.event, other.event)
        require_same("direction", self.direction, other.direction)
        require_same("max_points", self.max_points, other.max_points)
        self._admit(other.labels, other.grades, has_rows=not other.stream.is_empty)
        self.stream.add_stream(other.stream)
        self.omitted = Omitted.total([self.omitted, other.omitted])
        self.lost_clusters |= other.lost_clusters

    def _admit(self, labels: Iterable[Hashable], grades: tuple[Hashable, ...] | None, *, has_rows: bool) -> None:
        """Hold all batches together to the rules that one call on them would apply."""
        if has_rows and not self.stream.is_empty:
            require_same("the order of the grades", self.grades, grades)
        fresh = [label for label in labels if label not in self.labels]
        if fresh:
            positive_label([*self.labels, *fresh], self.positive, "labels, over all batches,")
            self.labels = (*self.labels, *fresh)
        if has_rows:
            self.grades = grades


class ROCAccumulator:
    """Collect batches of labels and scores, and give the curve of all of them.

    The result is that of one `roc` call on all the rows, whatever the batches and their order. A batch
    may hold one class. An accumulator pickles, so each process can fill one for `update_from`.

    Parameters
    ----------
    positive, direction, order, missing, ignore, name
        As for `roc`.
    max_points : int, optional
        Bound the memory, and the curve to this many points. `ROC.bounds` then gives hard limits
        on each metric's exact value. No score range is needed, and the tails stay exact.
    flatten : bool, default False
        Take masks or tokens, as in `roc`. Which image or sequence each element came from is not kept, so the
        curve has no intervals or tests.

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
        positive: Label | None = None,
        direction: Direction = "higher",
        order: Iterable[Hashable] | None = None,
        missing: Missing = "raise",
        max_points: int | None = None,
        name: str | None = None,
        ignore: Label | None = None,
        flatten: bool = False,
    ) -> None:
        self._name = name
        self._missing = checked_missing(missing)
        self._order = None if order is None else checked_order(order)
        self._ignore = checked_ignore(ignore, positive)
        self._flatten = flatten
        self._takes_plain_batches = not flatten and order is None and self._ignore not in (0, 1)
        self._batches = _Batches.empty(positive, checked_direction(direction), coarsen.checked_max_points(max_points))

    def reset(self) -> None:
        """Forget every batch, and keep the options."""
        self._batches = _Batches.empty(self._batches.positive, self._batches.direction, self._batches.max_points)

    def update(
        self,
        labels: ColumnLike,
        scores: ColumnLike,
        *,
        weights: ColumnLike | None = None,
        counts: ColumnLike | None = None,
    ) -> None:
        """Add a batch.

        Parameters
        ----------
        labels, scores, weights, counts
            As for `roc`.

        Raises
        ------
        InputError
            If the batch is malformed, or its labels or grades do not fit the earlier ones. The
            accumulator is then as it was.
        """
        batches = self._batches
        if self._takes_plain_batches and weights is None and counts is None and batches.has_zeros_and_ones:
            # In a loop over small batches, the row reader would cost several times the checks themselves.
            plain = read_plain(labels, scores)
            if plain is not None:
                batches.stream.add_rows(plain[0], Scores(plain[1], batches.direction), _PLAIN_DESIGN)
                return
        model = ScoreArgument(scores, batches.direction, self._order)
        options = RowOptions(
            positive=batches.positive,
            weights=weights,
            counts=counts,
            missing=self._missing,
            ignore=self._ignore,
            flatten=self._flatten,
            clusters_by_item=False,
        )
        with own_device(scores):
            batches.add_sample(read_in_place(labels, model, options, allow_empty=True))
        batches.lost_clusters |= bool(self._flatten)

    def update_from(self, *others: "ROCAccumulator") -> None:
        """Add all the batches of other accumulators.

        Parameters
        ----------
        *others : ROCAccumulator
            With this one's `positive`, `direction`, grades and `max_points`. They do not change.

        Raises
        ------
        InputError
            If they differ in those. This accumulator is then as it was.
        """
        joined = self._batches.copy()
        for other in others:
            joined.add_batches(_batches_of(other))
        self._batches = joined

    def result(self) -> ROC:
        """Give the curve of every batch so far. More batches may follow.

        Returns
        -------
        ROC

        Raises
        ------
        UndefinedROCError
            If the batches together do not hold both classes.

        Warns
        -----
        ROCWarning
            If the score ranks backwards, or a bounded curve leaves the AUC unclear.
        """
        batches = self._batches
        if batches.stream.is_empty:
            raise one_class_error(False, False, sum(batches.omitted))
        tally = replace(batches.stream.tally(), lost_clusters=batches.lost_clusters)
        curve = checked_curve(NamedTally(tally, self._name, batches.grades, batches.omitted))
        coarsen.warn_if_wide("AUC", *curve.auc_bounds)
        return curve

    def __repr__(self) -> str:
        size = coarsen.size_text(self._batches.max_points)
        return f"<ROCAccumulator of {self._batches.stream.rows:,} rows, {size}>"


def _batches_of(other: object) -> _Batches:
    if not isinstance(other, ROCAccumulator):
        raise InputError(f"update_from takes accumulators, not a {type(other).__name__}. For curves, use ROC.merge.")
    return other._batches  # noqa: SLF001
