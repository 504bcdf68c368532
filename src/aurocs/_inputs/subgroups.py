"""Columns that each divide the rows by themselves, where `by` crosses its columns."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from aurocs._base.errors import InputError
from aurocs._base.messages import Option
from aurocs._base.text import exact
from aurocs._base.types import ColumnsLike, Ints, Missing
from aurocs._inputs.arguments import OtherColumn
from aurocs._inputs.column import Column
from aurocs._inputs.gaps import Omitted
from aurocs._inputs.keys import Grouping, group_rows
from aurocs._inputs.renaming import Renaming
from aurocs._inputs.sample import Sample

OVERALL = "Overall"
_ROLE = "subgroups"


def subgroup_columns(subgroups: ColumnsLike | None, missing: Missing) -> OtherColumn:
    """A gap in one costs a row its place among those subgroups only, so the overall row stays as it is without them."""
    return OtherColumn(_ROLE, subgroups, several=True, may_be_missing=missing != "raise")


def has_subgroups(sample: Sample) -> bool:
    return bool(sample.others.get(_ROLE))


def subgroup_samples(sample: Sample, renaming: Renaming | None = None) -> list[Sample]:
    """For each column, the rows that have a value in it, grouped by it."""
    columns = sample.others.get(_ROLE, [])
    if len(columns) > 1:
        columns = [replace(each, name=each.name or f"group_{place}") for place, each in enumerate(columns, 1)]
    if len({column.name for column in columns}) < len(columns):
        raise InputError(Option(_ROLE), " names a column twice. Give each once.")
    parts = [_grouped(sample, column) for column in columns]
    if renaming is None:
        return parts
    # Only the groups, since the scores have their new names already.
    return [replace(part, grouping=renaming.sample(replace(part, scores=[])).grouping) for part in parts]


def stacked_subgroups(sample: Sample, renaming: Renaming) -> Iterator[Sample]:
    """For each score, all its rows and then each column's groups, all keyed alike by a subgroup and a level."""
    everyone = _keyed(OVERALL, [""], np.zeros(sample.positive.size, np.int64))
    everyone.omitted = [sample.omitted]
    parts = [replace(sample, grouping=everyone)]
    for part in subgroup_samples(sample, renaming):
        grouping = part.grouping
        assert grouping is not None
        levels = [exact(value) for (value,) in grouping.keys]
        parts.append(replace(part, grouping=_keyed(grouping.names[0], levels, grouping.codes)))
    for place in range(len(sample.scores)):
        yield from (replace(part, scores=[part.scores[place]]) for part in parts)


def _keyed(name: str, levels: Sequence[str], codes: Ints) -> Grouping:
    return Grouping(["subgroup", "level"], [np.array([name] * len(levels), object), np.array(levels, object)], codes)


def _grouped(sample: Sample, column: Column) -> Sample:
    if column.missing is None or not column.missing.any():
        return replace(sample, grouping=group_rows([column]), omitted=Omitted(), others={})
    if column.missing.all():
        raise InputError(column.subject, " has no value in any row that is used. Fill it in, or leave it out.")
    rows = np.flatnonzero(~column.missing)
    return replace(
        sample,
        positive=sample.positive[rows],
        scores=[replace(scores, values=scores.values[rows]) for scores in sample.scores],
        design=sample.design.subset(rows),
        grouping=group_rows([column.take(rows)]),
        omitted=Omitted(),
        others={},
    )
