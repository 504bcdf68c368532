"""What a report records of its inputs: the files, the rows that were used, and the call."""

import hashlib
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from aurocs._base.atomic import expanded
from aurocs._base.errors import InputError
from aurocs._base.messages import Option
from aurocs._base.results import Result
from aurocs._base.types import Label
from aurocs._inputs.gaps import Omitted
from aurocs._inputs.renaming import label_column
from aurocs._inputs.sample import LabelRoles, Sample
from aurocs._inputs.sources import Fingerprint, Provenance, fingerprint

_LONGEST_NOTES = 1_000_000


@dataclass(frozen=True, kw_only=True, eq=False)
class RowFlow(Result):
    """Which rows a report analysed, which it left out, and how it read their labels.

    Attributes
    ----------
    label : str
        The outcome's column.
    time : str or None
        For a censored outcome, the column of times.
    obligors : str or None
        The column of obligors in a table by grade. The three numbers of rows then count the obligors that the filters
        kept.
    event : tuple
        The labels that count as positive.
    labels : tuple
        The `positive`, the `negative` and the `competing` labels that occur.
    read : int
        The rows before the filters.
    selected : int
        The rows after the filters.
    used : int
        The rows that were analysed, once those with a missing value or no weight are left out.
    omitted : tuple of int
        The positive, the negative and the unlabelled cases that had a missing value.
    gaps : mapping of str to int
        How many cases each column lacks.
    provenance, baseline_provenance : Provenance or None
        The files and the filters, if the rows came from `read`.
    inputs : tuple
        The `name` and the `sha256` of each file that was read, or else of the rows.
    """

    label: str
    time: str | None
    obligors: str | None
    event: tuple[Label, ...]
    labels: LabelRoles
    read: int
    selected: int
    used: int
    omitted: Omitted
    gaps: Mapping[str, int]
    provenance: Provenance | None
    baseline_provenance: Provenance | None
    inputs: tuple[Fingerprint, ...]


def flow_of(
    sample: Sample, provenance: Provenance | None, baseline: Provenance | None, other_files: Sequence[Fingerprint]
) -> RowFlow:
    follow_up = sample.design.follow_up
    selected = sample.positive.size if sample.labels is None else sample.labels.values.size
    read, used = (provenance and provenance.rows) or selected, sample.positive.size
    if sample.obligors is not None:
        read = selected = int(sample.obligors.values.sum())
        used = int(sample.design.cases(used).sum())
    files = [Fingerprint("the rows used", _digest(sample))] if provenance is None else provenance.inputs
    return RowFlow(
        label=label_column(sample),
        time=None if follow_up is None else follow_up.time_name or "time",
        obligors=None if sample.obligors is None else sample.obligors.name or "obligors",
        event=sample.label_roles().positive or sample.positive_labels,
        labels=sample.label_roles(),
        read=read,
        selected=selected,
        used=used,
        omitted=sample.omitted,
        gaps=sample.gaps or {},
        provenance=provenance,
        baseline_provenance=baseline,
        inputs=(*files, *(baseline.inputs if baseline else ()), *other_files),
    )


def _digest(sample: Sample) -> str:
    design = sample.design
    columns = [
        sample.positive,
        *(each.values for each in sample.scores),
        design.weights,
        design.counts,
        design.clusters,
    ]
    if design.follow_up is not None:
        columns += [design.follow_up.times, design.follow_up.has_event, design.follow_up.is_censored]
    columns += [column.values for others in sample.others.values() for column in others]
    if sample.grouping:
        columns.append(sample.grouping.codes)
    digest = hashlib.sha256()
    for column in columns:
        if column is not None:
            digest.update(
                repr(column.tolist()).encode() if column.dtype == object else np.ascontiguousarray(column).data
            )
    return digest.hexdigest()


def read_notes(notes: str | Sequence[str] | os.PathLike[str] | None) -> tuple[str | None, Fingerprint | None]:
    """From the text itself, its paragraphs, or the file that holds it."""
    if notes is None or isinstance(notes, str):
        return notes, None
    if isinstance(notes, list | tuple) and all(isinstance(paragraph, str) for paragraph in notes):
        return "\n\n".join(notes), None
    if not isinstance(notes, os.PathLike):
        raise InputError(Option("notes"), f" is {notes!r}. Give text, a list of paragraphs, or a pathlib.Path.")
    with expanded(notes).open("rb") as file:
        content = file.read(_LONGEST_NOTES + 1)
    if len(content) > _LONGEST_NOTES:
        raise InputError(f"{str(notes)!r} has over {_LONGEST_NOTES:,} bytes. Give a file of a few paragraphs.")
    try:
        return content.decode("utf-8-sig"), fingerprint(notes, content)
    except UnicodeDecodeError:
        raise InputError(f"{str(notes)!r} is not UTF-8 text. Save the notes as plain text in that encoding.") from None
