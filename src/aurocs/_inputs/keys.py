"""Group keys, from one column or several."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from aurocs._base.checks import within_limit
from aurocs._base.errors import InputError
from aurocs._base.messages import Option
from aurocs._base.types import ColumnLike, Ints
from aurocs._inputs.column import Column, factorize
from aurocs._inputs.convert import is_frame
from aurocs._inputs.frames import ColumnReader, frame_columns, is_column_name
from aurocs._inputs.gaps import Omitted


@dataclass(slots=True)
class Grouping:
    names: list[str]
    keys: list[tuple[Any, ...]]  # in sorted order
    codes: Ints
    omitted: list[Omitted] | None = None  # by group, if any rows were


def read_keys(reader: ColumnReader, by: ColumnLike, data: Any) -> list[Column]:
    if isinstance(by, Mapping) or is_frame(by):
        columns = [reader.read(values, "by") for values in frame_columns(by).values()]
        for column, name in zip(columns, frame_columns(by), strict=True):
            column.name = str(name)
    elif isinstance(by, list | tuple) and all(_is_column(item, data, len(by), reader) for item in by):
        columns = [reader.read(item, "by") for item in by]
    else:
        columns = [reader.read(by, "by")]
    if not columns:
        raise InputError(Option("by"), " is empty. Name at least one column.")
    return columns


def _is_column(item: Any, data: Any, items: int, reader: ColumnReader) -> bool:
    if is_column_name(item, data):  # a list as long as the table may instead hold each row's key
        return items != reader.columns[0].values.size or item in frame_columns(data, item)
    return isinstance(item, Column) or (hasattr(item, "__len__") and not isinstance(item, str | bytes | tuple))


def in_order(values: list[Any]) -> list[Any]:
    try:
        return sorted(values, key=lambda value: (type(value).__name__, value))
    except TypeError:  # such as tuples that hold a None
        return sorted(values, key=repr)


def sorted_codes(column: Column) -> tuple[list[Any], Ints]:
    """The distinct values, sorted unless they have an order of their own, and each row's index among them."""
    used, codes = factorize(column.values)
    if column.levels is None:
        return used.tolist(), codes
    found = [column.levels[code] for code in used.tolist()]
    if column.ordered:
        return found, codes
    place = {value: index for index, value in enumerate(in_order(found))}
    return list(place), np.array([place[value] for value in found], np.int64)[codes]


def group_rows(columns: list[Column]) -> Grouping:
    fix = "Group by a column with fewer distinct values, not by an identifier."
    values, codes = sorted_codes(columns[0])
    within_limit("groups", len(values), fix)
    keys: list[tuple[Any, ...]] = [(value,) for value in values]
    for column in columns[1:]:
        values, next_codes = sorted_codes(column)
        used, codes = factorize(codes * len(values) + next_codes)
        within_limit("groups", used.size, fix)
        keys = [(*keys[code // len(values)], values[code % len(values)]) for code in used.tolist()]
    names = [column.name or ("group" if len(columns) == 1 else f"group_{i}") for i, column in enumerate(columns, 1)]
    if len(set(names)) < len(names):
        raise InputError(Option("by"), f" repeats a column name: {', '.join(names)}. Give each column once.")
    return Grouping(names, keys, codes)
