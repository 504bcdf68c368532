"""The former reader, until its callers have moved."""

from typing import Any

from aurocs._inputs import read
from aurocs._inputs.rows import RowOptions
from aurocs._inputs.sample import Sample


def read_sample(labels: Any, models: Any, **options: Any) -> Sample:
    return read.read_sample(labels, models, RowOptions(**options))
