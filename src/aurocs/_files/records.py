"""The formats whose columns have names of their own: Parquet and JSON Lines."""

import json
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from urllib.parse import unquote

import duckdb

from aurocs._base.errors import InputError
from aurocs._files.engine import Engine, file_literal, literal, parquet_rows
from aurocs._files.header import fold, places_in, spelled_as
from aurocs._files.part import Part
from aurocs._files.sources import Source

_NUMERIC = {
    "BOOLEAN",
    "FLOAT",
    "DOUBLE",
    *(f"{sign}{size}" for sign in ("", "U") for size in ("TINYINT", "SMALLINT", "INTEGER", "BIGINT")),
}


def read_parquet(source: Source, wanted: Sequence[str], engine: Engine) -> Part:
    path = file_literal(source.path)
    relation = parquet_rows(source.path)
    names, types = zip(*(row[:2] for row in engine.rows(f"DESCRIBE FROM {relation}")), strict=True)
    stored = [name for (name,) in engine.rows(f"SELECT name FROM parquet_schema({path}) OFFSET 1")]
    # DuckDB renames a column that differs from another only in case. Nested columns spoil the stored list.
    header = stored if len(stored) == len(names) else list(names)
    cells = [f"c{place}" for place in range(len(names))]
    relation += f" AS stored({', '.join(cells)})"
    # A partitioned data set keeps a column in its folders' names, as in term=36/part-0.parquet.
    for key, _, value in (unquote(folder).partition("=") for folder in Path(source.name).parent.parts if "=" in folder):
        if fold(key) not in map(fold, header):
            header, types = [*header, key], (*types, "VARCHAR")
            cells.append(f"nullif({literal(value)}, '__HIVE_DEFAULT_PARTITION__')")
    places = places_in(header, wanted, source.name)
    typed = {name: types[place] for name, place in places.items() if types[place] in _NUMERIC}
    return Part(
        source.name,
        relation,
        {name: cells[place] if name in typed else f"{cells[place]}::VARCHAR" for name, place in places.items()},
        lambda index: f"row {index + 1:,}",
        types=typed,
        has_nulls=True,
    )


def read_json(source: Source, wanted: Sequence[str], is_array: bool, engine: Engine) -> Part:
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
    for name in wanted:
        spellings = {keys[at] for keys, _ in shapes if (at := spelled_as(keys, name, source.name)) is not None}
        if not spellings:
            places_in(list(dict.fromkeys(key for keys, _ in shapes for key in keys)), [name], source.name)
        pointers = (
            "/" + key.replace("~", "~0").replace("/", "~1")
            for key in sorted(spellings, key=lambda key: (key != name, key))
        )
        cells[name] = f"coalesce({', '.join(f'json_extract_string(json, {literal(pointer)})' for pointer in pointers)})"
    return Part(source.name, relation, cells, place, "json_keys(json) = []")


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
