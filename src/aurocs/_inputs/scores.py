"""Scores as values that can be ranked."""

from collections.abc import Hashable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from typing import Any

import numpy as np

from aurocs._base.checks import one_of
from aurocs._base.errors import InputError
from aurocs._base.messages import Keyword, Option
from aurocs._base.table import column_of
from aurocs._base.text import exact, listing
from aurocs._base.types import Array, DeviceArray, Direction
from aurocs._inputs.column import Column, factorize, python_value

_FROM_LOW_TO_HIGH = {
    "order": "from the lowest score to the highest",
    "outcome_order": "from the lowest outcome to the highest",
}


@dataclass(slots=True)
class Scores:
    values: DeviceArray  # numbers, or each row's index in `grades`
    direction: Direction
    grades: tuple[Any, ...] | None = None
    name: str | None = None
    label: str | None = None  # what SPSS, Stata or SAS calls it


def require_probabilities(scores: Scores) -> None:
    """Of a score that the user has named as one."""
    named = Option("probabilities"), f" names {scores.name or 'score'!r}, but "
    if scores.grades is not None:
        raise InputError(*named, "it holds grades. Leave it out, and give that score its own threshold.")
    if scores.values.size and not 0 <= scores.values.min() <= scores.values.max() <= 1:
        low, high = scores.values.min(), scores.values.max()
        raise InputError(
            *named,
            f"its values run from {exact(python_value(low))} to {exact(python_value(high))}, and a probability lies "
            "from 0 to 1. Convert it, or leave it out and give that score its own threshold.",
        )


def checked_direction(direction: Direction) -> Direction:
    return one_of("direction", direction, ("higher", "lower"))


def checked_order(order: object, option: str = "order") -> tuple[Hashable, ...]:
    if isinstance(order, str | Set | Mapping) or not isinstance(order, Iterable):
        raise InputError(Option(option), f" is {order!r}. Give a list of the grades, {_FROM_LOW_TO_HIGH[option]}.")
    grades = tuple(map(python_value, order))
    if not all(isinstance(grade, Hashable) for grade in grades):
        raise InputError(Option(option), f" holds {listing(grades)}. Give a flat list of the grades.")
    if len(set(grades)) < len(grades):
        repeated = {grade for grade in grades if grades.count(grade) > 1}
        raise InputError(Option(option), f" repeats {listing(repeated)}. List each grade once.")
    return grades


def rankable(column: Column, direction: Direction, order: Iterable[Hashable] | None, option: str = "order") -> Scores:
    """`option` is the argument that `order` was passed as."""
    checked_direction(direction)
    if order is None and column.levels is None:
        return Scores(column.values, direction, None, column.name, column.label)
    if order is None and not column.ordered:
        column.refuse_durations()
        raise InputError(
            column.subject,
            f" holds text or other values that are not numbers ({listing(column.distinct())}). "
            f"List the grades {_FROM_LOW_TO_HIGH[option]} with ",
            Keyword(option),
            ", or convert them to numbers.",
        )
    grades = checked_order(column.levels if order is None else order, option)
    used, codes = factorize(column.values)
    found = used.tolist() if column.levels is None else [column.levels[code] for code in used]
    rank_of = {grade: rank for rank, grade in enumerate(grades)}
    if unknown := [grade for grade in found if grade not in rank_of]:
        raise InputError(
            column.subject,
            f" holds {listing(unknown)}, which ",
            Option(option),
            f" lacks. It lists {listing(grades)}; add every grade in its place.",
        )
    ranks = column_of(rank_of[grade] for grade in found).astype(np.int32)
    return Scores(ranks[codes], direction, grades, column.name, column.label)


def fits_float64(scores: Array) -> bool:
    if scores.itemsize < 8 or scores.dtype == np.float64 or not scores.size:
        return True
    if scores.dtype.kind in "iu":
        return max(-int(scores.min()), int(scores.max())) <= 2**53
    return (
        scores.dtype != object
        and bool((np.abs(scores) <= np.finfo(float).max).all())
        and (bool((scores.astype(np.float64) == scores).all()))
    )


def join_scores(parts: Sequence[Array]) -> Array:
    """Concatenate scores, in a type that rounds none of them."""
    dtypes = {part.dtype for part in parts if part.size} or {parts[0].dtype}
    common = np.result_type(*dtypes)
    if len(dtypes) > 1 and common == np.float64 and not all(map(fits_float64, parts)):
        common = np.dtype(object)
    return np.concatenate(parts, dtype=common, casting="unsafe")
