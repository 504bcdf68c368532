"""Whatever is given as labels, as a sample of positives and negatives."""

from collections.abc import Sequence

from aurocs._base.types import ColumnLike
from aurocs._inputs.column import Column
from aurocs._inputs.models import ScoreArgument
from aurocs._inputs.outcomes.binary import Binary
from aurocs._inputs.rows import OtherColumn, RowOptions, read_rows
from aurocs._inputs.sample import Sample


def read_sample(
    labels: ColumnLike | Column,
    models: Sequence[ScoreArgument],
    options: RowOptions,
    others: Sequence[OtherColumn] = (),
    *,
    allow_empty: bool = False,
) -> Sample:
    return read_rows(Binary(labels), models, options, others, allow_empty=allow_empty)
