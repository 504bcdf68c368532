"""Which rows `where` keeps. Values match as they do among groups, and a near miss is never passed over in silence."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from datetime import datetime
from typing import TypeAlias

from aurocs._base.errors import InputError, warn
from aurocs._base.messages import ADVICE, Keyword, Message
from aurocs._base.text import listing, plural, printable, suggestion
from aurocs._files.assumptions import two_readings
from aurocs._files.cells import dates
from aurocs._files.cells.levels import key_of, likeness_of, meaning
from aurocs._files.cells.missing import MissingValues
from aurocs._files.cells.number_columns import NumberColumns
from aurocs._files.cells.value_labels import labelled_text
from aurocs._files.file_table import KeptRows
from aurocs._files.header import Header
from aurocs._files.request import Request, Where
from aurocs._files.sql import literal, literals
from aurocs._inputs.dates import Conventions, Span, Unreadable, read_dates, unit_of, without_time
from aurocs._inputs.sources import Condition, Field

_WHERE = Keyword("where")
_ISO_DATE = re.compile(r"\d{4}-(Q[1-4]|\d\d(-\d\d(?P<time>[ T]\d\d:\d\d(:\d\d(\.\d+)?)?)?)?)")
_NUMBER = re.compile(r"[+-]?((\d+\.?\d*|\.\d+)(e[+-]?\d+)?|(\d+\.?\d*|\.\d+)%|inf)", re.IGNORECASE)
_MAY_BE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}\.\d{3}")
_DAY_AND_TIME = re.compile(r"\s*(\d{4}-\d\d-\d\d)[ T]\d.*")
_Matcher: TypeAlias = Callable[[Collection[str], Sequence[Hashable]], list[str]]  # the texts that stand for the values


def conditions_in(header: Header, where: Sequence[Where]) -> list[Condition]:
    """The reading of each condition that these columns allow, under the column's own name."""
    found = []
    for readings in where:
        condition = next((each for each in readings if header.places(each.column)), None)
        if condition is None:
            raise header.lacking(min((each.column for each in readings), key=len).strip())
        found.append(condition._replace(column=header.names[header.places(condition.column)[0]].strip()))
    return found


