"""Labels of many classes, with a column of scores for each."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

from aurocs._base.errors import InputError
from aurocs._base.messages import Keyword, Message, Option
from aurocs._base.text import exact, listing
from aurocs._base.types import Array, ColumnLike, Ints, Label, TableLike
from aurocs._inputs.arguments import RowOptions, Spelled
from aurocs._inputs.class_sample import ClassSample, GivenRows
from aurocs._inputs.column import Column, python_value
from aurocs._inputs.frames import is_column_name
from aurocs._inputs.gaps import Omitted
from aurocs._inputs.keys import in_order, sorted_codes
from aurocs._inputs.matrix import ScoreColumns, names_cross, score_columns, stacked
from aurocs._inputs.models import ScoreArgument
from aurocs._inputs.rows import CheckedRows, read_rows
from aurocs._inputs.sample import Design
from aurocs._inputs.sources import matching_name
from aurocs._kernel import kernel_for

_NAME_THEM = Message("Name each column's class with ", Keyword("classes"), ".")


@dataclass(frozen=True)
class ColumnClues:
    """What says which class each column of scores is for, apart from the labels that occur."""

    count: int
    names: list[Any] | None
    order: list[Any] | None  # the labels' declared categories, if the columns' order may be theirs
    given: tuple[Any, ...] | None
    ignore: Label | None

    def classes(self, found: list[Hashable]) -> tuple[Hashable, ...]:
        if self.given is not None:
            return checked_classes(self.given, self.names, self.count)
        if self.names:
            return _classes_from_names(self.names, found)
        if self.order is None:
            return _classes_from_labels(found, self.count, self.ignore)
        categories = [label for label in self.order if label != self.ignore]
        for listed in (categories, [label for label in categories if label in found], self.order):
            if len(listed) == self.count:
                return _if_sorted(listed)
        return _classes_from_labels(found, self.count, self.ignore)

    def are_enough(self, found: list[Hashable]) -> bool:
        """Whether further labels could no longer change `classes`."""
        return self.given is not None or len(found) >= self.count


@dataclass(slots=True)
class ClassRows:
    """One model's checked rows, before its columns of scores are matched to classes."""

    clues: ColumnClues
    found: list[Any]  # the labels of omitted rows too, which still tell which column is which
    kept_labels: list[Any]
    codes: Ints  # each row's index among `kept_labels`
    scores: Array  # a copy, with a row for each column
    design: Design
    omitted: dict[Any, Omitted]  # as each label in `found` against the rest sees them
    omitted_by_others: Omitted
    origin: GivenRows

    def matched(self, classes: tuple[Any, ...]) -> ClassSample:
        place = {label: index for index, label in enumerate(classes)}
        if unknown := [label for label in self.kept_labels if label not in place]:
            raise InputError(
                f"labels holds {listing(unknown)}, which ", Option("classes"), f" lacks. It lists {listing(classes)}."
            )
        codes = np.array([place[label] for label in self.kept_labels], np.min_scalar_type(len(classes)))[self.codes]
        omitted = [self.omitted.get(label, self.omitted_by_others) for label in classes]
        return ClassSample(classes, codes, self.scores, self.design, omitted, origin=self.origin)


@dataclass(slots=True)
class Classes:
    labels: ColumnLike
    classes: tuple[Any, ...] | None
    models: Sequence[ScoreColumns]

    def arguments(self) -> dict[str, Spelled]:
        return {"labels": Spelled(self.labels, self.classes or ())}

    def interpret(self, rows: CheckedRows) -> list[ClassRows]:
        labels = rows.outcome_columns[0]
        kept_labels, codes = sorted_codes(rows.kept(labels))
        found = kept_labels if codes.size == labels.values.size else labels.distinct()
        omitted = {label: rows.omitted(labels.equals(label)) for label in found} if rows.has_gaps else {}
        by_others = rows.omitted(np.zeros(labels.values.size, bool))
        design, origin = rows.design.copy(), GivenRows(labels.name or "labels", rows.size, rows.gaps() or {})
        unread = iter(rows.score_columns)
        read = []
        for model in self.models:
            order = None if model.own_names else _declared_order(labels)
            clues = ColumnClues(len(model.columns), model.own_names, order, self.classes, rows.options.ignore)
            scores = _kept_scores(model, unread, rows)
            read.append(ClassRows(clues, found, kept_labels, codes, scores, design, omitted, by_others, origin))
        return read


