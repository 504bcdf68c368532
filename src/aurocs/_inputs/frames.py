"""Columns out of `data=`, and the checks that columns belong to the same rows."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from aurocs._base.errors import InputError
from aurocs._base.text import listing, suggestion
from aurocs._base.types import ColumnLike
from aurocs._inputs.column import Column
from aurocs._inputs.convert import library_of, to_column


def frame_columns(data: Any, wanted: Any = None) -> Mapping[Any, Any]:
    """A table as a mapping of name to column. With `wanted`, only that name must be unique."""
    if isinstance(data, Mapping):
        return data
    if isinstance(data, np.ndarray) and data.dtype.names:
        return {name: data[name] for name in data.dtype.names}
    if library_of(data) == "pandas" and data.ndim == 2:
        repeated = data.columns[data.columns.duplicated()]
        if len(repeated) and (wanted is None or wanted in repeated):
            name = repeated[0] if wanted is None else wanted
            raise InputError(f"The table has several columns named {name!r}. Rename all but one.")
        return dict(data.items())
    import narwhals as nw

    frame = nw.from_native(data, eager_only=True, pass_through=True)
    if not isinstance(frame, nw.DataFrame):
        raise InputError(
            f"data is a {type(data).__name__}. Give a dataframe or a dict of columns; collect a lazy frame first."
        )
    return {name: frame[name].to_native() for name in frame.columns}


def is_column_name(value: object, data: Any) -> bool:
    return data is not None and isinstance(value, str | int)


def look_up(value: ColumnLike, role: str, data: Any) -> ColumnLike:
    if not is_column_name(value, data):
        return value
    columns = frame_columns(data, value)
    if value not in columns:
        raise InputError(
            f"{role} names the column {value!r}, which data lacks.{suggestion(value, columns)} "
            f"Its columns are {listing(columns, most=20)}."
        )
    return columns[value]


class ColumnReader:
    """Reads the arguments of one call, and holds them to one length and one pandas index."""

    def __init__(self, data: Any) -> None:
        self._data = data
        self._index: tuple[str, Any] | None = None
        self.columns: list[Column] = []

    def read(self, value: ColumnLike, role: str) -> Column:
        found = look_up(value, role, self._data)
        column = to_column(found, role)
        if found is not value:
            column.name = str(value)
        if self.columns and column.values.size != (first := self.columns[0]).values.size:
            raise InputError(
                f"{first.subject} has {first.values.size:,} rows but {column.subject} has "
                f"{column.values.size:,}. Give one value for each row."
            )
        if not isinstance(found, np.ndarray) and library_of(found) == "pandas" and hasattr(found, "iloc"):
            self._check_index(column.subject, found.index)
        self.columns.append(column)
        return column

    def optional(self, value: ColumnLike, role: str) -> Column | None:
        return None if value is None else self.read(value, role)

    def _check_index(self, subject: str, index: Any) -> None:
        self._index = self._index or (subject, index)
        if not index.equals(self._index[1]):
            raise InputError(
                f"{self._index[0]} and {subject} have different pandas indexes, so their rows may not match. "
                "Align them with reindex(), or call to_numpy() on each to match them by position."
            )
