"""Labels of many classes, with a column of scores for each."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from aurocs._base.checks import within_limit
from aurocs._base.errors import InputError
from aurocs._base.text import listing
from aurocs._base.types import Array, ColumnLike, Ints, Missing
from aurocs._inputs.convert import is_frame, is_tensor, to_host
from aurocs._inputs.frames import ColumnReader, frame_columns, is_column_name
from aurocs._inputs.gaps import Omitted
from aurocs._inputs.keys import in_order, sorted_codes
from aurocs._inputs.sample import Design, RowSelection, require_rows
from aurocs._kernel.threads import parallel_map

_BLOCK_CELLS = 2**15


@dataclass(slots=True)
class ClassSample:
    classes: tuple[Any, ...]
    codes: Ints  # each row's index among the classes
    scores: list[Array]  # copies, one for each class
    design: Design
    omitted: list[Omitted]  # as each class against the rest sees them


def by_column(matrix: Array) -> Array:
    """A transposed copy, made in blocks that stay in the cache."""
    columns, step = (np.empty(matrix.shape[::-1], matrix.dtype), max(64, _BLOCK_CELLS // max(matrix.shape[1], 1)))

    def copy(block: int) -> None:
        columns[:, block * step : (block + 1) * step] = matrix[block * step : (block + 1) * step].T

    parallel_map(copy, -(-len(matrix) // step), matrix.size)
    return columns


def _score_columns(scores: Any, data: Any) -> tuple[list[Any] | None, list[Any], bool]:
    """The columns' names if they have any, the columns, and whether they are copies already."""
    if isinstance(scores, Mapping) or is_frame(scores):
        columns = frame_columns(scores)
        return list(columns), list(columns.values()), False
    if isinstance(scores, list | tuple) and scores and all(is_column_name(name, data) for name in scores):
        return list(scores), list(scores), False
    try:
        matrix = to_host(scores) if is_tensor(scores) else np.asanyarray(scores)
    except ValueError:
        raise InputError("The rows of scores differ in length. Give each a score for every class.") from None
    if matrix.ndim != 2:
        raise InputError(f"scores has shape {matrix.shape}. Give a row for each case and a column for each class.")
    within_limit("classes", matrix.shape[1], "Is scores transposed?")
    is_masked = isinstance(matrix, np.ma.MaskedArray)
    return None, list(matrix.T if is_masked else by_column(np.asarray(matrix))), not is_masked


def _classes(
    given: Iterable[Any] | None, names: list[Any] | None, found: list[Any], columns: int, is_ordered: bool
) -> tuple[Any, ...]:
    if given is not None:
        if not isinstance(given, Iterable):
            raise InputError(f"classes is {given!r}. Give a list, with the class of each column.")
        classes = tuple(label.item() if isinstance(label, np.generic) else label for label in given)
        if len(set(classes)) != columns or len(classes) != columns:
            raise InputError(
                f"classes is {listing(classes)}, but scores has {columns} columns. Name each one's class once."
            )
        if names and set(names) == set(classes) and tuple(names) != classes and names != list(range(columns)):
            raise InputError(
                f"classes is {listing(classes)}, but the columns are named {listing(names)}. Leave classes out."
            )
        return classes
    names = None if names == list(range(columns)) else names  # a dataframe's default, which names nothing
    by_text = {str(label): label for label in found}
    if names and set(by_text) <= set(map(str, names)):
        return tuple(by_text.get(str(name), name) for name in names)
    if names:
        raise InputError(
            f"The columns are named {listing(names)}, but the labels are {listing(found)}. "
            "Name each column's class with classes=."
        )
    if len(found) == columns:
        if is_ordered and found != in_order(found):
            raise InputError(
                f"The labels are ordered {listing(found)}, but a model may sort them {listing(in_order(found))}. "
                "Name each column's class with classes=."
            )
        return tuple(in_order(found))
    if 0 in found and set(found) <= set(range(columns)):
        return tuple(range(columns))
    raise InputError(
        f"scores has {columns} columns, but labels has {len(found):,} classes: {listing(found)}. "
        "Name each column's class with classes=."
    )


def read_classes(
    labels: ColumnLike, scores: Any, classes: Iterable[Any] | None, data: Any, missing: Missing, **design: ColumnLike
) -> ClassSample:
    names, given, are_copies = _score_columns(scores, data)
    if len(given) < 2:
        raise InputError("scores needs a column for each of two or more classes. For one score, use roc().")
    reader = ColumnReader(data)
    label_column = reader.read(labels, "labels")
    columns = [reader.read(column, "scores") for column in given]
    for column, name in zip(columns, names or range(len(columns)), strict=True):
        column.name = str(name)
        if column.levels is not None:
            raise InputError(f"{column.subject} holds {listing(column.distinct())}. Give numbers.")
    require_rows(label_column)
    selection = RowSelection(reader, design["weights"], design["counts"], design["clusters"], missing)
    found, codes = sorted_codes(selection.column(label_column))
    # Labels of omitted rows still tell which column is which.
    classes = _classes(
        classes,
        names,
        found if codes.size == label_column.values.size else label_column.distinct(),
        len(columns),
        label_column.ordered,
    )
    place = {label: index for index, label in enumerate(classes)}
    if unknown := [label for label in found if label not in place]:
        raise InputError(f"labels holds {listing(unknown)}, which classes lacks. It lists {listing(classes)}.")
    return ClassSample(
        classes,
        np.array([place[label] for label in found], np.int64)[codes],
        [selection.rows(column.values if are_copies else column.values.copy()) for column in columns],
        selection.design.copy(),
        [
            selection.omitted(label_column, label_column.equals(label)) if selection.omits else Omitted()
            for label in classes
        ],
    )
