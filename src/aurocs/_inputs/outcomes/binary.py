"""Labels of two classes."""

from dataclasses import dataclass

from aurocs._base.types import ColumnLike
from aurocs._inputs.column import Column
from aurocs._inputs.labels import mark_positives
from aurocs._inputs.rows import Rows
from aurocs._inputs.sample import Sample


@dataclass(slots=True)
class Binary:
    labels: ColumnLike | Column

    def arguments(self) -> dict[str, ColumnLike | Column]:
        return {"labels": self.labels}

    def interpret(self, rows: Rows) -> Sample:
        labels = rows.outcome_columns[0]
        positive = rows.options.positive
        flags = mark_positives(labels, positive)
        return Sample(
            rows.select(flags),
            rows.scores(),
            rows.design,
            rows.omitted(flags),
            rows.grouping(flags),
            labels,
            rows.others(),
            rows.gaps(),
            (1 if positive is None else positive,),
        )
