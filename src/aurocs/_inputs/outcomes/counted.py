"""Tables of counts, such as how many positives and negatives have each score. No cell may be missing."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from aurocs._base.errors import InputError
from aurocs._base.types import ColumnLike, Direction, TableLike
from aurocs._inputs.arguments import RowOptions, Spelled
from aurocs._inputs.by_grade import counts_in_order
from aurocs._inputs.column import Column
from aurocs._inputs.masses import read_counts
from aurocs._inputs.rows import CheckedRows, read_rows
from aurocs._inputs.sample import Design, Sample
from aurocs._inputs.scores import checked_order, rankable


@dataclass(slots=True)
class CountTable:
    columns: Mapping[str, Any]

    def arguments(self) -> Mapping[str, Any]:
        return self.columns

    def interpret(self, rows: CheckedRows) -> list[Column]:
        for column in rows.outcome_columns:
            if column.missing is not None:
                where = column.first(column.missing)
                raise InputError(column.subject, f" is missing in {where}. Fill in those values.")
        return rows.outcome_columns


def read_complete(data: TableLike | None, **arguments: Any) -> list[Column]:
    """Columns of one length, for calls that have no `missing` option."""
    # The reader's own error about a gap would advise that option, so it only marks them.
    return read_rows(CountTable(arguments), [], RowOptions(data=data, missing="omit"))


def read_counted(
    scores: ColumnLike,
    positives: ColumnLike,
    negatives: ColumnLike,
    data: TableLike | None,
    direction: Direction,
    order: Iterable[Hashable] | None,
) -> Sample:
    if data is None:
        positives = counts_in_order(positives, "positives", scores)
        negatives = counts_in_order(negatives, "negatives", scores)
    order = None if order is None else checked_order(order)
    graded = Spelled(scores, order or (), "number")
    score_column, *classes = read_complete(data, scores=graded, positives=positives, negatives=negatives)
    counts = np.stack([read_counts(column) for column in classes])
    side, rows = np.nonzero(counts)
    return Sample(side == 0, [rankable(score_column.take(rows), direction, order)], Design(counts=counts[side, rows]))
