"""The cells of a table. A number keeps its full value beside the text that people read."""

import math
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from aurocs._base import text
from aurocs._report import prose

Style: TypeAlias = Literal["decimal", "count", "share", "p_value", "exact"]

_NO_BREAK_SPACE = "\u00a0"
_FILLS = {"green": "C6E9CE", "amber": "FFE29A", "red": "F6B3AB"}


@dataclass(frozen=True)
class Number:
    value: float
    text: str
    style: Style = "decimal"  # how a spreadsheet shows the value


@dataclass(frozen=True)
class Interval:
    low: float
    high: float
    text: str
    style: Style = "decimal"
    value: float | None = None  # the estimate, where the text shows that too


@dataclass(frozen=True)
class Light:
    """A verdict against the user's own limits. It is a word as well as a colour."""

    colour: Literal["green", "amber", "red"]

    @property
    def text(self) -> str:
        return self.colour.capitalize()

    @property
    def fill(self) -> str:
        return _FILLS[self.colour]


Cell: TypeAlias = str | Number | Interval | Light


def text_of(cell: Cell) -> str:
    return cell if isinstance(cell, str) else cell.text


def decimal(value: float, digits: int | None = None) -> Number:
    """With this many decimals, or by default with as many as the value needs to show."""
    if digits is None:
        return Number(value, text.rounded(value))
    return Number(value, "undefined" if math.isnan(value) else f"{value:.{digits}f}")


def count(value: float) -> Number:
    return Number(value, text.amount(value), "count")


def share(value: float) -> Number:
    return Number(value, text.percent(value), "share")


def statistic(value: float) -> Number:
    return decimal(value, 2)


def p_value(value: float, least: float = prose.LEAST_P_VALUE) -> Number:
    return Number(value, prose.p_text(value, least), "p_value")


def exact(value: Any) -> Cell:
    """A key, which may be a number or a name."""
    if isinstance(value, int | float) and not isinstance(value, bool):
        return Number(value, text.exact(value), "exact")
    return text.exact(value)


def interval(low: float, high: float, digits: int | None = None) -> Interval:
    return Interval(low, high, prose.span(low, high, 4 if digits is None else digits))


def estimate(value: float, low: float, high: float, digits: int = 2, style: Style = "decimal") -> Interval:
    """A value and its interval in one cell, as in "0.86 (0.80 to 0.92)" or "86.0% (80.1 to 91.9)"."""
    if math.isnan(value):
        return Interval(low, high, "undefined", style, value)
    scale = 100 if style == "share" else 1
    shown = f"{value:.{digits}%}" if style == "share" else f"{value:.{digits}f}"
    if not (math.isnan(low) or math.isnan(high)):
        limits = prose.span(scale * low, scale * high, digits).replace(" ", _NO_BREAK_SPACE)
        shown += f" ({limits})"
    return Interval(low, high, shown, style, value)


def threshold(value: Any, printed: str) -> Cell:
    """A grade, or a number with the short form in which it is printed."""
    return Number(value, printed, "exact") if isinstance(exact(value), Number) else printed
