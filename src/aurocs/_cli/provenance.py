"""What a document records of the files behind it."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from aurocs._base.text import exact
from aurocs._inputs.sample import Sample
from aurocs._report import prose
from aurocs._report.settings import Fingerprint, Source

if TYPE_CHECKING:
    from aurocs._files.extract import Extract
    from aurocs._files.file_columns import FileColumns


def source_of(extract: "Extract") -> Source:
    """Once the rows have been read, and while the files are open."""
    allowed: dict[str, list[str]] = {}
    comparisons = []
    for column, operator, value in extract.conditions:
        if operator == "=":
            allowed.setdefault(column, []).append(exact(value))
        else:
            comparisons.append(f"{column} {operator} {exact(value)}")
    filters = [f"{column} = {prose.series(values, 'or', most=len(values))}" for column, values in allowed.items()]
    return Source(
        [Fingerprint(**source.fingerprint()) for source in extract.sources],
        filters + comparisons,
        extract.count_rows() if extract.conditions else None,
        [exact(code) for code in extract.request.missing_values],
    )


def fingerprint_of(name: str, path: Path) -> Fingerprint:
    from aurocs._files import sources

    return Fingerprint(**sources.Source(name, path).fingerprint())


def with_files_labels(sample: Sample, columns: "FileColumns") -> Sample:
    """Several labels are read as true and false, but a document must name them as the file does."""
    labels = columns.labels
    request = columns.request
    if labels is None or request.time is not None or (len(request.positive) <= 1 and not request.negative):
        return sample
    positive = request.positive or [label for label in labels.distinct() if label not in request.negative]
    return replace(sample, labels=labels, positive_labels=tuple(positive))
