"""A private DuckDB that stays off the network, and a scratch folder that goes away with it."""

import glob
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any

import duckdb

from aurocs._base.errors import InputError
from aurocs._kernel.threads import cpu_count

_SPACES = " \t\r\n\u00a0\u202f\ufeff"


def literal(text: object) -> str:
    """Any text as SQL that is only ever that text."""
    quoted = "'" + str(text).replace("'", "''") + "'"
    return "(" + quoted.replace("\0", "' || chr(0) || '") + ")" if "\0" in quoted else quoted


def literals(texts: Iterable[object]) -> str:
    return ", ".join(map(literal, texts))


def file_literal(path: Path) -> str:
    """DuckDB reads every path as a glob, and one with a scheme as an address."""
    return literal(glob.escape(str(path.absolute())))


def parquet_rows(path: Path) -> str:
    """The file's own columns, with none taken from its folders' names."""
    return f"read_parquet({file_literal(path)}, hive_partitioning = false)"


def trimmed(cell: str) -> str:
    return f"trim({cell}, {literal(_SPACES)})"


def is_blank(cell: str) -> str:
    return f"coalesce({trimmed(cell)}, '') = ''"


class Engine:
    def __init__(self, scratch: Path, memory_limit: int | None) -> None:
        self._scratch = scratch
        self._names = count()
        settings: dict[str, Any] = {
            "autoinstall_known_extensions": False,
            "autoload_known_extensions": False,
            "python_enable_replacements": False,
            "temp_directory": str(scratch / "spill"),
            "threads": cpu_count(),
        }
        if memory_limit is not None:
            settings |= {
                "memory_limit": f"{memory_limit}B",
                "threads": max(1, min(cpu_count(), memory_limit // 10**8)),  # each needs buffers of its own
                "enable_external_file_cache": False,  # its pages would fill the limit, and are seldom read again
            }
        self.connection = duckdb.connect(config=settings)
        self.connection.execute("SET enable_progress_bar = true; SET enable_progress_bar_print = false")

    def new_name(self) -> str:
        return f"item_{next(self._names)}"

    def new_path(self) -> Path:
        return self._scratch / self.new_name()

    def rows(self, sql: str) -> list[tuple[Any, ...]]:
        return self.connection.execute(sql).fetchall()

    def arrays(self, sql: str) -> list[Any]:
        return list(self.connection.execute(sql).fetchnumpy().values())

    def park(self, sql: str, path: Path) -> int:
        """Write a query's rows to a file, and count them. That takes half the time of a table that spills."""
        settings = "FORMAT parquet, COMPRESSION uncompressed, DICTIONARY_SIZE_LIMIT 256"
        try:
            ((rows,),) = self.rows(f"COPY ({sql}) TO {literal(path)} ({settings})")
        except duckdb.IOException as error:
            if str(path) not in str(error):
                raise
            raise InputError(
                f"The temporary folder {self._scratch.parent} cannot hold the rows. Free some space, or set TMPDIR."
            ) from error
        return int(rows)

    def parked(self, path: Path, first: int, size: int) -> list[Any]:
        rows = parquet_rows(path)
        return self.arrays(f"FROM {rows} WHERE file_row_number >= {first} AND file_row_number < {first + size}")

    def progress(self) -> float:
        """Of the query that is running, from 0 to 1. For another thread to ask."""
        try:
            return max(self.connection.query_progress(), 0) / 100
        except duckdb.ConnectionException:
            return 1.0


@contextmanager
def open_engine(memory_limit: int | None = None) -> Iterator[Engine]:
    with tempfile.TemporaryDirectory(prefix="aurocs-") as scratch:
        engine = Engine(Path(scratch), memory_limit)
        try:
            yield engine
        except duckdb.OutOfMemoryException as error:
            raise InputError(
                "The memory limit is too small for this file, or the disk is full. Raise the limit."
            ) from error
        except RuntimeError as error:
            if isinstance(error.__cause__, KeyboardInterrupt | SystemExit):  # DuckDB wraps what a signal raises
                raise error.__cause__ from None
            raise
        finally:
            engine.connection.close()
