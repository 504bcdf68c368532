"""The cells of a table. A number keeps its full value beside the text that people read."""

import math
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from aurocs._base import text
from aurocs._report import prose

Style: TypeAlias = Literal["decimal", "count", "share", "p_value", "exact"]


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


Cell: TypeAlias = str | Number | Interval


def text_of(cell: Cell) -> str:
    return cell if isinstance(cell, str) else cell.text


def decimal(value: float, digits: int | None = None) -> Number:
    """With this many decimals, or by default with as many as the value needs to show."""
    if digits is None:
        return Number(value, text.rounded(value))
    return Number(value, f"{value:.{digits}f}")


def count(value: float) -> Number:
    return Number(value, text.amount(value), "count")


def share(value: float) -> Number:
    return Number(value, text.percent(value), "share")


def statistic(value: float) -> Number:
    return Number(value, "undefined" if math.isnan(value) else f"{value:.2f}")


def p_value(value: float) -> Number:
    return Number(value, prose.p_text(value), "p_value")


def exact(value: Any) -> Cell:
    """A threshold or a key, which may be a number or a name."""
    if isinstance(value, int | float) and not isinstance(value, bool):
        return Number(value, text.exact(value), "exact")
    return text.exact(value)


def interval(low: float, high: float) -> Interval:
    return Interval(low, high, prose.span(low, high))
