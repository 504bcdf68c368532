"""The PDs of a back-test, which come by grade or by row."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np

from aurocs._base.checks import number
from aurocs._base.errors import InputError
from aurocs._base.messages import Message, Option
from aurocs._base.text import listing
from aurocs._base.types import ColumnLike, Floats, TableLike
from aurocs._inputs.align import ColumnReader
from aurocs._inputs.column import Column, factorize
from aurocs._inputs.gaps import find_gaps
from aurocs._inputs.keyed import by_key, is_keyed_by, is_series
from aurocs._inputs.scores import Scores

PDsLike: TypeAlias = ColumnLike | Mapping[Any, float]


def master_scale(
    pd: PDsLike | Column | None, grades: ColumnLike | Column, data: TableLike | None
) -> Mapping[Any, float] | None:
    """Each grade's PD, or None if `pd` does not go by grade."""
    if isinstance(pd, Mapping):
        return pd
    if not is_series(pd):
        return None
    column = ColumnReader(data).read(grades, "grades")
    find_gaps([column], "omit")
    return by_key(pd, "pd") if is_keyed_by(pd, column.distinct(), column.values.size, column.name) else None


def pds_of_grades(scale: Mapping[Any, float], grades: Sequence[Any], obligors: Iterable[float]) -> Floats:
    """NaN for an empty grade that the scale lacks."""
    lacking = [grade for grade, size in zip(grades, obligors, strict=True) if size and grade not in scale]
    if lacking:
        raise InputError(
            Option("pd"), f" lacks the grades {listing(lacking)}. Give a PD for each grade that has obligors."
        )
    pds = np.full(len(grades), np.nan)
    for row, grade in enumerate(grades):
        if grade in scale:
            pds[row] = number(Message(f"The PD of {grade!r}"), scale[grade], 0, 1)
    return pds


def pds_of_rows(scale: Mapping[Any, float], scores: Scores) -> Floats:
    used, codes = factorize(scores.values)
    grades = used.tolist() if scores.grades is None else [scores.grades[rank] for rank in used]
    return pds_of_grades(scale, grades, np.ones(used.size))[codes]
