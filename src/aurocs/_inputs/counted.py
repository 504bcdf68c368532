"""A table of scores with a count for each class, as a sample."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from aurocs._base.errors import InputError
from aurocs._base.types import ColumnLike, Direction
from aurocs._inputs.column import Column
from aurocs._inputs.frames import ColumnReader
from aurocs._inputs.gaps import find_gaps
from aurocs._inputs.masses import read_counts
from aurocs._inputs.sample import Design, Sample, require_rows
from aurocs._inputs.scores import rankable


def read_complete(data: Any, **arguments: ColumnLike) -> list[Column]:
    """Columns of one length, for calls that have no `missing` option."""
    reader = ColumnReader(data)
    columns = [reader.read(value, role) for role, value in arguments.items()]
    require_rows(columns[0])
    find_gaps(columns, "omit")
    for column in columns:
        if column.missing is not None:
            raise InputError(f"{column.subject} is missing in {column.first(column.missing)}. Fill in those values.")
    return columns


def read_counted(
    scores: ColumnLike,
    positives: ColumnLike,
    negatives: ColumnLike,
    data: Any,
    direction: Direction,
    order: Iterable[Any] | None,
) -> Sample:
    score_column, *classes = read_complete(data, scores=scores, positives=positives, negatives=negatives)
    counts = np.stack([read_counts(column) for column in classes])
    side, rows = np.nonzero(counts)
    return Sample(side == 0, [rankable(score_column.take(rows), direction, order)], Design(counts=counts[side, rows]))
