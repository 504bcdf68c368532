"""Text cells as numbers, in SQL. A column is read in one style, and what fits none is refused."""

from collections.abc import Callable
from typing import NoReturn

from aurocs._base.messages import Keyword, Message, MessagePart
from aurocs._files.cells.levels import MISSING_WORDS
from aurocs._files.engine import literal, literals, trimmed

# Given a condition on a cell, a fault and a fix, raises an error about the first such cell.
Refuse = Callable[[str, str, MessagePart], NoReturn]

_EXACT = 2**53
_GROUPS = " '\u00a0\u202f\u2019"
_MISSING = literals(sorted({*MISSING_WORDS, "none"}))


def _pattern(mark: str, other: str) -> str:
    whole = rf"(\d+|[1-9]\d{{0,2}}([{other}{_GROUPS}]\d{{3}})+)"
    return literal(rf"[+-]?(({whole}([{mark}]\d*)?|[{mark}]\d+)(e[+-]?\d+)?|inf|infinity)|true|false")


def plain(cell: str) -> str:
    return f"TRY_CAST({cell} AS DOUBLE)"


def if_plain(cell: str) -> str:
    """NULL where DuckDB's own cast might misread the cell. It takes 1_000 and +-1, and rounds without a word."""
    number = plain(cell)
    is_exact = f"abs({number}) < {_EXACT} AND ({number} != 0 OR strlen({cell}) <= 5)"
    return f"CASE WHEN {is_exact} AND NOT contains({cell}, '_') AND NOT contains({cell}, '+-') THEN {number} END"


def is_unusual(cell: str) -> str:
    return f"CASE WHEN {if_plain(cell)} IS NULL THEN lower({trimmed(cell)}) NOT IN ({_MISSING}) END"


class NumberColumn:
    """A column that has unusual cells, or whose points may separate thousands."""

    def __init__(self, cell: str, any_cell: Callable[[list[str]], list[bool]], refuse: Refuse) -> None:
        self._any = any_cell
        self._refuse = refuse
        self.is_percentage = False
        text = f"replace(lower({trimmed(cell)}), '\u2212', '-')"
        self._text = f"CASE WHEN {text} NOT IN ({_MISSING}) THEN {text} END"
        self._bare = f"regexp_replace({self._text}, '[{_GROUPS.replace(chr(39), '')}]?%$', '')"

    def expression(self, decimal: str | None, may_group_by_points: bool) -> str:
        text, bare = self._text, self._bare
        misfits = {mark: f"NOT regexp_full_match({bare}, {_pattern(mark, other)})" for mark, other in (".,", ",.")}
        is_percent, is_other = (f"suffix({text}, '%')", f"NOT suffix({text}, '%') AND regexp_matches({text}, '[1-9]')")
        has = {mark: f"contains({bare}, '{mark}')" for mark in ".,"}
        not_point, not_comma, points, commas, percents, others = self._any(
            [*misfits.values(), *has.values(), is_percent, is_other]
        )
        if not_point and not_comma and self._any([neither := " AND ".join(misfits.values())])[0]:
            self._refuse(
                neither,
                "is not a number",
                Message(
                    "Correct it, or leave the cell empty if it is missing. Text grades need ", Keyword("order"), "."
                ),
            )
        if decimal is None and not (not_point or not_comma) and (commas or (points and may_group_by_points)):
            mark = "," if commas else "."
            self._refuse(
                has[mark],
                f"is ambiguous, since {mark!r} may mark decimals or thousands",
                Message("Name the decimal mark with ", Keyword("decimal"), "."),
            )
        mark = decimal or ("," if not_point and not not_comma else ".")
        if not_point if mark == "." else not_comma:
            fault = f"does not have the decimal mark {mark!r}"
            if decimal is None:
                fault += " that other cells have"
            self._refuse(misfits[mark], fault, "Use one decimal mark in the whole column.")
        if percents and others:
            self._refuse(is_other, "has no % sign, but other cells have", "Write all as percentages, or none.")
        digits = f"replace(translate({bare}, {literal(_GROUPS + ('.' if mark == ',' else ','))}, ''), ',', '.')"
        digits = f"CASE {bare} WHEN 'true' THEN '1' WHEN 'false' THEN '0' ELSE {digits} END"
        self.is_percentage = percents
        if percents:  # by the exponent, so that 7.3% is the very float 0.073
            return f"coalesce(TRY_CAST({digits} || 'e-2' AS DOUBLE), {plain(digits)} / 100)"
        return self._exactly(digits)

    def _exactly(self, digits: str) -> str:
        number, whole = plain(digits), f"regexp_full_match({digits}, '[+-]?\\d+')"
        changes = f"TRY_CAST({digits} AS HUGEINT) != TRY_CAST({number} AS HUGEINT)"
        rounds = f"CASE WHEN abs({number}) >= {_EXACT} THEN {whole} AND {changes} END"
        leaves_range = f"CASE WHEN isinf({number}) OR {number} = 0 THEN regexp_matches({digits}, '^[^e]*[1-9]') END"
        is_rounded, is_out_of_range = self._any([rounds, leaves_range])
        if is_out_of_range:
            self._refuse(
                leaves_range, "is outside the range of a 64-bit float", "Rescale the column, or take logarithms."
            )
        if not is_rounded:
            return number
        for kind in ("BIGINT", "UBIGINT"):
            if not self._any([f"NOT {whole} OR ({digits} IS NOT NULL AND TRY_CAST({digits} AS {kind}) IS NULL)"])[0]:
                return f"TRY_CAST({digits} AS {kind})"
        return self._refuse(rounds, "would be rounded, as no 64-bit type holds the whole column", "Rescale the column.")
