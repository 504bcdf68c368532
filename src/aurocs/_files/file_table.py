"""One file of any format as SQL, the rows of it that are kept, and the questions that can be asked of them."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from types import MappingProxyType
from typing import Any, NamedTuple, Self

from aurocs._base.errors import InputError
from aurocs._base.messages import MessagePart
from aurocs._files.engine import Engine
from aurocs._files.header import Header
from aurocs._files.sql import literal


class Cell(NamedTuple):
    """A column of a file, as an expression for its cell in a row."""

    sql: str  # text, unless there is a `number_type`
    number_type: str | None = None  # the SQL type in which the whole column is stored
    is_stored_number: str | None = None  # for a column of text: a condition on whether this cell was a number
    may_group_by_points: bool = False  # whether there is a sign that 1.234 may be a thousand and more
    local_time: str | None = None  # the moment, where the text is an instant in UTC or shows only a month or the like
    value_labels: Mapping[str, str] = MappingProxyType({})  # what a statistics package calls each text
    time_type: str | None = None  # for a column declared to hold times, such as "dates" or "durations in seconds"
    is_categorical: bool = False  # whether it is stored as a dictionary, as pandas's and Polars's categories are
    is_stored_text: bool = False  # whether it is declared text, in a format that could have stored numbers
    is_duration: bool = False  # whether its numbers are seconds, which can be ranked as a score
    serials_from: int | None = None  # in a workbook, the year in which its count of days starts
    label: str | None = None  # what a statistics package calls the column

    @property
    def text(self) -> str:
        if self.number_type is None:
            return self.sql
        if self.number_type in ("FLOAT", "DOUBLE"):
            return f"nullif({self.sql}, 'nan')::VARCHAR"
        return f"{self.sql}::VARCHAR"

    def labelled(self, texts: Collection[str]) -> str:
        """The text, with these replaced by their value labels."""
        if not texts:
            return self.text
        cases = " ".join(f"WHEN {literal(text)} THEN {literal(self.value_labels[text])}" for text in texts)
        return f"CASE {self.text} {cases} ELSE {self.text} END"


NO_CELL = Cell("NULL::VARCHAR")  # of a column that is empty, or was not read


class OuterRows(NamedTuple):
    """The first and the last rows under a header, with a cell for each column. People add rows of their own there."""

    first: Sequence[Sequence[str]]
    last: Sequence[Sequence[str]]


@dataclass(frozen=True)
class FileTable:
    name: str
    relation: str
    header: Sequence[str]
    cell: Callable[[int], Cell]  # of the column at this place in the header
    place: Callable[[int], str]  # where the relation's row with this index stands in the file
    is_empty_row: str = "false"
    has_nulls: bool = False  # whether the format marks missing values, so that the text NA is not one
    may_have_odd_signs: bool = True  # whether any cell may hold _ or +, with which a cast takes what is no number
    likely_rows: Callable[[], int] = lambda: 0  # about how many there are, or somewhat more
    edges: OuterRows | None = None
    may_hide_merged_cells: bool = False  # whether an empty cell may be part of the one above it
    guessed_encoding: str | None = None
    check: Callable[[], None] = lambda: None  # refuses what the last full scan could not parse
    mended: Callable[[], "FileTable"] | None = None  # the same file, for when DuckDB cannot read it as it is


def numbered_row(index: int) -> str:
    """The `place` of a format that has no header row."""
    return f"row {index + 1:,}"


class Found(NamedTuple):
    row: int  # its index among all rows
    place: str  # with the file's name
    text: str


@dataclass(frozen=True)
class KeptRows:
    table: FileTable
    engine: Engine
    header: Header
    _cells: dict[str, Cell]  # those looked up so far
    plain_columns: set[str]  # those known to hold only plain numbers and missing values
    condition: str = "true"

    @classmethod
    def of(cls, table: FileTable, engine: Engine) -> Self:
        return cls(table, engine, Header(table.header, table.name), {}, set())

    def where(self, test: str) -> Self:
        return replace(self, condition=f"{self.condition} AND ({test})")

    @property
    def filled(self) -> Self:
        """Without the rows in which every cell is empty."""
        return self.where(f"NOT ({self.table.is_empty_row})")

    @property
    def sql(self) -> str:
        return f"{self.table.relation} WHERE {self.condition}"

    def cell(self, name: str) -> Cell:
        """Columns of one name are one column if they agree in every row, as they do after a join."""
        if name not in self._cells:
            cells = [self.table.cell(place) for place in self.header.places(name)]
            if not cells:
                raise self.header.lacking(name)
            differs = " OR ".join(f"{cells[0].text} IS DISTINCT FROM {other.text}" for other in cells[1:])
            if differs and self.engine.rows(f"SELECT 1 FROM {self.table.relation} WHERE {differs} LIMIT 1"):
                raise self.header.repeated(name)
            self._cells[name] = cells[0]
        return self._cells[name]

    def count(self, test: str = "true") -> int:
        ((rows,),) = self.engine.rows(f"SELECT count(*) FROM {self.where(test).sql}")
        return int(rows)

    def spellings(self, text: str) -> Counter[str]:
        """The rows of each text. A null counts as empty."""
        return Counter(
            dict(self.engine.rows(f"SELECT coalesce({text}, ''), count(*) FROM {self.sql} GROUP BY 1 ORDER BY 1"))
        )

    def stacked(self, cells: Sequence[str], first_rows: int | None = None) -> str:
        """A relation of `place` and `cell`, row by row. One expression then serves any number of columns."""
        rows = self.sql if first_rows is None else f"{self.sql} LIMIT {first_rows}"
        if len(cells) == 1:
            return f"(SELECT 0 AS place, {cells[0]} AS cell FROM {rows})"
        listed = f"SELECT [{', '.join(cells)}] AS cells FROM {rows}"
        return f"(SELECT unnest(range({len(cells)})) AS place, unnest(cells) AS cell FROM ({listed}))"

    def has_cell(self, cells: Sequence[str], test: str) -> bool:
        """Whether any `cell` of these columns passes the test."""
        return bool(self.engine.rows(f"SELECT 1 FROM {self.stacked(cells)} WHERE {test} LIMIT 1"))

    def summarise(
        self,
        cells: Sequence[str],
        aggregates: Sequence[str],
        prepared: Callable[[str], str] = str,
        first_rows: int | None = None,
    ) -> list[tuple[Any, ...]]:
        """For each of the columns, these aggregates of `cell`, which is first `prepared`, and of its plain `number`."""
        if not cells:
            return []
        cast = f"SELECT *, TRY_CAST(cell AS DOUBLE) AS number FROM {self.stacked(cells, first_rows)}"
        ready = f"SELECT place, number, {prepared('cell')} AS cell FROM ({cast})"
        found = self.engine.rows(f"SELECT place, {', '.join(aggregates)} FROM ({ready}) GROUP BY place")
        by_place = {row[0]: row[1:] for row in found}
        return [by_place.get(place, (None,) * len(aggregates)) for place in range(len(cells))]

    def find(self, test: str, shown: str = "''", skip: int = 0) -> Found | None:
        """The first kept row that passes the test, with one of its cells."""
        is_hit = self.where(test).condition
        numbered = f"SELECT row_number() OVER () - 1, {shown}, {is_hit} AS hit FROM {self.table.relation}"
        for index, text, _ in self.engine.rows(f"FROM ({numbered}) WHERE hit LIMIT 1 OFFSET {skip}"):
            return Found(index, f"{self.table.name}, {self.table.place(index)}", text)
        return None

    def locate(self, kept_row: int) -> str:
        found = self.find("true", skip=kept_row)
        assert found is not None
        return found.place

    def refusal(self, name: str, test: str, fault: Callable[[Found], MessagePart] | MessagePart) -> InputError:
        """About the first cell of this column that passes the test."""
        self.table.check()  # a row that could not be parsed is the likelier cause
        found = self.find(test, self.cell(name).text)
        assert found is not None
        return InputError(
            f"{found.place}, column {name!r}: {found.text[:80]!r} ", fault(found) if callable(fault) else fault
        )
