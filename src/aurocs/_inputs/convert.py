"""From each library's containers to a `Column`. A library is imported only if the user already has."""

from collections.abc import Iterator, Mapping, Set
from dataclasses import replace
from typing import Any

import numpy as np

from aurocs._base.errors import InputError
from aurocs._base.messages import Keyword
from aurocs._base.text import listing
from aurocs._base.types import Array, ColumnLike
from aurocs._inputs.column import Column, from_categorical, from_codes, from_objects
from aurocs._inputs.frames import frame_columns, is_frame, library_of
from aurocs._inputs.keys import in_order
from aurocs._inputs.shapes import NotOneColumnError
from aurocs._inputs.tensors import in_numpy_type, is_tensor, to_host


def to_column(value: ColumnLike | Column, role: str) -> Column:
    column = _from_array(value, role) if isinstance(value, np.ndarray) else _from_container(value, role)
    column.role = role
    return column


def _from_container(value: Any, role: str) -> Column:
    if isinstance(value, Column):
        return replace(value)
    if isinstance(value, str):
        raise InputError(f"{role} is the text {value!r}. To name a column, pass its table as ", Keyword("data"), ".")
    if value is None or isinstance(value, Mapping | Set | Iterator):
        raise InputError(f"{role} is a {type(value).__name__}. Give a list or an array, in the order of the rows.")
    if isinstance(value, list | tuple | range):
        return _from_list(value, role)
    if is_tensor(value):
        return _from_array(to_host(value), role)
    if is_frame(value):
        columns = frame_columns(value)
        _require_one_column((len(value), len(columns)), role)
        return _from_container(next(iter(columns.values())), role)
    if library_of(value) == "pandas":
        return _from_pandas(value, role)
    if library_of(value) in ("polars", "pyarrow", "narwhals"):
        return _from_arrow_like(value, role)
    return _from_array(np.asarray(value), role)


def _require_one_column(shape: tuple[int, ...], role: str) -> None:
    if len(shape) != 1 and shape[1:] != (1,):
        raise NotOneColumnError(f"{role} has shape {shape}. Give one value for each row.")


def _from_list(items: Any, role: str) -> Column:
    kinds = set(map(type, items))
    if kinds <= {float, np.float64} or kinds == {bool} or (len(kinds) == 1 and isinstance(items[0], np.number)):
        return _from_array(np.array(items), role)
    if kinds == {int} and (numbers := np.array(items)).dtype.kind == "i":
        return Column(numbers)
    if any(hasattr(kind, "__len__") and not issubclass(kind, str | bytes) for kind in kinds):
        items = [_as_python(item) for item in items]
        return _from_array(np.array(items, object), role)
    return from_objects(items, role)


def _as_python(item: Any) -> Any:
    if is_tensor(item):
        item = to_host(item)
    return item.tolist() if hasattr(item, "tolist") else item


def _from_array(array: Array, role: str) -> Column:
    if array.dtype.names:
        raise _structured_error(array, role)
    if array.ndim != 1:
        _require_one_column(array.shape, role)
    array = in_numpy_type(array)
    masked = None
    if type(array) is not np.ndarray:
        masked = np.ma.getmaskarray(array).ravel()
        array = np.asarray(array)
    if array.ndim == 2:
        array = array[:, 0]
    kind = array.dtype.kind
    if kind in "biuf":
        return Column(array if array.dtype.isnative else array.astype(array.dtype.newbyteorder("=")), masked)
    if kind in "cV":
        raise InputError(f"{role} has dtype {array.dtype}. Give real numbers or text.")
    if kind in "mM":
        column = _from_moments(array)
        return column if masked is None else replace(column, missing=masked | np.isnat(array))
    return from_objects((array if masked is None else np.ma.array(array, mask=masked)).tolist(), role)


def _structured_error(array: Array, role: str) -> InputError:
    names = array.dtype.names or ()
    if len(names) == 2 and array.dtype[0].kind == "b":  # scikit-survival's outcome
        event, time = names
        fix = f"For a survival outcome y, give Censored(y[{time!r}], y[{event!r}]), with a horizon for a curve."
    else:
        fix = "Give one of them."
    return InputError(f"{role} is a structured array with the fields {listing(names)}. {fix}")


def _from_moments(array: Array) -> Column:
    moments, codes = np.unique(array, return_inverse=True)
    if np.datetime_data(array.dtype)[0] == "ns":  # Python's own types end at microseconds
        coarse = moments.astype(f"{array.dtype.kind}8[us]")
        if np.array_equal(coarse, moments, equal_nan=True):
            moments = coarse
    return from_codes(codes, list(moments))


def _from_pandas(series: Any, role: str) -> Column:
    import pandas as pd

    series = pd.Series(series, copy=False)
    dtype = series.dtype
    if isinstance(dtype, pd.CategoricalDtype):
        column = from_categorical(series.cat.codes.to_numpy(), dtype.categories.tolist(), ordered=dtype.ordered)
    elif isinstance(dtype, pd.ArrowDtype) and hasattr(dtype.pyarrow_dtype, "index_type"):  # a dictionary
        column = _from_arrow_like(series.array.__arrow_array__(), role)
    elif isinstance(dtype, np.dtype) and dtype.kind not in "mM":
        column = _from_array(series.to_numpy(), role)
    elif dtype.kind in "biuf" and hasattr(dtype, "numpy_dtype"):
        column = Column(series.to_numpy(dtype.numpy_dtype, na_value=0), series.isna().to_numpy())
    else:
        codes, levels = series.factorize()
        column = from_codes(codes, levels.tolist())
    column.name = None if series.name is None else str(series.name)
    return column


def _from_arrow_like(value: Any, role: str) -> Column:
    import narwhals as nw

    if library_of(value) == "pyarrow":
        import pyarrow as pa

        if isinstance(value, pa.ChunkedArray):
            value = value.combine_chunks()
        if pa.types.is_dictionary(value.type):
            codes = value.indices.cast(pa.int64()).fill_null(-1).to_numpy()
            column = from_categorical(codes, value.dictionary.to_pylist(), ordered=value.type.ordered)
            return _without_incidental_order(column)
        value = pa.chunked_array([value])
    series = nw.from_native(value, series_only=True)
    dtype = series.dtype
    if (dtype.is_integer() and dtype not in (nw.Int128, nw.UInt128)) or dtype.is_float() or dtype == nw.Boolean:
        nulls = series.is_null().to_numpy() if series.null_count() else None
        filled = series if nulls is None else series.fill_null(False if dtype == nw.Boolean else 0)
        column = Column(filled.to_numpy(), nulls)
    elif dtype in (nw.String, nw.Categorical, nw.Enum) and series.null_count() < len(series):
        ordered = isinstance(dtype, nw.Enum)
        levels = (
            list(dtype.categories)
            if isinstance(dtype, nw.Enum)
            else series.drop_nulls().unique(maintain_order=True).to_list()
        )
        coded = series.cast(nw.String).replace_strict(levels, list(range(len(levels))), return_dtype=nw.Int64)
        codes = coded.fill_null(-1).to_numpy()
        if dtype == nw.String:
            column = from_codes(codes, levels)
        else:
            column = _without_incidental_order(from_categorical(codes, levels, ordered=ordered))
    else:
        column = _from_list(series.to_list(), role)
    column.name = series.name or None
    return column


def _without_incidental_order(column: Column) -> Column:
    """Arrow and Polars list unordered categories as they met them, which says nothing."""
    return column if column.ordered else replace(column, categories=in_order(list(column.categories or ())))
