"""Group keys, from one column or several."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from aurocs._base.checks import within_limit
from aurocs._base.errors import InputError
from aurocs._base.messages import Option
from aurocs._base.types import Ints
from aurocs._inputs.column import Column, factorize
from aurocs._inputs.gaps import Omitted


@dataclass(slots=True)
class Grouping:
    names: list[str]
    keys: list[tuple[Any, ...]]  # in sorted order
    codes: Ints
    omitted: list[Omitted] | None = None  # by group, if any rows were


def in_order(values: list[Any]) -> list[Any]:
    try:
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
    return list(place), np.array([place[value] for value in found], np.int64)[codes]


def group_rows(columns: list[Column]) -> Grouping:
    fix = "Group by a column with fewer distinct values, not by an identifier."
    values, codes = sorted_codes(columns[0])
    within_limit("groups", len(values), fix)
    keys: list[tuple[Any, ...]] = [(value,) for value in values]
    for column in columns[1:]:
        values, next_codes = sorted_codes(column)
        used, codes = factorize(codes * len(values) + next_codes)
        within_limit("groups", used.size, fix)
        keys = [(*keys[code // len(values)], values[code % len(values)]) for code in used.tolist()]
    if len(columns) == 1:
        names = [columns[0].name or "group"]
    else:
        names = [column.name or f"group_{place}" for place, column in enumerate(columns, 1)]
    if len(set(names)) < len(names):
        raise InputError(Option("by"), f" repeats a column name: {', '.join(names)}. Give each column once.")
    return Grouping(names, keys, codes)
