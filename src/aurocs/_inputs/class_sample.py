"""Checked rows with a score for each of many classes or labels, as the statistics take them."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from aurocs._base.types import Array, Direction, Flags
from aurocs._inputs.gaps import Omitted
from aurocs._inputs.sample import Design
from aurocs._inputs.scores import Scores, join_scores


class GivenRows(NamedTuple):
    """What a report says of the rows as they were given."""

    label: str = "labels"  # the column's name
    rows: int = 0
    gaps: Mapping[str, int] = {}  # the cases that each column lacks


class ClassColumn(NamedTuple):
    """One class against the rest, or one label, as a binary sample."""

    positive: Flags
    scores: Scores
    design: Design
    rows: Array | slice  # of one class, which of the whole sample's rows it has


@dataclass(slots=True)
class ClassSample:
    """One model's scores. Each matrix has a row for each class or label, and a column for each case."""

    classes: tuple[Any, ...]
    truth: Array  # each case's index among the classes, or for many labels a matrix of flags
    scores: Array
    design: Design
    omitted: list[Omitted]  # as each column sees them
    kept: Flags | None = None  # the cells that count, if some were ignored or omitted
    direction: Direction = "higher"
    grades: tuple[Hashable, ...] | None = None
    origin: GivenRows = field(default_factory=GivenRows, compare=False)

    @property
    def size(self) -> int:
        return int(self.scores.shape[1])

    def column(self, place: int) -> ClassColumn:
        positive = self.truth == place if self.truth.ndim == 1 else self.truth[place]
        if self.kept is None or self.kept[place].all():
            return self._binary(positive, self.scores[place], slice(None))
        rows = np.flatnonzero(self.kept[place])
        return self._binary(positive[rows], self.scores[place][rows], rows)

    def pooled(self) -> ClassColumn:
        """All the cells as one column, in which a row comes once for each class."""
        truth = self.truth == np.arange(len(self.classes))[:, None] if self.truth.ndim == 1 else self.truth
        rows = slice(None) if self.design.is_plain else self.rows_of_cells()
        return self._binary(self._cells(truth), self._cells(self.scores), rows)

    def rows_of_cells(self) -> Array:
        """The row that each cell of `pooled` is from."""
        return self._cells(np.tile(np.arange(self.size), len(self.classes)))

    def _cells(self, matrix: Array) -> Array:
        return matrix.ravel() if self.kept is None else matrix.ravel()[self.kept.ravel()]

    def _binary(self, positive: Flags, values: Array, rows: Array | slice) -> ClassColumn:
        design = self.design if isinstance(rows, slice) else self.design.subset(rows)
        return ClassColumn(positive, Scores(values, self.direction, self.grades), design, rows)


def joined(samples: Sequence[ClassSample]) -> ClassSample:
    """Batches of the same classes, with no clusters, one after another."""
    if len(samples) == 1:
        return samples[0]

    def filled(parts: Sequence[Array | None], dtype: type, *rows: int) -> Array | None:
        if all(part is None for part in parts):
            return None
        pairs = zip(parts, samples, strict=True)
        return np.concatenate(
            [np.ones((*rows, each.size), dtype) if part is None else part for part, each in pairs], -1
        )

    first = samples[0]
    return replace(
        first,
        truth=np.concatenate([each.truth for each in samples], axis=-1),
        scores=_side_by_side([each.scores for each in samples]),
        design=Design(
            filled([each.design.weights for each in samples], np.float64),
            filled([each.design.counts for each in samples], np.int64),
        ),
        omitted=[Omitted.total(column) for column in zip(*(each.omitted for each in samples), strict=True)],
        kept=filled([each.kept for each in samples], bool, len(first.classes)),
    )


def _side_by_side(matrices: Sequence[Array]) -> Array:
    if len({matrix.dtype for matrix in matrices}) == 1:
        return np.concatenate(matrices, axis=1)
    return np.ascontiguousarray(join_scores([matrix.T for matrix in matrices]).T)  # which rounds no score
