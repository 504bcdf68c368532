"""NumPy's .npz files, in which each named array is a column. Nothing in them is ever unpickled."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from aurocs._base.errors import InputError
from aurocs._base.messages import Option
from aurocs._base.types import Array
from aurocs._files.engine import Engine
from aurocs._files.file_table import Cell, FileTable, numbered_row
from aurocs._files.formats.numpy_archive import array_names, is_saved_curve
from aurocs._files.header import Header
from aurocs._files.paths import File
from aurocs._files.request import Request


def is_npz(source: File) -> bool:
    return bool(array_names(source.path))


def read_npz(source: File, request: Request, engine: Engine) -> FileTable:
    from arro3.core import Table

    if is_saved_curve(source.path):
        raise InputError(
            f"{source.name} is a saved curve, which holds no rows. Give it as a ",
            Option("baseline"),
            ", or open it with aurocs.load in Python.",
        )
    header = array_names(source.path)
    wanted = Header(header, source.name).wanted_by(replace(request, rest=None))  # the rest must have their length
    arrays = {header[place]: _column(source, header[place]) for place in wanted}
    if len(lengths := {len(array) for array in arrays.values()}) > 1:
        sizes = ", ".join(f"{name!r} has {len(array):,}" for name, array in arrays.items())
        raise InputError(f"The arrays of {source.name} differ in length: {sizes}. Name those of the same cases.")
    if request.rest and lengths:
        arrays = _columns_of_length(source, header, min(lengths))
        header = list(arrays)
    stored = {f"c{header.index(name)}": _for_arrow(array) for name, array in arrays.items()}
    table = engine.new_name()
    rows = engine.register(Table.from_pydict(stored)) if stored else "range(0)"
    engine.rows(f"CREATE TEMP TABLE {table} AS FROM {rows}")
    types = {name: sql_type for name, sql_type, *_ in engine.rows(f"DESCRIBE {table}")}

    def cell(place: int) -> Cell:
        name, kind = f"c{place}", arrays[header[place]].dtype.kind
        if arrays[header[place]].ndim > 1:
            return Cell(f"{name}::VARCHAR")
        if kind in "biuf":
            return Cell(name, types[name])
        return Cell(name, time_type={"M": "dates", "m": "durations"}.get(kind), is_stored_text=kind in "SU")

    return FileTable(source.name, table, header, cell, numbered_row, has_nulls=True)


def _column(source: File, name: str) -> Array:
    subject = f"The array {name!r} of {source.name}"
    try:
        with np.load(source.path, allow_pickle=False) as archive:
            array = np.asarray(archive[name])
    except MemoryError:
        raise
    except Exception as error:  # the archive, its compression and the array's header each have errors of their own
        if "allow_pickle" in str(error):
            raise InputError(
                f"{subject} holds Python objects. They are never unpickled, since that could run code. "
                "Convert it with astype(str) or astype(float) before saving."
            ) from None
        raise InputError(f"{subject} is damaged ({error}). Save it again.") from error
    holds_vectors = array.ndim == 2 and array.shape[1] > 1 and array.dtype.kind in "iuf"
    if not holds_vectors and array.ndim != 1 and array.shape[1:] != (1,):
        raise InputError(f"{subject} has shape {array.shape}. Save one value for each case, as with [:, 1].")
    if array.dtype.kind not in "biufSUMm" or (array.dtype.kind == "f" and array.dtype.itemsize > 8):
        raise InputError(f"{subject} has dtype {array.dtype}. Save it as text, or as numbers of up to 64 bits.")
    return array if holds_vectors else array.ravel()


def _columns_of_length(source: File, names: list[str], length: int) -> dict[str, Array]:
    columns = {}
    for name in names:
        with suppress(InputError):  # it is no column, as a setting is not
            columns[name] = _column(source, name)
    return {name: array for name, array in columns.items() if array.shape == (length,)}


def _for_arrow(array: Array) -> Any:
    from arro3.core import Array as ArrowArray
    from arro3.core import DataType, fixed_size_list_array

    if array.ndim > 1:
        return fixed_size_list_array(_for_arrow(array.ravel()), array.shape[1])
    kind = array.dtype.kind
    if kind in "biuf":
        return ArrowArray.from_numpy(array.astype("f4" if kind == "f" and array.itemsize == 2 else array.dtype.type))
    if kind == "S":
        array = np.strings.decode(array, "utf-8", "backslashreplace")
    texts = [None if kind in "Mm" and text == "NaT" else text for text in map(str, array)]
    return ArrowArray([text and text.encode(errors="backslashreplace").decode() for text in texts], DataType.string())
