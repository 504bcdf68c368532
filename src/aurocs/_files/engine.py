"""A private DuckDB that stays off the network, and a scratch folder that goes away with it."""

import errno
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import IO, Any

import duckdb
import numpy as np

from aurocs._base.errors import InputError
from aurocs._base.threads import cpu_count
from aurocs._base.types import Array
from aurocs._files.sql import literal, parquet_rows

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class Engine:
    def __init__(self, cleanup: ExitStack, memory_limit: int | None) -> None:
        self.memory_limit = memory_limit
        self._cleanup = cleanup
        self._scratch: Path | None = None
        self._names = count()
        # With no limit, the rows are to fit in memory anyway.
        self._spill = "" if memory_limit is None else str(self.new_path())
        settings: dict[str, Any] = {
            "autoinstall_known_extensions": False,
            "autoload_known_extensions": False,
            "python_enable_replacements": False,
            "temp_directory": self._spill,
            "threads": cpu_count(),
            "enable_external_file_cache": False,  # its pages take memory, and are seldom read again
            "disabled_optimizers": "late_materialization",  # it would read a file's first rows twice, and join them
        }
        if memory_limit is not None:
            settings["memory_limit"] = f"{memory_limit}B"
            settings["threads"] = max(1, min(cpu_count(), memory_limit // 10**8))  # each needs buffers of its own
        self.connection = duckdb.connect(config=settings)
        self.connection.execute("SET enable_progress_bar = true; SET enable_progress_bar_print = false")

    def close(self) -> None:
        """After a signal a query may still be running, and closing would wait for it."""
        with suppress(duckdb.ConnectionException):  # it is closed already
            self.connection.interrupt()
        self.connection.close()

    def new_name(self) -> str:
        return f"item_{next(self._names)}"

    def new_path(self) -> Path:
        """Most files need no copy, and then nothing is left even if the process is killed."""
        if self._scratch is None:
            self._scratch = Path(self._cleanup.enter_context(tempfile.TemporaryDirectory(prefix="aurocs-")))
        return self._scratch / self.new_name()

    def new_file(self) -> IO[str]:
        """For UTF-8 text whose line ends stay as they are written."""
        return self.new_path().open("w", encoding="utf-8", newline="")

    def register(self, arrow_data: object) -> str:
        """A name by which SQL can read the data."""
        name = self.new_name()
        self.connection.register(name, arrow_data)
        return name

    def rows(self, sql: str) -> list[tuple[Any, ...]]:
        return self.connection.execute(sql).fetchall()

    def arrays(self, sql: str) -> list[Any]:
        return list(self.connection.execute(sql).fetchnumpy().values())

    def streamed(self, sql: str, likely_rows: int) -> list[Array]:
        """As `arrays`, for numbers with no nulls. DuckDB then holds no copy of them, which saves time and memory."""
        from arro3.core import RecordBatchReader

        try:
            batches = RecordBatchReader.from_arrow(self.connection.sql(sql))
            arrays = _gathered(([column.to_numpy() for column in batch.columns] for batch in batches), likely_rows)
        except Exception as error:  # through Arrow an error loses its type, so let DuckDB raise it again
            if _is_interruption(error):
                raise KeyboardInterrupt from None
            return self.arrays(sql)
        return arrays or self.arrays(sql)

    def park(self, sql: str, path: Path) -> int:
        """Write a query's rows to a file, and count them. That takes half the time of a table that spills."""
        settings = "FORMAT parquet, COMPRESSION uncompressed, DICTIONARY_SIZE_LIMIT 256"
        try:
            ((rows,),) = self.rows(f"COPY ({sql}) TO {literal(path)} ({settings})")
        except duckdb.IOException as error:
            if str(path) not in str(error):
                raise
            raise _no_room() from error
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
    def parsing(self, name: str) -> Iterator[None]:
        """Blame what DuckDB cannot read on the file of this name."""
        try:
            yield
        except duckdb.OutOfMemoryException:
            raise
        except duckdb.Error as error:
            if isinstance(error, duckdb.IOException) and self._spill and self._spill in str(error):
                raise _no_room() from error
            cause = str(error).partition("\n")[0].partition("Error: ")[2].partition("Try ")[0].strip()
            raise InputError(
                f"{name} is damaged or malformed: {cause or error} Mend it, or export it again."
            ) from error


def _gathered(batches: Iterable[list[Array]], likely_rows: int) -> list[Array]:
    """The batches' columns, end to end. Room that is never filled costs no memory."""
    arrays: list[Array] = []
    rows = 0
    for pieces in batches:
        end = rows + pieces[0].size
        if not arrays or end > arrays[0].size:
            larger = [np.empty(max(likely_rows, 2 * end), piece.dtype) for piece in pieces]
            for array, earlier in zip(larger, arrays, strict=False):
                array[:rows] = earlier[:rows]
            arrays = larger
        for array, piece in zip(arrays, pieces, strict=True):
            array[rows:end] = piece
        rows = end
    return [array[:rows] for array in arrays]


def _is_interruption(error: Exception) -> bool:
    """DuckDB raises this in place of whatever a signal's handler raised."""
    return "Query interrupted" in str(error) or "INTERRUPT Error" in str(error)


def _no_room() -> InputError:
    folder = tempfile.gettempdir()
    return InputError(f"The temporary folder {folder} cannot hold the rows. Free some space, or set TMPDIR.")


@contextmanager
def needing_room() -> Iterator[None]:
    """For work in the temporary folder."""
    try:
        yield
    except OSError as error:
        if error.errno in _NO_ROOM:
            raise _no_room() from error
        raise


@contextmanager
def open_engine(memory_limit: int | None = None) -> Iterator[Engine]:
    try:
        with needing_room(), ExitStack() as cleanup:
            engine = Engine(cleanup, memory_limit)
            try:
                yield engine
            finally:
                engine.close()
    except duckdb.OutOfMemoryException as error:
        if memory_limit is None:
            raise MemoryError from error
        raise InputError(
            "The memory limit is too small for this file, or the disk is full. Raise the limit."
        ) from error
    except RuntimeError as error:
        if _is_interruption(error):
            raise KeyboardInterrupt from None
        raise
