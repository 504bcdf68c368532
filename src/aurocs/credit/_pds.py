"""The PDs of a back-test, which come by grade or by row."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from aurocs._base.checks import number
from aurocs._base.errors import InputError
from aurocs._base.messages import ForScore, Message, Option
from aurocs._base.text import listing
from aurocs._base.types import Array, ColumnLike, Floats
from aurocs._inputs.arguments import OtherColumn, RowOptions
from aurocs._inputs.by_grade import by_key, is_keyed_by, is_series
from aurocs._inputs.column import Column, factorize, is_number
from aurocs._inputs.masses import read_probabilities
from aurocs._inputs.models import ScoreArgument, per_score
from aurocs._inputs.rows import CheckedRows
from aurocs._inputs.scores import Scores
from aurocs._inputs.sources import matching_name

PDsLike: TypeAlias = ColumnLike | Mapping[Any, float]

MOST_GRADES = 40  # more than any master scale in use has
_FIRST_ROWS = 10_000


class PDs(NamedTuple):
    """One score's: a column with each row's, or a master scale with each grade's."""

    column: OtherColumn  # with a scale it has no values, and so is not read
    scale: Mapping[Any, float] | None = None

    @classmethod
    def of(cls, pd: PDsLike, model: ScoreArgument, options: RowOptions) -> "PDs":
        if is_series(pd):
            grades = _column_of(model, options)
            if is_keyed_by(pd, grades.distinct(), grades.values.size, grades.name):
                pd = by_key(pd, "pd")
        return cls(_as_column(None), pd) if isinstance(pd, Mapping) else cls(_as_column(pd))

    def of_rows(self, scores: Scores, column: Column | None) -> Floats:
        """`column` is what the row reader made of `self.column`."""
        if self.scale is None:
            assert column is not None
            return column.values
        used, codes = factorize(scores.values)
        grades = used.tolist() if scores.grades is None else [scores.grades[rank] for rank in used]
        return pds_of_grades(self.scale, grades, np.ones(used.size))[codes]


def _as_column(pd: object) -> OtherColumn:
    return OtherColumn("pd", pd, read_probabilities)


def pds_of_grades(scale: Mapping[Any, float], grades: Sequence[Hashable], obligors: Iterable[float]) -> Floats:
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


def pd_columns(pd: object) -> list[OtherColumn]:
    """Those that the option names, for a call that reads all of its columns at once."""
    return [_as_column(given) for given in _by_name(pd).values() if isinstance(given, str)]


def pds_by_score(pd: object, models: Sequence[ScoreArgument], options: RowOptions) -> dict[str, PDs]:
    """PDs that name no score are for themselves if they are one, or else for the only one that is a rating."""
    by_label = {model.label: model for model in models}
    given = _by_name(pd)
    unnamed = given.pop(None, None)
    given = per_score("pd", given, list(by_label), bare="only")
    if unnamed is not None:
        owner = _owner(unnamed, models, options)
        if owner in given:
            raise InputError(Option("pd"), f" is given twice for {owner!r}. Name the score of each.")
        given[owner] = unnamed
    return {name: PDs.of(own, by_label[name], options) for name, own in given.items()}


def _by_name(pd: Any) -> dict[Any, Any]:
    names_scores = isinstance(pd, Mapping) and not any(map(is_number, pd.values()))
    return {name: given for name, given in (pd if names_scores else {None: pd}).items() if given is not None}


def _owner(pd: PDsLike, models: Sequence[ScoreArgument], options: RowOptions) -> str:
    if len(models) == 1:
        return models[0].label
    name = pd if isinstance(pd, str) else str(getattr(pd, "name", ""))
    meant = matching_name(name, [model.label for model in models])
    itself = [model for model in models if model.label == meant]
    candidates = itself or [model for model in models if _is_rating(model, options)] or models
    if len(candidates) > 1:
        names = [model.label for model in candidates]
        example = ForScore("pd", names[0], pd if isinstance(pd, str) else "...")
        raise InputError(Option("pd"), f" could be for any of {listing(names)}. Name its score, as in ", example, ".")
    return candidates[0].label


def _is_rating(model: ScoreArgument, options: RowOptions) -> bool:
    column = _column_of(model, options)
    if model.order is not None or column.levels is not None:
        return True
    return could_be_grades(column.present())


def could_be_grades(values: Array) -> bool:
    """Whether few enough are distinct. The first rows are usually enough to say no."""
    return all(np.unique(some).size <= MOST_GRADES for some in (values[:_FIRST_ROWS], values))


def _column_of(model: ScoreArgument, options: RowOptions) -> Column:
    rows = CheckedRows({}, [model], RowOptions(data=options.data, missing="omit"), (), allow_empty=True)
    return rows.score_columns[0]
