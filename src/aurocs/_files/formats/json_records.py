"""JSON Lines, and JSON arrays of records."""

import json
import re
from itertools import islice

import duckdb

from aurocs._base.errors import InputError
from aurocs._files.engine import Engine, file_literal, literal
from aurocs._files.formats.file_table import FileTable
from aurocs._files.header import places_in, spelled_as
from aurocs._files.request import Request
from aurocs._files.sources import Source, rewritten

_FIRST_RECORD = re.compile(rb'\s*(?P<array>\[\s*)?\{\s*["}]')
_LATER_RECORD = re.compile(rb'\n\{".*\}\s*\n')


def is_json(source: Source) -> bool:
    start = source.first_bytes()
    return bool(_FIRST_RECORD.match(start) or _LATER_RECORD.search(start))


def read_json(source: Source, request: Request, engine: Engine) -> FileTable:
    start = source.first_bytes()
    first_record = _FIRST_RECORD.match(start)
    is_array = bool(first_record and first_record["array"])
    if b"\n" not in start:  # its lines may end in carriage returns alone
        source = rewritten(source, engine)
    shape = "array" if is_array else "newline_delimited"
    options = f"format = '{shape}', compression = 'uncompressed', hive_partitioning = false"
    relation = f"read_json_objects({file_literal(source.path)}, {options})"

    def place(index: int) -> str:
        if is_array:
            return f"record {index + 1:,}"
        with source.path.open("rb") as file:
            return f"row {next(islice((line for line, text in enumerate(file, 1) if text.strip()), index, None)):,}"

    try:
        shapes = engine.rows(f"SELECT DISTINCT json_keys(json), json_type(json) FROM {relation} ORDER BY ALL")
    except duckdb.InvalidInputException:
        if not is_array:  # DuckDB's line numbers leave out empty lines, and can be one too high
            _refuse_malformed_line(source)
        raise
    if odd := [kind for _, kind in shapes if kind != "OBJECT"]:
        raise InputError(
            f"{source.name} holds a JSON {odd[0].lower()} in place of a record. Give one object for each case."
        )
    cells = {}
    for name in request.columns:
        spellings = {keys[at] for keys, _ in shapes if (at := spelled_as(keys, name, source.name)) is not None}
        if not spellings:
            places_in(list(dict.fromkeys(key for keys, _ in shapes for key in keys)), [name], source.name)
        pointers = (
            "/" + key.replace("~", "~0").replace("/", "~1")
            for key in sorted(spellings, key=lambda key: (key != name, key))
        )
        cells[name] = f"coalesce({', '.join(f'json_extract_string(json, {literal(pointer)})' for pointer in pointers)})"
    return FileTable(source.name, relation, cells, place, "json_keys(json) = []")


def _refuse_malformed_line(source: Source) -> None:
    with source.path.open("rb") as file:
        for line, text in enumerate(file, 1):
            try:
                json.loads(text.strip() or "{}")
            except ValueError as error:
                shown = text.decode(errors="replace").strip()[:80]
                raise InputError(
                    f"{source.name}, row {line:,}, is malformed JSON: {shown!r}. Give one whole object on each line."
                ) from error
