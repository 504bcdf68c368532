"""How a table names the scores of many classes: by a pattern, by a list with commas, or as one column of vectors."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any, cast

import numpy as np

from aurocs._base.checks import within_limit
from aurocs._base.errors import InputError
from aurocs._base.text import listing
from aurocs._base.types import Array, SupportsColumns, TableLike
from aurocs._inputs.column import Column
from aurocs._inputs.frames import frame_columns, with_columns_read
from aurocs._inputs.sources import Source, fold

ONE_MODEL = (
    "If each class has a column of its own, give a pattern such as 'p_*', in which * stands for the class, or join the "
    "columns' names with commas."
)
_WORDS = {"null": "nan", "none": "nan", "true": "1", "false": "0"}


def with_patterns_expanded(arguments: Sequence[Any], data: TableLike, taken: Iterable[Any]) -> list[Any]:
    """Each "p_*" becomes a mapping of class to its column's name, and each "a,b,c" a list, unless it names a column.

    A column goes to the longest pattern that it fits, so "p_*" leaves "p_new_*" its own, and none that is `taken`.
    """
    texts = {each for each in arguments if isinstance(each, str) and ("*" in each or "," in each)}
    if not texts:
        return list(arguments)
    header = _header(data)
    known, free = set(map(fold, header)), set(header)
    texts = {text for text in texts if fold(text) not in known}
    lists = {text: [name.strip() for name in text.split(",")] for text in texts if "*" not in text}
    used = {fold(name) for name in chain(taken, arguments, *lists.values()) if isinstance(name, str)}
    expanded: dict[str, object] = dict(lists)
    for pattern in sorted(texts.difference(lists), key=lambda pattern: (-len(pattern), pattern)):
        columns = _fitting(pattern, [name for name in header if name in free and fold(name) not in used])
        if not columns:
            raise InputError(
                f"No column fits the pattern {pattern!r}, in which * stands for the class. "
                f"The columns are {listing(header, 20)}."
            )
        within_limit("classes", len(columns), f"Give a narrower pattern than {pattern!r}.")
        free.difference_update(columns.values())
        expanded[pattern] = columns
    return [expanded.get(each, each) if isinstance(each, str) else each for each in arguments]


def _header(data: Any) -> list[str]:
    names = (
        cast(SupportsColumns, data).columns if isinstance(data, Source) else frame_columns(with_columns_read(data, []))
    )
    return [name for name in names if isinstance(name, str)]


def _fitting(pattern: str, names: Sequence[str]) -> dict[str, str]:
    """By what the * stands for. Letter case matters only if some column has the pattern's own."""
    start, _, end = pattern.partition("*")
    if "*" in end:
        raise InputError(f"The pattern {pattern!r} has more than one *. Give one, which stands for the class.")
    long_enough = [name for name in names if len(name) > len(start) + len(end)]
    for spelled in (str, str.casefold):
        fitting = [
            name
            for name in long_enough
            if spelled(name[: len(start)]) == spelled(start) and spelled(name[len(name) - len(end) :]) == spelled(end)
        ]
        if fitting:
            return {name[len(start) : len(name) - len(end)]: name for name in fitting}
    return {}


def vectors_in(column: Column) -> Array:
    """A file's column of vectors, which was read as text, as a matrix. A missing vector is a row of NaNs."""
    if column.levels is None:
        raise _not_a_vector(column, str(column.values[0]), 0)
    vectors: list[Array] = []
    for code, text in enumerate(column.levels):
        vector = _vector(text)
        if vector is None or (vectors and vector.size != vectors[0].size):
            is_own = column.values == code if column.missing is None else (column.values == code) & ~column.missing
            row = int(is_own.argmax())
            if vector is None:
                raise _not_a_vector(column, text, row)
            raise InputError(
                f"{column.locate(row)}, column {column.name!r}: the vector has {vector.size:,} values, and earlier "
                f"ones have {vectors[0].size:,}. Give each a value for every class."
            )
        vectors.append(vector)
    matrix: Array = np.stack(vectors)[column.values]
    if column.missing is not None:
        matrix = np.where(column.missing[:, None], np.nan, matrix)
    return matrix


def _vector(text: str) -> Array | None:
    """From a list as SQL, JSON, Python or NumPy writes it."""
    if text[:1] + text[-1:] not in ("[]", "{}", "()"):
        return None
    cells = text[1:-1].lower().replace(",", " ").split()
    try:
        return np.array([_WORDS.get(cell, cell) for cell in cells], np.float64)
    except ValueError:
        return None


def _not_a_vector(column: Column, text: str, row: int) -> InputError:
    return InputError(
        f"{column.locate(row)}, column {column.name!r}: {text[:80]!r} is not a vector of numbers, with one for each "
        f"class. {ONE_MODEL}"
    )
