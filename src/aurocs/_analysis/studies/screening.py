"""What a screen of all a table's columns adds to the accuracy table: Gini, information value, and the text columns."""

import math
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from aurocs._analysis.studies.summary_rows import SummaryRows
from aurocs._base.checks import checked_floor
from aurocs._base.errors import InputError
from aurocs._base.messages import Keyword, Option
from aurocs._base.table import Table, records, table_from_rows
from aurocs._base.types import Array, ColumnLike
from aurocs._inputs.arguments import OtherColumn, RowOptions
from aurocs._inputs.column import Column
from aurocs._inputs.models import ScoreArgument
from aurocs._inputs.outcomes.censored import Censored
from aurocs._inputs.read import arguments_of, read_sample
from aurocs._inputs.renaming import Renaming
from aurocs._inputs.sample import Sample
from aurocs._inputs.sources import Rest, Source
from aurocs._stats.decisions.information import ClassesByBin, classes_by_bin
from aurocs._stats.tally.build import rows_of_groups
from aurocs._stats.tally.units import case_count

_CHARACTERISTICS = "characteristics"
_UNRANKED = "text, with no order"


class _Information(NamedTuple):
    """The information value of one column in one group."""

    names: tuple[Hashable, ...]  # the column's, and then the group's
    value: float
    positives: float  # of the rows that have a value
    negatives: float
    size: int
    omitted: int


@dataclass(frozen=True)
class Screen:
    """`sample` holds every labelled row, and under `_CHARACTERISTICS` the columns with their gaps."""

    sample: Sample
    text_columns: Collection[str]
    floor: float | None
    left_out: Mapping[str, str]  # the reason for each column that could not be read

    def added_to(self, rows: SummaryRows, renaming: Renaming) -> SummaryRows:
        """Each text column gets a row of its own after the scores, and so does each column that was left out."""
        table, keys = rows.table, rows.table.key_columns
        text_names = {renaming.column(name) for name in self.text_columns}
        information = list(self._information(renaming))
        values = {each.names: each.value for each in information}
        blank = {name: _blank(column) for name, column in table.items()} | {"method": "", "reason": _UNRANKED}
        text_rows = [
            blank
            | dict(zip(keys, each.names, strict=True))
            | {"size": each.size, "positives": each.positives, "negatives": each.negatives, "omitted": each.omitted}
            for each in information
            if each.names[0] in text_names
        ]
        unranked = text_rows + [blank | {"score": name, "reason": reason} for name, reason in self.left_out.items()]
        found = [
            _with_information(row, values.get(tuple(row[key] for key in keys))) for row in records(table) + unranked
        ]
        return rows._replace(
            table=Table(dict(table_from_rows(found)), _keys=keys),
            conditions=[*rows.conditions, *("" for _ in unranked)],
        )

    def _information(self, renaming: Renaming) -> Iterator[_Information]:
        sample = renaming.sample(self.sample)
        if sample.design.follow_up is not None:  # the information value cannot allow for censoring
            return
        grouping = sample.grouping
        groups = [((), np.arange(sample.positive.size))]
        if grouping is not None:
            groups = list(zip(grouping.keys, rows_of_groups(grouping.codes, len(grouping.keys)), strict=True))
        for column in sample.others[_CHARACTERISTICS]:
            for key, rows in groups:
                own = column.take(rows)
                own.missing = None if column.missing is None else column.missing[rows]
                yield self._of_column((renaming.column(str(column.name)), *key), own, rows)

    def _of_column(self, names: tuple[Hashable, ...], column: Column, rows: Array) -> _Information:
        design = self.sample.design.take(rows)
        binned = classes_by_bin(column.with_categories_as_levels(), self.sample.positive[rows], design)
        present = slice(-1 if binned.has_missing else None)
        omitted = 0 if column.missing is None else case_count(design, column.missing)
        positives, negatives = (masses[present].sum().item() for masses in (binned.positives, binned.negatives))
        return _Information(
            names, self._value(binned), positives, negatives, int(design.cases(rows.size).sum()) - omitted, omitted
        )

    def _value(self, binned: ClassesByBin) -> float:
        if not (binned.positives.any() and binned.negatives.any()):
            return math.nan
        return float(binned.evidence(self.floor).contributions.sum())


def read_screen(
    labels: ColumnLike | Censored, named: Sequence[ScoreArgument], options: RowOptions, floor: float | None
) -> tuple[list[ScoreArgument], RowOptions, Screen]:
    """Every score in the order of the file, and the options with the file read."""
    if not isinstance(options.data, Source):
        raise InputError(Option("all_scores"), " is for files. Give a dataframe's columns as ", Option("scores"), ".")
    floor = checked_floor(floor)
    rest: Rest = "numbers" if isinstance(labels, Censored) else "numbers and text"
    fetched = options.data.fetch(arguments_of(labels, named, options).fields(), rest=rest)
    if not fetched.scores:
        raise InputError("No other column holds numbers. Give a text column's grades with ", Keyword("order"), ".")
    options = replace(options, data=fetched)
    by_name = {model.label: model for model in named}
    models = [by_name.get(score.name) or ScoreArgument(score.name, name=score.name) for score in fetched.scores]
    columns = [fetched.columns[each] for each in (*fetched.scores, *fetched.texts)]
    characteristics = OtherColumn(_CHARACTERISTICS, columns, several=True, may_be_missing=True)
    sample = read_sample(labels, [], options, [characteristics], allow_censored=True, allow_undefined=True)
    return models, options, Screen(sample, [text.name for text in fetched.texts], floor, fetched.left_out)


def _blank(column: Array) -> float | None:
    if column.dtype.kind == "f":
        return math.nan
    return False if column.dtype.kind == "b" else None


def _with_information(row: dict[str, Any], value: float | None) -> dict[str, Any]:
    """The two further columns go after the AUC's limits."""
    cells = list(row.items())
    place = list(row).index("auc_high") + 1
    added = [("gini", 2 * row["auc"] - 1), ("information_value", math.nan if value is None else value)]
    return dict(cells[:place] + added + cells[place:])