def _score_arguments(model: ScoreColumns, data: TableLike | None) -> list[ScoreArgument]:
    """A matrix is read as one column of its rows' numbers, since a thousand columns would slow every batch."""
    if model.matrix is None:
        return column_arguments(model.columns, model.names or range(len(model.columns)), data)
    cells = model.matrix.ravel()
    is_complete = cells.dtype.kind != "f" or kernel_for(cells).is_finite(cells)
    gaps = None if is_complete else np.asarray(np.isnan(model.matrix).any(axis=0))
    return [ScoreArgument(Column(np.arange(model.matrix.shape[1]), gaps))]


def _kept_scores(model: ScoreColumns, unread: Iterator[Column], rows: CheckedRows) -> Array:
    if model.matrix is not None:
        kept = rows.select(next(unread).values)
        return model.matrix if kept.size == model.matrix.shape[1] else model.matrix.take(kept, axis=1)
    columns = list(islice(unread, len(model.columns)))
    for column in columns:
        column.require_numbers()
    return stacked([rows.select(column.values) for column in columns])


def column_arguments(
    columns: Sequence[Any], names: Iterable[Hashable], data: TableLike | None, **options: Any
) -> list[ScoreArgument]:
    """In a message, a column of `data` goes by its own name, and any other by its class."""
    return [
        ScoreArgument(column, name=None if is_column_name(column, data) else str(name), **options)
        for column, name in zip(columns, names, strict=True)
    ]


def read_classes(
    labels: ColumnLike,
    models: Sequence[ScoreArgument],
    classes: tuple[Hashable, ...] | None,
    options: RowOptions,
    *,
    allow_empty: bool = False,
) -> list[ClassRows]:
    """Each model's scores, on the rows that are complete on all of them."""
    given = [score_columns(model.scores, options.data) for model in models]
    if any(len(model.columns) < 2 for model in given):
        raise InputError("scores needs a column for each of two or more classes. For one score, use roc().")
    arguments = [argument for model in given for argument in _score_arguments(model, options.data)]
    return read_rows(Classes(labels, classes, given), arguments, options, allow_empty=allow_empty)


def listed_classes(classes: Iterable[Hashable] | None) -> tuple[Hashable, ...] | None:
    if classes is None:
        return None
    if not isinstance(classes, Iterable):
        raise InputError(Option("classes"), f" is {classes!r}. Give a list, with the class of each column.")
    return tuple(map(python_value, classes))


def checked_classes(classes: tuple[Hashable, ...], names: list[Hashable] | None, columns: int) -> tuple[Hashable, ...]:
    option = Option("classes")
    if len(set(classes)) != columns or len(classes) != columns:
        raise InputError(
            option, f" is {listing(classes)}, but scores has {columns} columns. Name each one's class once."
        )
    if names and names_cross(names, classes):
        raise InputError(
            option,
            f" is {listing(classes)}, but the columns are named {listing(names)}. List the classes in the order of "
            "the columns, or call to_numpy() on them if their names mean something else.",
        )
    return classes


def _declared_order(labels: Column) -> list[Hashable] | None:
    """Unordered categories that are sorted may only be those that occur in one batch, so they say nothing."""
    if labels.categories is None:
        return None
    categories = list(labels.categories)
    return categories if labels.ordered or categories != in_order(categories) else None


def _if_sorted(categories: list[Hashable]) -> tuple[Any, ...]:
    """A model that was fitted on the codes keeps the categories' order, and scikit-learn sorts them."""
    if categories != (by_sorting := in_order(categories)):
        raise InputError(
            f"The columns of scores could be in the order of the labels' categories, {listing(categories)}, or in "
            f"sorted order, {listing(by_sorting)}, as scikit-learn gives them. ",
            _NAME_THEM,
        )
    return tuple(categories)


def _classes_from_names(names: list[Hashable], found: list[Hashable]) -> tuple[Hashable, ...]:
    texts = list(map(str, names))
    by_text = {matching_name(_as_name(label, texts), texts): label for label in found}
    if len(by_text) < len(found) or not set(by_text) <= set(texts):
        raise InputError(f"The columns are named {listing(names)}, but the labels are {listing(found)}. ", _NAME_THEM)
    return tuple(by_text.get(str(name), name) for name in names)


def _as_name(label: Hashable, names: list[str]) -> str:
    """A gap makes floats of a column of whole numbers, and the column "1" is still for the class 1.0."""
    return exact(label) if isinstance(label, float) and str(label) not in names else str(label)


def _classes_from_labels(found: list[Hashable], columns: int, ignore: Label | None) -> tuple[Hashable, ...]:
    if len(found) == columns:
        return tuple(in_order(found))
    # Labels that start at 0 are the columns' own numbers. A padding label of 0 may have a column too.
    if (0 in found or ignore == 0) and set(found) <= set(range(columns)):
        return tuple(range(columns))
    raise InputError(
        f"scores has {columns} columns, but labels has {len(found):,} classes: {listing(found)}. ", _NAME_THEM
    )
