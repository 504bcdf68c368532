"""The checks that the columns of one call belong to the same rows."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from aurocs._base.errors import InputError
from aurocs._base.messages import Keyword, MessagePart, Option
from aurocs._base.types import Label, Labels, TableLike
from aurocs._inputs.column import Column, is_missing, python_value
from aurocs._inputs.convert import to_column
from aurocs._inputs.frames import frame_columns, is_column_name, is_frame, library_of, look_up
from aurocs._inputs.labels import is_several


class ColumnReader:
    """Reads the arguments of one call, and holds them to one length and one pandas index."""

    __slots__ = ("_data", "_index", "_index_subject", "columns")

    def __init__(self, data: TableLike | None) -> None:
        self._data = data
        self._index: Any = None
        self._index_subject: MessagePart = ""
        self.columns: list[Column] = []

    def read(self, value: Any, role: str, name: str | None = None) -> Column:
        """One column. A `name` takes the place of its own."""
        found = value
        if self._data is not None and is_column_name(value, self._data):
            found = look_up(value, role, self._named_columns())
        column = to_column(found, role)
        if found is not value:
            column.name = str(value)
        if self.columns and column.values.size != (first := self.columns[0]).values.size:
            raise InputError(
                first.subject,
                f" has {first.values.size:,} rows but ",
                column.subject,
                f" has {column.values.size:,}. Give one value for each row.",
            )
        if not isinstance(found, np.ndarray):
            self.check_index(column.subject, found)
        if name is not None:
            if str(name) != column.name:  # the user's own name for it
                column.label = None
            column.name = str(name)
        self.columns.append(column)
        return column

    def read_several(self, value: object, role: str) -> list[Column]:
        """One column, or a list, mapping or table of them."""
        if isinstance(value, Mapping) or is_frame(value):
            columns = [self.read(values, role, str(name)) for name, values in frame_columns(value).items()]
        elif isinstance(value, list | tuple) and all(self._is_column(item, len(value)) for item in value):
            columns = [self.read(item, role) for item in value]
        else:
            columns = [self.read(value, role)]
        if not columns:
            raise InputError(Option(role), " is empty. Name at least one column.")
        return columns

    def leave_out(self, label: object) -> None:
        """Take from every column the rows in which the first has this label. Whatever else they hold is not checked."""
        labels = self.columns[0]
        ignored = labels.equals(label)
        if labels.missing is not None:
            ignored &= ~labels.missing
        if not ignored.any():
            return
        kept = ~ignored
        for column in self.columns:
            column.keep(kept)

    def _named_columns(self) -> Mapping[Any, Any]:
        columns = frame_columns(self._data)
        self._data = columns  # so that a wide table's names are gone through once
        return columns

    def _is_column(self, item: object, list_length: int) -> bool:
        if is_column_name(item, self._data):  # a list as long as the table may instead hold each row's value
            return not self.columns or list_length != self.columns[0].values.size or item in self._named_columns()
        return isinstance(item, Column) or (hasattr(item, "__len__") and not isinstance(item, str | bytes | tuple))

    def check_index(self, subject: MessagePart, value: Any) -> None:
        if library_of(value) != "pandas" or not hasattr(value, "iloc"):
            return
        if self._index is None:
            self._index = value.index
            self._index_subject = subject
        elif not value.index.equals(self._index):
            raise InputError(
                self._index_subject,
                " and ",
                subject,
                " have different pandas indexes, so their rows may not match. "
                "Align them with reindex(), or call to_numpy() on each to match them by position.",
            )


def checked_ignore(ignore: Label | None, positive: Labels | None = None) -> Any:
    if ignore is None:
        return None
    if is_several(ignore) or is_missing(ignore):
        raise InputError(
            Option("ignore"),
            f" is {ignore!r}. Give one label; for missing values, pass ",
            Keyword("missing", "omit"),
            ".",
        )
    if positive is not None and ignore == positive:
        raise InputError(Option("ignore"), " and ", Option("positive"), f" are both {ignore!r}. Name two labels.")
    return python_value(ignore)
