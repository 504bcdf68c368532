"""Masks and tokens: each element of an array is a case, and the elements of one image or sequence are a cluster."""

import math
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from aurocs._base.checks import whole
from aurocs._base.errors import InputError
from aurocs._base.messages import Keyword, Option
from aurocs._base.types import Array, Ints, TableLike
from aurocs._inputs.align import ColumnReader
from aurocs._inputs.column import Column
from aurocs._inputs.convert import to_column
from aurocs._inputs.frames import is_column_name, is_frame, look_up
from aurocs._inputs.shapes import FLATTEN, OF_FUNCTIONS, CallWords, Shape, shape_error, without_unit_axes
from aurocs._inputs.tensors import as_array

# These may have one value for each image or sequence, in place of one for each element.
_FOR_WHOLE_ITEMS = ("weights", "counts", "clusters", "by", "subgroups")


@dataclass(frozen=True, slots=True)
class Elements:
    """The cases of an array. Its first axis runs over the items: the images, or the sequences."""

    shape: Shape

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def per_item(self) -> int:
        return math.prod(self.shape[1:])

    def items(self) -> Ints:
        """The item that each element belongs to."""
        return np.repeat(np.arange(self.shape[0]), self.per_item)

    def column(self, value: Any, role: str) -> Column:
        """A value for each element, from an array of this shape."""
        array = array_of(value, role)
        shape = without_unit_axes(array.shape)
        if shape == without_unit_axes(self.shape):
            return self.flat_column(array.reshape(-1), role)
        if role not in _FOR_WHOLE_ITEMS:
            raise shape_error(self.shape, array.shape, role=role, flatten=True)
        if shape != self.shape[:1]:
            raise InputError(
                f"labels has shape {self.shape} and {role} has shape {array.shape}. Give {role} the shape of the "
                f"labels, or {self.shape[:1]} for one value along the first axis."
            )
        column = to_column(value if np.ndim(value) == 1 else array.reshape(-1), role)
        column.keep(self.items())
        return column

    def flat_column(self, values: Any, role: str) -> Column:
        column = to_column(values, role)
        if len(self.shape) > 1:
            column.locate = partial(_at_position, self.shape)
        return column


def _at_position(shape: Shape, row: int) -> str:
    return f"index {tuple(map(int, np.unravel_index(row, shape)))}"


def array_of(value: Any, role: str) -> Array:
    """A tensor, an array, nested lists or a column of arrays, as one array."""
    if isinstance(value, str):
        raise InputError(f"{role} is the text {value!r}. To name an array, pass its table as ", Keyword("data"), ".")
    if is_frame(value):
        raise InputError(Option("flatten"), f" matches by position, but {role} has named columns. Call to_numpy().")
    try:
        if isinstance(value, list | tuple) and value and hasattr(value[0], "shape"):
            return _stacked(value)
        array = as_array(value)
        if array.dtype == object and array.ndim == 1 and array.size and np.ndim(array[0]):
            return _stacked(array)
    except ValueError:
        raise InputError(
            f"The items of {role} differ in shape. Pad them with a label that you name as ",
            Keyword("ignore"),
            ", or join them into one flat array.",
        ) from None
    if not array.ndim:
        raise InputError(f"{role} is a {type(value).__name__}. Give an array, with a value for each case.")
    return array


def _stacked(items: Any) -> Array:
    arrays = [as_array(item) for item in items]
    return np.ma.stack(arrays) if any(map(np.ma.is_masked, arrays)) else np.stack(arrays)


class FlatReader(ColumnReader):
    """Reads arrays of any shape as columns. The first that it reads sets the shape, unless that is known already."""

    __slots__ = ("_are_cases_flat", "elements")

    def __init__(self, data: TableLike | None, elements: Elements | None) -> None:
        super().__init__(data)
        self.elements = elements
        self._are_cases_flat = elements is not None

    def read(self, value: Any, role: str, name: str | None = None) -> Column:
        own_name = str(value) if is_column_name(value, self._data) else None
        if own_name is not None:
            value = look_up(value, role, self._named_columns())
        self.check_index(role, value)
        if self.elements is None:
            value = array_of(value, role)
            self.elements = Elements(value.shape)
        if self._are_cases_flat and role not in _FOR_WHOLE_ITEMS:
            column = self.elements.flat_column(value, role)
        else:
            column = self.elements.column(value, role)
        column.name = own_name or column.name
        return super().read(column, role, name)

    def read_items(self) -> Column | None:
        """Each element's item, as its cluster. None if every item is a single element."""
        if self.elements is None or self.elements.per_item == 1:
            return None
        return super().read(self.elements.items(), "clusters")


class FlatMatrix(NamedTuple):
    """Give `elements` to `RowOptions`, so that the reader flattens the other arguments and finds the clusters."""

    labels: Array  # a row for each case, and for many labels a column for each
    scores: Array  # a row for each case, and a column for each class or label
    elements: Elements


def flatten_classes(labels: Any, scores: Any, class_axis: int | None, words: CallWords = OF_FUNCTIONS) -> FlatMatrix:
    """For scores that have one more axis than the labels: `class_axis`, or else the last."""
    labels, scores = array_of(labels, "labels"), array_of(scores, "scores")
    if scores.ndim > 1:
        by_case = np.moveaxis(scores, _checked_axis(class_axis, scores.shape), -1)
        if without_unit_axes(labels.shape) == without_unit_axes(by_case.shape[:-1]):
            return FlatMatrix(labels.reshape(-1), _as_rows(by_case), Elements(by_case.shape[:-1]))
    raise shape_error(labels.shape, scores.shape, task="multiclass", flatten=True, words=words)


def flatten_labels(labels: Any, scores: Any, class_axis: int | None, words: CallWords = OF_FUNCTIONS) -> FlatMatrix:
    """For labels and scores of one shape, where `class_axis`, or else the last axis, runs over the labels."""
    labels, scores = array_of(labels, "labels"), array_of(scores, "scores")
    if labels.shape != scores.shape or scores.ndim < 2:
        raise shape_error(labels.shape, scores.shape, task="multilabel", flatten=True, words=words)
    axis = _checked_axis(class_axis, scores.shape)
    labels, scores = np.moveaxis(labels, axis, -1), np.moveaxis(scores, axis, -1)
    return FlatMatrix(_as_rows(labels), _as_rows(scores), Elements(scores.shape[:-1]))


def _as_rows(array: Array) -> Array:
    return array.reshape(math.prod(array.shape[:-1]), array.shape[-1])


def _checked_axis(class_axis: int | None, shape: Shape) -> int:
    axis = -1 if class_axis is None else class_axis
    if not -len(shape) < axis < len(shape) or axis == 0:
        raise InputError(
            Option("class_axis"),
            f" is {axis}, but scores has shape {shape}. Name an axis from 1 to {len(shape) - 1}, since the first "
            "runs over the images or sequences.",
        )
    return axis


def checked_class_axis(class_axis: int | None, flatten: bool) -> int | None:
    if class_axis is None:
        return None
    if not flatten:
        raise InputError(Option("class_axis"), " needs ", FLATTEN, ".")
    return whole("class_axis", class_axis, -64, 64)
