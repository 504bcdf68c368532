"""Tables that have a row for each group or class."""

from collections.abc import Mapping, Sequence
from typing import Any

from aurocs._base.table import Table, column_of
from aurocs._base.types import Array


def keyed_table(names: Sequence[str], keys: Sequence[tuple[Any, ...]], columns: Mapping[str, Array]) -> Table:
    """Key columns, then the others. A key that has another column's name gets the suffix "_group"."""
    key_columns = {}
    for index, name in enumerate(names):
        while name in columns or name in key_columns:
            name += "_group"
        key_columns[name] = column_of(key[index] for key in keys)
    return Table({**key_columns, **columns}, _keys=tuple(key_columns))
