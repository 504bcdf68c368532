"""What every kind of database does, and the copying of rows that come as Python's values."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple

from aurocs._base.errors import InputError
from aurocs._base.text import printable
from aurocs._files.engine import Engine
from aurocs._files.sql import column_names

BATCH_ROWS = 50_000
# The SQL type of each of Python's. A decimal stays text, since no SQL type holds every one.
_TYPES = {
    bool: "BOOLEAN",
    int: "BIGINT",
    float: "DOUBLE",
    date: "DATE",
    datetime: "TIMESTAMP",
    time: "TIME",
    timedelta: "INTERVAL",
}
_NUMBERS = {int, float, Decimal}
_EXACT_IN_A_FLOAT = 2**53


class TableName(NamedTuple):
    schema: str | None  # None for the connection's own
    name: str

    def __str__(self) -> str:
        return self.name if self.schema is None else f"{self.schema}.{self.name}"


class Declared(NamedTuple):
    """The fields of a column's `Cell` that its copy in Parquet cannot give."""

    is_stored_text: bool
    is_stored_number: str | None = None
    is_categorical: bool = False


class Copied(NamedTuple):
    sql: str  # which the database ran
    declared: Sequence[Declared]  # for each column


class Database(ABC):
    """A connection that cannot write. `rows` is a table, or the text of a query."""

    @abstractmethod
    def tables(self, schema: str | None = None) -> list[TableName]:
        """With the views."""

    @abstractmethod
    def header(self, rows: TableName | str) -> list[str]:
        """The columns' names, of which a query's may repeat."""

    @abstractmethod
    def copy(self, rows: TableName | str, header: Sequence[str], places: Sequence[int], path: Path) -> Copied:
        """Write the columns at these places as Parquet."""


def quoted(*names: str | None) -> str:
    """A name, perhaps after its schema's, as standard SQL that is only ever that name."""
    return ".".join('"' + name.replace('"', '""') + '"' for name in names if name is not None)


def selecting(table: TableName, header: Sequence[str], places: Sequence[int]) -> str:
    return f"SELECT {', '.join(quoted(header[place]) for place in places)} FROM {quoted(*table)}"


def unreadable(database: str, cause: str) -> InputError:
    """The first line of a driver's message has the cause, and the rest repeat it or quote the SQL."""
    line = printable(cause.strip().partition("\n")[0]).rstrip(". ")
    return InputError(f"{database} could not be read: {line}.")


def write_batches(
    batches: Iterable[Sequence[Sequence[object]]], places: Sequence[int], path: Path, engine: Engine
) -> list[Declared]:
    """As `Database.copy`. The values decide each column's type, since SQLite and many drivers declare none."""
    from arro3.core import Table

    table, names = engine.new_name(), column_names(len(places))
    columns = [_Column() for _ in places]
    types = [column.sql_type for column in columns]
    engine.rows(f"CREATE TABLE {table} ({', '.join(map(' '.join, zip(names, types, strict=True)))})")
    for batch in batches:
        arrays = [each.array(list(map(itemgetter(place), batch))) for each, place in zip(columns, places, strict=True)]
        for index, column in enumerate(columns):
            if column.sql_type != types[index]:
                types[index] = column.sql_type
                engine.rows(f"ALTER TABLE {table} ALTER {names[index]} TYPE {column.sql_type}")
        source = engine.register(Table.from_arrays(arrays, names=names))
        engine.rows(f"INSERT INTO {table} FROM {source}")
        engine.connection.unregister(source)
    engine.park(f"FROM {table}", path)
    engine.rows(f"DROP TABLE {table}")
    return [column.declared for column in columns]


class _Column:
    """The kinds of value that a column has held so far."""

    def __init__(self) -> None:
        self._kinds: set[type] = set()
        self._largest_whole = 0

    @property
    def sql_type(self) -> str:
        if self._kinds == {int, float} and self._largest_whole <= _EXACT_IN_A_FLOAT:
            return "DOUBLE"
        if len(self._kinds) == 1 and self._largest_whole < 2**63:
            return _TYPES.get(next(iter(self._kinds)), "VARCHAR")
        return "VARCHAR"

    @property
    def declared(self) -> Declared:
        if self._kinds <= {str}:
            return Declared(is_stored_text=True)
        holds_numbers_as_text = self.sql_type == "VARCHAR" and self._kinds <= _NUMBERS
        return Declared(is_stored_text=False, is_stored_number="true" if holds_numbers_as_text else None)

    def array(self, values: list[Any]) -> Any:
        from arro3.core import Array, DataType

        kinds = set(map(type, values))
        self._kinds |= kinds - {type(None)}
        if int in kinds:
            wholes = values if len(kinds) == 1 else [value for value in values if type(value) is int]
            self._largest_whole = max(self._largest_whole, max(wholes), -min(wholes))
        stored = {"BOOLEAN": DataType.bool(), "BIGINT": DataType.int64(), "DOUBLE": DataType.float64()}
        if self.sql_type in stored:
            return Array(values, stored[self.sql_type])
        return Array(values if self._kinds <= {str} else list(map(_text, values)), DataType.string())


def _text(value: object) -> str | None:
    if value is None:
        return None
    if isinstance(value, Decimal):
        return format(value, "f")
    if isinstance(value, datetime | time):  # in the connection's zone, so that it is on the day that SQL shows
        return str(value.replace(tzinfo=None))
    if isinstance(value, timedelta):
        return f"{value.total_seconds():f} seconds"
    if isinstance(value, bytes | memoryview):
        return value.hex()
    return str(value)
