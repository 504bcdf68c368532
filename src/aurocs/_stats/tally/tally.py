"""The tally: each distinct score with the positive and the negative mass at it."""

import math
from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np

from aurocs._base.results import lazy
from aurocs._base.threads import parallel_map
from aurocs._base.types import Array, Direction, Flags, Floats, Ints
from aurocs._inputs.sample import Design
from aurocs._stats.tally.censoring import Censoring
from aurocs._stats.tally.units import case_count

STRETCH = 64  # cells


@dataclass(frozen=True, eq=False)
class Side:
    """One class's share of each cell."""

    masses: Array  # int64 without weights, else float64
    total: float  # a Python int without weights
    cases: int  # rows, each as often as its count says
    squares: Floats | None = None  # sums of squared weights; without weights they equal the masses
    unit: float = 1.0  # a power of two that was divided out of extreme weights

    @classmethod
    def counted(cls, counts: Ints) -> Self:
        total = int(counts.sum())
        return cls(counts, total, total)

    @property
    def size(self) -> float:
        """The class's mass on the scale of the user's weights."""
        return self.total if self.unit == 1 else self.total * self.unit

    @lazy
    def stretch_masses(self) -> Array:
        return np.add.reduceat(self.masses, np.arange(0, self.masses.size, STRETCH))

    def reversed(self) -> Self:
        return replace(self, masses=self.masses[::-1], squares=None if self.squares is None else self.squares[::-1])

    def pooled(self, starts: Ints) -> Self:
        squares = None if self.squares is None else np.add.reduceat(self.squares, starts)
        return replace(self, masses=np.add.reduceat(self.masses, starts), squares=squares)


@dataclass(frozen=True, slots=True, eq=False)
class Rows:
    """The rows behind a tally, for what its sums cannot answer. Weights are in their side's unit."""

    cells: Ints
    positive: Flags
    design: Design

    def masses(self) -> Array:
        return self.design.masses(self.cells.size)


@dataclass(frozen=True, slots=True, eq=False)
class Tally:
    """Cells in the order in which they are flagged: falling scores for "higher", rising for "lower".

    Flagging the first `k` cells is the operating point `k`, so point 0 flags nobody.
    """

    scores: Array  # the threshold that flags each cell: its last score
    positives: Side
    negatives: Side
    direction: Direction = "higher"
    rows: Rows | None = None
    first_scores: Array | None = None  # each cell's first score, where cells pool several
    form: Literal["exact", "hull", "bounded"] = "exact"
    set_prevalence: float | None = None
    # Of a censored outcome, whose masses are censoring weights. Their variance is not that of plain weights.
    censoring: Censoring | None = None
    all_scores: Array | None = None  # with `censoring`, the score of every row, those of unknown state included
    lost_clusters: bool = False  # whether the rows came in clusters that were not kept, so that no interval holds

    @property
    def sides(self) -> tuple[Side, Side]:
        return self.positives, self.negatives

    @property
    def weighted(self) -> bool:
        return self.positives.masses.dtype.kind == "f"

    @property
    def clusters(self) -> Ints | None:
        return None if self.rows is None else self.rows.design.clusters

    @property
    def cases(self) -> int:
        """The rows, each as often as its count says and whatever its weight. Those that were censored count too."""
        if self.censoring is None:
            return self.positives.cases + self.negatives.cases
        counts = self.censoring.counts
        return counts.cases + counts.event_free + counts.competing + counts.censored

    @property
    def has_both_classes(self) -> bool:
        return self.positives.total > 0 and self.negatives.total > 0

    @property
    def class_shares(self) -> tuple[float, float]:
        """The prevalence and its complement, each at full precision."""
        if self.set_prevalence is not None:
            return self.set_prevalence, 1 - self.set_prevalence
        unit = max(side.unit for side in self.sides)
        positives, negatives = (side.total * (side.unit / unit) for side in self.sides)
        total = positives + negatives
        return (positives / total, negatives / total) if total else (math.nan, math.nan)

    @property
    def prevalence(self) -> float:
        """The positives' share of all cases, even of those that a competing event keeps out of the tally."""
        if self.censoring is not None and self.censoring.counts.leaves_out_competing and self.set_prevalence is None:
            return self.censoring.incidence
        return self.class_shares[0]

    def flipped(self) -> "Tally":
        rows = self.rows and replace(self.rows, cells=self.scores.size - 1 - self.rows.cells)
        return replace(
            self,
            scores=(self.scores if self.first_scores is None else self.first_scores)[::-1],
            first_scores=None if self.first_scores is None else self.scores[::-1],
            positives=self.positives.reversed(),
            negatives=self.negatives.reversed(),
            direction="lower" if self.direction == "higher" else "higher",
            rows=rows,
        )

    def pooled(self, starts: Ints) -> "Tally":
        """Join the cells from each start up to the next."""
        lengths = np.diff(starts, append=self.scores.size)
        cell_of = np.repeat(np.arange(starts.size), lengths) if self.rows else starts
        positives, negatives = parallel_map(lambda side: self.sides[side].pooled(starts), 2, self.scores.size)
        return replace(
            self,
            scores=self.scores[starts + lengths - 1],
            first_scores=(self.scores if self.first_scores is None else self.first_scores)[starts],
            positives=positives,
            negatives=negatives,
            rows=self.rows and replace(self.rows, cells=cell_of[self.rows.cells]),
        )

    def between(self, start: int, end: int) -> "Tally":
        """These cells alone, without their rows. Under weights, the rows are needed to count the cases."""

        def within(side: Side, is_positive: bool) -> Side:
            if side.squares is None:
                return Side.counted(side.masses[start:end])
            rows = self.rows
            assert rows is not None
            held = (rows.cells >= start) & (rows.cells < end) & (rows.positive == is_positive)
            masses = side.masses[start:end]
            return Side(masses, float(masses.sum()), case_count(rows.design, held), side.squares[start:end], side.unit)

        return Tally(
            self.scores[start:end], within(self.positives, True), within(self.negatives, False), self.direction
        )

    def run_starts(self, *, keep_positives: bool = False) -> Ints:
        """Starts that pool each run of one class, which leaves the curve's shape as it is."""
        kind = (self.positives.masses > 0) + np.int8(2) * (self.negatives.masses > 0)
        opens = (kind[1:] != kind[:-1]) | (kind[1:] != 2 if keep_positives else kind[1:] == 3)
        return np.flatnonzero(np.concatenate([[True], opens]))
