"""The former reader, until its callers have moved."""

from typing import Any

import numpy as np

from aurocs._base.types import Array, Flags, Missing
from aurocs._inputs import read
from aurocs._inputs.align import ColumnReader
from aurocs._inputs.column import Column, factorize
from aurocs._inputs.gaps import Omitted, find_gaps
from aurocs._inputs.masses import read_counts, read_weights
from aurocs._inputs.rows import RowOptions
from aurocs._inputs.sample import Design, Sample

_NONE_OMITTED = Omitted()


def read_sample(labels: Any, models: Any, **options: Any) -> Sample:
    return read.read_sample(labels, models, RowOptions(**options))


class OptionalReader(ColumnReader):
    def optional(self, value: Any, role: str) -> Column | None:
        return None if value is None else self.read(value, role)


class RowSelection:
    """Applies `missing`, and drops rows of no mass, once every other column has been read."""

    def __init__(self, reader: OptionalReader, weights: Any, counts: Any, clusters: Any, missing: Missing) -> None:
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
