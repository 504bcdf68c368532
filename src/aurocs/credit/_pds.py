"""The PDs of a back-test, which come by grade or by row."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from aurocs._base.checks import number
from aurocs._base.errors import InputError
from aurocs._base.messages import Message, Option
from aurocs._base.text import listing
from aurocs._base.types import ColumnLike, Floats, TableLike
from aurocs._inputs.align import ColumnReader
from aurocs._inputs.column import Column, is_number
from aurocs._inputs.frames import with_columns_read
from aurocs._inputs.gaps import find_gaps
from aurocs._inputs.keyed import by_key, is_keyed_by, is_series
from aurocs._inputs.keys import sorted_codes
from aurocs._inputs.masses import read_probabilities
from aurocs._inputs.models import ScoreArgument
from aurocs._inputs.rows import OtherColumn
from aurocs.credit._grading import is_graded, only_rating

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


def pd_column(pd: PDsLike | Column | None, grades: ColumnLike | Column, data: TableLike | None) -> OtherColumn:
    """What the row reader needs to give each row's PD. With a scale, it reads the grades and looks them up."""
    scale = master_scale(pd, grades, data)
    if scale is None:
        return OtherColumn("pd", pd, read_probabilities)
    return OtherColumn("pd", grades, partial(_looked_up, scale))


def _looked_up(scale: Mapping[Any, float], grades: Column) -> Floats:
    has_grade = np.ones(grades.values.size, bool) if grades.missing is None else ~grades.missing
    found, codes = sorted_codes(grades.take(has_grade))
    pds = np.zeros(grades.values.size)
    pds[has_grade] = pds_of_grades(scale, found, np.ones(len(found)))[codes]
    return pds


def pd_columns_by_score(pd: Any, models: Sequence[ScoreArgument], data: TableLike | None) -> dict[Any, OtherColumn]:
    """By the name of their score, or by None."""
    names_scores = isinstance(pd, Mapping) and not any(map(is_number, pd.values()))
    columns = {}
    for name, given in (pd if names_scores else {None: pd}).items():
        if isinstance(given, Mapping) or is_series(given):
            named = [model for model in models if name is not None and str(model.name) == str(name)]
            columns[name] = _of_a_rating(given, named or models, data)
        elif given is not None:
            columns[name] = OtherColumn("pd", given, read_probabilities)
    return columns


def _of_a_rating(pd: PDsLike, models: Sequence[ScoreArgument], data: TableLike | None) -> OtherColumn:
    """If `pd` is a scale, it is looked up by the one score that is a rating."""
    scores = {model.name: model.scores for model in models}
    sizes = {name: len(_read_grades(column, data).distinct()) for name, column in scores.items()}
    coarsest = scores[min(sizes, key=sizes.__getitem__)]
    if master_scale(pd, coarsest, data) is None:
        return OtherColumn("pd", pd, read_probabilities)
    return pd_column(pd, scores[only_rating({name: is_graded(None, size) for name, size in sizes.items()})], data)


def _read_grades(grades: ColumnLike | Column, data: TableLike | None) -> Column:
    column = ColumnReader(with_columns_read(data, [grades])).read(grades, "grades")
    find_gaps([column], "omit")
    return column
