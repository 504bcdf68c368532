"""Missing values: an error, or rows that are left out and counted."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from aurocs._base.checks import one_of
from aurocs._base.errors import InputError
from aurocs._base.messages import Keyword, MessagePart
from aurocs._base.types import Flags, Missing
from aurocs._inputs.column import Column
from aurocs._kernel import kernel_for


class Omitted(NamedTuple):
    positive: int = 0
    negative: int = 0
    unlabelled: int = 0

    @classmethod
    def total(cls, parts: Iterable["Omitted"]) -> "Omitted":
        return cls(*map(sum, zip(*parts, strict=True)))

    def describe(self) -> str:
        kinds = ", ".join(f"{count:,} {kind}" for kind, count in self._asdict().items() if count)
        return f"{sum(self):,} omitted ({kinds})"


def checked_missing(missing: Missing) -> Missing:
    return one_of("missing", missing, ("raise", "omit", "complete"))


def missing_error(subject: MessagePart, where: str, advice: MessagePart = "") -> InputError:
    return InputError(
        subject, f" is missing in {where}. Fill in those values, or pass ", Keyword("missing", "omit"), ".", advice
    )


def find_gaps(columns: list[Column], missing: Missing) -> Flags | None:
    """The rows with a gap in any column, or None. Leaves each column's `missing` complete, or None."""
    checked_missing(missing)
    gaps = None
    for column in columns:
        values = column.values
        if values.dtype.kind == "f" and not kernel_for(values).is_finite(values):
            column.missing = np.isnan(values) if column.missing is None else column.missing | np.isnan(values)
        if column.missing is None or not column.missing.any():
            column.missing = None
        elif missing == "raise":
            raise missing_error(column.subject, column.first(column.missing), column.advice)
        else:
            gaps = column.missing if gaps is None else gaps | column.missing
    return gaps
