"""Sampling weights and frequencies."""

import numpy as np

from aurocs._base.errors import InputError
from aurocs._base.messages import Keyword
from aurocs._base.types import Array, Floats, Ints
from aurocs._inputs.column import Column

MAX_TOTAL_COUNT = 2**62


def non_negative(column: Column) -> Array:
    """The column's finite numbers of 0 or more, with 0 for those that are missing."""
    column.require_numbers()
    values = column.values
    if values.dtype == object:  # too large for a float counts as infinite
        values = np.where(abs(values) < 2**1023, values, np.inf).astype(np.float64)
    if column.missing is not None:
        values = np.where(column.missing, values.dtype.type(0), values)
    if values.size and (values.min() < 0 or values.max() == np.inf):
        where = column.first((values < 0) | (values == np.inf))
        raise InputError(column.subject, f" is negative or infinite in {where}. Give finite values of 0 or more.")
    return values


def read_weights(column: Column) -> Floats:
    """The weights, with 0 for those that are missing."""
    return non_negative(column).astype(np.float64, copy=False)


def read_counts(column: Column) -> Ints:
    """The counts, with 0 for those that are missing."""
    values = non_negative(column)
    if values.dtype.kind == "f" and (fractional := values != np.floor(values)).any():
        raise InputError(
            column.subject,
            f" is not a whole number in {column.first(fractional)}. Counts are frequencies; pass sampling weights as ",
            Keyword("weights"),
            ".",
        )
    if values.size and (float(values.max()) >= MAX_TOTAL_COUNT or values.sum(dtype=float) >= MAX_TOTAL_COUNT):
        raise InputError(
            column.subject, " adds up to 2^62 or more, over the limit. Pass it as ", Keyword("weights"), "."
        )
    return values.astype(np.int64, copy=False)


def read_probabilities(column: Column) -> Floats:
    values = read_weights(column)
    if (over := values > 1).any():
        raise InputError(column.subject, f" is above 1 in {column.first(over)}. Give probabilities, not percentages.")
    return values
