"""One column of input in a single form, whatever held it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from functools import partial
from numbers import Integral, Real
from typing import Any, Self

import numpy as np

from aurocs._base.checks import IN_ONE_UNIT, duration_text, is_duration
from aurocs._base.errors import InputError
from aurocs._base.messages import Message, MessagePart, Role
from aurocs._base.table import column_of
from aurocs._base.text import listing
from aurocs._base.types import Array, Flags, Ints
from aurocs._kernel import kernel_for

DATES_AS_VALUES = "Give numbers, such as the days since a start, or categories, such as months."


def _at_index(row: int) -> str:
    return f"index {row}"


def _among(locate: Callable[[int], str], size: int, taken: Array | slice, row: int) -> str:
    return locate(int(np.arange(size)[taken][row]))


@dataclass(slots=True)
class Column:
    """Numbers, or codes into `levels`. A missing row holds a filler value; a float's NaN may be unmarked."""

    values: Array
    missing: Flags | None = None
    levels: Sequence[Any] | None = None
    ordered: bool = False
    name: str | None = None  # its own name, if it has one
    role: str = ""  # the argument that it was passed as
    locate: Callable[[int], str] = _at_index
    advice: MessagePart = ""  # to add to an error about its missing values
    is_whole: bool = True  # False for one block of a longer column, whose counts would mislead
    categories: Sequence[Any] | None = None  # if its type declares it categorical, even though it may hold numbers
    label: str | None = None  # what SPSS, Stata or SAS calls it
    assume: Sequence[str] | None = None  # for a file's column, the readings that the user has named

    @property
    def subject(self) -> MessagePart:
        """What an error calls it."""
        return self.role if self.name in (None, self.role) else Message(Role(self.role), f" (column {self.name!r})")

    def take(self, rows: Array | slice) -> Self:
        """These rows, none of them missing. Errors still say where each was in the user's table."""
        locate = partial(_among, self.locate, self.values.size, rows)
        return replace(self, values=self.values[rows], missing=None, locate=locate)

    def keep(self, rows: Array) -> None:
        """As `take`, but in place, and the rows may be missing."""
        taken = self.take(rows)
        self.values, self.locate = taken.values, taken.locate
        if self.missing is not None:
            self.missing = self.missing[rows]

    def with_categories_as_levels(self) -> Self:
        """For a model or a table of bins, where a declared category is no quantity even if its code is a number."""
        if self.categories is None:  # durations and dates are quantities, and would each become a level
            self.refuse_durations()
            self._refuse_dates()
        if self.categories is None or self.levels is not None:
            return self
        numbers, codes = factorize(self.values)
        return replace(self, values=codes, levels=numbers.tolist())

    def require_numbers(self) -> None:
        if self.levels is not None:
            self.refuse_durations()
            raise InputError(self.subject, f" holds {listing(self.distinct())}. Give numbers.")

    def refuse_durations(self) -> None:
        if self.levels and is_duration(self.levels[-1]):
            raise InputError(self.subject, f" holds durations, such as {duration_text(self.levels[-1])}. {IN_ONE_UNIT}")

    def _refuse_dates(self) -> None:
        if self.levels and isinstance(self.levels[-1], date | np.datetime64):
            raise InputError(self.subject, f" holds dates, such as {self.levels[-1]}. {DATES_AS_VALUES}")

    def present(self) -> Array:
        return self.values if self.missing is None else self.values[~self.missing]

    def distinct(self) -> list[Any]:
        """The values that occur, in rising order if they are numbers."""
        found = _distinct(self.present())
        return found if self.levels is None else [self.levels[code] for code in found]

    def equals(self, wanted: Any) -> Flags:
        if self.levels is not None:
            matches = np.array([bool(level == wanted) for level in self.levels] or [False])
            return matches[self.values]
        if not is_number(wanted):
            return np.zeros(self.values.size, bool)
        flags: Flags = self.values == wanted
        return flags

    def first(self, flags: Flags) -> str:
        """How many rows are flagged, and which comes first."""
        where = self.locate(int(flags.argmax()))
        if not self.is_whole:
            return f"a row, at {where}"
        return f"{np.count_nonzero(flags):,} of {flags.size:,} rows, first at {where}"


