"""The arguments of a call, as validated rows."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from aurocs._base.errors import InputError, UndefinedROCError
from aurocs._base.messages import Keyword
from aurocs._base.text import plural
from aurocs._base.types import Array, ColumnLike, DeviceArray, Flags, Ints, Missing
from aurocs._inputs.column import Column, factorize
from aurocs._inputs.frames import ColumnReader
from aurocs._inputs.gaps import Omitted, find_gaps
from aurocs._inputs.keys import Grouping, group_rows, read_keys
from aurocs._inputs.labels import mark_positives
from aurocs._inputs.masses import read_counts, read_weights
from aurocs._inputs.models import ScoreArgument
from aurocs._inputs.scores import Scores, rankable
from aurocs._kernel.twin import namespace

_NONE_OMITTED = Omitted()


@dataclass(slots=True)
class Design:
    """What each row stands for. No weight or count is 0."""

    weights: DeviceArray | None = None
    counts: DeviceArray | None = None
    clusters: Ints | None = None

    @property
    def is_plain(self) -> bool:
        return self.weights is None and self.counts is None and self.clusters is None

    def copy(self) -> "Design":
        """One that no change to the caller's arrays can reach."""
        return Design(*(None if part is None else part.copy() for part in (self.weights, self.counts, self.clusters)))

    def take(self, rows: Array) -> "Design":
        return Design(*(None if part is None else part[rows] for part in (self.weights, self.counts, self.clusters)))


@dataclass(slots=True)
class Sample:
    positive: DeviceArray
    scores: list[Scores]
    design: Design = field(default_factory=Design)
    omitted: Omitted = field(default_factory=Omitted)
    grouping: Grouping | None = None
    labels: Column | None = None  # as given, before any row was left out

    def require_both_classes(self) -> None:
        any_of = namespace(self.positive).any
        has_classes = bool(any_of(self.positive)), bool(any_of(~self.positive))
        if not all(has_classes):
            raise one_class_error(*has_classes, sum(self.omitted))


class RowSelection:
    """Applies `missing`, and drops rows of no mass, once every other column has been read."""

    def __init__(
        self, reader: ColumnReader, weights: ColumnLike, counts: ColumnLike, clusters: ColumnLike, missing: Missing
    ) -> None:
        weight_column, self._counts = reader.optional(weights, "weights"), reader.optional(counts, "counts")
        cluster_column = reader.optional(clusters, "clusters")
        self._gaps = find_gaps(reader.columns, missing)
        self._design = Design(weight_column and read_weights(weight_column), self._counts and read_counts(self._counts))
        kept = None if self._gaps is None else ~self._gaps
        for masses in (self._design.weights, self._design.counts):
            if masses is not None and not masses.all():
                kept = masses > 0 if kept is None else kept & (masses > 0)
        self._kept, self.omits = kept, self._gaps is not None
        self.design = self._design if kept is None else self._design.take(kept)
        if cluster_column:
            self.design.clusters = factorize(self.column(cluster_column).values)[1]

    def column(self, column: Column) -> Column:
        return column if self._kept is None else column.take(self._kept)

    def rows(self, values: Array) -> Array:
        return values if self._kept is None else values[self._kept]

    def omitted(self, labels: Column, positive: Flags) -> Omitted:
        return _NONE_OMITTED if self._gaps is None else self._count_omitted(labels, positive, self._gaps, 0, 1)[0]

    def _count_omitted(self, labels: Column, positive: Flags, rows: Flags, groups: Any, size: int) -> list[Omitted]:
        kinds = np.where(False if labels.missing is None else labels.missing[rows], 2, ~positive[rows])
        cases: Any = 1
        if self._counts and self._design.counts is not None:  # a row whose count is missing counts once
            cases = (self._design.counts + (0 if self._counts.missing is None else self._counts.missing))[rows]
        sums = np.zeros((size, 3), np.int64)
        np.add.at(sums, (groups, kinds), cases)
        return [Omitted(*counts) for counts in sums.tolist()]

    def grouping(self, keys: list[Column], labels: Column, positive: Flags) -> Grouping:
        """A group stays even if all its rows were omitted, so that none vanishes unseen."""
        if self._gaps is None or self._kept is None:
            return group_rows([self.column(key) for key in keys])
        omitted = np.logical_and.reduce([self._gaps, *(~key.missing for key in keys if key.missing is not None)])
        keyed = self._kept | omitted
        groups = group_rows([key.take(keyed) for key in keys])
        groups.omitted = self._count_omitted(labels, positive, omitted, groups.codes[omitted[keyed]], len(groups.keys))
        groups.codes = groups.codes[self._kept[keyed]]
        return groups


def read_sample(
    labels: ColumnLike,
    models: Sequence[ScoreArgument],
    *,
    data: Any = None,
    positive: Any = None,
    weights: ColumnLike = None,
    counts: ColumnLike = None,
    clusters: ColumnLike = None,
    by: ColumnLike = None,
    missing: Missing = "raise",
    allow_empty: bool = False,
) -> Sample:
    reader = ColumnReader(data)
    label_column = reader.read(labels, "labels")
    score_columns = [reader.read(model.scores, "scores") for model in models]
    for column, model in zip(score_columns, models, strict=True):
        column.name = column.name if model.name is None else str(model.name)
    keys = None if by is None else read_keys(reader, by, data)
    if not allow_empty:
        require_rows(label_column)
    selection = RowSelection(reader, weights, counts, clusters, missing)
    flags = mark_positives(label_column, positive)
    return Sample(
        selection.rows(flags),
        [
            rankable(selection.column(column), model.direction, model.order)
            for column, model in zip(score_columns, models, strict=True)
        ],
        selection.design,
        selection.omitted(label_column, flags),
        None if keys is None else selection.grouping(keys, label_column, flags),
        label_column,
    )


def require_rows(column: Column) -> None:
    if not column.values.size:
        raise InputError(f"{column.subject} is empty. Give at least one positive and one negative row.")


def one_class_error(has_positives: bool, has_negatives: bool, omitted: int = 0) -> UndefinedROCError:
    lacking = "negatives" if has_positives else "positives" if has_negatives else "rows"
    after = f" once {plural(omitted, 'row')} with missing values are left out" if omitted else ""
    return UndefinedROCError(
        f"There are no {lacking}{after}, and a ROC curve needs both classes. Check the labels, ",
        Keyword("positive"),
        " and any zero weights or counts.",
    )
