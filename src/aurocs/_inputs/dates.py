"""Dates and periods that are written as text. A column is read as a whole, since one cell can settle the others.

dateutil and pandas guess at each cell alone, so that 03/04/2024 and 13/04/2024 land in different months.
"""

import re
from calendar import monthrange
from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import date, timedelta
from functools import cache
from typing import Literal, NamedTuple, TypeAlias

from aurocs._base.messages import Keyword, Message, MessagePart, joined

Unit: TypeAlias = Literal["day", "week", "month", "quarter", "half-year", "year"]

# What may follow a day, for Python and for SQL. A time is taken as the clock showed it, whatever zone follows.
TIME = r",?[ T:]+(\d\d?:\d\d(?::\d\d(?:\.\d+)?)?)\s*([AaPp][Mm])?\s*(?:Z|UTC|[+-]\d\d(?::?\d\d)?)?$"
# A spreadsheet's day 0, by the year in which its count starts.
SERIAL_ORIGINS = {1900: date(1899, 12, 30), 1904: date(1904, 1, 1)}
# From 1982 to 2064. A smaller count may as well be of SAS's, Stata's or R's days.
_LIKELY_SERIALS = range(30_000, 60_000)
_YEARS_OF_PERIODS = range(1800, 2200)  # 4711-01 is a code
_MONTHS_IN: Mapping[Unit, int] = {"month": 1, "quarter": 3, "half-year": 6, "year": 12}

# In English, German, French, Spanish, Italian, Dutch and Portuguese, since a spreadsheet writes them in its own.
_MONTH_NAMES = (
    "january januar jänner janvier enero gennaio januari janeiro",
    "february februar février febrero febbraio februari fevereiro",
    "march märz mrz mars marzo maart mrt março",
    "april avril abril aprile",
    "may mai mayo maggio mei maio",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august août agosto augustus",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember décembre diciembre dicembre dezembro",
)
MONTHS = {
    spelling: month
    for month, names in enumerate(_MONTH_NAMES, 1)
    for name in names.split()
    for spelling in (name, name[:3], name[:4])
    if spelling != "jui"
}

_PARTS = {
    "Y": r"(?P<year>\d{4})",
    "y": r"(?P<year>\d{4}|\d\d)",
    "m": r"(?P<month>\d\d?)",
    "b": r"(?P<month>[^\W\d_]{3,10})\.?",
    "d": r"(?P<day>\d\d?)(?:st|nd|rd|th)?",
    "q": r"(?P<quarter>[1-4])",
    "h": r"(?P<half>[12])",
    "w": r"(?P<week>\d\d?)",
    "_": r"[-/ ]?",
}


@cache
def _pattern(style: str) -> re.Pattern[str]:
    return re.compile(re.sub(r"%(.)", lambda part: _PARTS[part[1]], style))


_CERTAIN = (
    r"%Y[-/.]%m[-/.]%d", r"%Y%_%b%_%d", r"%d\.?%_%b,?%_%y", r"%b[-/ ]%d,?[-/ ]%y",
    r"%Y(?:[-/]|%_m)%m", r"%m[-/m]%Y", r"%Y%_%b", r"%b,?%_'?%y",
    r"%y%_q%q", r"q%q[-/ ']%y", r"%q ?q%_%y", r"%Y%_h%h", r"h%h[-/ ]%Y", r"%Y%_w%w",
)  # fmt: skip
# Those that could as well be numbers.
_DIGITS = (r"(?P<year>(?:19|20)\d\d)(?:(?P<month>\d\d)(?P<day>\d\d)?)?", r"(?P<month>\d\d)\.%Y")
_POINTS = r"%d\.%m\.%Y", r"(?=.{8}$)%d\.%m\.%y"  # which put the day first; 1.2.10 is a version
_ORDERS: dict[str, tuple[str, ...]] = {
    "day-first": (r"%d[-/]%m[-/]%y", *_POINTS),
    "month-first": (r"%m[-/]%d[-/]%y", *_POINTS),
    "year-first": (r"(?=.{8}$)%y[-/]%m[-/]%d", *_POINTS),
}
_ASSUMED_ORDERS = _ORDERS | {
    "month-first": (r"%m[-/.]%d[-/.]%y",),
    "year-first": (r"%y[-/.]%m[-/.]%d",),
}
# The first year of the hundred that two digits stand for. Unless one is assumed, 40 to 69 are thus in doubt.
_CENTURIES = {"1900s": 1940, "2000s": 1970}
_ASSUMED_CENTURIES = {"1900s": 1900, "2000s": 2000}


