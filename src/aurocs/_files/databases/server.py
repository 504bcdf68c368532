"""Database servers, through SQLAlchemy and each one's own driver."""

import os
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

from aurocs._base.errors import InputError
from aurocs._base.urls import ServerURL
from aurocs._files.databases.database import BATCH_ROWS, Copied, Database, TableName, unreadable, write_batches
from aurocs._files.engine import Engine
from aurocs._inputs.sources import matching_name

if TYPE_CHECKING:
    from sqlalchemy import URL, Connection, CursorResult

_PASSWORD_VARIABLE = "AUROCS_DB_PASSWORD"
# SQL Server has no such statement. There, as everywhere, a query is run only as a subquery, and is never committed.
_READ_ONLY = {
    "postgresql": "SET TRANSACTION READ ONLY",
    "oracle": "SET TRANSACTION READ ONLY",
    "mysql": "START TRANSACTION READ ONLY",
    "mariadb": "START TRANSACTION READ ONLY",
}
# PostgreSQL's codes of bool, int8, int2, int4, text, float8, char, varchar, date, timestamp and numeric.
_SAME_IN_BINARY = {16, 20, 21, 23, 25, 701, 1042, 1043, 1082, 1114, 1700}
_KNOWN = (*_READ_ONLY, "mssql")


class _ServerDatabase(Database):
    def __init__(self, connection: "Connection", engine: Engine) -> None:
        self._connection = connection
        self._engine = engine

    def tables(self, schema: str | None = None) -> list[TableName]:
        import sqlalchemy

        inspector = sqlalchemy.inspect(self._connection)
        if schema is not None:
            schemas = inspector.get_schema_names()
            schema = matching_name(schema, schemas)
            if schema not in schemas:
                return []
        names = inspector.get_table_names(schema) + inspector.get_view_names(schema)
        with suppress(NotImplementedError):
            names += inspector.get_materialized_view_names(schema)
        return [TableName(schema, name) for name in sorted(set(names))]

    def header(self, rows: TableName | str) -> list[str]:
        import sqlalchemy

        if isinstance(rows, str):
            with self._run(f"{_as_subquery(rows)} WHERE 1 = 0") as result:
                return list(result.keys())
        # From the catalogue, since a user may be allowed to select only some of the columns.
        with warnings.catch_warnings(action="ignore", category=sqlalchemy.exc.SAWarning):  # of types that it lacks
            return [each["name"] for each in sqlalchemy.inspect(self._connection).get_columns(rows.name, rows.schema)]

    def copy(self, rows: TableName | str, header: Sequence[str], places: Sequence[int], path: Path) -> Copied:
        if isinstance(rows, str):
            recorded, sent, fetched = rows, _as_subquery(rows), places
        else:
            recorded = sent = self._selecting(rows, [header[place] for place in places])
            fetched = range(len(places))
        run = self._run_with_psycopg if self._connection.dialect.driver == "psycopg" else self._run
        with run(sent) as cursor:
            batches = iter(lambda: cursor.fetchmany(BATCH_ROWS), [])
            return Copied(recorded, write_batches(batches, fetched, path, self._engine))

    def _selecting(self, table: TableName, columns: Sequence[str]) -> str:
        """Every name is quoted, in the server's own way."""
        dialect: Any = self._connection.dialect
        quote = type(dialect)(paramstyle="named").identifier_preparer.quote_identifier  # which leaves a % as it is

        def quoted(name: str) -> str:
            # Oracle's names in capitals are listed in small letters.
            return str(quote(dialect.denormalize_name(name) if dialect.requires_name_normalize else name))

        return f"SELECT {', '.join(map(quoted, columns))} FROM {'.'.join(map(quoted, filter(None, table)))}"

    def _run(self, sql: str) -> "CursorResult[Any]":
        """Through a cursor on the server, if the driver has one. It takes just one statement, and holds the rows."""
        return self._connection.exec_driver_sql(sql, execution_options={"no_parameters": True, "stream_results": True})

    @contextmanager
    def _run_with_psycopg(self, sql: str) -> Iterator[Any]:
        """The driver's own rows, sent as binary, come several times as fast as SQLAlchemy's."""
        driver: Any = self._connection.connection.driver_connection
        with driver.cursor("selected") as cursor:
            cursor.execute(sql)  # which only declares the cursor, and gives the types
            if all(column.type_code in _SAME_IN_BINARY for column in cursor.description):
                cursor.execute(sql, binary=True)
            yield cursor


def _as_subquery(query: str) -> str:
    return f"SELECT * FROM ({query}\n) selected"


@contextmanager
def open_server(url: ServerURL, engine: Engine) -> Iterator[Database]:
    kind = _checked_kind(url)
    try:
        import sqlalchemy
    except ImportError:
        raise InputError(f"{url.shown} needs SQLAlchemy. Install aurocs with its extra `databases`.") from None

    full = _for_sqlalchemy(url)
    # The last two are for an option that the driver does not know.
    failures: tuple[type[Exception], ...] = (sqlalchemy.exc.SQLAlchemyError, TypeError, ValueError)
    try:
        server = sqlalchemy.create_engine(full, poolclass=sqlalchemy.NullPool)
        failures += (server.dialect.loaded_dbapi.Error,)
        with server.connect() as connection:
            if kind in _READ_ONLY:
                connection.exec_driver_sql(_READ_ONLY[kind])
            try:
                yield _ServerDatabase(connection, engine)
            finally:
                connection.invalidate()  # closing commits nothing, and a rollback would fail if the server has gone
    except ImportError as error:
        raise InputError(
            f"{url.shown} needs the driver {error.name or url.scheme!r}. Install it, or name another in the URL, as in "
            "mysql+pymysql://."
        ) from None
    except failures as error:
        if isinstance(error, InputError):
            raise
        cause = str(getattr(error, "orig", None) or error)
        for secret in sorted({*url.secrets, full.password or ""} - {""}, key=len, reverse=True):
            cause = cause.replace(secret, "***")
        raise unreadable(url.shown, cause) from None


def _checked_kind(url: ServerURL) -> str:
    kind = _scheme(url).partition("+")[0]
    if kind in ("sqlite", "duckdb"):
        raise InputError(f"A {kind} database is a file. Give its path, with no {url.scheme}:// before it.")
    if kind not in _KNOWN:
        raise InputError(
            f"{url.scheme}:// is no kind of server that can be read, and files are never downloaded. Give a local "
            f"file, or a URL that starts with one of {', '.join(_KNOWN)}."
        )
    return kind


def _scheme(url: ServerURL) -> str:
    """PostgreSQL's own tools also take its short name."""
    return "postgresql" if url.scheme.lower() == "postgres" else url.scheme.lower()


def _for_sqlalchemy(url: ServerURL) -> "URL":
    """From the parts, since SQLAlchemy's own parser would take the end of a password with an @ for the host."""
    import sqlalchemy

    password = unquote(url.password) if url.password else None
    if (url.user or "user" in dict(url.option_values)) and not url.secrets:
        password = os.environ.get(_PASSWORD_VARIABLE) or None
    without_options = sqlalchemy.URL.create(
        _scheme(url),
        username=unquote(url.user) if url.user else None,
        password=password,
        host=unquote(url.host).strip("[]") or None,
        port=int(url.port) if url.port else None,
        database=unquote(url.database) if url.database else None,
    )
    full = without_options.update_query_pairs(url.option_values)
    if full.drivername in ("postgresql", "postgresql+psycopg"):
        return full.update_query_dict({"client_encoding": "utf8", **full.query})  # or SQL_ASCII would give bytes
    return full
