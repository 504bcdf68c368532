"""One look at all of a file's wanted cells, which settles how to read each column."""

from collections import Counter
from functools import partial
from typing import Any, NamedTuple, NoReturn

from aurocs._base.checks import LIMITS
from aurocs._base.errors import InputError
from aurocs._base.messages import Keyword, Message, MessagePart
from aurocs._files import filters
from aurocs._files.cells import numbers
from aurocs._files.engine import Engine
from aurocs._files.formats.file_table import FileTable
from aurocs._files.request import Field, Request

CODED = ("label", "grade", "key")
_FIRST_ROWS = 2 * LIMITS["groups"]


class _Survey(NamedTuple):
    spellings: dict[Field, Counter[str]]
    unusual: set[Field]  # the numbers that a plain cast might misread
    gaps: int  # the rows with no label


class Scan:
    """With `may_guess`, a long file whose first rows are all plain is taken to go on that way.

    That saves reading it twice. Any cell that proves the guess wrong is then read as NULL.
    """

    def __init__(self, table: FileTable, request: Request, engine: Engine, may_guess: bool) -> None:
        self.table = table
        self._engine = engine
        self.filtered = {name: self._count_values(name) for name in request.where}
        tests = [filters.condition(self.text(name), self.filtered[name], request.where[name]) for name in request.where]
        self._kept = " AND ".join(tests) or "true"
        coded = [field for field in request.fields if field.kind in CODED]
        self.numbers = {field: table.cells[field.name] for field in request.fields if field.kind == "number"}
        texts = {field: cell for field, cell in self.numbers.items() if field.name not in table.types}
        is_local = request.decimal == "," or (table.may_group_by_points and not request.decimal)

        found = self._survey(coded, texts, f"LIMIT {_FIRST_ROWS}")
        self._refuse_identifiers(found)
        is_long = found.spellings[request.label_field].total() + found.gaps >= _FIRST_ROWS
        self.is_guess = may_guess and is_long and not (is_local or found.gaps or found.unusual)
        if is_long and not self.is_guess:
            found = self._survey(coded, texts, "")
        table.check()
        table.audit()
        # Only a row with no label can be empty, and only then is it worth reading the other columns.
        if found.gaps or any(not label.strip() for label in found.spellings[request.label_field]):
            self._kept += f" AND NOT ({table.is_empty_row})"
        self.spellings = found.spellings
        self.percentages: set[Field] = set()
        for field, cell in texts.items():
            if is_local or field in found.unusual:
                column = numbers.NumberColumn(cell, self._any, partial(self._refuse, field))
                self.numbers[field] = column.expression(request.decimal, table.may_group_by_points)
                if column.is_percentage:
                    self.percentages.add(field)
            else:
                self.numbers[field] = numbers.if_plain(cell)

    def _survey(self, coded: list[Field], texts: dict[Field, str], limit: str) -> _Survey:
        cells = [*map(self.text, coded), *map(numbers.is_unusual, texts.values())]
        listed = ", ".join(f"{cell} AS v{index}" for index, cell in enumerate(cells))
        chosen = f"SELECT {listed} FROM {self.rows} {limit}"
        # Groups come in any order unless sorted, and messages and the choice among spellings must not vary.
        rows = self._engine.rows(f"SELECT *, count(*) FROM ({chosen}) GROUP BY ALL ORDER BY ALL")
        spellings: dict[Field, Counter[str]] = {field: Counter() for field in coded}
        for row in rows:
            for field, cell in zip(coded, row, strict=False):
                if cell is not None:
                    spellings[field][cell] += row[-1]
        unusual = {field for index, field in enumerate(texts, len(coded)) if any(row[index] for row in rows)}
        return _Survey(spellings, unusual, sum(row[-1] for row in rows if row[0] is None))

    @property
    def rows(self) -> str:
        return f"{self.table.relation} WHERE {self._kept}"

    def text(self, field: Field | str) -> str:
        name = field if isinstance(field, str) else field.name
        cell = self.table.cells[name]
        if self.table.types.get(name) in ("FLOAT", "DOUBLE"):
            return f"nullif({cell}, 'nan')::VARCHAR"
        return f"{cell}::VARCHAR"

    def _count_values(self, name: str) -> Counter[str]:
        rows = f"{self.table.relation} WHERE NOT ({self.table.is_empty_row})"
        counted = f"SELECT coalesce({self.text(name)}, ''), count(*) FROM {rows} GROUP BY 1 ORDER BY 1"
        return Counter(dict(self._engine.rows(counted)))

    def _refuse_identifiers(self, found: _Survey) -> None:
        """From the first rows, before a long wait for millions of distinct values."""
        for field, spellings in found.spellings.items():
            if len(spellings) > (limit := LIMITS["groups"]):
                fix = {
                    "label": "Are the label and the score swapped?",
                    "key": "Group by a column with fewer, not by an identifier.",
                }
                raise InputError(
                    f"The column {field.name!r} of {self.table.name} is over the limit of {limit:,} distinct values. ",
                    fix.get(field.kind, Message("Leave out ", Keyword("order"), " for a score that is a number.")),
                )

    def _any(self, tests: list[str]) -> list[bool]:
        (found,) = self._engine.rows(f"SELECT {', '.join(f'bool_or({test})' for test in tests)} FROM {self.rows}")
        return [bool(each) for each in found]

    def _find(self, test: str, shown: str, skip: int = 0) -> tuple[str, Any]:
        """The place of a kept row that passes the test, and one of its cells."""
        numbered = (
            f"SELECT row_number() OVER () - 1, {shown}, {self._kept} AND ({test}) AS hit FROM {self.table.relation}"
        )
        ((index, cell, _),) = self._engine.rows(f"FROM ({numbered}) WHERE hit LIMIT 1 OFFSET {skip}")
        return f"{self.table.name}, {self.table.place(index)}", cell

    def locate(self, kept_row: int) -> str:
        return self._find("true", "NULL", kept_row)[0]

    def _refuse(self, field: Field, test: str, fault: str, fix: MessagePart) -> NoReturn:
        place, cell = self._find(test, self.text(field))
        raise InputError(f"{place}, column {field.name!r}: {cell[:80]!r} {fault}. ", fix)