class Span(NamedTuple):
    """A day, or a longer period."""

    first: date
    unit: Unit = "day"

    @property
    def last(self) -> date:
        if self.unit not in _MONTHS_IN:
            return self.first + timedelta(6 if self.unit == "week" else 0)
        month = self.first.month + _MONTHS_IN[self.unit] - 1
        return date(self.first.year, month, monthrange(self.first.year, month)[1])

    @property
    def name(self) -> str:
        """One that sorts in calendar order, and reads back as itself."""
        year, month = f"{self.first.year:04}", self.first.month
        match self.unit:
            case "day":
                return self.first.isoformat()
            case "week":
                return "{:04}-W{:02}".format(*self.first.isocalendar()[:2])
            case "month":
                return f"{year}-{month:02}"
            case "quarter":
                return f"{year}-Q{(month + 2) // 3}"
            case "half-year":
                return f"{year}-H{(month + 5) // 6}"
            case "year":
                return year


Reading: TypeAlias = Mapping[str, Span]


class Unreadable(Exception):
    """The cell that stops a column from being read. `fault` goes on from that cell's text."""

    def __init__(self, text: str, fault: MessagePart) -> None:
        self.text = text
        self.fault = fault


class NotADate(Unreadable):
    pass


class Conventions(NamedTuple):
    """What is known of a column's dates beside their text."""

    assume: Collection[str] | None = None  # None where there is no such option, as for a dataframe
    serials_from: int | None = None  # in a workbook, a key of `SERIAL_ORIGINS`
    has_digits: bool = False  # whether it must hold dates, so that 202403 is one

    def assumes(self, name: str) -> bool:
        return name in (self.assume or ())

    def assumed(self, names: Iterable[str]) -> str | None:
        return next(filter(self.assumes, names), None)


def without_time(text: str) -> tuple[str, float]:
    """The text of the day, and the seconds since its start."""
    time = re.search(TIME, text)
    if time is None:
        return text, 0
    hours, minutes, seconds = map(float, [*time[1].split(":"), "0"][:3])
    if time[2]:
        hours = hours % 12 + (12 if time[2].lower() == "pm" else 0)
    return text[: time.start()], 3600 * hours + 60 * minutes + seconds


def unit_of(text: str) -> Unit | None:
    """If it can only be a date or a period, whichever one that is."""
    spans = (_span(text, [*_CERTAIN, *styles], 2000) for styles in _ORDERS.values())
    return next((span.unit for span in spans if span), None)


def read_dates(texts: Sequence[str], conventions: Conventions) -> Reading:
    """What each of a column's distinct texts stands for. They have no time of day."""
    found = readings(texts, conventions)
    if len(found) > 1:
        raise ambiguity(found, conventions)
    return next(iter(found.values()))


def readings(texts: Sequence[str], conventions: Conventions) -> dict[tuple[str, str], Reading]:
    """The different readings that fit all the texts, by their order and their century. There is at least one."""
    order, century = conventions.assumed(_ORDERS), conventions.assumed(_CENTURIES)
    orders = {order: _ASSUMED_ORDERS[order]} if order else _ORDERS
    centuries = {century: _ASSUMED_CENTURIES[century]} if century else _CENTURIES
    if century is None and _lack_their_year(texts):
        raise NotADate(texts[0], Message("may be a day with no year. ", _fix(conventions, {"2000s": "a month"})))
    certain = list(_CERTAIN)
    if conventions.has_digits and len({len(text) for text in texts if text.isdecimal()} - {5}) <= 1:
        certain += _DIGITS
    found: dict[tuple[str, str], Reading] = {}
    furthest = 0
    for order, styles in orders.items():
        for century, first_year in centuries.items():
            reading = _leading_dates(texts, [*certain, *styles], first_year, conventions)
            furthest = max(furthest, len(reading))
            if len(reading) == len(texts) and reading not in found.values():
                found[order, century] = reading
    if not found:
        raise NotADate(texts[furthest], _no_date(texts[furthest], conventions, is_first=furthest == 0))
    found = {key: reading for key, reading in found.items() if _are_month_ends(reading)} or found
    _require_no_swapped_dates(next(iter(found.values())))
    return found


def ambiguity(found: Mapping[tuple[str, str], Reading], conventions: Conventions) -> Unreadable:
    by_order: dict[str, Reading] = {}
    for (order, _), reading in found.items():
        by_order.setdefault(order, reading)
    rivals = by_order if len(by_order) > 1 else {century: reading for (_, century), reading in found.items()}
    first, *others = rivals.values()
    text = next(text for text in first if any(other[text] != first[text] for other in others))
    if len(by_order) == 1:
        cause = "its year has two digits"
    elif "year-first" in by_order:
        cause = "the day, the month or the year may come first"
    else:
        cause = "the day or the month may come first"
    fix = _fix(conventions, {name: reading[text].name for name, reading in rivals.items()})
    return Unreadable(text, Message(f"is ambiguous, since {cause}. ", fix))


