"""SQLite and DuckDB files."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import duckdb

from aurocs._base.errors import InputError
from aurocs._files.databases.database import (
    BATCH_ROWS,
    Copied,
    Database,
    Declared,
    TableName,
    quoted,
    selecting,
    unreadable,
    write_batches,
)
from aurocs._files.engine import Engine, open_engine
from aurocs._files.paths import File
from aurocs._files.sql import column_names, literal

if TYPE_CHECKING:
    import sqlite3

_STEPS_BETWEEN_SIGNALS = 1_000_000


def is_sqlite(source: File) -> bool:
    return source.starts_with(b"SQLite format 3\0")


def is_duckdb(source: File) -> bool:
    start = source.first_bytes(20)
    return start[8:12] == b"DUCK" and start.endswith(b"\0")


def _only_reads(name: str) -> InputError:
    return InputError(f"The query on {name} does more than read, and the connection is read-only. Give one SELECT.")


class _SQLite(Database):
    def __init__(self, connection: "sqlite3.Connection", engine: Engine) -> None:
        self._connection = connection
        self._engine = engine
        self._running: dict[str, sqlite3.Cursor] = {}  # only a query that has been started gives its names

    def tables(self, schema: str | None = None) -> list[TableName]:
        listed = "SELECT name FROM sqlite_master WHERE type IN ('table', 'view') AND substr(name, 1, 7) != 'sqlite_'"
        return [TableName(None, name) for (name,) in self._connection.execute(listed)] if schema is None else []

    def header(self, rows: TableName | str) -> list[str]:
        if isinstance(rows, str):
            cursor = self._running[rows] = self._connection.execute(rows)
        else:
            cursor = self._connection.execute(f"SELECT * FROM {quoted(*rows)} LIMIT 0")
        return [column[0] for column in cursor.description]

    def copy(self, rows: TableName | str, header: Sequence[str], places: Sequence[int], path: Path) -> Copied:
        sql = rows if isinstance(rows, str) else selecting(rows, header, places)
        cursor = self._running.pop(sql, None) or self._connection.execute(sql)
        batches = iter(lambda: cursor.fetchmany(BATCH_ROWS), [])
        fetched = places if isinstance(rows, str) else range(len(places))
        return Copied(sql, write_batches(batches, fetched, path, self._engine))


@contextmanager
def open_sqlite(source: File, engine: Engine) -> Iterator[Database]:
    import sqlite3

    # Even a read-only connection could write other files, with ATTACH or VACUUM INTO.
    reading = (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_RECURSIVE)
    try:
        with closing(sqlite3.connect(f"{source.path.as_uri()}?mode=ro", uri=True, isolation_level=None)) as connection:
            connection.execute("SELECT * FROM json_each('[]'), json_tree('[]')")  # their first use counts as a write
            connection.set_authorizer(
                lambda action, *_: sqlite3.SQLITE_OK if action in reading else sqlite3.SQLITE_DENY
            )
            connection.set_progress_handler(lambda: 0, _STEPS_BETWEEN_SIGNALS)  # so that Python sees Ctrl-C
            yield _SQLite(connection, engine)
    except sqlite3.Error as error:
        code = getattr(error, "sqlite_errorcode", None)
        if code == sqlite3.SQLITE_INTERRUPT:
            raise KeyboardInterrupt from None
        if code == sqlite3.SQLITE_AUTH or "one statement at a time" in str(error):
            raise _only_reads(source.name) from None
        raise unreadable(source.name, str(error)) from None


class _DuckDB(Database):
    def __init__(self, name: str, engine: Engine) -> None:
        self._name = name
        self._engine = engine

    def tables(self, schema: str | None = None) -> list[TableName]:
        listed = "SELECT table_schema, table_name FROM information_schema.tables"
        found = self._engine.rows(f"{listed} WHERE table_catalog = current_database() ORDER BY ALL")
        if schema is None:
            return [TableName(None if own == "main" else own, name) for own, name in found]
        return [TableName(own, name) for own, name in found if own.lower() == schema.lower()]

    def header(self, rows: TableName | str) -> list[str]:
        return self._relation(rows if isinstance(rows, str) else f"FROM {quoted(*rows)}").columns

    def copy(self, rows: TableName | str, header: Sequence[str], places: Sequence[int], path: Path) -> Copied:
        sql = rows if isinstance(rows, str) else selecting(rows, header, places)
        types = list(map(str, self._relation(sql).types))
        names = column_names(len(types))
        fetched = places if isinstance(rows, str) else range(len(places))
        # Parquet would round the widest whole numbers.
        cells = [f"{names[at]}::VARCHAR" if types[at].endswith("HUGEINT") else names[at] for at in fetched]
        self._engine.park(f"SELECT {', '.join(cells)} FROM ({sql}\n) AS selected({', '.join(names)})", path)
        declared = [
            Declared(
                is_stored_text=types[at] == "VARCHAR",
                is_stored_number="true" if types[at].startswith("DECIMAL") else None,
                is_categorical=types[at].startswith("ENUM"),
            )
            for at in fetched
        ]
        return Copied(sql, declared)

    def _relation(self, sql: str) -> duckdb.DuckDBPyRelation:
        statements = self._engine.connection.extract_statements(sql)
        if [statement.type for statement in statements] != [duckdb.StatementType.SELECT]:
            raise _only_reads(self._name)
        return self._engine.connection.sql(sql)


@contextmanager
def open_duckdb(source: File, engine: Engine, copy: Path | None) -> Iterator[Database]:
    """In an engine of its own, which can reach no file but the `copy` that it is to write."""
    with open_engine(engine.memory_limit) as own:
        try:
            # It keeps its file's name, which a view may use, unless the engine's own database has that one.
            alias = "AS stored" if source.path.name.lower().partition(".")[0] == "memory" else ""
            own.rows(f"ATTACH {literal(source.path)} {alias} (READ_ONLY, TYPE duckdb)")
            ((name,),) = own.rows("SELECT database_name FROM duckdb_databases() WHERE path IS NOT NULL")
            own.rows(f"USE {quoted(name)}")
            own.rows("SET TimeZone = 'UTC'")
            if copy is not None:
                own.rows(f"SET allowed_paths = [{literal(copy)}]")
            own.rows("SET enable_external_access = false")
            own.rows("SET lock_configuration = true")
            yield _DuckDB(source.name, own)
        except duckdb.OutOfMemoryException:
            raise
        except duckdb.PermissionException:
            raise InputError(
                f"A query or a view of {source.name} needs another file or the network, and only the database itself "
                "may be read. Store those rows in it, or name their file."
            ) from None
        except duckdb.Error as error:
            raise unreadable(source.name, str(error).replace(str(source.path), source.name)) from None
