"""A training loop's batch, checked and copied to the host."""

from dataclasses import dataclass
from typing import Any, NamedTuple, get_args

import numpy as np

from aurocs._base.errors import InputError
from aurocs._base.messages import Keyword, Option
from aurocs._base.text import exact, listing
from aurocs._base.types import Array, Flags, Ints
from aurocs._inputs.flatten import Elements, array_of, flatten_classes, flatten_labels
from aurocs._inputs.outcomes.binary import read_plain
from aurocs._inputs.shapes import AnyTask, CallWords, shape_error, without_unit_axes

IGNORED = -1
# Probabilities that passed through bfloat16 add up to 1 only within about 0.004.
_SUM_TOLERANCE = 0.01
_WORDS = CallWords("target", "preds", {task: Keyword("task", task) for task in get_args(AnyTask)})


class Batch(NamedTuple):
    """The axes are the items (rows, images or sequences), each item's elements, and any classes or labels."""

    scores: Array
    labels: Array  # 0 and 1, or a class's number, or else `IGNORED`
    ids: Ints  # one for each item, or empty

    @property
    def items(self) -> int:
        return len(self.scores)

    def take(self, items: Flags) -> "Batch":
        return Batch(self.scores[items], self.labels[items], self.ids[items])

    def rows(self) -> tuple[Array, Array]:
        """The labels and the scores, with a row for each element."""
        return self.labels.reshape(-1, *self.labels.shape[2:]), self.scores.reshape(-1, *self.scores.shape[2:])


@dataclass(frozen=True)
class BatchReader:
    """The options that decide what a metric keeps. Metrics with equal readers can share their state."""

    task: AnyTask
    columns: int | None  # the number of classes or labels, if the user gave it
    logits: bool | None
    ignore: int | None
    flatten: bool
    class_axis: int | None

    def read(self, preds: Any, target: Any, ids: Any) -> Batch:
        # In a loop over small batches, the general checks would cost several times these.
        if self.task == "binary" and self.ignore not in (0, 1) and (plain := read_plain(target, preds)) is not None:
            flags, scores = plain
            return Batch(scores[:, None].copy(), flags[:, None].view(np.int8), _ids(ids, flags.size))
        labels, scores, elements = self._as_rows(_numbers(target, "target"), _numbers(preds, "preds"))
        counted = labels != self.ignore if self.ignore is not None else np.ones(labels.shape, bool)
        codes = self._codes(labels, counted, scores.shape[1] if self.task == "multiclass" else 2)
        # A copy either way, since the caller may write the next batch over this one.
        scores = _softmax(scores) if self.task == "multiclass" and self.logits else scores.copy()
        _refuse_nan(scores, counted)
        if self.task == "multiclass" and self.logits is None:
            _require_probabilities(scores, counted)
        shape = elements.shape[0], elements.per_item
        return Batch(
            scores.reshape(*shape, *scores.shape[1:]), codes.reshape(*shape, *codes.shape[1:]), _ids(ids, shape[0])
        )

    def _as_rows(self, labels: Array, scores: Array) -> tuple[Array, Array, Elements]:
        if self.task == "binary":
            cases = without_unit_axes(labels.shape)
            if cases != without_unit_axes(scores.shape) or (len(cases) > 1 and not self.flatten):
                raise self._misfit(labels, scores)
            return labels.reshape(-1), scores.reshape(-1), Elements(cases)
        if scores.ndim != 2 and not self.flatten:
            raise self._misfit(labels, scores)
        if self.task == "multilabel" and scores.ndim > 2 and self.class_axis is None and self.columns is None:
            raise InputError(
                f"preds has shape {scores.shape}. The labels could be on axis 1, as in torchmetrics, or on the last. "
                "Pass ",
                Keyword("class_axis", 1),
                " or ",
                Keyword("class_axis", -1),
                ".",
            )
        flatten = flatten_classes if self.task == "multiclass" else flatten_labels
        rows = flatten(labels, scores, self.class_axis, _WORDS)
        found = rows.scores.shape[1]
        if self.task == "multiclass" and found < 2:
            raise InputError(f"preds has shape {scores.shape}. For one score, pass ", Keyword("task", "binary"), ".")
        if self.columns not in (None, found):
            raise InputError(
                Option("num_classes" if self.task == "multiclass" else "num_labels"),
                f" is {self.columns}, but preds has shape {scores.shape}, with {found:,} on the axis that is read for "
                "them. That is the last, unless you name another as ",
                Keyword("class_axis"),
                ".",
            )
        return rows

    def _misfit(self, labels: Array, scores: Array) -> InputError:
        return shape_error(labels.shape, scores.shape, task=self.task, flatten=self.flatten, words=_WORDS)

    def _codes(self, labels: Array, counted: Flags, classes: int) -> Array:
        is_class = (labels >= 0) & (labels < classes)
        if labels.dtype.kind == "f":
            is_class &= labels == np.floor(labels)
        if (is_stray := counted & ~is_class).any():
            stray = np.unique(labels[is_stray]).tolist()
            wanted = "0 and 1" if classes == 2 else f"the classes 0 to {classes - 1}"
            if any(value != np.floor(value) for value in stray):
                raise InputError(f"target holds {listing(stray)}. Give {wanted}. Are preds and target swapped?")
            raise InputError(
                f"target holds {listing(stray)}. Give {wanted}, and name any padding with ", Keyword("ignore"), "."
            )
        codes = np.full(labels.shape, IGNORED, np.min_scalar_type(-classes))
        np.copyto(codes, labels, casting="unsafe", where=counted)
        return codes


