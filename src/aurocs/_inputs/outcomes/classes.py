"""Labels of many classes, with a column of scores for each."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from aurocs._base.errors import InputError
from aurocs._base.messages import Keyword, Message, Option
from aurocs._base.text import listing
from aurocs._base.types import Array, ColumnLike, Ints
from aurocs._inputs.column import Column, python_value
from aurocs._inputs.gaps import Omitted
from aurocs._inputs.keys import in_order, sorted_codes
from aurocs._inputs.matrix import ScoreColumns, score_columns
from aurocs._inputs.models import ScoreArgument
from aurocs._inputs.rows import RowOptions, Rows, read_rows
from aurocs._inputs.sample import Design

_NAME_THEM = Message("Name each column's class with ", Keyword("classes"), ".")


@dataclass(slots=True)
class ClassSample:
    classes: tuple[Any, ...]
    codes: Ints  # each row's index among the classes
    scores: list[Array]  # copies, one for each class
    design: Design
    omitted: list[Omitted]  # as each class against the rest sees them


@dataclass(slots=True)
class Classes:
    labels: ColumnLike
    classes: Iterable[Any] | None
    scores: ScoreColumns

    def arguments(self) -> dict[str, ColumnLike]:
        return {"labels": self.labels}

    def interpret(self, rows: Rows) -> ClassSample:
        labels = rows.outcome_columns[0]
        for column in rows.score_columns:
            column.require_numbers()
        found, codes = sorted_codes(rows.kept(labels))
        # Labels of omitted rows still tell which column is which.
        classes = self._class_of_each_column(labels, found if codes.size == labels.values.size else labels.distinct())
        place = {label: index for index, label in enumerate(classes)}
        if unknown := [label for label in found if label not in place]:
            raise InputError(
                f"labels holds {listing(unknown)}, which ", Option("classes"), f" lacks. It lists {listing(classes)}."
            )
        scores = [rows.select(column.values) for column in rows.score_columns]
        if not self.scores.are_copies:
            scores = [values.copy() for values in scores]
        return ClassSample(
            classes,
            np.array([place[label] for label in found], np.int64)[codes],
            scores,
            rows.design.copy(),
            [rows.omitted(labels.equals(label)) if rows.has_gaps else Omitted() for label in classes],
        )

    def _class_of_each_column(self, labels: Column, found: list[Any]) -> tuple[Any, ...]:
        columns = len(self.scores.columns)
        names = self.scores.names
        if names == list(range(columns)):  # a dataframe's default, which names nothing
            names = None
        if self.classes is not None:
            return _checked_classes(self.classes, names, columns)
        if names:
            return _classes_from_names(names, found)
        return _classes_from_labels(found, columns, labels.ordered)


def read_classes(labels: ColumnLike, scores: Any, classes: Iterable[Any] | None, options: RowOptions) -> ClassSample:
    given = score_columns(scores, options.data)
    if len(given.columns) < 2:
        raise InputError("scores needs a column for each of two or more classes. For one score, use roc().")
    names = given.names or range(len(given.columns))
    models = [ScoreArgument(column, name=str(name)) for column, name in zip(given.columns, names, strict=True)]
    return read_rows(Classes(labels, classes, given), models, options)


def _checked_classes(given: Iterable[Any], names: list[Any] | None, columns: int) -> tuple[Any, ...]:
    option = Option("classes")
    if not isinstance(given, Iterable):
        raise InputError(option, f" is {given!r}. Give a list, with the class of each column.")
    classes = tuple(map(python_value, given))
    if len(set(classes)) != columns or len(classes) != columns:
        raise InputError(
            option, f" is {listing(classes)}, but scores has {columns} columns. Name each one's class once."
        )
    if names and set(names) == set(classes) and tuple(names) != classes:
        raise InputError(
            option, f" is {listing(classes)}, but the columns are named {listing(names)}. Leave ", option, " out."
        )
    return classes


def _classes_from_names(names: list[Any], found: list[Any]) -> tuple[Any, ...]:
    by_text = {str(label): label for label in found}
    if not set(by_text) <= set(map(str, names)):
        raise InputError(f"The columns are named {listing(names)}, but the labels are {listing(found)}. ", _NAME_THEM)
    return tuple(by_text.get(str(name), name) for name in names)


def _classes_from_labels(found: list[Any], columns: int, is_ordered: bool) -> tuple[Any, ...]:
    if len(found) == columns:
        if is_ordered and found != in_order(found):
            raise InputError(
                f"The labels are ordered {listing(found)}, but a model may sort them {listing(in_order(found))}. ",
                _NAME_THEM,
            )
        return tuple(in_order(found))
    if 0 in found and set(found) <= set(range(columns)):
        return tuple(range(columns))
    raise InputError(
        f"scores has {columns} columns, but labels has {len(found):,} classes: {listing(found)}. ", _NAME_THEM
    )