class Filters:
    """The conditions, and what they have met in all the files so far."""

    def __init__(self, conditions: Sequence[Condition], request: Request, missing: MissingValues) -> None:
        self._request = request
        self._missing = missing
        self._wanted: dict[str, list[Hashable]] = {}
        self._unwanted: dict[str, list[Hashable]] = {}
        self._comparisons = []
        for condition in conditions:
            if condition.operator == "=":
                self._wanted.setdefault(condition.column, []).append(condition.value)
            elif condition.operator == "!=" and not _ISO_DATE.fullmatch(str(condition.value).strip()):
                self._unwanted.setdefault(condition.column, []).append(condition.value)
            else:
                self._comparisons.append(condition)
        self._found: dict[str, Counter[str]] = {name: Counter() for name in self._wanted | self._unwanted}
        self._other_spellings: dict[tuple[str, str], set[str]] = {}  # of each date that is wanted in a column
        self._not_compared: Counter[str] = Counter()
        self._keeps: _Matcher = _matches
        self._leaves_out: _Matcher = _matches if "lookalikes-differ" in request.assume else _alike
        if "lookalikes-same" in request.assume:
            self._keeps = self._leaves_out = _near

    @property
    def matched_columns(self) -> list[str]:
        return list(self._found)

    def apply(self, rows: KeptRows) -> KeptRows:
        filled = rows.filled
        for name in self._found:
            wanted, unwanted = self._wanted.get(name, []), self._unwanted.get(name, [])
            text = labelled_text(rows.cell(name), name, wanted + unwanted, self._missing)
            found = filled.spellings(text)
            self._found[name] += found
            if wanted:
                rows = rows.where(_is_among(text, self._keeps(found, wanted) + self._same_dates(name, found)))
            if unwanted:
                rows = rows.where(f"NOT {_is_among(text, self._leaves_out(found, unwanted))}")
        matched = rows
        for name in dict.fromkeys(condition.column for condition in self._comparisons):
            test = " AND ".join(self._compared(matched, each) for each in self._comparisons if each.column == name)
            self._not_compared[name] += matched.filled.count(f"({test}) IS NULL")
            rows = rows.where(test)
        return rows

    def _same_dates(self, name: str, found: Iterable[str]) -> list[str]:
        """The texts that are a wanted date or period in another style."""
        wanted = [value for value in map(str, self._wanted[name]) if unit_of(value)]
        days = {text: without_time(text.strip()) for text in found} if wanted else {}
        texts = list(dict.fromkeys(day for day, _ in days.values() if unit_of(day)))
        conventions = Conventions(self._request.assume)
        try:
            spans = read_dates(list(dict.fromkeys(texts + wanted)), conventions)
        except Unreadable:  # then a value matches as it is written
            return []
        same = []
        for value in wanted:
            own = [text for text, (day, time) in days.items() if not time and spans.get(day) == spans[value]]
            self._other_spellings.setdefault((name, value), set()).update(own)
            same += own
        return same

    def _compared_with_date(self, rows: KeptRows, condition: Condition, value: str) -> str:
        """A day stands for all its hours, and a period for all its days."""
        column = dates.DateColumn(rows, condition.column, self._missing, self._request.assume)
        if (written := _ISO_DATE.fullmatch(value)) and written["time"]:
            return f"{column.moments()} {condition.operator} TIMESTAMP {literal(_moment(value, condition))}"
        span, day = self._span(value, condition), column.first_days()
        first, last = f"DATE '{span.first}'", f"DATE '{span.last}'"
        if condition.operator == "!=":
            return f"{day} NOT BETWEEN {first} AND {last}"
        return f"{day} {condition.operator} {first if condition.operator in ('<', '>=') else last}"

    def _span(self, value: str, condition: Condition) -> Span:
        if not unit_of(value):
            raise _not_comparable(condition)
        try:
            return read_dates([value], Conventions(self._request.assume))[value]
        except Unreadable as error:
            raise InputError("In ", _WHERE, f", {value!r} ", error.fault) from None

    def _compared(self, rows: KeptRows, condition: Condition) -> str:
        name, operator = condition.column, condition.operator
        value = str(condition.value).strip()
        if _ISO_DATE.fullmatch(value) or unit_of(value):
            return self._compared_with_date(rows, condition, value)
        if self._request.decimal == ",":
            value = value if "." in value and "," not in value else value.replace(".", "").replace(",", ".")
        if not _NUMBER.fullmatch(value) or dates.has_dates(rows, name, self._missing):
            raise _not_comparable(condition)
        columns = NumberColumns(rows, self._request, self._missing)
        fields = [Field(name, "number")]
        (reading,) = columns.readings(fields, columns.unusual(fields)).values()
        number = reading.number(reading.source(rows.cell(name)))
        if reading.float_type is not None:  # DuckDB puts NaN above all numbers
            number = f"nullif({number}, 'nan')"
        if reading.style is not None and reading.style.is_percentage and not value.endswith("%") and float(value) > 1:
            raise InputError(f"The column {name!r} holds percentages. In ", _WHERE, f", write {value}% or a fraction.")
        has_decimal_commas = reading.style is not None and reading.style.decimal_mark == ","
        if has_decimal_commas and _MAY_BE_THOUSANDS.fullmatch(str(condition.value).strip()):
            raise InputError(
                _WHERE,
                f" compares the column {name!r}, which has decimal commas, with {value}, which is ambiguous. "
                f"Write {value.replace('.', '')} or {value}0.",
            )
        bound = int(value) if re.fullmatch(r"[+-]?\d{1,38}", value) else float(value.replace("%", "e-2"))
        return f"{number} {operator} {reading.constant(bound)}"

    def report(self) -> None:
        """Once all the files have been filtered."""
        for name, wanted in self._wanted.items():
            spelled = [each for value in wanted for each in self._other_spellings.get((name, str(value))) or [value]]
            _check_wanted(name, self._found[name], spelled)
            self._refuse_lookalikes(name, list(dict.fromkeys([*wanted, *spelled])), self._keeps)
        for name, unwanted in self._unwanted.items():
            self._refuse_lookalikes(name, unwanted, self._leaves_out)
            _check_unwanted(name, self._found[name], unwanted, self._leaves_out, self._missing)
        for name, rows in self._not_compared.items():
            if rows:
                lacking = f"{plural(rows, 'row')} with a missing {printable(name)!r}"
                warn(_WHERE, f" leaves out {lacking}, which cannot be compared.")

    def _refuse_lookalikes(self, name: str, values: Sequence[Hashable], matcher: _Matcher) -> None:
        """A value may be written in other digits, such as 0.5 for 0.50, so long as the column has only those."""
        if "lookalikes-same" in self._request.assume or "lookalikes-differ" in self._request.assume:
            return
        found = self._found[name]
        matched = matcher(found, values)
        is_mixed = len(set(map(key_of, matched))) > len(set(map(meaning, matched)))
        settled = set(_matches(found, values) if is_mixed else matched)
        if near := [text for text in _near(found, values) if text not in settled]:
            fact = Message(_WHERE, f" names {listing(values)}, and the column {name!r} has {listing(near)}.")
            raise two_readings(fact, "lookalikes-same", "lookalikes-differ")


