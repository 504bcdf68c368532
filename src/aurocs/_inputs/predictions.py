"""The former home of this name, until its callers have moved."""

from typing import Any

from aurocs._inputs.outcomes import predictions as moved
from aurocs._inputs.rows import RowOptions
from aurocs._inputs.sample import Sample


def read_predictions(labels: Any, predictions: Any, *options: Any) -> Sample:
    names = ("data", "positive", "weights", "counts", "clusters", "missing")
    return moved.read_predictions(labels, predictions, RowOptions(**dict(zip(names, options, strict=True))))
