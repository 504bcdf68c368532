"""Labels with a classifier's decisions, as a sample whose scores are 1 for the flagged rows."""

from dataclasses import dataclass

from aurocs._base.errors import InputError
from aurocs._base.messages import MessagePart
from aurocs._base.types import ColumnLike
from aurocs._inputs.labels import mark_positives, mark_predictions
from aurocs._inputs.models import ScoreArgument
from aurocs._inputs.rows import RowOptions, Rows, read_rows
from aurocs._inputs.sample import NO_ROW_LEFT, Sample
from aurocs._inputs.scores import Scores


@dataclass(slots=True)
class Predicted:
    """Labels of two classes, whose score columns hold predicted labels."""

    labels: ColumnLike
    for_scores: MessagePart = "use roc(labels, scores).at(threshold)"  # what to do if the columns hold scores

    def arguments(self) -> dict[str, ColumnLike]:
        return {"labels": self.labels}

    def interpret(self, rows: Rows) -> Sample:
        labels = rows.outcome_columns[0]
        positive = rows.options.positive
        flags = mark_positives(labels, positive)
        decisions = [
            Scores(rows.select(mark_predictions(labels, column, positive, self.for_scores)), "higher")
            for column in rows.score_columns
        ]
        if not decisions[0].values.size:
            raise InputError(NO_ROW_LEFT)
        return Sample(rows.select(flags), decisions, rows.design, rows.omitted(flags))


def read_predictions(labels: ColumnLike, predictions: ColumnLike, options: RowOptions) -> Sample:
    return read_rows(Predicted(labels), [ScoreArgument(predictions, role="predictions")], options)
