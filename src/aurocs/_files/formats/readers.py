"""Which reader a file needs. Its content decides, since names lie and a pipe has none."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from aurocs._base.errors import InputError
from aurocs._base.messages import Keyword
from aurocs._files.engine import Engine
from aurocs._files.file_table import NO_CELL, Cell, FileTable
from aurocs._files.formats import arrays, columnar, delimited, json_records, statistical, workbook
from aurocs._files.formats.archives import unpacked
from aurocs._files.formats.text import in_utf8
from aurocs._files.paths import File
from aurocs._files.request import Request
from aurocs._files.sql import literal
from aurocs._inputs.sources import fold


class Reader(NamedTuple):
    recognises: Callable[[File], bool]
    read: Callable[[File, Request, Engine], FileTable]
    options: tuple[str, ...] = ()  # those of `_NOT_FOR_ALL` that it takes
    is_text: bool = False  # if so, both functions are given UTF-8


# The first that recognises a file reads it. Those of text come last.
READERS = (
    Reader(columnar.is_parquet, columnar.read_parquet),
    Reader(columnar.is_arrow, columnar.read_arrow),
    Reader(arrays.is_npz, arrays.read_npz),
    Reader(workbook.is_workbook, workbook.read_workbook, ("sheet",)),
    Reader(statistical.is_statistical, statistical.read_statistical, ("encoding",)),
    Reader(json_records.is_json, json_records.read_json, ("encoding",), is_text=True),
    Reader(delimited.is_text, delimited.read_delimited, ("encoding", "delimiter"), is_text=True),
)
# Many systems export this under the name of a workbook.
_MARKUP = re.compile(
    rb"\s*(<(\?xml|!doctype|!--|html|head|meta|style|body|div|table)[\s>]|MIME-Version:)", re.IGNORECASE
)
_PICTURES = (b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a", b"II*\0", b"MM\0*", b"%PDF-")
_NOT_FOR_ALL = {
    "sheet": "is not a workbook, so it has no sheets",
    "encoding": "is not a text file, so it has no encoding to name",
    "delimiter": "is not delimited text, so it has no delimiter to name",
}


def read_table(source: File, request: Request, engine: Engine) -> FileTable:
    source = unpacked(source, engine)
    reader = _reader_of(source, is_text=False)
    if reader is None:
        if source.starts_with(b"\x93NUMPY"):
            raise InputError(f"{source.name} is one NumPy array, with no names. Save named arrays with numpy.savez.")
        if source.starts_with(*_PICTURES):
            raise InputError(
                f"{source.name} is a picture or a PDF, and no table. Give a file with a row for each case."
            )
        source = in_utf8(source, request.encoding, engine)
        if _MARKUP.match(source.first_bytes()):
            raise InputError(
                f"{source.name} is a web page or XML, whatever its name says. Open it in a spreadsheet program, and "
                "save it as .xlsx or CSV."
            )
        reader = _reader_of(source, is_text=True)
    if reader is None:
        raise InputError(
            f"{source.name} is not text, Parquet, Arrow, .npz, a workbook, or a file of SPSS, Stata or SAS. "
            "If it is UTF-16 with no byte-order mark, pass ",
            Keyword("encoding", "utf-16-le"),
            ".",
        )
    for option, fault in _NOT_FOR_ALL.items():
        if getattr(request, option) is not None and option not in reader.options:
            raise InputError(f"{source.name} {fault}. Leave out ", Keyword(option), ".")
    return _completed(reader.read(source, request, engine), source)


def sheet_names(source: File, engine: Engine) -> list[str]:
    source = unpacked(source, engine)
    return list(workbook.opened(source)[0].sheet_names) if _is_workbook(source) else []


def _is_workbook(source: File) -> bool:
    return workbook.is_workbook(source) and not arrays.is_npz(source)


def _reader_of(source: File, is_text: bool) -> Reader | None:
    return next((reader for reader in READERS if reader.is_text == is_text and reader.recognises(source)), None)


def _completed(table: FileTable, source: File) -> FileTable:
    """With what the source knows of it: its encoding, and the columns in its folders' names."""
    own = set(map(fold, table.header)) if source.partitions else set()
    partitions = {name: value for name, value in source.partitions.items() if fold(name) not in own}
    constants = [NO_CELL if value is None else Cell(literal(value)) for value in partitions.values()]
    width = len(table.header)
    mended = table.mended
    return replace(
        table,
        header=[*table.header, *partitions],
        cell=lambda place: table.cell(place) if place < width else constants[place - width],
        guessed_encoding=source.guessed_encoding,
        mended=None if mended is None else lambda: _completed(mended(), source),
    )
