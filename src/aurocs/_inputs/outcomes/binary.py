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
            positive=rows.select(flags),
            scores=rows.scores(),
            design=rows.design,
            omitted=rows.omitted(flags),
            grouping=rows.grouping(flags),
            labels=labels,
            others=rows.others(),
            gaps=rows.gaps(),
            positive_labels=(1 if positive is None else positive,),
        )
