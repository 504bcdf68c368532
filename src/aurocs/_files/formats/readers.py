"""Which reader a file needs. Its content decides, since names lie and a pipe has none."""

from collections.abc import Callable
from typing import NamedTuple

from aurocs._base.errors import InputError
from aurocs._base.messages import Keyword
from aurocs._files.engine import Engine
from aurocs._files.formats import delimited, json_records, parquet, workbook
from aurocs._files.formats.file_table import FileTable
from aurocs._files.request import Request
from aurocs._files.sources import Source, in_utf8, unzipped


class Reader(NamedTuple):
    recognises: Callable[[Source], bool]
    read: Callable[[Source, Request, Engine], FileTable]
    is_text: bool = False  # if so, both functions are given UTF-8
    has_sheets: bool = False


# The first that recognises a file reads it. Those of text come last.
READERS = (
    Reader(parquet.is_parquet, parquet.read_parquet),
    Reader(workbook.is_workbook, workbook.read_workbook, has_sheets=True),
    Reader(json_records.is_json, json_records.read_json, is_text=True),
    Reader(delimited.is_text, delimited.read_delimited, is_text=True),
)


def read_table(source: Source, request: Request, engine: Engine) -> FileTable:
    source = unzipped(source, engine)
    reader = _reader_of(source, is_text=False)
    if request.sheet is not None and not (reader and reader.has_sheets):
        raise InputError(f"{source.name} is not a workbook, so it has no sheets. Leave out ", Keyword("sheet"), ".")
    if reader is None:
        source = in_utf8(source, request.encoding, engine)
        reader = _reader_of(source, is_text=True)
    elif request.encoding is not None:
        raise InputError(
            f"{source.name} is not a text file, so it has no encoding to name. Leave out ", Keyword("encoding"), "."
        )
    if reader is None:
        raise InputError(
            f"{source.name} is not CSV, TSV, Parquet, Excel or JSON Lines. If it is UTF-16 with no byte-order "
            "mark, pass ",
            Keyword("encoding", "utf-16-le"),
            ".",
        )
    return reader.read(source, request, engine)


def _reader_of(source: Source, is_text: bool) -> Reader | None:
    return next((reader for reader in READERS if reader.is_text == is_text and reader.recognises(source)), None)
