"""Values that come with the grade or bin that each belongs to: a mapping, or a pandas Series indexed by them."""

from collections.abc import Collection, Mapping
from typing import Any

from aurocs._base.errors import InputError, warn
from aurocs._base.text import listing
from aurocs._inputs.column import is_missing
from aurocs._inputs.convert import to_column
from aurocs._inputs.frames import library_of

MISSING_KEY = "(missing)"
_MOST_UNUSED_GRADES = 50  # a master scale may list grades that a sample lacks, but a column of rows has far more


def is_series(value: Any) -> bool:
    return library_of(value) == "pandas" and getattr(value, "ndim", 0) == 1 and hasattr(value, "iloc")


def by_key(value: Any, role: str) -> dict[Any, Any]:
    """A mapping or a Series as a dict. NaN never equals itself, so all missing keys become `MISSING_KEY`."""
    if isinstance(value, Mapping):
        items = list(value.items())
    elif value.index.is_unique:
        items = list(zip(value.index.tolist(), value.tolist(), strict=True))
    else:
        repeated = value.index[value.index.duplicated()].unique()
        raise InputError(f"The index of {role} repeats {listing(repeated)}. Give one value for each grade or bin.")
    return {MISSING_KEY if is_missing(key) else key: item for key, item in items}


def are_keyed(values: Collection[Any]) -> bool:
    """Whether these columns of one small table are to be matched by their keys, and not by position."""
    if not all(isinstance(value, Mapping) or is_series(value) for value in values):
        return False
    if not all(map(is_series, values)):
        return True
    first, *others = (value.index for value in values)
    if not all(map(first.equals, others)):
        return True
    return bool(first.is_unique) and not _counts_rows(first)


def is_keyed_by(value: Any, grades: Collection[Any], rows: int, name: str | None) -> bool:
    """Whether this has a value for each of the `grades` in the column `name`, and not for each of its `rows`."""
    if not is_series(value):
        return isinstance(value, Mapping)
    index = value.index
    if not index.is_unique or len(index) > len(grades) + _MOST_UNUSED_GRADES:
        return False
    if len(index) != rows:
        return not _counts_rows(index) or set(grades) == set(index)
    could_number_rows = index.dtype.kind in "iu" and (name is None or index.name != name)
    return not could_number_rows and all(grade in index for grade in grades)


def counts_in_order(counts: Any, role: str, grades: Any) -> Any:
    """A Series that is indexed by grade, as ``value_counts()`` is, as a count for each of `grades`.

    Any other column is left as it is, to be matched by position.
    """
    if not is_series(counts) or (is_series(grades) and grades.index.equals(counts.index)):
        return counts
    index = counts.index
    could_number_rows = index.dtype.kind in "iu" and index.name is None
    if could_number_rows or not index.is_unique:
        return counts
    column = to_column(grades, "scores")
    listed = column.values.tolist() if column.levels is None else [column.levels[code] for code in column.values]
    if len(set(listed)) < len(listed) or not set(index) <= set(listed):
        return counts
    if index.dtype.kind in "iu" and len(listed) > 1 and index.tolist() == sorted(listed) == listed[::-1]:
        warn(
            f"{role} is matched to the scores by its index, which runs the other way. If the scores only rank its "
            "rows, call to_numpy() on it to match them by position."
        )
    count_of = by_key(counts, role)
    return [count_of.get(grade, 0) for grade in listed]


def _counts_rows(index: Any) -> bool:
    """Whether this is the index that pandas gives when there is none."""
    return index.name is None and index.dtype.kind in "iu" and index.tolist() == list(range(len(index)))
