"""Users' text and paths as SQL, and the expressions that every format shares."""

import glob
from collections.abc import Iterable
from pathlib import Path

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


def column_names(count: int) -> list[str]:
    """Names by position. SQL ignores letter case, and a file's own names need not even be distinct."""
    return [f"c{place}" for place in range(count)]


def trimmed(cell: str) -> str:
    return f"trim({cell}, {literal(_SPACES)})"


def is_blank(cell: str) -> str:
    return f"coalesce({trimmed(cell)}, '') = ''"
