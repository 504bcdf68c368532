"""Values that come with the grade or bin that each belongs to: a mapping, or a pandas Series indexed by them."""

from collections.abc import Collection, Mapping
from typing import Any

from aurocs._base.errors import InputError
from aurocs._base.text import listing
from aurocs._inputs.column import Column, is_missing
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

    Any other column is left as it is, to be matched by position. One that could be read both ways is refused.
    """
    if not is_series(counts) or (is_series(grades) and grades.index.equals(counts.index)):
        return counts
    listed = _values_of(to_column(grades, "scores"))
    index = counts.index
    keys = index.tolist()
    if keys == listed or set(keys).isdisjoint(listed):
        return counts
    could_number_rows = _could_number_rows(index) and (len(keys) == len(listed) or _counts_rows(index))
    pairs_off = len(set(listed)) == len(listed) and index.is_unique and set(keys) <= set(listed)
    if could_number_rows and not (pairs_off and len(keys) == len(listed)):
        return counts
    could_rank_rows = index.dtype.kind in "iu" and keys == listed[::-1] == sorted(keys)  # as deciles do
    if could_number_rows or could_rank_rows or not pairs_off:
        raise InputError(
            f"The index of {role} holds {listing(keys)}, and the scores are {listing(listed)}, so the counts could go "
            "by index or by position. Call reindex(scores, fill_value=0) on it for the first, or to_numpy() for the "
            "second."
        )
    count_of = by_key(counts, role)
    return [count_of.get(grade, 0) for grade in listed]


def _values_of(column: Column) -> list[Any]:
    values: list[Any] = column.values.tolist()
    return [column.levels[code] for code in values] if column.levels else values


def _could_number_rows(index: Any) -> bool:
    return index.name is None and index.dtype.kind in "iu"


def _counts_rows(index: Any) -> bool:
    """Whether this is the index that pandas gives when there is none."""
    return _could_number_rows(index) and index.tolist() == list(range(len(index)))
