"""Several yes-or-no labels for each case, with a column of scores for each. Each label is a binary outcome."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from aurocs._base.errors import InputError
from aurocs._base.messages import Keyword
from aurocs._base.text import listing
from aurocs._base.types import Array, ColumnsLike, Flags, Labels
from aurocs._inputs.arguments import RowOptions
from aurocs._inputs.class_sample import ClassSample, GivenRows
from aurocs._inputs.column import Column
from aurocs._inputs.gaps import Omitted, missing_error
from aurocs._inputs.labels import labels_seen, mark_positives, positive_label
from aurocs._inputs.matrix import ScoreColumns, matched_by_name, places_by_name, score_columns, stacked
from aurocs._inputs.models import ScoreArgument
from aurocs._inputs.outcomes.classes import checked_classes, column_arguments
from aurocs._inputs.rows import CheckedRows, read_rows
from aurocs._inputs.scores import rankable


class LabelRows(NamedTuple):
    samples: list[ClassSample]  # one for each model
    values: list[Any]  # the two values that the labels take, or fewer
    column_names: list[Any] | None  # in the order of the classes, which may call them something else


class _LabelRows(NamedTuple):
    """One label, in the rows that the design keeps."""

    positive: Flags
    kept: Flags
    omitted: Omitted
    values: list[Any]


@dataclass(slots=True)
class _Labels:
    """The reader takes the labels' columns and then each model's as scores that may be missing.

    So a gap or an ignored cell costs no other label its row.
    """

    classes: tuple[Hashable, ...]
    models: Sequence[ScoreArgument]
    options: RowOptions

    def arguments(self) -> dict[str, Any]:
        return {}

    def interpret(self, rows: CheckedRows) -> LabelRows:
        count = len(self.classes)
        truths, *by_model = (rows.score_columns[at : at + count] for at in range(0, len(rows.score_columns), count))
        gaps = rows.gaps() or {}
        cells = [self._cells(rows, truth, scores, gaps) for truth, *scores in zip(truths, *by_model, strict=True)]
        kept = np.array([each.kept for each in cells])
        shared = ClassSample(
            self.classes,
            np.array([each.positive for each in cells]),
            kept,  # until each model's own scores take its place
            rows.design.copy(),
            [each.omitted for each in cells],
            None if kept.all() else kept,
            origin=GivenRows(", ".join(str(truth.name) for truth in truths), rows.size, gaps),
        )
        samples = [_scored(shared, model, columns, rows) for model, columns in zip(self.models, by_model, strict=True)]
        values = joint_values([value for each in cells for value in each.values], self.options.positive)
        return LabelRows(samples, values, None)

    def _cells(self, rows: CheckedRows, truth: Column, scores: list[Column], gaps: dict[str, int]) -> _LabelRows:
        if self.options.ignore is None and all(column.missing is None for column in (truth, *scores)):
            flags = mark_positives(truth, self.options.positive)
            positive = rows.select(flags)
            return _LabelRows(positive, np.ones(positive.size, bool), rows.omitted(flags), labels_seen(truth, flags))
        unlabelled = np.zeros(rows.size, bool) if truth.missing is None else truth.missing
        counted = np.ones(rows.size, bool)
        if self.options.ignore is not None:
            counted = ~truth.equals(self.options.ignore) | unlabelled
        lacking = np.zeros(rows.size, bool)
        for column in (truth, *scores):
            if column.missing is not None and (own := column.missing & counted).any():
                if self.options.missing == "raise":
                    raise missing_error(column.subject, column.first(own), column.advice)
                gaps[str(column.name)] = _cases(rows, own)
                lacking |= own
        labelled = counted & ~unlabelled
        known = truth if labelled.all() else truth.take(labelled)
        flags = mark_positives(known, self.options.positive)
        positive = _spread(flags, labelled)
        omitted = rows.omitted(positive, ~labelled)
        if lacking.any():
            kinds = (positive, labelled & ~positive, unlabelled)
            omitted = Omitted.total([omitted, Omitted(*(_cases(rows, lacking & kind) for kind in kinds))])
        return _LabelRows(rows.select(positive), rows.select(counted & ~lacking), omitted, labels_seen(known, flags))


def _cases(rows: CheckedRows, flags: Flags) -> int:
    kept = rows.select(flags)
    return int(rows.design.cases(kept.size)[kept].sum())


def _spread(values: Array, places: Flags) -> Array:
    """With zeros in the other places."""
    if values.size == places.size:
        return values
    spread = np.zeros(places.size, values.dtype)
    spread[places] = values
    return spread


def _scored(shared: ClassSample, model: ScoreArgument, columns: list[Column], rows: CheckedRows) -> ClassSample:
    values, scales = [], set()
    for place, column in enumerate(map(rows.kept, columns)):
        kept = None if shared.kept is None else shared.kept[place]
        ranked = rankable(column if kept is None else column.take(kept), model.direction, model.order)
        values.append(ranked.values if kept is None else _spread(ranked.values, kept))
        scales.add(ranked.grades)
    if len(scales) > 1:  # the micro mean ranks all the cells together
        raise InputError("The columns of scores are not on one scale of grades. List it with ", Keyword("order"), ".")
    return replace(shared, scores=stacked(values), direction=model.direction, grades=scales.pop())


def read_labels(
    labels: ColumnsLike,
    models: Sequence[ScoreArgument],
    classes: tuple[Hashable, ...] | None,
    options: RowOptions,
    *,
    allow_empty: bool = False,
) -> LabelRows:
    """Each model's scores, in the cells that are complete on all of them."""
    if options.missing == "complete":
        raise InputError("Each label is judged on its own complete rows. Use ", Keyword("missing", "omit"), ".")
    truths = score_columns(labels, options.data, each="label", role="labels")
    by_model = []
    for model in models:
        names, columns = _paired(truths, score_columns(model.scores, options.data, each="label"))
        truths = truths if names is None else truths._replace(names=names)  # so that later models must match them
        by_model.append(columns)
    if classes is None:
        classes = tuple(names or range(len(truths.columns)))
    classes = checked_classes(classes, names, len(truths.columns))
    arguments = column_arguments(truths.columns, classes, options.data, role="labels", may_be_missing=True)
    for model, columns in zip(models, by_model, strict=True):
        arguments += column_arguments(columns, classes, options.data, order=model.order, may_be_missing=True)
    # A file's spelling of the ignored label is matched as a negative one's is, and no whole row is left out for it.
    by_rows = replace(options, ignore=None, negative=options.ignore)
    read = read_rows(_Labels(classes, models, options), arguments, by_rows, allow_empty=allow_empty)
    return read._replace(column_names=names)


def _paired(truths: ScoreColumns, scores: ScoreColumns) -> tuple[list[Any] | None, list[Any]]:
    """The labels' names if either table gives any, and the columns of scores in the labels' order."""
    if not truths.columns or len(truths.columns) != len(scores.columns):
        raise InputError(
            f"labels has {len(truths.columns):,} columns and scores has {len(scores.columns):,}. "
            "Give each of them a column for every label."
        )
    if truths.names and scores.names and (places := places_by_name(scores.names, truths.names)) is not None:
        return truths.own_names, [scores.columns[place] for place in places]
    names = truths.own_names or scores.own_names
    if names and not (truths.own_names and scores.own_names) and set(names) == set(range(len(names))):
        raise InputError(
            f"The columns of one table are numbered {listing(names)}, and those of the other have no names, so they "
            "could match by number or by position. Sort the numbered columns, or call to_numpy() on them."
        )
    return names, matched_by_name(scores, truths.own_names, "those of labels")


def joint_values(seen: Iterable[Hashable], positive: Labels | None) -> list[Any]:
    """A -1 that means "no" in one column must not mean something else in the next."""
    values = list(dict.fromkeys(seen))
    positive_label(values, positive, "labels, over all its columns,")
    return values
