"""One look at all of a file's wanted cells, which settles how to read each column."""

from collections import Counter
from collections.abc import Iterator, Sequence

from aurocs._base.checks import LIMITS
from aurocs._base.errors import InputError
from aurocs._base.messages import Keyword, Message, MessagePart
from aurocs._files.cells import dates, numbers
from aurocs._files.cells.missing import MissingValues
from aurocs._files.cells.number_columns import NumberColumns, NumberReading, grouped
from aurocs._files.cells.value_labels import labelled_text, unnamed_labels_text
from aurocs._files.file_table import KeptRows
from aurocs._files.request import DetectionLimits, Request
from aurocs._files.sql import is_blank, literal, literals, trimmed
from aurocs._files.summary_rows import without_summary_rows
from aurocs._inputs.sources import Field

_FIRST_ROWS = 2 * LIMITS["groups"]
_FIRST_NUMBERS = 10_000
_TOO_MANY_VALUES: dict[str, MessagePart] = {
    "label": "Are the label and the score swapped?",
    "grade": Message("Leave out ", Keyword("order"), " for a score that is a number."),
    "key": "Group by a column with fewer, not by an identifier.",
}


class Scan:
    """With `may_guess`, a long file whose first rows are all plain is taken to go on that way.

    That saves reading it twice. Any cell that proves the guess wrong is then fetched as a vast number, or with no code.
    """

    def __init__(
        self, rows: KeptRows, fields: Sequence[Field], request: Request, missing: MissingValues, may_guess: bool
    ) -> None:
        self.rows = rows
        self.assume = request.assume
        self._missing = missing
        self.rows = rows = self._without_summary_rows(fields)
        self.texts = {field: f"coalesce({self._text(field)}, '')" for field in fields if field.is_coded}
        number_fields = [field for field in fields if field.kind == "number"]

        self.spellings, self.row_count = self._count_spellings(_FIRST_ROWS)
        self._refuse_identifiers()
        self.is_long = self.row_count >= _FIRST_ROWS
        columns = NumberColumns(rows, request, missing)
        self.is_guess = (
            may_guess
            and self.is_long
            and len(number_fields) <= LIMITS["scores"]
            and not (missing.codes or self._may_have_empty_rows() or columns.unusual(number_fields, _FIRST_NUMBERS))
        )
        if self.is_long and not self.is_guess:
            self.spellings, self.row_count = self._count_spellings(None)
        unusual = [] if self.is_guess else columns.unusual(number_fields)
        rows.table.check()
        if self._may_have_empty_rows():
            self.rows = rows.filled
        self.readings = NumberColumns(self.rows, request, missing).readings(number_fields, unusual)

    def _text(self, field: Field) -> str:
        if field.kind == "date":
            return dates.DateColumn(self.rows, field.name, self._missing, self.assume).names()
        cell = self.rows.cell(field.name)
        if field.kind == "label" and not field.known:
            return unnamed_labels_text(cell, field.name, self._missing)
        return labelled_text(cell, field.name, field.known, self._missing)

    def _may_have_empty_rows(self) -> bool:
        """Only a row with no label can be empty, and only then is it worth reading the other columns."""
        return all(any(not text.strip() for text in spellings) for spellings in self.spellings.values())

    def _count_spellings(self, first_rows: int | None) -> tuple[dict[Field, Counter[str]], int]:
        """The rows of each text in each coded column, and all the rows."""
        cells = self.rows.stacked(list(self.texts.values()) or ["''"], first_rows)
        # Groups come in any order unless sorted, and messages and the choice among spellings must not vary.
        groups = self.rows.engine.rows(f"SELECT place, cell, count(*) FROM {cells} GROUP BY ALL ORDER BY ALL")
        counters: list[Counter[str]] = [Counter() for _ in range(len(self.texts) or 1)]
        for place, text, rows in groups:
            counters[place][text] = rows
        return dict(zip(self.texts, counters, strict=False)), counters[0].total()

    def _refuse_identifiers(self) -> None:
        """From the first rows, before a long wait for millions of distinct values."""
        for field, spellings in self.spellings.items():
            if len(spellings) > (limit := LIMITS["groups"]):
                raise InputError(
                    f"The column {field.name!r} of {self.rows.table.name} is over the limit of {limit:,} distinct "
                    "values. ",
                    _TOO_MANY_VALUES.get(field.kind, ""),
                )

    def _without_summary_rows(self, fields: Sequence[Field]) -> KeptRows:
        outcomes = [field for field in fields if field.kind in ("label", "number", "grade")]
        has_label = [f"NOT {is_blank(self._text(field))}" for field in outcomes if field.kind == "label"]
        places = set(self.rows.header.places_of(field.name for field in outcomes))
        return without_summary_rows(self.rows, places, " AND ".join(has_label) or "true", self.assume)

    def has_text(self, field: Field, text: str) -> str:
        """A condition on a coded column. Whole numbers are compared as they are stored, which is much quicker."""
        cell = self.rows.cell(field.name)
        is_whole = "INT" in (cell.number_type or "")
        if is_whole and field.kind != "date" and not cell.value_labels and text in self.spellings[field] and text:
            return f"{cell.sql} = {text}"
        return f"{self.texts[field]} = {literal(text)}"

    def identifier(self, field: Field) -> str:
        """Letter case is kept, since it tells some identifiers apart. But 7.0 is 7."""
        text = rf"regexp_replace({trimmed(self.rows.cell(field.name).text)}, '^(-?\d+)\.0+$', '\1')"
        words = sorted(self._missing.words("identifier") | self._missing.codes)
        return f"CASE WHEN lower({text}) NOT IN ({literals(words)}) THEN {text} END"

    def number(self, field: Field) -> str:
        reading = self.readings[field]
        number = reading.number(reading.source(self.rows.cell(field.name)))
        if reading.float_type is None or self.is_guessed(field):
            return number
        return f"coalesce({number}, 'nan'::{reading.float_type})"

    def is_guessed(self, field: Field) -> bool:
        """Whether it is a number whose text has been seen only in the first rows."""
        return self.is_guess and field in self.readings and self.readings[field].is_plain_text

    def sources(self, reading: NumberReading, fields: Sequence[Field]) -> list[str]:
        return [reading.source(self.rows.cell(field.name)) for field in fields]

    def percentages(self) -> set[Field]:
        return {field for field, reading in self.readings.items() if reading.style and reading.style.is_percentage}

    def detection_limits(self) -> Iterator[DetectionLimits]:
        """Of each score that has some."""
        for reading, fields in grouped(self.readings):
            if reading.style is None or not reading.style.has_limits:
                continue
            number = reading.style.number("cell")
            limits = [
                f"max({number}) FILTER (cell[1] IN ('<', '≤'))",
                f"min({number}) FILTER (cell[1] IN ('>', '≥'))",
            ]
            found = self.rows.summarise(
                self.sources(reading, fields), limits, lambda cell: numbers.tidied(cell, self._missing.in_numbers)
            )
            for field, (floor, ceiling) in zip(fields, found, strict=True):
                yield DetectionLimits(field.name, floor, ceiling)
