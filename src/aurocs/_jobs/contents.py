"""What a file holds, for a front end that lists it before any job can be run."""

import os
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

import aurocs
from aurocs._base.errors import InputError
from aurocs._base.text import exact
from aurocs._base.urls import is_url
from aurocs._files.paths import expand
from aurocs._inputs.keys import in_order
from aurocs._inputs.labels import positive_label
from aurocs._inputs.sources import Field
from aurocs._jobs.inputs import ReadingJob
from aurocs._jobs.job import Job

READING_FIELDS = ReadingJob.model_fields.keys() - Job.model_fields.keys()

_MOST_VALUES = 60


class ColumnValues(NamedTuple):
    """A column's distinct values, as they would be typed. There are none where it has too many to list."""

    values: list[str]
    rows: list[int]  # of each value
    labels: list[str]  # of each value: a code comes with the file's own word for it
    distinct: int
    event: str | None  # the value that is positive without being named


def dataset_of(values: Mapping[str, Any]) -> "aurocs.Dataset":
    """From those of a job's values that say how to read its files."""
    options = {name: value for name, value in values.items() if name in READING_FIELDS}
    return aurocs.read(options.pop("files"), **options)


def values_of(values: Mapping[str, Any], column: str, *, as_outcome: bool) -> ColumnValues:
    # It counts rows, so an SPSS file's weight need not be settled yet.
    dataset = dataset_of({**values, "assume": [*values.get("assume", ()), "unweighted"]})
    field, as_shown = Field(column, "label" if as_outcome else "key"), Field(column, "key")
    columns = dataset.fetch(list(dict.fromkeys([field, as_shown]))).columns
    cells, shown = columns[field], columns[as_shown]
    found = in_order(cells.distinct())
    if len(found) > _MOST_VALUES:
        return ColumnValues([], [], [], len(found), None)
    is_present = True if cells.missing is None else ~cells.missing
    texts, rows, labels = list(map(_as_text, found)), [], []
    for value, text in zip(found, texts, strict=True):
        has_it = cells.equals(value) & is_present
        word = _as_text(next(iter(shown.take(has_it.argmax(axis=0, keepdims=True)).distinct()), text))
        rows.append(int(np.count_nonzero(has_it)))
        labels.append(text if word == text else f"{text} = {word}")
    try:
        event = texts[found.index(positive_label(found, None))]
    except ValueError:  # it must be named, or it does not occur
        event = None
    return ColumnValues(texts, rows, labels, len(found), event)


def _as_text(value: Any) -> str:
    return value if isinstance(value, str) else exact(value)


def existing_files(name: str) -> list[str]:
    """Those that a name, a folder or a glob stands for."""
    if is_url(name) or not all(map(os.path.isfile, files := expand(name))):
        raise InputError("The app reads files, and no pipe or database server. Save the rows as a file, and name that.")
    return [os.path.abspath(file) for file in files]


def limited_measures() -> dict[str, str]:
    """The keys of a limits file, each with its heading."""
    from aurocs._present.credit_measures import MEASURES

    return {key: shown.heading for key, shown in MEASURES.items()}
