"""Parquet."""

from pathlib import Path
from urllib.parse import unquote

from aurocs._files.engine import Engine, file_literal, literal, parquet_rows
from aurocs._files.formats.file_table import FileTable
from aurocs._files.header import fold, places_in
from aurocs._files.request import Request
from aurocs._files.sources import Source

_NUMERIC = {
    "BOOLEAN",
    "FLOAT",
    "DOUBLE",
    *(f"{sign}{size}" for sign in ("", "U") for size in ("TINYINT", "SMALLINT", "INTEGER", "BIGINT")),
}


def is_parquet(source: Source) -> bool:
    return source.starts_with(b"PAR1\x15")


def read_parquet(source: Source, request: Request, engine: Engine) -> FileTable:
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
            header = [*header, key]
            types = (*types, "VARCHAR")
            cells.append(f"nullif({literal(value)}, '__HIVE_DEFAULT_PARTITION__')")
    places = places_in(header, request.columns, source.name)
    typed = {name: types[place] for name, place in places.items() if types[place] in _NUMERIC}
    return FileTable(
        source.name,
        relation,
        {name: cells[place] if name in typed else f"{cells[place]}::VARCHAR" for name, place in places.items()},
        lambda index: f"row {index + 1:,}",
        types=typed,
        has_nulls=True,
    )
