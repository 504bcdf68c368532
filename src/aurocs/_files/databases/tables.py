"""A database's table or query as a `FileTable`. Its used columns are copied once, and read as any Parquet file is."""

import re
import shutil
import tempfile
import weakref
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from aurocs._base.errors import InputError
from aurocs._base.messages import Message
from aurocs._base.text import listing, plural, suggestion
from aurocs._files.databases import embedded, server
from aurocs._files.databases.database import Copied, Database, TableName
from aurocs._files.engine import Engine
from aurocs._files.file_table import NO_CELL, Cell, FileTable
from aurocs._files.formats.columnar import read_parquet
from aurocs._files.header import Header
from aurocs._files.paths import File
from aurocs._files.request import Request
from aurocs._files.sql import literal, parquet_rows
from aurocs._inputs.sources import Fingerprint, Query, fingerprint, matching_name

_READING = re.compile(r"(\s|\(|--[^\n]*\n|/\*.*?\*/)*+(select|with|values|table|from)\b", re.IGNORECASE | re.DOTALL)


class Copy(NamedTuple):
    name: str
    header: Sequence[str]
    places: Sequence[int]  # of the columns that were copied, if any were wanted
    path: Path
    copied: Copied
    is_table: bool

    def fingerprint(self, engine: Engine) -> Fingerprint:
        """Of the rows in sorted order, since a database may give them in any."""
        text = engine.new_path()
        engine.rows(f"COPY (FROM {parquet_rows(self.path)} ORDER BY ALL) TO {literal(text)} (FORMAT csv, HEADER false)")
        return fingerprint(text)._replace(name=self.name)

    def query(self, engine: Engine) -> Query:
        ((rows,),) = engine.rows(f"SELECT count(*) FROM {parquet_rows(self.path)}")
        return Query(self.name, self.copied.sql, rows, self.is_table)


class Copies:
    """What one call has fetched. A message that looks for a row later must find the same rows in the same order."""

    def __init__(self) -> None:
        self._made: dict[object, Copy] = {}
        self._folder: Path | None = None

    def of(self, source: File, request: Request, engine: Engine) -> Copy:
        key = (source.name, request.prefix, request.table, request.query, request.rest, frozenset(request.columns))
        if key not in self._made:
            if self._folder is None:
                self._folder = Path(tempfile.mkdtemp(prefix="aurocs-"))
                weakref.finalize(self, shutil.rmtree, self._folder, ignore_errors=True)
            self._made[key] = _fetched(source, request, self._folder / str(len(self._made)), engine)
        return self._made[key]


def is_database(source: File) -> bool:
    return source.server is not None or embedded.is_sqlite(source) or embedded.is_duckdb(source)


def table_names(source: File, engine: Engine) -> list[str]:
    with _opened(source, engine, None) as database:
        return list(map(str, database.tables()))


def table_of(copy: Copy, request: Request, engine: Engine) -> FileTable:
    if not copy.places:
        return FileTable(copy.name, "range(0)", copy.header, lambda _: NO_CELL, str)
    stored = read_parquet(File(copy.name, copy.path), request, engine)

    def cell(place: int) -> Cell:
        if place not in copy.places:
            return NO_CELL
        index = copy.places.index(place)
        return stored.cell(index)._replace(**copy.copied.declared[index]._asdict())

    def place_of(index: int) -> str:
        """A table's rows have no order, so an id finds one better than its number does."""
        for place in Header(copy.header, copy.name).places(request.id)[:1] if request.id else ():
            ((text,),) = engine.rows(f"SELECT {cell(place).text} FROM {stored.relation} LIMIT 1 OFFSET {index}")
            if text is not None:
                return f"{request.id} {text!r}"
        return f"row {index + 1:,} as fetched"

    return replace(stored, header=copy.header, cell=cell, place=place_of)


def _opened(source: File, engine: Engine, copy: Path | None) -> AbstractContextManager[Database]:
    if source.server is not None:
        return server.open_server(source.server, engine)
    if embedded.is_sqlite(source):
        return embedded.open_sqlite(source, engine)
    return embedded.open_duckdb(source, engine, copy)


def _fetched(source: File, request: Request, path: Path, engine: Engine) -> Copy:
    for option in ("sheet", "encoding", "delimiter"):
        if getattr(request, option) is not None:
            raise InputError(
                f"{source.name} is a database, so it has no {option}. Leave out ", request.keyword(option), "."
            )
    query = None if request.query is None else _checked_query(request.query, request)
    with _opened(source, engine, path) as database:
        rows = query or _chosen_table(database, source.name, request)
        part = f"{request.prefix}query".replace("_", " ") if query else f"table {str(rows)!r}"
        name = f"{source.name} ({part})"
        header = database.header(rows)
        names = Header(header, name)
        places = names.wanted_by(request)
        if request.join is None:  # a mistyped name is refused before any long wait
            for field in request.fields:
                if not names.places(field.name):
                    raise names.lacking(field.name)
        copied = database.copy(rows, header, places, path) if places else Copied("", ())
    return Copy(name, header, places, path, copied, is_table=query is None)


def _checked_query(query: str, request: Request) -> str:
    """The connection is what keeps a query from writing. This only says so more plainly than a server would."""
    if not _READING.match(query):
        raise InputError(
            request.keyword("query"),
            " does not start with SELECT or WITH, and the connection is read-only. Give one SELECT.",
        )
    return re.sub(r";\s*(--[^\n']*\s*)*\Z", "", query.strip()).rstrip()


def _chosen_table(database: Database, name: str, request: Request) -> TableName:
    tables = database.tables()
    fix = Message("Name one with ", request.keyword("table"), ", or give ", request.keyword("query"), ".")
    held = list(map(str, tables))
    if request.table is None:
        if len(tables) == 1:
            return tables[0]
        raise InputError(f"{name} has {plural(len(tables), 'table')}{': ' if held else ''}{listing(held, 30)}. ", fix)
    if request.table not in held and "." in request.table:
        tables = list(dict.fromkeys(tables + database.tables(request.table.partition(".")[0])))
    known = list(map(str, tables))
    meant = matching_name(request.table, known)
    if known.count(meant) != 1:
        listed = f"Its tables are {listing(known, 30)}. " if known else ""
        raise InputError(f"{name} has no table {request.table!r}.{suggestion(request.table, known)} {listed}", fix)
    return tables[known.index(meant)]
