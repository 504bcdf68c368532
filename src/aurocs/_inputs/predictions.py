"""Labels with a classifier's decisions, as a sample whose scores are 1 for the flagged rows."""

from typing import Any

from aurocs._base.errors import InputError
from aurocs._base.types import ColumnLike, Missing
from aurocs._inputs.frames import ColumnReader
from aurocs._inputs.labels import mark_positives, mark_predictions
from aurocs._inputs.sample import RowSelection, Sample, require_rows
from aurocs._inputs.scores import Scores


def read_predictions(
    labels: ColumnLike,
    predictions: ColumnLike,
    data: Any,
    positive: Any,
    weights: ColumnLike,
    counts: ColumnLike,
    clusters: ColumnLike,
    missing: Missing,
) -> Sample:
    reader = ColumnReader(data)
    label_column, predicted = reader.read(labels, "labels"), reader.read(predictions, "predictions")
    require_rows(label_column)
    selection = RowSelection(reader, weights, counts, clusters, missing)
    flags = mark_positives(label_column, positive)
    flagged = selection.rows(mark_predictions(label_column, predicted, positive))
    if not flagged.size:
        raise InputError("No row is left once those with missing values or no weight are left out.")
    return Sample(
        selection.rows(flags), [Scores(flagged, "higher")], selection.design, selection.omitted(label_column, flags)
    )
