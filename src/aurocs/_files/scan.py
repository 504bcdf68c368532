"""One look at all of a file's wanted cells, which settles how to read each column."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import Any, NoReturn

from aurocs._base.checks import LIMITS
from aurocs._base.errors import InputError
from aurocs._files import numbers
from aurocs._files.engine import Engine, is_blank, literal, trimmed
from aurocs._files.levels import meaning
from aurocs._files.part import Part
from aurocs._files.request import Field, Request

CODED = ("label", "grade", "key")


class Scan:
    def __init__(self, part: Part, request: Request, engine: Engine) -> None:
        self.part, self._engine = part, engine
        self._kept = " AND ".join(self._is_among(name, values) for name, values in request.where.items()) or "true"
        coded = [field for field in request.fields if field.kind in CODED]
        texts = [field for field in request.fields if field.kind == "number" and field.name not in part.types]
        self._refuse_identifiers(coded)
        tests = [numbers.is_unusual(part.cells[field.name]) for field in texts]
        sums = ", ".join(["count(*)", *(f"bool_or({test})" for test in tests)])
        found = engine.rows(f"SELECT {', '.join(map(self.text, coded))}, {sums} FROM {self.rows} GROUP BY ALL")
        part.check()
        # Only a row with no label can be empty, and only then is it worth reading the other columns.
        if any(not (row[0] or "").strip() for row in found):
            self._kept += f" AND NOT ({part.is_empty_row})"
        self.spellings = {field: self._count(found, index, len(coded)) for index, field in enumerate(coded)}
        self.numbers = {field: part.cells[field.name] for field in request.fields if field.kind == "number"}
        for index, field in enumerate(texts, len(coded) + 1):
            cell = part.cells[field.name]
            if (
                any(row[index] for row in found)
                or request.decimal == ","
                or (part.has_semicolons and not request.decimal)
            ):
                column = numbers.NumberColumn(cell, self._any, partial(self._refuse, field))
                self.numbers[field] = column.expression(request.decimal, part.has_semicolons)
            else:
                self.numbers[field] = numbers.plain(cell)

    @property
    def rows(self) -> str:
        return f"{self.part.relation} WHERE {self._kept}"

    def text(self, field: Field | str) -> str:
        name = field if isinstance(field, str) else field.name
        cell = self.part.cells[name]
        if self.part.types.get(name) in ("FLOAT", "DOUBLE"):
            return f"nullif({cell}, 'nan')::VARCHAR"
        return f"{cell}::VARCHAR"

    @staticmethod
    def _count(found: list[tuple[Any, ...]], column: int, count: int) -> Counter[str]:
        spellings: Counter[str] = Counter()
        for row in found:
            if row[column] is not None:
                spellings[row[column]] += row[count]
        return spellings

    def _is_among(self, name: str, values: Sequence[Any]) -> str:
        cell = f"lower(nfc_normalize({trimmed(self.text(name))}))"
        tests = [f"coalesce({cell}, '') = lower(nfc_normalize({literal(str(value).strip())}))" for value in values]
        # A number matches however it is written, but 007 is not 7, nor the month 2024.10 the month 2024.1.
        for number in (
            meaning(value) for value in values if str(meaning(value)) == str(value) or meaning(value) in (0, 1)
        ):
            if isinstance(number, int):
                word = {0: "|false", 1: "|true"}.get(number, "")
                tests.append(f"regexp_full_match({cell}, '{number}([.,]0{{1,2}})?{word}')")
        return f"coalesce({' OR '.join(tests)}, false)"

    def _refuse_identifiers(self, coded: list[Field]) -> None:
        """From the first rows, before a long wait for millions of distinct values."""
        limit = LIMITS["groups"]
        counts = ", ".join(f"count(DISTINCT v{index})" for index in range(len(coded)))
        cells = ", ".join(f"{self.text(field)} AS v{index}" for index, field in enumerate(coded))
        (distinct,) = self._engine.rows(f"SELECT {counts} FROM (SELECT {cells} FROM {self.rows} LIMIT {2 * limit})")
        for field, count in zip(coded, distinct, strict=True):
            if count > limit:
                fix = {
                    "label": "Are the label and the score swapped?",
                    "key": "Group by a column with fewer, not by an identifier.",
                }
                raise InputError(
                    f"The column {field.name!r} of {self.part.name} is over the limit of {limit:,} distinct values. "
                    + fix.get(field.kind, "Leave out order= for a score that is a number.")
                )

    def _any(self, tests: list[str]) -> list[bool]:
        (found,) = self._engine.rows(f"SELECT {', '.join(f'bool_or({test})' for test in tests)} FROM {self.rows}")
        return [bool(each) for each in found]

    def _find(self, test: str, shown: str, skip: int = 0) -> tuple[str, Any]:
        """The place of a kept row that passes the test, and one of its cells."""
        numbered = (
            f"SELECT row_number() OVER () - 1, {shown}, {self._kept} AND ({test}) AS hit FROM {self.part.relation}"
        )
        ((index, cell, _),) = self._engine.rows(f"FROM ({numbered}) WHERE hit LIMIT 1 OFFSET {skip}")
        return f"{self.part.name}, {self.part.place(index)}", cell

    def locate(self, kept_row: int) -> str:
        return self._find("true", "NULL", kept_row)[0]

    def _refuse(self, field: Field, test: str, fault: str, fix: str) -> NoReturn:
        place, cell = self._find(test, self.text(field))
        raise InputError(f"{place}, column {field.name!r}: {cell[:80]!r} {fault}. {fix}")

    def values_of(self, name: str) -> list[str]:
        """Some of a column's values before any filter, for a message."""
        cell = self.text(name)
        return [
            text
            for (text,) in self._engine.rows(
                f"SELECT DISTINCT {cell} FROM {self.part.relation} WHERE NOT {is_blank(cell)} ORDER BY 1 LIMIT 1000"
            )
        ]

    def matches_any(self, name: str, value: Any) -> bool:
        return bool(
            self._engine.rows(f"SELECT 1 FROM {self.part.relation} WHERE {self._is_among(name, [value])} LIMIT 1")
        )
