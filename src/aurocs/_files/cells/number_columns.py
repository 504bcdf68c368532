"""How to read each column of numbers. A column is read in one style, and what fits none is refused.

Each question is asked of all the columns at once, since a file may have thousands.
"""

import re
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeVar

from aurocs._base.errors import InputError, warn
from aurocs._base.messages import Keyword, Message, MessagePart, Option
from aurocs._files.cells import numbers
from aurocs._files.cells.missing import MissingValues
from aurocs._files.cells.numbers import NumberStyle
from aurocs._files.file_table import Cell, Found, KeptRows
from aurocs._files.request import Request
from aurocs._files.sql import literal
from aurocs._inputs.sources import Field, fold

Key = TypeVar("Key", bound=Hashable)

_VECTOR = re.compile(r"\s*([\[{]|\(.*,|(dense|sparse)vector|array\(|tensor\(|c\()", re.IGNORECASE)
_DATE_OR_DURATION = re.compile(r"\s*(\d{1,4}([-/.])\d\d?\2\d{1,4}\b|\d+:\d\d|-?[\d.]+ days?\b|P\d+D)")
_TIME_AS_NUMBER = "Convert the column to plain numbers in the unit that you mean, such as days since the start."
_LIMIT = re.compile(r"\s*[<>≤≥]=?\s*[-+]?[\d.,]")


class NumberReading(NamedTuple):
    """How a column's cells become numbers. Columns that share one can be fetched together."""

    stored_as: str | None  # its SQL type, if the file stores numbers
    style: NumberStyle | None  # None for text that a plain cast reads
    missing_words: frozenset[str]
    missing_numbers: frozenset[float]

    def source(self, cell: Cell) -> str:
        """What `number` is to be given."""
        return cell.sql if self.style is None else numbers.in_any_style(cell)

    @property
    def is_plain_text(self) -> bool:
        return self.stored_as is None and self.style is None

    @property
    def float_type(self) -> str | None:
        """The SQL type of its numbers, unless they are whole numbers or booleans."""
        sql_type = self.stored_as or (self.style.sql_type if self.style else "DOUBLE")
        return sql_type if sql_type in ("FLOAT", "DOUBLE") else None

    def number(self, source: str) -> str:
        """A missing cell is NULL or NaN."""
        if self.stored_as is not None:
            number = source
        elif self.style is not None:
            number = self.style.number(numbers.tidied(source, self.missing_words))
        else:
            number = numbers.plain(source)
        if not self.missing_numbers or self.stored_as == "BOOLEAN":
            return number
        return f"CASE WHEN {number} NOT IN ({', '.join(map(self.constant, self.missing_numbers))}) THEN {number} END"

    def constant(self, number: float) -> str:
        """In SQL, such that it equals a cell that was written with the same digits."""
        if isinstance(number, int):
            return str(number)
        return f"{literal(number)}::{'FLOAT' if self.stored_as == 'FLOAT' else 'DOUBLE'}"


class CellCounts(NamedTuple):
    numbers: int
    others: int  # that are not missing
    padded: int = 0  # of the numbers, those such as 001

    @property
    def are_numbers(self) -> bool:
        return self.numbers > 0 and self.others == 0

    @property
    def are_text(self) -> bool:
        return self.others > 0 and self.others >= self.numbers


class _Signs(NamedTuple):
    """What a cell may show of its column's style: as conditions in SQL, or as whether any cell does."""

    not_point: object
    not_comma: object
    no_number: object
    number: object
    point: object
    comma: object
    percentage: object
    no_percentage: object
    limit: object


def _signs(text: str, with_limits: bool) -> _Signs:
    bare = numbers.bare(text, with_limits)
    fits_point, fits_comma = numbers.fits(bare, "."), numbers.fits(bare, ",")
    return _Signs(
        not_point=f"NOT {fits_point}",
        not_comma=f"NOT {fits_comma}",
        no_number=f"NOT {fits_point} AND NOT {fits_comma}",
        number=f"{fits_point} OR {fits_comma}",
        point=f"contains({text}, '.')",
        comma=f"contains({text}, ',')",
        percentage=f"suffix({text}, '%')",
        no_percentage=f"NOT suffix({text}, '%') AND regexp_matches({text}, '^[^e]*[1-9]|true')",
        limit=numbers.is_limit(text),
    )


class _Losses(NamedTuple):
    """What a float would lose of a cell, and which whole-number types cannot hold it."""

    range: object
    digits: object
    not_signed: object
    not_unsigned: object