def _fix(conventions: Conventions, meanings: Mapping[str, str]) -> MessagePart:
    if conventions.assume is None:
        return "Convert the column to dates, or write them as 2024-03-31."
    choices = (Message(Keyword("assume", name), f" if it is {meaning}") for name, meaning in meanings.items())
    return Message("Give ", joined(choices, "; or "), ".")


def _no_date(text: str, conventions: Conventions, is_first: bool) -> MessagePart:
    if re.fullmatch(r"[1-9]\d{4}", text):
        day = SERIAL_ORIGINS[conventions.serials_from or 1900] + timedelta(int(text))
        fix = _fix(conventions, {"excel-serials": day.isoformat()})
        return Message("is not a date, but may be a spreadsheet's serial, which has lost its format. ", fix)
    return f"is not a date{'' if is_first else ' like the others'}. Write dates as 2024-03-31."


def _leading_dates(texts: Sequence[str], styles: Sequence[str], first_year: int, conventions: Conventions) -> Reading:
    """As far as the first text that is no date."""
    reading = {}
    for text in texts:
        span = _span(text, styles, first_year) or _serial(text, conventions)
        if span is None:
            break
        reading[text] = span
    return reading


def _span(text: str, styles: Sequence[str], first_year: int) -> Span | None:
    plain = " ".join(text.lower().split())
    match = next(filter(None, (_pattern(style).fullmatch(plain) for style in styles)), None)
    if match is None:
        return None
    parts = {name: part for name, part in match.groupdict().items() if part is not None}
    year = int(parts["year"])
    if len(parts["year"]) == 2:
        year = first_year + (year - first_year) % 100
    if "day" not in parts and year not in _YEARS_OF_PERIODS:
        return None
    try:
        if "month" in parts:
            month = MONTHS.get(parts["month"]) or int(parts["month"])
            return Span(date(year, month, int(parts.get("day", 1))), "day" if "day" in parts else "month")
        if "week" in parts:
            return Span(date.fromisocalendar(year, int(parts["week"]), 1), "week")
    except ValueError:
        return None
    if "quarter" in parts:
        return Span(date(year, 3 * int(parts["quarter"]) - 2, 1), "quarter")
    if "half" in parts:
        return Span(date(year, 6 * int(parts["half"]) - 5, 1), "half-year")
    return Span(date(year, 1, 1), "year")


def _serial(text: str, conventions: Conventions) -> Span | None:
    if not (conventions.has_digits and re.fullmatch(r"[1-9]\d{4}", text)):
        return None
    if conventions.assumes("excel-serials") or (conventions.serials_from and int(text) in _LIKELY_SERIALS):
        return Span(SERIAL_ORIGINS[conventions.serials_from or 1900] + timedelta(int(text)))
    return None


def _lack_their_year(texts: Sequence[str]) -> bool:
    """Mar-24 is a month, unless the numbers run through the days of one."""
    numbers = []
    for text in texts:
        match = re.fullmatch(r"(\w+)\.?[-/ ](\d\d)", text.lower())
        if match is None or match[1] not in MONTHS:
            return False
        numbers.append(int(match[2]))
    return bool(numbers) and min(numbers) >= 1 and min(numbers) + 24 <= max(numbers) <= 31


def _are_month_ends(reading: Reading) -> bool:
    """No wrong reading makes every date the last of its month, if there are a few."""
    days = {span.first for span in reading.values()}
    return len(days) >= 3 and all(day.day == monthrange(day.year, day.month)[1] for day in days)


def _require_no_swapped_dates(reading: Reading) -> None:
    """A spreadsheet that expects the other order swaps the day and the month where it can, and leaves the rest text."""
    typed = [text for text in reading if re.fullmatch(r"\d\d?[-/.]\d\d?[-/.]\d+", text)]
    stored = [span.first for text, span in reading.items() if text == span.name and span.unit == "day"]
    could_be_swapped = all(day.day <= 12 for day in stored) and any(day.day != day.month for day in stored)
    if typed and could_be_swapped and all(reading[text].first.day > 12 for text in typed):
        raise Unreadable(
            typed[0],
            "stands among dates in another style, none of which is after the 12th. A spreadsheet may have swapped "
            "their days and months. Import the dates again, in their own order.",
        )