def _numbers(value: Any, role: str) -> Array:
    array = array_of(value, role)
    if array.dtype.kind not in "biuf" or np.ma.is_masked(array):
        raise InputError(f"{role} holds values that are not real numbers. Give a tensor.")
    return np.asarray(array)


def _softmax(logits: Array) -> Array:
    """In float64, since in float32 a confident model's probabilities all round to 1, and so tie."""
    with np.errstate(invalid="ignore"):  # an ignored row may hold anything
        powers = np.exp(logits - logits.max(axis=1, keepdims=True).astype(np.float64))
    chances: Array = powers / powers.sum(axis=1, keepdims=True)
    return chances


def _refuse_nan(scores: Array, counted: Flags) -> None:
    is_nan = np.isnan(scores)
    if is_nan.any() and (gaps := np.count_nonzero(is_nan[counted])):
        raise InputError(
            f"preds gives NaN for {gaps:,} of this batch's {scores.size:,} scores. Has the model diverged? If those "
            "are padding, name its label with ",
            Keyword("ignore"),
            ".",
        )


def _require_probabilities(scores: Array, counted: Flags) -> None:
    with np.errstate(invalid="ignore"):
        sums = scores.sum(axis=1, dtype=np.float64)
    is_other = counted & ~((np.abs(sums - 1) <= _SUM_TOLERANCE) & (scores.min(axis=1) >= 0))
    if is_other.any():
        row = int(is_other.argmax())
        raise InputError(
            f"The rows of preds are not probabilities: one adds up to {sums[row]:.4g}, and its lowest value is "
            f"{exact(round(float(scores[row].min()), 4))}. The softmax changes each class's ranking, so pass "
            "logits=True to apply it, or logits=False to rank the scores as they are."
        )


def _ids(ids: Any, items: int) -> Ints:
    if ids is None:
        return np.zeros(0, np.int64)
    array = array_of(ids, "ids")
    if (array.size and array.dtype.kind not in "iu") or without_unit_axes(array.shape) != (items,):
        raise InputError(
            f"ids has shape {array.shape} and dtype {array.dtype}. Give a whole number for each of the batch's "
            f"{items:,} rows, such as its index in the dataset."
        )
    return np.array(array, np.int64).reshape(-1)
