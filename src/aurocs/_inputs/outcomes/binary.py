"""Labels of two classes, with scores or with a classifier's decisions."""

from collections.abc import Hashable
from dataclasses import dataclass

from aurocs._base.errors import InputError
from aurocs._base.messages import MessagePart
from aurocs._base.types import Array, ColumnLike, Flags
from aurocs._inputs.arguments import RowOptions
from aurocs._inputs.column import Column
from aurocs._inputs.labels import NOT_OFFERED, is_several, mark_positives, mark_predictions, positive_labels
from aurocs._inputs.models import ScoreArgument
from aurocs._inputs.rows import CheckedRows, read_rows
from aurocs._inputs.sample import NO_ROW_LEFT, Sample
from aurocs._inputs.scores import Scores
from aurocs._inputs.tensors import host_vector
from aurocs._kernel import kernel_for


@dataclass(slots=True)
class Binary:
    labels: ColumnLike | Column

    def arguments(self) -> dict[str, ColumnLike | Column]:
        return {"labels": self.labels}

    def interpret(self, rows: CheckedRows) -> Sample:
        labels = rows.outcome_columns[0]
        flags = rows.mark_positives(labels)
        return Sample(
            positive=rows.select(flags),
            scores=rows.scores(),
            design=rows.design,
            omitted=rows.omitted(flags),
            grouping=rows.grouping(flags),
            labels=labels,
            others=rows.others(),
            gaps=rows.gaps(),
            obligors=rows.obligors,
            positive_labels=_positive_labels(labels, rows.options),
        )


def read_plain(labels: object, scores: object) -> tuple[Flags, Array] | None:
    """The flags and scores of arrays that need no policy: labels of 0 and 1, and as many finite floats.

    For anything else it gives None, and the row reader must decide.
    """
    labels, scores = host_vector(labels), host_vector(scores)
    if labels is None or scores is None or labels.size != scores.size or scores.dtype.kind != "f":
        return None
    if not kernel_for(scores).is_finite(scores):
        return None
    flags = kernel_for(labels).mark_ones(labels)
    return None if flags is None else (flags, scores)


def _positive_labels(labels: Column, options: RowOptions) -> tuple[Hashable, ...]:
    """Without a pass over the labels, unless only the negative ones are named."""
    has_negatives = options.negative is not None and options.negative is not NOT_OFFERED
    if not has_negatives and options.positive is None:
        return (1,)
    if not has_negatives and not is_several(options.positive):
        return (options.positive,)
    return positive_labels(labels, options.positive, options.negative)


@dataclass(slots=True)
class Predicted:
    """Labels of two classes, whose score columns hold predicted labels."""

    labels: ColumnLike
    for_scores: MessagePart = "use roc(labels, scores).at(threshold)"  # what to do if the columns hold scores

    def arguments(self) -> dict[str, ColumnLike]:
        return {"labels": self.labels}

    def interpret(self, rows: CheckedRows) -> Sample:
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
