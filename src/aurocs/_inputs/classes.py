"""The former home of these names, until their callers have moved."""

from typing import Any

from aurocs._inputs.matrix import by_column
from aurocs._inputs.outcomes import classes as moved
from aurocs._inputs.outcomes.classes import ClassSample
from aurocs._inputs.rows import RowOptions

__all__ = ["ClassSample", "by_column", "read_classes"]


def read_classes(labels: Any, scores: Any, classes: Any, data: Any, missing: Any, **design: Any) -> ClassSample:
    return moved.read_classes(labels, scores, classes, RowOptions(data=data, missing=missing, **design))
