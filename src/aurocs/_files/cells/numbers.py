"""Text cells as numbers, in SQL."""

from collections.abc import Collection
from typing import NamedTuple

from aurocs._files.file_table import Cell
from aurocs._files.sql import literal, literals, trimmed

EXACT_WHOLE_NUMBERS = 2**53
_SPACES = " \u00a0\u202f"
_GROUP_MARKS = _SPACES + "'\u2019"
_OTHER_MARK = {".": ",", ",": "."}
_LIMIT_SIGN = f"^([<>]=?|[≤≥])[{_SPACES}]*"


def plain(cell: str) -> str:
    return f"TRY_CAST({cell} AS DOUBLE)"


def is_plain(cell: str, number: str) -> str:
    """Whether `number`, DuckDB's own cast of the cell, is right. It takes 1_000 and +-1, and rounds without a word."""
    is_exact = (
        f"abs({number}) < {EXACT_WHOLE_NUMBERS} AND ({number} != 0 OR NOT regexp_matches({cell}, '^[^eE]*[1-9]'))"
    )
    return f"{is_exact} AND {_lacks_odd_signs(cell)}"


def _lacks_odd_signs(cell: str) -> str:
    return f"NOT contains({cell}, '_') AND NOT contains({cell}, '+-')"


def guessed(cell: str, number: str, words: Collection[str], may_have_odd_signs: bool) -> str:
    """The plain number, or NaN for a missing one. Any other cell gives a value beyond `EXACT_WHOLE_NUMBERS`."""
    is_usual = f"{number} != 0"
    if may_have_odd_signs:
        is_usual += f" AND {_lacks_odd_signs(cell)}"
    other = f"CASE WHEN {is_missing(cell, words)} THEN 'nan' ELSE 'inf' END::DOUBLE"
    return f"CASE WHEN {is_usual} THEN {number} WHEN {is_plain(cell, number)} THEN {number} ELSE {other} END"


def is_missing(cell: str, words: Collection[str]) -> str:
    """With IN, DuckDB would make a join of it, and then look up every cell, also under a CASE."""
    return f"list_contains([{literals(sorted(words))}], coalesce(lower({trimmed(cell)}), ''))"


def is_unusual(cell: str, number: str, words: Collection[str]) -> str:
    return f"CASE WHEN {is_plain(cell, number)} THEN false ELSE NOT {is_missing(cell, words)} END"


def tidied(cell: str, words: Collection[str]) -> str:
    """The cell's text in one spelling, or NULL if it is missing. The functions below take this text."""
    text = f"CASE WHEN NOT {is_missing(cell, words)} THEN replace(lower({trimmed(cell)}), '\u2212', '-') END"
    is_tidy = rf"regexp_full_match({cell}, '-?\d[\d.,]*')"
    if codes := sorted(word for word in words if word.lstrip("-")[:1].isdecimal() and "#" not in word):
        is_tidy += f" AND NOT list_contains([{literals(codes)}], {cell})"
    return f"CASE WHEN {is_tidy} THEN {cell} ELSE {text} END"


def in_any_style(cell: Cell) -> str:
    """The cell's text. A stored number such as 1.125 becomes 1125e-3, which no decimal mark can change."""
    if cell.is_stored_number is None:
        return cell.text
    whole, fraction, exponent = (
        rf"regexp_extract({cell.text}, '^(.*)\.(\d*)(?:[eE](.*))?$', {group})" for group in (1, 2, 3)
    )
    shifted = f"{whole} || {fraction} || 'e' || (coalesce(TRY_CAST({exponent} AS INTEGER), 0) - strlen({fraction}))"
    return f"CASE WHEN {cell.is_stored_number} AND contains({cell.text}, '.') THEN {shifted} ELSE {cell.text} END"


def is_limit(text: str) -> str:
    return f"regexp_matches({text}, {literal(_LIMIT_SIGN)})"


def bare(text: str, with_limits: bool) -> str:
    """Without a percent sign, or the sign of a detection limit."""
    signs = f"[{_SPACES}\u2019]?%$"
    if with_limits:
        signs += f"|{_LIMIT_SIGN}"
    return f"regexp_replace({text}, {literal(signs)}, '', 'g')"


def fits(bare_text: str, mark: str) -> str:
    """Whether it is a number with this decimal mark."""
    whole = rf"(\d+|[1-9]\d{{0,2}}([{_OTHER_MARK[mark]}{_GROUP_MARKS}]\d{{3}})+)"
    pattern = rf"[+-]?(({whole}([{mark}]\d*)?|[{mark}]\d+)(e[+-]?\d+)?|inf|infinity)|true|false"
    return f"regexp_full_match({bare_text}, {literal(pattern)})"


class NumberStyle(NamedTuple):
    """How all the cells of a column are written."""

    decimal_mark: str
    is_percentage: bool = False
    has_limits: bool = False
    sql_type: str = "DOUBLE"

    def digits(self, text: str) -> str:
        """As SQL writes a number."""
        bare_text = bare(text, self.has_limits)
        ungrouped = f"translate({bare_text}, {literal(_GROUP_MARKS + _OTHER_MARK[self.decimal_mark])}, '')"
        return f"replace(replace(replace({ungrouped}, ',', '.'), 'true', '1'), 'false', '0')"

    def number(self, text: str) -> str:
        digits = self.digits(text)
        number = f"TRY_CAST({digits} AS {self.sql_type})"
        if self.is_percentage:  # by the exponent, so that 7.3% is the very float 0.073
            number = f"coalesce(TRY_CAST({digits} || 'e-2' AS DOUBLE), {plain(digits)} / 100)"
        if not self.has_limits:
            return number
        # The float next to a limit ranks as the cell does: <5 is under a measured 5, and over all that is less.
        direction = f"CASE regexp_extract({text}, '^[<>]=?') WHEN '<' THEN '-inf' WHEN '>' THEN 'inf' END::DOUBLE"
        return f"coalesce(nextafter({number}, {direction}), {number})"