def is_number(value: object) -> bool:
    return isinstance(value, Real | Decimal | np.bool_) and not isinstance(value, np.timedelta64)


def python_value(value: object) -> Any:
    """Python has no type for nanoseconds or months, and NumPy would give a bare integer, so those stay as they are."""
    if not isinstance(value, np.generic):
        return value
    item = value.item()
    return value if value.dtype.kind in "mM" and isinstance(item, int) else item


def _distinct(values: Array) -> list[Any]:
    if values.dtype.kind in "biu" and values.size:
        low, high = values.min().item(), values.max().item()
        if high - low <= 1:  # as binary labels are, which then need no further pass
            return sorted({low, high})
    found: list[Any] = factorize(values)[0].tolist()
    return found


def factorize(values: Array) -> tuple[Array, Ints]:
    """The distinct values in rising order, and each row's index among them."""
    if values.dtype.kind in "biu" and values.size:
        low, high = int(values.min()), int(values.max())
        if high - low < 2 * values.size and high < 2**63:  # dense codes need no sort
            offsets = values.astype(np.int64, copy=False)
            if low:
                offsets = offsets - low
            used = np.zeros(high - low + 1, bool)
            used[offsets] = True
            codes = offsets if used.all() else (np.cumsum(used) - 1)[offsets]
            return (np.flatnonzero(used) + low).astype(values.dtype), codes
        return kernel_for(values).rank_scores(values, False)
    return np.unique(values, return_inverse=True)


def from_objects(items: Sequence[Any], role: str) -> Column:
    try:
        code_of = {item: code for code, item in enumerate(dict.fromkeys(items))}
    except TypeError:
        raise InputError(f"{role} holds nested or ragged values. Give one value for each row.") from None
    return from_codes(np.fromiter(map(code_of.__getitem__, items), np.int64, len(items)), list(code_of))


def from_codes(codes: Array, levels: Sequence[Any], *, ordered: bool = False) -> Column:
    """A column from codes into `levels`, where -1 is missing. Unordered numbers become plain numbers."""
    levels = [python_value(level) for level in levels]
    kept = np.array([*(not is_missing(level) for level in levels), False])  # the last is that of code -1
    is_complete = codes.size and (lowest := codes.min()) >= 0 and kept[lowest : codes.max() + 1].all()
    missing = None if is_complete else ~kept[codes]
    places = np.where(kept, np.cumsum(kept) - 1, 0)
    levels = [level for level, keep in zip(levels, kept, strict=False) if keep]
    if ordered or not all(map(is_number, levels)):
        return Column(_narrow(places)[codes], missing, levels, ordered)
    return Column(_narrow(exact_numbers(levels or [0]))[places][codes], missing)


def from_categorical(codes: Array, categories: Sequence[Any], *, ordered: bool = False) -> Column:
    """As `from_codes`, for a column whose type declares its values to be categories."""
    column = from_codes(codes, categories, ordered=ordered)
    column.categories = [python_value(category) for category in categories if not is_missing(category)]
    return column


def _narrow(table: Array) -> Array:
    """Small whole numbers in one byte, since each is about to be repeated for every row."""
    return table.astype(np.int8) if table.dtype.kind == "i" and -128 <= table.min() <= table.max() < 128 else table


def exact_numbers(numbers: Sequence[Any]) -> Array:
    """Distinct Python numbers in a NumPy type that keeps them distinct, or else as objects."""
    if all(isinstance(number, Integral) for number in numbers):
        fits_unsigned = min(numbers) >= 0 and 2**63 <= max(numbers) < 2**64
        return np.array(numbers, np.uint64) if fits_unsigned else column_of(numbers)
    if not any(isinstance(number, int) and abs(number) > 2**53 for number in numbers):
        floats = np.array(numbers, np.float64)
        if np.unique(floats).size == floats.size:
            return floats
    return np.fromiter(numbers, object, len(numbers))


def is_missing(value: object) -> bool:
    return value is None or type(value).__name__ == "NAType" or bool(value != value)
