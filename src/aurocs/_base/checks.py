"""Checks of single options, and the limits on them."""

import math
from collections.abc import Collection
from datetime import timedelta
from numbers import Integral, Real
from typing import Any, TypeVar, get_args

import numpy as np

from aurocs._base.errors import InputError
from aurocs._base.messages import HAS_NO_EFFECT, Message, MessagePart, Option, joined
from aurocs._base.text import listing
from aurocs._base.types import Alternative, Floats

Choice = TypeVar("Choice")

LIMITS = {
    "bins": 10_000,
    "classes": 10_000,
    "crossed groups": 1_000,
    "cut-offs in a report": 24,
    "grid points": 1_000_001,
    "groups": 100_000,
    "groups in a report": 1_000,
    "horizons": 12,
    "model terms": 200,
    "readers times modalities": 1_000,
    "replicates": 1_000_000,
    "rows in a summary": 1_000_000,
    "scores": 200,
    "scores in a report": 12,
    "screened scores": 100_000,
    "subgroups": 50,
}

IN_ONE_UNIT = "Give plain numbers, with times and horizons in one unit. For days, divide by timedelta(days=1)."


def _subject(name: str | Message) -> MessagePart:
    """A bare name is an option's. Any other subject, such as a part of an option, comes as a message."""
    return Option(name) if isinstance(name, str) else name


def one_of(name: str | Message, value: Choice, choices: Collection[str]) -> Choice:
    if not isinstance(value, str) or value not in choices:
        raise InputError(_subject(name), f" is {value!r}. Use one of {listing(choices, most=30)}.")
    return value


def alternative_hypothesis(value: Alternative) -> Alternative:
    return one_of("alternative", value, get_args(Alternative))


def is_duration(value: object) -> bool:
    return isinstance(value, timedelta | np.timedelta64)


def duration_text(duration: timedelta | np.timedelta64) -> str:
    """With its unit, as in "6 days"."""
    if isinstance(duration, np.timedelta64):
        return str(duration)
    days = duration / timedelta(days=1)
    return f"{days:g} days" if abs(days) >= 1 else f"{duration.total_seconds():g} seconds"


def number(name: str | Message, value: Any, low: float = -math.inf, high: float = math.inf) -> float:
    """A finite number from `low` to `high`, both included."""
    if is_duration(value):  # NumPy's count as integers
        raise InputError(_subject(name), f" is a duration, {duration_text(value)}. {IN_ONE_UNIT}")
    if isinstance(value, bool) or not isinstance(value, Real) or not _is_finite(value):
        raise InputError(_subject(name), f" is {value!r}. Give a finite number.")
    if not low <= float(value) <= high:
        allowed = f"of at least {low:g}" if high == math.inf else f"from {low:g} to {high:g}"
        raise InputError(_subject(name), f" is {value}. Give a number {allowed}.")
    return float(value)


def _is_finite(value: Any) -> bool:
    return abs(value) < 2**1023 if isinstance(value, int) else math.isfinite(value)


def proportion(name: str | Message, value: Any) -> float:
    """A number strictly between 0 and 1."""
    if not 0 < number(name, value) < 1:
        raise InputError(_subject(name), f" is {value}. Give a proportion between 0 and 1, such as 0.95 for 95%.")
    return float(value)


def rates_given(name: str | Message, value: object) -> Floats:
    """A rate from 0 to 1, or a row of them."""
    rates = np.array(value)
    if rates.dtype.kind not in "iuf" or rates.ndim > 1 or not rates.size or not ((rates >= 0) & (rates <= 1)).all():
        raise InputError(_subject(name), f" is {value!r}. Give a rate from 0 to 1, or a list of them.")
    within_limit("grid points", rates.size, Message("Give fewer values of ", _subject(name), "."))
    return rates.astype(np.float64)


def whole(name: str | Message, value: Any, low: int, high: int | None = None) -> int:
    if isinstance(value, bool | np.timedelta64) or not isinstance(value, Integral) or int(value) < low:
        raise InputError(_subject(name), f" is {value!r}. Give a whole number of at least {low:,}.")
    if high is not None and int(value) > high:
        raise InputError(_subject(name), f" is {int(value):,}, over the limit of {high:,}. Give a smaller number.")
    return int(value)


def within_limit(what: str, count: int, fix: MessagePart) -> None:
    if count > LIMITS[what]:
        raise InputError(f"There would be {count:,} {what}, over the limit of {LIMITS[what]:,}. ", fix)


def exactly_one(**options: Any) -> str:
    """The name of the one option that is not None."""
    given = [name for name, value in options.items() if value is not None]
    if len(given) != 1:
        raise InputError("Give exactly one of ", joined(map(Option, options), " and "), f"; {len(given)} were given.")
    return given[0]


def given(**options: Any) -> dict[str, Any]:
    """Those of the options that the user gave."""
    return {name: value for name, value in options.items() if value is not None and value is not False}


def refuse_given(condition: MessagePart, **options: Any) -> None:
    """What has no effect is an error, and is never ignored."""
    for name in given(**options):
        raise InputError(Option(name), HAS_NO_EFFECT, condition, ". Leave it out.")


def refuse_without_task(**options: Any) -> None:
    refuse_given(Message("without ", Option("task")), **options)


def checked_floor(floor: float | None, name: str = "floor") -> float | None:
    if floor is not None and not 0 <= number(name, floor) < 1:
        raise InputError(Option(name), f" is {floor}. Give a small share, such as 0.0001.")
    return None if floor is None else float(floor)
