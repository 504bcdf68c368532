"""Each of many classes or labels as a binary column: from their rows, or from what is left of many batches."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np

from aurocs._base.types import Floats
from aurocs._inputs.class_sample import ClassColumn, ClassSample
from aurocs._inputs.gaps import Omitted
from aurocs._inputs.sample import Design
from aurocs._stats.tally.build import tally_rows
from aurocs._stats.tally.merge import merge_tallies
from aurocs._stats.tally.tally import Tally
from aurocs._stats.tally.units import row_masses, with_safe_weights


@dataclass(frozen=True, eq=False)
class RowColumns:
    """It makes a tally only when asked, since a thousand of them take five times the rows' memory."""

    sample: ClassSample
    lost_clusters: bool = False

    @property
    def classes(self) -> tuple[Hashable, ...]:
        return self.sample.classes

    @property
    def omitted(self) -> list[Omitted]:
        return self.sample.omitted

    def tally(self, place: int) -> Tally:
        return self._tallied(self.sample.column(place))

    def pooled(self) -> Tally:
        """For its values alone, since it takes a row's cells as independent."""
        column = self.sample.pooled()
        return self._tallied(column._replace(design=replace(column.design, clusters=None)))

    def _tallied(self, column: ClassColumn) -> Tally:
        return replace(tally_rows(column.positive, column.scores, column.design), lost_clusters=self.lost_clusters)

    def positives(self) -> Floats:
        """Each column's mass of positives, on the scale of `safe_masses`."""
        sample, design = self.sample, self.sample.design
        masses = None if design.weights is None and design.counts is None else safe_masses(design, sample.size)
        if sample.truth.ndim == 1:
            return np.bincount(sample.truth, masses, len(sample.classes)).astype(np.float64)
        flags = sample.truth if sample.kept is None else sample.truth & sample.kept
        return np.array([np.count_nonzero(own) if masses is None else masses[own].sum() for own in flags], np.float64)


def safe_masses(design: Design, rows: int) -> Floats:
    """Each row's mass, on a scale on which no sum overflows."""
    return row_masses(with_safe_weights(design)[0], rows)


@dataclass(frozen=True, eq=False)
class TalliedColumns:
    classes: tuple[Hashable, ...]
    omitted: list[Omitted]
    tallies: list[Tally]
    bounded_whole: Tally | None = None  # bounded tallies have their own cells, and cannot be merged afterwards

    def tally(self, place: int) -> Tally:
        return self.tallies[place]

    def pooled(self) -> Tally:
        return self.bounded_whole or merge_tallies([replace(tally, rows=None) for tally in self.tallies])

    def positives(self) -> Floats:
        """Each column's mass of positives, on a scale that cannot overflow."""
        sides = [tally.positives for tally in self.tallies]
        unit = max(side.unit for side in sides)
        return np.array([side.total * (side.unit / unit) for side in sides], np.float64)


Columns: TypeAlias = RowColumns | TalliedColumns


def mean_of(average: str, positives: Floats, values: Floats) -> float:
    """The macro or the weighted mean of the values that are not NaN."""
    defined = ~np.isnan(values)
    return float(np.average(values[defined], weights=None if average == "macro" else positives[defined]))
