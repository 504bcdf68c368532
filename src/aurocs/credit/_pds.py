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
from aurocs._inputs.column import Column, is_number
from aurocs._inputs.gaps import find_gaps
from aurocs._inputs.keyed import by_key, is_keyed_by, is_series
from aurocs._inputs.keys import sorted_codes
from aurocs._inputs.models import ScoreArgument

PDsLike: TypeAlias = ColumnLike | Mapping[Any, float]


def master_scale(
    pd: PDsLike | Column | None, grades: ColumnLike | Column, data: TableLike | None
) -> Mapping[Any, float] | None:
    """Each grade's PD, or None if `pd` does not go by grade."""
    if isinstance(pd, Mapping):
        return pd
    if not is_series(pd):
        return None
    column = _read_grades(grades, data)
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


def pds_by_row(pd: PDsLike | Column | None, grades: ColumnLike | Column, data: TableLike | None) -> Any:
    """A column of each row's PD, which is missing where the row's grade is. `pd` may be one already, or None."""
    scale = master_scale(pd, grades, data)
    if scale is None:
        return pd
    column = _read_grades(grades, data)
    is_graded = np.ones(column.values.size, bool) if column.missing is None else ~column.missing
    found, codes = sorted_codes(column.take(is_graded))
    pds = np.full(column.values.size, np.nan)
    pds[is_graded] = pds_of_grades(scale, found, np.ones(len(found)))[codes]
    return pds


def pds_by_score(pd: Any, models: Sequence[ScoreArgument], data: TableLike | None) -> dict[Any, Any]:
    """Columns by the name of their score, or None. A scale that names no score is for the one with fewest values."""
    names_scores = isinstance(pd, Mapping) and not any(map(is_number, pd.values()))
    columns = {}
    for name, given in (pd if names_scores else {None: pd}).items():
        if isinstance(given, Mapping) or is_series(given):
            named = [model for model in models if name is not None and str(model.name) == str(name)]
            rating = min(named or models, key=lambda model: len(_read_grades(model.scores, data).distinct()))
            columns[name] = pds_by_row(given, rating.scores, data)
        elif given is not None:
            columns[name] = given
    return columns


def _read_grades(grades: ColumnLike | Column, data: TableLike | None) -> Column:
    column = ColumnReader(data).read(grades, "grades")
    find_gaps([column], "omit")
    return column
