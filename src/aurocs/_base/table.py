"""A small read-only table that needs no dataframe library."""

import csv
import html
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING, Any, NoReturn, TextIO

import numpy as np

from aurocs._base.atomic import PathLike, replacing
from aurocs._base.choices import usual_name
from aurocs._base.results import Savable, plain, read_only, same
from aurocs._base.text import exact, listing, printable, rounded
from aurocs._base.thresholds import Brackets
from aurocs._base.types import Array

if TYPE_CHECKING:
    import pandas as pd
    import polars as pl

_SHOWN_ROWS = 30
_ROWS_AT_A_TIME = 1000
_CSV_ROWS_AT_A_TIME = 10_000
# Stops a notebook from typesetting dollar signs as mathematics.
_NO_MATHEMATICS = 'class="tex2jax_ignore mathjax_ignore"'


@dataclass(frozen=True, repr=False, eq=False)
class Table(Savable, dict[str, Array]):  # type: ignore[misc]  # pandas takes no mapping but a dict for a table
    """A read-only mapping of column name to array. As with any mapping, `len` counts the columns.

    ``pandas.DataFrame(table)`` and ``polars.DataFrame(table)`` take it.

    The columns `tpr`, `tnr` and `ppv` also answer to "sensitivity" or "recall", "specificity" and "precision".
    """

    _columns: dict[str, Array]
    # The columns that name a row rather than measure it, and so are printed as they are.
    _keys: tuple[str, ...] = field(default=(), kw_only=True, compare=False)
    # With these, the column "threshold" is printed short.
    _brackets: Brackets | None = field(default=None, kw_only=True, compare=False)

    @property
    def key_columns(self) -> tuple[str, ...]:
        return self._keys

    @property
    def brackets(self) -> Brackets | None:
        return self._brackets

    def __post_init__(self) -> None:
        dict.update(self, {name: read_only(column) for name, column in self._columns.items()})

    def __missing__(self, name: str) -> Array:
        if name not in self:
            raise KeyError(f"No column {name!r}. The columns are {listing(self, most=40)}.")
        return self[usual_name(name)]

    def __contains__(self, name: object) -> bool:
        return name in self._columns or (isinstance(name, str) and usual_name(name) in self._columns)

    get = Mapping.get  # type: ignore[assignment]  # unlike a dict's, it knows the rates' other names

    def _refuse_change(self, *_: object, **__: object) -> NoReturn:
        raise TypeError("A Table is read-only. Change a copy, such as dict(table) or table.to_pandas().")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse_change

    def __reduce__(self) -> tuple[Any, ...]:
        """A dict would be unpickled by setting its items."""
        return _rebuilt, (type(self), {each.name: getattr(self, each.name) for each in fields(self)})

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Table) or list(self) != list(other):
            return False
        if type(other) is type(self):
            return same(self, other)
        return same(dict(self), dict(other))

    def to_dict(self) -> dict[str, list[Any]]:
        """Give the table as plain Python values, at full precision.

        Returns
        -------
        dict of str to list
            Each column by its name.
        """
        return {name: plain(column) for name, column in self.items()}

    def to_pandas(self) -> "pd.DataFrame":
        """Give the table to pandas, which must be installed.

        Returns
        -------
        pandas.DataFrame
        """
        import pandas as pd

        return pd.DataFrame(dict(self))

    def to_polars(self) -> "pl.DataFrame":
        """Give the table to Polars, which must be installed.

        Returns
        -------
        polars.DataFrame
            A column that mixes types, such as `inf` and grades, becomes text.
        """
        import polars as pl

        def typed(column: Array) -> Any:
            if column.dtype != object:
                return column
            if len({type(cell) for cell in column if cell is not None}) <= 1:
                return column.tolist()
            return [None if cell is None else str(cell) for cell in column]

        return pl.DataFrame({name: typed(column) for name, column in self.items()})

    def to_csv(self, path: PathLike) -> None:
        """Write UTF-8 CSV at full precision. Text that a spreadsheet would run gets a leading apostrophe.

        Parameters
        ----------
        path : str or path
            The file, which is written whole or not at all.

        Raises
        ------
        InputError
            If the path is a folder, or its folder does not exist.
        """
        with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
            write_csv(self, file)

    def __repr__(self) -> str:
        lines = [[printable(name) for name in self], *_preview(self)]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        return "\n".join("  ".join(map(str.rjust, line, widths)).rstrip() for line in lines)

    def _repr_html_(self) -> str:
        return _html_table(self)


