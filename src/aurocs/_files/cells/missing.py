"""The cells that mean a missing value."""

import re
from collections.abc import Iterable
from string import ascii_lowercase
from typing import Any

from aurocs._files.cells.levels import meaning
from aurocs._files.header import fold

_WORDS = ". na n/a #na <na> nan -nan nat null \\n -1.#ind 1.#qnan"
# A spreadsheet writes its error values into a CSV in its own language.
_SHEET_ERRORS = (
    "#n/a #div/0! #null! #value! #ref! #name? #num! #spill! #calc! #error! #getting_data #field! #blocked! "
    "#connect! #busy! #unknown! err:502 err:503 err:504 "
    "#nv #wert! #bezug! #zahl! #valeur! #nom? #nombre! #nul! #n/d #¡div/0! #¡valor! #¡ref! #¡num! #¡nulo! "
    "#¿nombre? #valor! #núm! #nome? #valore! #rif! #n/b #deel/0! #waarde! #verw! #getal! #naam?"
)
TEXT_WORDS = frozenset({"", *_WORDS.split(), *_SHEET_ERRORS.split()})
# Stata's and SAS's reasons for a missing value, such as .a. Among the names of groups they may be real.
_TAGS = frozenset(f".{letter}" for letter in ascii_lowercase + "_")
NUMBER_WORDS = TEXT_WORDS | _TAGS | {"none"}
_MAY_BE_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}(,\d{3})+")


def _as_number(code: str) -> float | None:
    number: float | str = meaning(code)
    try:
        return float(number) if isinstance(number, str) else number
    except ValueError:
        return None


class MissingValues:
    """The usual words, with the user's own codes and exceptions."""

    def __init__(self, codes: Iterable[Any], exceptions: Iterable[str], has_nulls: bool, decimal: str | None) -> None:
        self.codes = frozenset(map(fold, codes))
        # Whether 1,000 is a thousand is open, so such a code matches only as it is written.
        numbers = (_as_number(code) for code in self.codes if decimal == "," or not _MAY_BE_THOUSANDS.fullmatch(code))
        self.numbers = frozenset(number for number in numbers if number is not None)
        self.in_numbers = NUMBER_WORDS | self.codes
        self._exceptions = frozenset(map(fold, exceptions))
        self._has_nulls = has_nulls

    def words(self, kind: str) -> frozenset[str]:
        """Those that need no option, in a text column of this kind."""
        if self._has_nulls:
            return frozenset({""})
        words = TEXT_WORDS if kind in ("key", "identifier") else TEXT_WORDS | _TAGS
        return words - self._exceptions

    def is_code(self, text: str) -> bool:
        return bool(self.codes) and (fold(text) in self.codes or meaning(text) in self.numbers)

    def among(self, texts: Iterable[str], kind: str) -> set[str]:
        words = self.words(kind)
        return {text for text in texts if fold(text) in words or self.is_code(text)}