def _losses(digits: str) -> _Losses:
    number = numbers.plain(digits)
    is_whole = rf"regexp_full_match({digits}, '[+-]?\d+')"
    changes = f"TRY_CAST({digits} AS HUGEINT) != TRY_CAST({number} AS HUGEINT)"
    return _Losses(
        range=f"CASE WHEN isinf({number}) OR {number} = 0 THEN regexp_matches({digits}, '^[^e]*[1-9]') END",
        digits=f"CASE WHEN abs({number}) >= {numbers.EXACT_WHOLE_NUMBERS} THEN {is_whole} AND {changes} END",
        not_signed=f"CASE WHEN {is_whole} THEN TRY_CAST({digits} AS BIGINT) IS NULL ELSE NOT {is_whole} END",
        not_unsigned=f"CASE WHEN {is_whole} THEN TRY_CAST({digits} AS UBIGINT) IS NULL ELSE NOT {is_whole} END",
    )


def grouped(keys: Mapping[Field, Key]) -> Iterator[tuple[Key, list[Field]]]:
    groups: dict[Key, list[Field]] = {}
    for field, key in keys.items():
        groups.setdefault(key, []).append(field)
    return iter(groups.items())


class NumberColumns:
    def __init__(self, rows: KeptRows, request: Request, missing: MissingValues) -> None:
        self._rows = rows
        self._request = request
        self._missing = missing

    def count_cells(self, names: Sequence[str]) -> dict[str, CellCounts]:
        found = {name: CellCounts(1, 0) for name in names if self._rows.cell(name).number_type is not None}
        texts = [name for name in names if name not in found]

        fits = _signs(self._tidied("cell"), self._request.detection_limits).number
        is_padded = rf"cell[1] = '0' AND cell[2] != '.' AND regexp_full_match({self._tidied('cell')}, '\d\d+')"
        # A plain number is 0, a padded one 1, another number 2, another value 3 and a missing one NULL.
        kind = (
            f"CASE WHEN {is_padded} THEN 1 WHEN {numbers.is_plain('cell', 'number')} THEN 0 "
            f"ELSE 3 - ({fits})::INTEGER END"
        )
        cells = [self._rows.cell(name).text for name in texts]
        counts = self._rows.summarise(cells, [f"count_if(cell = {each})" for each in range(4)], lambda _: kind)
        for name, of_each_kind in zip(texts, counts, strict=True):
            plain, padded, unusual, others = (count or 0 for count in of_each_kind)
            found[name] = CellCounts(plain + padded + unusual, others, padded)
            if not (padded or unusual or others):
                self._rows.plain_columns.add(name)
        return found

    def unusual(self, fields: Sequence[Field], first_rows: int | None = None) -> list[Field]:
        """Those that a plain cast might misread."""
        texts = [field for field in fields if self._rows.cell(field.name).number_type is None]
        local = [field for field in texts if self._may_be_local(self._rows.cell(field.name))]
        settled = self._rows.plain_columns.union(field.name for field in local)
        rest = [field for field in texts if field.name not in settled]
        test = f"bool_or({numbers.is_unusual('cell', 'number', self._missing.in_numbers)})"
        found = self._rows.summarise([self._rows.cell(field.name).text for field in rest], [test], str, first_rows)
        return local + [field for field, (is_unusual,) in zip(rest, found, strict=True) if is_unusual]

    def _may_be_local(self, cell: Cell) -> bool:
        return self._request.decimal == "," or (cell.may_group_by_points and self._request.decimal is None)

    def readings(self, fields: Sequence[Field], unusual: Sequence[Field]) -> dict[Field, NumberReading]:
        for field in fields:
            if field.is_score and self._rows.cell(field.name).is_duration:  # which ranks alike in any unit
                warn(f"The score {field.name!r} holds times or durations, so its thresholds are in seconds.")
            else:
                require_no_times(self._rows, field.name)
        styles = self._exact(self._styles(unusual))
        found = {}
        for field in fields:
            cell = self._rows.cell(field.name)
            labelled = {
                float(code) for code, label in cell.value_labels.items() if self._is_labelled_missing(cell, label)
            }
            codes = self._missing.numbers | labelled
            found[field] = NumberReading(cell.number_type, styles.get(field), self._missing.in_numbers, codes)
        return found

    def _is_labelled_missing(self, cell: Cell, label: str) -> bool:
        return cell.number_type is not None and fold(label) in self._missing.codes

    def _tidied(self, cell: str) -> str:
        return numbers.tidied(cell, self._missing.in_numbers)

    def _source(self, field: Field) -> str:
        return numbers.in_any_style(self._rows.cell(field.name))

    def _any(
        self, fields: list[Field], tests: Sequence[object], prepared: Callable[[str], str]
    ) -> Iterator[tuple[Field, tuple[object, ...]]]:
        aggregates = [f"bool_or({test})" for test in tests]
        return zip(fields, self._rows.summarise(list(map(self._source, fields)), aggregates, prepared), strict=True)

    def _styles(self, fields: Sequence[Field]) -> dict[Field, NumberStyle]:
        styles = {}
        for with_limits, alike in grouped(
            {field: field.is_score and self._request.detection_limits for field in fields}
        ):
            for field, answers in self._any(alike, _signs("cell", with_limits), self._tidied):
                styles[field] = self._style(field, _Signs(*answers), with_limits)
        return styles

    def _style(self, field: Field, has: _Signs, with_limits: bool) -> NumberStyle:
        def refusal(sign: str, fault: Callable[[Found], MessagePart] | MessagePart) -> InputError:
            test = getattr(_signs(self._tidied(self._source(field)), with_limits), sign)
            return self._rows.refusal(field.name, test, fault)

        if has.no_number:
            raise refusal("no_number", lambda found: _not_a_number(found, field, bool(has.number)))
        decimal = self._request.decimal
        may_group = has.comma or (has.point and self._rows.cell(field.name).may_group_by_points)
        if decimal is None and may_group and not (has.not_point or has.not_comma):
            mark = "," if has.comma else "."
            fault = f"is ambiguous, since {mark!r} may mark decimals or thousands. Name the decimal mark with "
            raise refusal("comma" if has.comma else "point", Message(fault, Keyword("decimal"), "."))
        mark = decimal or ("," if has.not_point and not has.not_comma else ".")
        misfit = "not_point" if mark == "." else "not_comma"
        if getattr(has, misfit):
            fault = f"does not have the decimal mark {mark!r}"
            if decimal is None:
                fault += " that other cells have"
            raise refusal(misfit, f"{fault}. Use one decimal mark in the whole column.")
        if has.percentage and has.no_percentage:
            raise refusal("no_percentage", "has no % sign, but other cells have. Write all as percentages, or none.")
        return NumberStyle(mark, bool(has.percentage), bool(has.limit))

    def _exact(self, styles: dict[Field, NumberStyle]) -> dict[Field, NumberStyle]:
        """With a type that loses no digit of a whole number."""
        exact = dict(styles)
        for style, alike in grouped({field: style for field, style in styles.items() if not style.is_percentage}):

            def digits(cell: str, style: NumberStyle = style) -> str:
                return style.digits(self._tidied(cell))

            for field, answers in self._any(alike, _losses("cell"), digits):
                loses = _Losses(*answers)
                if loses.range:
                    fault = "is outside the range of a 64-bit float. Rescale the column, or take logarithms."
                    raise self._rows.refusal(field.name, str(_losses(digits(self._source(field))).range), fault)
                if loses.digits and (style.has_limits or (loses.not_signed and loses.not_unsigned)):
                    fault = "would be rounded, as no 64-bit type holds the whole column. Rescale the column."
                    raise self._rows.refusal(field.name, str(_losses(digits(self._source(field))).digits), fault)
                if loses.digits:
                    exact[field] = style._replace(sql_type="UBIGINT" if loses.not_signed else "BIGINT")
        return exact


