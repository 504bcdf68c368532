"""The turns of phrase that several subjects share."""

import math
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from aurocs._base.method_words import method_words
from aurocs._base.results import Estimate
from aurocs._base.text import capital, level
from aurocs._documents import cells
from aurocs._documents.blocks import GridColumn

if TYPE_CHECKING:
    from aurocs._analysis.thresholds.confusion import Confusion, OperatingPoint

_MOST_EXCEPTIONS = 40
# Those that no plot's legend shows.
_METHOD_NAMES = {
    **dict.fromkeys(("wald", "wald_t", "harrell", "uno"), "Wald"),
    **dict.fromkeys(("pearson", "pearson_t"), "Pearson"),
    "mover": "MOVER",
    "obuchowski_rockette": "Obuchowski-Rockette",
    "venkatraman": "Venkatraman",
}


def method_name(method: str) -> str:
    """What a heading or a note calls it. Empty where there is no interval."""
    return "" if method == "undefined" else _METHOD_NAMES.get(method) or method_words(method)


def method_names(methods: Iterable[str]) -> list[str]:
    return [name for name in dict.fromkeys(map(method_name, methods)) if name]


def p_clause(p_value: float, least: float = cells.LEAST_P_VALUE) -> str:
    if math.isnan(p_value):
        return "no p-value"
    text = cells.p_value(p_value, least).text
    return f"p = {text}" if p_value >= least else f"p {text}"


def with_limits(estimate: Estimate) -> str:
    limits = cells.interval(estimate.low, estimate.high, 3)
    inside = "no interval" if cells.is_blank(limits) else f"{interval_heading(estimate.confidence_level)} {limits.text}"
    return f"{cells.decimal(estimate.value, 3).text} ({inside})"


def interval_heading(confidence_level: float, methods: Iterable[str] = ()) -> str:
    """It names the intervals' method, if they all have one."""
    names = method_names(methods)
    return f"{level(confidence_level)} CI" + (f" ({names[0]})" if len(names) == 1 else "")


def estimate_columns(
    heading: str,
    estimates: Sequence[Estimate],
    confidence_level: float,
    methods: Iterable[str] = (),
    digits: int | None = None,
) -> list[GridColumn]:
    """A table's column of values, and that of their intervals."""
    return [
        (heading, [cells.decimal(each.value, digits) for each in estimates]),
        (
            interval_heading(confidence_level, methods),
            [cells.interval(each.low, each.high, digits) for each in estimates],
        ),
    ]


def estimate_notes(names: Sequence[str], estimates: Sequence[Estimate]) -> list[str]:
    """To go under those columns: whose method is not the usual one, and why any number is missing."""
    return [*method_notes(names, [each.method for each in estimates]), *reasons(each.reason for each in estimates)]


def method_notes(names: Sequence[str], methods: Sequence[str]) -> list[str]:
    """To go under a table whose rows have intervals of different methods."""
    rows: dict[str, list[str]] = {}
    for name, method in zip(names, methods, strict=True):
        if method_name(method):
            rows.setdefault(method_name(method), []).append(name)
    if len(rows) < 2:
        return []
    usual, *others = sorted(rows, key=lambda method: -len(rows[method]))
    exceptions = "; ".join(f"{method} for {series(rows[method], 'and', _MOST_EXCEPTIONS)}" for method in others)
    return [f"Intervals: {exceptions}; otherwise {usual}."]


def reasons(given: Iterable[str | None]) -> list[str]:
    """Why numbers are missing, each once and as a sentence."""
    return [f"{capital(reason.removesuffix('.'))}." for reason in dict.fromkeys(given) if reason]


def nobody_flagged(matrix: "Confusion") -> str:
    """The start of a sentence on a rule that flags nobody, which may be that very rule."""
    from aurocs._analysis.thresholds.confusion import OperatingPoint  # which a plain AUC does not load

    if not isinstance(matrix, OperatingPoint):
        return "Nobody is flagged"
    return capital(matrix.rule) if flags_nobody_by_rule(matrix) else f"Nobody is flagged by {matrix.rule}"


def flags_nobody_by_rule(point: "OperatingPoint") -> bool:
    """Its `rule` then says so in words, and is no condition that can go into a sentence."""
    return point.flag_rate == 0 and point.threshold in (math.inf, -math.inf)


def sides(alternative: str, margin: float) -> str:
    if alternative == "two-sided":
        return "two-sided"
    # Subtracting from 0 keeps a margin of 0 from printing as -0.
    bound = f"> {0 - margin:g}" if alternative == "greater" else f"< {margin:g}"
    return f"one-sided, that first - second {bound}"


def series(items: Sequence[str], conjunction: str, most: int = 8) -> str:
    """As in "a, b and c"."""
    if len(items) > most:
        items = [*items[:most], f"{len(items) - most:,} more"]
    if len(items) < 2:
        return "".join(items)
    return f"{', '.join(items[:-1])} {conjunction} {items[-1]}"
