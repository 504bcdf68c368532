"""Columns out of tables."""

import sys
from collections.abc import Mapping
from typing import Any

import numpy as np

from aurocs._base.errors import InputError
from aurocs._base.text import listing, suggestion


def library_of(value: object) -> str:
    if (pd := sys.modules.get("pandas")) and isinstance(value, pd.Series | pd.DataFrame):
        return "pandas"
    return type(value).__module__.partition(".")[0]


def is_frame(value: object) -> bool:
    return hasattr(value, "columns")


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


def look_up(value: Any, role: str, data: Any) -> Any:
    if not is_column_name(value, data):
        return value
    columns = frame_columns(data, value)
    if value not in columns:
        raise InputError(
            f"{role} names the column {value!r}, which data lacks.{suggestion(value, columns)} "
            f"Its columns are {listing(columns, most=20)}."
        )
    return columns[value]


def __getattr__(name: str) -> Any:  # until the callers have moved
    if name == "ColumnReader":
        return __import__("aurocs._inputs.former", fromlist=[name]).OptionalReader
    raise AttributeError(name)
