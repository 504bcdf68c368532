"""What a metric has seen since its reset, on one rank or on all, with each id counted once."""

from dataclasses import dataclass, field
from typing import TypeAlias

import numpy as np

import aurocs
from aurocs._base.errors import InputError, UndefinedROCError
from aurocs._base.messages import Option
from aurocs._base.types import Ints
from aurocs.torch._batches import IGNORED, Batch, BatchReader

Accumulator: TypeAlias = aurocs.ROCAccumulator | aurocs.MulticlassAccumulator | aurocs.MultilabelAccumulator
Curves: TypeAlias = aurocs.ROC | aurocs.Multiclass | aurocs.Multilabel

_OWN_IDS = "Give each row of the dataset an id of its own, such as its index, and reset the metric between epochs."


@dataclass
class Epoch:
    """Batches as they came, and under `max_points` the bounded accumulators that earlier ones were folded into."""

    reader: BatchReader
    max_points: int | None
    batches: list[Batch] = field(default_factory=list)
    folded: list[Accumulator] = field(default_factory=list)
    folded_ids: list[Ints] = field(default_factory=list)

    def extend(self, other: "Epoch") -> None:
        self.batches += other.batches
        self.folded += other.folded
        self.folded_ids += other.folded_ids

    @property
    def columns(self) -> int | None:
        """The number of classes or labels. A fold keeps the last batch, so there is one if there are any rows."""
        found = {batch.scores.shape[-1] for batch in self.batches}
        if len(found) > 1:
            raise InputError(f"The batches have from {min(found):,} to {max(found):,} columns of preds. Give all one.")
        return found.pop() if found else self.reader.columns

    def fold(self) -> "Epoch":
        """With all but the last batch in one accumulator. The last may hold padding, which another rank has too."""
        earlier = Epoch(self.reader, self.max_points, self.batches[:-1], self.folded, self.folded_ids)
        batches, ids = earlier._distinct()
        return Epoch(self.reader, self.max_points, self.batches[-1:], [self._accumulated(batches)], [ids])

    def curves(self) -> Curves:
        if not self.batches:
            raise UndefinedROCError("There are no rows, and a ROC curve needs both classes. Call update first.")
        batches, _ = self._distinct()
        if self.reader.flatten or self.max_points is not None:
            return self._accumulated(batches).result()
        # One call on the rows gives more than an accumulator can, such as the interval of a mean over the classes.
        classes = None if self.reader.task == "binary" else range(self.columns or 0)
        labels, scores = map(np.concatenate, zip(*(batch.rows() for batch in batches), strict=True))
        if self.reader.task == "binary":
            return aurocs.roc(labels, scores, ignore=IGNORED)
        of_columns = aurocs.roc_multiclass if self.reader.task == "multiclass" else aurocs.roc_multilabel
        return of_columns(labels, scores, classes=classes, ignore=IGNORED)

    def _accumulated(self, batches: list[Batch]) -> Accumulator:
        accumulator: Accumulator
        if self.reader.task == "binary":
            accumulator = aurocs.ROCAccumulator(ignore=IGNORED, flatten=self.reader.flatten, max_points=self.max_points)
        else:
            kind = aurocs.MulticlassAccumulator if self.reader.task == "multiclass" else aurocs.MultilabelAccumulator
            accumulator = kind(
                classes=range(self.columns or 0),
                ignore=IGNORED,
                flatten=self.reader.flatten,
                max_points=self.max_points,
            )
        accumulator.update_from(*self.folded)  # type: ignore[arg-type]  # they are of its own kind
        for batch in batches:
            accumulator.update(*batch.rows())
        return accumulator

    def _distinct(self) -> tuple[list[Batch], Ints]:
        """The batches without the items whose id came before, and all the ids in rising order."""
        earlier = np.sort(np.concatenate([np.zeros(0, np.int64), *self.folded_ids]), kind="stable")
        has_ids = {bool(batch.ids.size) for batch in self.batches} | {bool(ids.size) for ids in self.folded_ids}
        if len(has_ids) > 1:
            raise InputError("Only some of the batches came with ids. Give them with every batch, or with none.")
        if (is_repeat := earlier[1:] == earlier[:-1]).any():
            raise InputError(
                f"The id {earlier[is_repeat.argmax()]} is on two ranks, and was pooled on both before they met. With ",
                Option("max_points"),
                f", a row may repeat another rank's only in the last batch, as a sampler's padding does. {_OWN_IDS}",
            )
        if True not in has_ids or not self.batches:
            return self.batches, earlier

        ids = np.concatenate([batch.ids for batch in self.batches])
        distinct, first, place = np.unique(ids, return_index=True, return_inverse=True)
        _require_same_labels(self.batches, ids, first[place])
        is_new = np.searchsorted(earlier, distinct, "left") == np.searchsorted(earlier, distinct, "right")
        kept = np.zeros(ids.size, bool)
        kept[first[is_new]] = True
        by_batch = np.split(kept, np.cumsum([batch.items for batch in self.batches[:-1]], dtype=np.int64))
        batches = [batch if own.all() else batch.take(own) for batch, own in zip(self.batches, by_batch, strict=True)]
        return batches, np.insert(earlier, np.searchsorted(earlier, distinct[is_new]), distinct[is_new])


def _require_same_labels(batches: list[Batch], ids: Ints, first_with_id: Ints) -> None:
    """Ids that name a patient, or a place in the batch, would otherwise drop real rows in silence."""
    if (first_with_id == np.arange(ids.size)).all():
        return
    # An ignored element adds nothing, since a sequence may be padded to another length in another batch.
    by_item = [batch.labels.reshape(batch.items, -1) for batch in batches]
    sums = np.concatenate([labels.sum(axis=1, dtype=np.int64) - IGNORED * labels.shape[1] for labels in by_item])
    if (differs := sums != sums[first_with_id]).any():
        raise InputError(f"The id {ids[differs.argmax()]} is on rows with different targets. {_OWN_IDS}")
