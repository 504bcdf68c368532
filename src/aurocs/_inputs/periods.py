"""Group keys that are dates: in calendar order, and as months, quarters or years."""

from collections.abc import Sequence
from datetime import date, datetime
from typing import Any, Literal, TypeAlias, get_args

import numpy as np

from aurocs._base.checks import one_of
from aurocs._base.errors import InputError
from aurocs._base.messages import Keyword
from aurocs._base.text import exact
from aurocs._inputs import dates
from aurocs._inputs.column import Column, factorize, from_codes
from aurocs._inputs.dates import Conventions, NotADate, Span, Unreadable
from aurocs._inputs.gaps import find_gaps

Period: TypeAlias = Literal["month", "quarter", "year"]


def check_period(period: Period, has_keys: bool) -> None:
    one_of("period", period, get_args(Period))
    if not has_keys:
        raise InputError(Keyword("period"), " groups a column of dates. Name that column with ", Keyword("by"), ".")


def calendar_places(key: Column, values: Sequence[Any]) -> list[int] | None:
    """Each value's place in time, if all are dates or periods as text. In a file, spellings of one day share one."""
    if not all(isinstance(value, str) for value in values):
        return None
    if all(value.lower().rstrip(".") in dates.MONTHS for value in values):
        return _ranks([(dates.MONTHS[value.lower().rstrip(".")], value) for value in values])
    if not all(dates.unit_of(dates.without_time(value.strip())[0]) for value in values):
        return None
    days, times = zip(*(dates.without_time(value.strip()) for value in values), strict=True)
    apart = [value if key.assume is None or time else "" for value, time in zip(values, times, strict=True)]
    conventions = Conventions(key.assume)
    try:
        found = dates.readings(list(dict.fromkeys(days)), conventions)
        orders = [_ranks(list(zip(map(each.get, days), times, apart, strict=True))) for each in found.values()]
        if any(order != orders[0] for order in orders):
            if len({day.rstrip("0123456789") for day in days}) == 1:  # names such as "set 12" and "set 45"
                return None
            raise dates.ambiguity(found, conventions)
    except NotADate:
        return None
    except Unreadable as error:
        raise _refusal(key, error) from None
    return orders[0]


def _ranks(items: list[Any]) -> list[int]:
    rank_of = {item: rank for rank, item in enumerate(sorted(set(items)))}
    return [rank_of[item] for item in items]


def _refusal(key: Column, error: Unreadable) -> InputError:
    return InputError("In ", key.subject, f", {error.text[:80]!r} ", error.fault)


def group_dates(keys: list[Column], period: Period) -> list[bool]:
    """Put each key that holds dates into periods, in place, and say which did."""
    find_gaps(keys, "omit")  # which only marks them, so that a NaN is not read as a date
    dated = [len(keys) == 1 or _holds_dates(key) for key in keys]
    if not any(dated):
        raise InputError(Keyword("period"), " groups a column of dates, and ", Keyword("by"), " names none. Name one.")
    for key, has_dates in zip(keys, dated, strict=True):
        if has_dates and key.present().size:
            _put_into_periods(key, period)
    return dated


def _holds_dates(key: Column) -> bool:
    if not key.present().size:
        return True  # the lack of values is the graver fault
    return key.levels is not None and any(
        dates.unit_of(_text(level)) if isinstance(level, str) else _stored_days(level) for level in key.distinct()
    )


def _text(value: object) -> str:
    return dates.without_time(exact(value).strip())[0]


def _stored_days(value: Any) -> tuple[date, date] | None:
    """The first and the last day of a value whose type is for dates."""
    if isinstance(value, np.datetime64):
        value = value.astype("datetime64[D]").item()
    if isinstance(value, date):
        day = value.date() if isinstance(value, datetime) else value
        return day, day
    if hasattr(value, "start_time"):  # a pandas period, whose year may be a fiscal one
        return value.start_time.date(), value.end_time.date()
    return None


def _put_into_periods(key: Column, period: Period) -> None:
    used, codes = factorize(key.present())
    values = used.tolist() if key.levels is None else [key.levels[code] for code in used.tolist()]
    stored = [_stored_days(value) for value in values]
    texts = dict.fromkeys(_text(value) for value, days in zip(values, stored, strict=True) if days is None)
    try:
        spans = dates.read_dates(list(texts), Conventions(key.assume, has_digits=True))
    except Unreadable as error:
        raise _refusal(key, error) from None
    names: list[str | int] = []
    for value, days in zip(values, stored, strict=True):
        first, last = days or (spans[_text(value)].first, spans[_text(value)].last)
        if Span(first, period).name != Span(last, period).name:
            raise InputError(
                "In ",
                key.subject,
                f", {exact(value)!r} does not lie within one {period}. Name a longer ",
                Keyword("period"),
                ", or none.",
            )
        names.append(first.year if period == "year" else Span(first, period).name)
    code_of = {name: code for code, name in enumerate(dict.fromkeys(names))}
    every_row = np.zeros(key.values.size, np.int64)
    every_row[slice(None) if key.missing is None else ~key.missing] = np.array([*map(code_of.get, names)])[codes]
    grouped = from_codes(every_row, list(code_of))
    key.values, key.levels, key.ordered = grouped.values, grouped.levels, False