def _rebuilt(kind: type[Table], attributes: dict[str, Any]) -> Table:
    return kind(**attributes)


def column_of(values: Iterable[Any]) -> Array:
    """Numbers of one type as a numeric array; anything else as objects, unchanged."""
    items = list(values)
    if items and any(all(isinstance(item, kind) for item in items) for kind in (float, int, np.number, np.bool_)):
        numbers = np.array(items)
        if numbers.dtype.kind != "f" or not isinstance(items[0], int):
            return numbers
    return np.fromiter(items, object, len(items))


def table_of(**columns: Any) -> Table:
    return Table(
        {name: cells if isinstance(cells, np.ndarray) else column_of(cells) for name, cells in columns.items()}
    )


def table_from_rows(rows: list[dict[str, Any]]) -> Table:
    return Table({name: column_of(row[name] for row in rows) for name in rows[0]})


def records(table: Table) -> list[dict[str, Any]]:
    columns = [plain(column) for column in table.values()]
    return [dict(zip(table, row, strict=True)) for row in zip(*columns, strict=True)]


def row_count(table: Table) -> int:
    return len(next(iter(table.values())))


def text_rows(
    table: Table, rows: Iterable[int], names: Iterable[str] | None = None, missing: str = "NaN"
) -> list[list[str]]:
    """These rows of the named columns, or of all, as people read them."""
    brackets = table.brackets
    unrounded = {"threshold", *table.key_columns}
    columns = [(name, table[name]) for name in names or table]

    def text(name: str, column: Array, row: int) -> str:
        if column[row] != column[row]:
            return missing
        if name == "threshold" and brackets is not None:
            return brackets.printed(row, column[row])
        return exact(column[row]) if name in unrounded else rounded(column[row])

    return [[text(name, column, row) for name, column in columns] for row in rows]


def write_csv(table: Table, file: TextIO) -> None:
    def inert(cell: object) -> Any:
        return f"'{cell}" if isinstance(cell, str) and cell.lstrip(" ").startswith(tuple("=+-@\t\r\n")) else cell

    writer = csv.writer(file)
    writer.writerow(map(inert, table))
    for first in range(0, row_count(table), _CSV_ROWS_AT_A_TIME):
        block = [column[first : first + _CSV_ROWS_AT_A_TIME] for column in table.values()]
        cells = [map(inert, column) if column.dtype.kind in "OU" else column.tolist() for column in block]
        writer.writerows(zip(*cells, strict=True))


class TextRows(Sequence[list[str]]):
    """A table's rows as people read them. There may be millions, so each is put into words on demand."""

    def __init__(self, table: Table, names: Sequence[str] | None = None, missing: str = "NaN") -> None:
        self._table, self._names, self._missing = table, names, missing

    def __len__(self) -> int:
        return row_count(self._table)

    def __getitem__(self, row: Any) -> Any:
        return self._texts([range(len(self))[row]])[0]

    def __iter__(self) -> Iterator[list[str]]:
        for first in range(0, len(self), _ROWS_AT_A_TIME):
            yield from self._texts(range(first, min(first + _ROWS_AT_A_TIME, len(self))))

    def spread(self) -> list[list[str]]:
        """Some of them, from the first to the last, by which to measure the columns."""
        return self._texts(np.unique(np.linspace(0, len(self) - 1, 2 * _ROWS_AT_A_TIME).astype(int)).tolist())

    def _texts(self, rows: Iterable[int]) -> list[list[str]]:
        return text_rows(self._table, rows, self._names, self._missing)


def _preview(table: Table) -> list[list[str]]:
    rows = row_count(table)
    if rows <= _SHOWN_ROWS:
        return text_rows(table, range(rows))
    half = _SHOWN_ROWS // 2
    return [*text_rows(table, range(half)), ["..."] * len(table), *text_rows(table, range(rows - half, rows))]


def _html_table(table: Table) -> str:
    def row(cells: Iterable[str], tag: str) -> str:
        return "<tr>" + "".join(f"<{tag}>{html.escape(cell)}</{tag}>" for cell in cells) + "</tr>"

    body = "".join(row(cells, "td") for cells in _preview(table))
    return f"<table {_NO_MATHEMATICS}><thead>{row(table, 'th')}</thead><tbody>{body}</tbody></table>"


def as_html(heading: str, table: Table) -> str:
    """A result as a notebook shows it."""
    return f"<p {_NO_MATHEMATICS}>{html.escape(heading)}</p>{_html_table(table)}"
