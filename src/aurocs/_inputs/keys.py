"""Group keys, from one column or several."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from aurocs._base.checks import within_limit
from aurocs._base.errors import InputError
from aurocs._base.messages import Option
from aurocs._base.results import lazy
from aurocs._base.types import Array, Ints
from aurocs._inputs.column import Column, factorize
from aurocs._inputs.gaps import Omitted
from aurocs._inputs.periods import calendar_places


@dataclass
class Grouping:
    names: list[str]
    columns: list[Array]  # for each name, every group's value; the groups are in sorted order
    codes: Ints
    omitted: list[Omitted] | None = None  # by group, if any rows were
    dated: Sequence[str] = ()  # the names whose dates were put into periods

    @property
    def size(self) -> int:
        return self.columns[0].size

    @lazy
    def keys(self) -> list[tuple[Any, ...]]:
        return list(zip(*(column.tolist() for column in self.columns), strict=True))


def in_order(values: list[Any]) -> list[Any]:
    try:
        if len(set(map(type, values))) == 1:  # much quicker, on a million identifiers
            return sorted(values)
        return sorted(values, key=lambda value: (type(value).__name__, value))
    except TypeError:  # such as tuples that hold a None
        return sorted(values, key=repr)


def sorted_codes(column: Column) -> tuple[list[Any], Ints]:
    """The distinct values, sorted unless they have an order of their own, and each row's index among them."""
    used, codes = factorize(column.values)
    if column.levels is None:
        return used.tolist(), codes
    found = [column.levels[code] for code in used.tolist()]
    if column.ordered:
        return found, codes
    place = {value: index for index, value in enumerate(in_order(found))}
    if list(place) == found:
        return found, codes
    return list(place), np.array([place[value] for value in found], np.int64)[codes]


def _distinct_keys(column: Column) -> tuple[Array, Ints]:
    """As `sorted_codes`, in an array, so that numbers never become Python objects. Dates are in calendar order."""
    if column.levels is None:
        return factorize(column.values)
    values, codes = sorted_codes(column)
    keys = np.fromiter(values, object, len(values))
    if column.ordered or len(values) < 2 or (places := calendar_places(column, values)) is None:
        return keys, codes
    return keys[np.unique(places, return_index=True)[1]], np.array(places)[codes]


def group_rows(columns: list[Column], *, limited: bool = True) -> Grouping:
    """`limited` refuses more groups than can each have a curve."""
    values, codes = _distinct_keys(columns[0])
    keys = [values]
    for column in columns[1:]:
        values, next_codes = _distinct_keys(column)
        used, codes = factorize(codes * values.size + next_codes)
        earlier, own = np.divmod(used, values.size)
        keys = [*(key[earlier] for key in keys), values[own]]
    if limited:
        fix = "Group by a column with fewer distinct values. For an AUC per user or query, Python has auc_by_group."
        within_limit("groups", keys[0].size, fix)
    if len(columns) == 1:
        names = [columns[0].name or "group"]
    else:
        names = [column.name or f"group_{place}" for place, column in enumerate(columns, 1)]
    if len(set(names)) < len(names):
        raise InputError(Option("by"), f" repeats a column name: {', '.join(names)}. Give each column once.")
    return Grouping(names, keys, codes)