def require_no_times(rows: KeptRows, name: str) -> None:
    """The number behind a date or a duration is in a unit, and from an origin, that the user never chose."""
    if held := rows.cell(name).time_type:
        raise InputError(f"The column {name!r} of {rows.table.name} holds {held}, not numbers. {_TIME_AS_NUMBER}")


def _not_a_number(found: Found, field: Field, column_has_numbers: bool) -> MessagePart:
    if _DATE_OR_DURATION.match(found.text) and not column_has_numbers:
        return f"is not a number but a date, a time or a duration. {_TIME_AS_NUMBER}"
    if _LIMIT.match(found.text) and field.is_score:
        return Message("is not a number. If it is a detection limit, turn on ", Option("detection_limits"), ".")
    if found.row == 0 and column_has_numbers and not re.search(r"^\W*\d", found.text):
        return Message(
            "is not a number. If this row is a second header row, as of units or the wording of questions, delete it. "
            "If the cell is missing, name its text with ",
            Keyword("missing_values"),
            ".",
        )
    if _VECTOR.match(found.text):
        return Message(
            "is not a number but a vector. Save its element for the positive class as a column of its own. Many "
            "classes need ",
            Keyword("task", "multiclass"),
            ".",
        )
    if fold(found.text) == fold(field.name):
        return "is not a number. If this row repeats the header, delete it, or give the files that were joined."
    advice = Message(
        "is not a number. Correct it, or if it is missing, leave the cell empty or name its text with ",
        Keyword("missing_values"),
        ".",
    )
    return Message(advice, " Text grades need ", Keyword("order"), ".") if field.is_score else advice
