"""The cells that the credit sections share."""

import math
from collections.abc import Callable

from aurocs._base.text import percent
from aurocs._report import cells, prose
from aurocs._report.cells import Cell, Interval, Number
from aurocs.credit._limits import Light


def rate(value: float) -> Number:
    """A default rate or a PD. These are small, so one decimal of a percent would not tell two grades apart."""
    return Number(value, percent(value) if 0 < value < 0.001 else f"{value:.2%}", "share")


def rates(low: float, high: float) -> Cell:
    if math.isnan(low) or math.isnan(high):
        return ""
    return Interval(low, high, f"{rate(low).text} to {rate(high).text}", "share")


def index(value: float, digits: int = 3) -> Number:
    """An AUC or a PSI."""
    return Number(value, "infinite") if math.isinf(value) else cells.decimal(value, digits)


def known(cell_of: Callable[[float], Cell], value: float) -> Cell:
    return "" if math.isnan(value) else cell_of(value)


def light(colour: Light | None) -> Cell:
    return cells.Light(colour) if colour else ""


def indexes(low: float, high: float) -> Cell:
    return "" if math.isnan(low) or math.isnan(high) else Interval(low, high, prose.span(low, high, 3))
