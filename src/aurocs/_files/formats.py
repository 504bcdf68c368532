"""Which reader a file needs. Its content decides, since names lie and a pipe has none."""

import re
from collections.abc import Sequence

from aurocs._base.errors import InputError
from aurocs._base.messages import Keyword
from aurocs._files.delimited import read_delimited
from aurocs._files.engine import Engine
from aurocs._files.part import Part
from aurocs._files.records import read_json, read_parquet
from aurocs._files.request import Request
from aurocs._files.sources import Source, in_utf8, rewritten, unzipped


def read_part(source: Source, request: Request, engine: Engine) -> Part:
    source, wanted = unzipped(source, engine), request.columns
    is_parquet, is_workbook = (source.starts_with(b"PAR1\x15"), source.starts_with(b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))
    if request.sheet is not None and not is_workbook:
        raise InputError(f"{source.name} is not a workbook, so it has no sheets. Leave out ", Keyword("sheet"), ".")
    if request.encoding is not None and (is_parquet or is_workbook):
        raise InputError(
            f"{source.name} is not a text file, so it has no encoding to name. Leave out ", Keyword("encoding"), "."
        )
    if is_parquet:
        return read_parquet(source, wanted, engine)
    if is_workbook:
        from aurocs._files.workbook import read_workbook

        return read_workbook(source, wanted, request.sheet, engine)
    return _read_text(in_utf8(source, request.encoding, engine), wanted, engine)


def _read_text(source: Source, wanted: Sequence[str], engine: Engine) -> Part:
    with source.path.open("rb") as file:
        start = file.read(4096)
    if start.count(0) > len(start) // 20:
        raise InputError(
            f"{source.name} is not CSV, TSV, Parquet, Excel or JSON Lines. If it is UTF-16 with no byte-order "
            "mark, pass ",
            Keyword("encoding", "utf-16-le"),
            ".",
        )
    if json := re.match(rb'\s*(\[\s*)?\{\s*["}]', start) or re.search(rb'\n()\{".*\}\s*\n', start):
        return read_json(source if b"\n" in start else rewritten(source, engine), wanted, bool(json[1]), engine)
    return read_delimited(source, wanted, engine)