def _moment(value: str, condition: Condition) -> datetime:
    try:
        return datetime.fromisoformat(value)
    except ValueError:
        raise _not_comparable(condition) from None


def _not_comparable(condition: Condition) -> InputError:
    return InputError(
        _WHERE,
        f" compares the column {condition.column!r} with {condition.value!r}. Compare numbers with a number such as "
        "0.5, and dates with a date such as 2024-03-31.",
    )


def _is_among(text: str, matches: list[str]) -> str:
    return f"coalesce({text}, '') IN ({literals(matches)})" if matches else "false"


def _matches(texts: Iterable[str], values: Sequence[Hashable]) -> list[str]:
    keys = set(map(key_of, values))
    return [text for text in texts if key_of(text) in keys]


def _alike(texts: Iterable[str], values: Sequence[Hashable]) -> list[str]:
    """Also the same number in other digits."""
    meanings = set(map(meaning, values))
    return [text for text in texts if meaning(text) in meanings]


def _check_wanted(name: str, found: Counter[str], wanted: Sequence[Hashable]) -> None:
    """A value that no row has is far more often a slip than a wish for no rows."""
    held = set(map(key_of, found))
    for value in wanted:
        if key_of(value) not in held:
            raise InputError(_not_held(name, value, found))
    kept = set(_matches(found, wanted))
    left_out = [text for text in found if text not in kept]
    if blank := sum(found[text] for text in left_out if not text.strip()):
        warn(
            _WHERE,
            f" leaves out {plural(blank, 'row')} with nothing in {printable(name)!r}.",
            ADVICE,
            " If cells are merged, fill them in.",
        )


def _check_unwanted(
    name: str, found: Counter[str], unwanted: Sequence[Hashable], matcher: _Matcher, missing: MissingValues
) -> None:
    for value in unwanted:
        if not matcher(found, [value]):
            warn(_not_held(name, value, found), " So ", _WHERE, " leaves out no row for it.")
    left_out = set(matcher(found, unwanted))
    kept = [text for text in found if text not in left_out]
    if blank := sum(found[text] for text in kept if not text.strip()):
        warn(
            _WHERE,
            f" keeps {plural(blank, 'row')} with nothing in {printable(name)!r}.",
            ADVICE,
            " To leave them out, add ",
            Keyword("where", f"{name}!="),
            ".",
        )
    if absent := sorted(text for text in missing.among(kept, "key") if text.strip()):
        rows = plural(sum(found[text] for text in absent), "row")
        warn(
            _WHERE,
            f" keeps {rows} with {listing(absent)} in {printable(name)!r}.",
            ADVICE,
            " To leave them out, name that value too.",
        )


def _near(texts: Collection[str], values: Sequence[Hashable]) -> list[str]:
    likenesses = set(map(likeness_of, values))
    near = [text for text in texts if likeness_of(text) in likenesses or _day_of(text) in likenesses]
    return sorted({*_alike(texts, values), *near})


def _day_of(text: str) -> str | None:
    moment = _DAY_AND_TIME.fullmatch(text)
    return moment[1] if moment else None


def _not_held(name: str, value: object, found: Counter[str]) -> str:
    shown = sorted(text for text in found if text.strip())
    return f"No row has {value!r} in the column {name!r}.{suggestion(value, shown[:1000])} It holds {listing(shown)}."
