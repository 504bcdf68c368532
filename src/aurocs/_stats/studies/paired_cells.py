"""Two yes/no tests on the same rows, as eight cells: each class by who flagged it."""

from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple, Self

import numpy as np

from aurocs._base.types import Array, Flags, Floats
from aurocs._inputs.sample import Design
from aurocs._stats.tally.build import sum_by_cell
from aurocs._stats.tally.rates import PROPORTIONS, Counts, divide
from aurocs._stats.uncertainty.auc_inference import scale_of
from aurocs._stats.uncertainty.design_effects import cautious_variance, cluster_correction

# The positives come first. In each class: flagged by both, by the first only, by the second only, by neither.
IS_POSITIVE = np.repeat([True, False], 4)
FLAGGED_BY = np.tile([True, True, False, False], 2), np.tile([True, False, True, False], 2)
DISCORDANT = FLAGGED_BY[0] != FLAGGED_BY[1]
_EVERYONE = np.ones(8, bool)


class Proportion(NamedTuple):
    """One test's rate: the mass of the cells `counted` over that of the cells `among`."""

    counted: Flags
    among: Flags


@cache
def proportion_of(rate: str, test: int) -> Proportion:
    kinds = _kinds(test)
    counted, rest = (np.any([getattr(kinds, kind) for kind in part], axis=0) for part in PROPORTIONS[rate])
    return Proportion(counted, counted | rest)


def _kinds(test: int) -> Counts:
    """Which cells are this test's true positives, false positives, false negatives and true negatives."""
    flagged = FLAGGED_BY[test]
    return Counts(flagged & IS_POSITIVE, flagged & ~IS_POSITIVE, ~flagged & IS_POSITIVE, ~flagged & ~IS_POSITIVE)


@dataclass(frozen=True, eq=False)
class PairedCells:
    """What a sample says about the eight cells, under its study design."""

    masses: Array  # in the user's units, and whole numbers without weights
    shares: Floats  # of all the mass
    products: Floats  # over independent units, the sums of products of their parts of the shares
    case_shares: Floats  # the share of all the mass that a typical row of each cell's class has
    clusters: int | None
    is_plain: bool  # whether the masses count independent cases

    @classmethod
    def of(cls, positive: Flags, first: Flags, second: Flags, design: Design) -> Self:
        cells = 4 * ~positive + 2 * ~first + ~second
        row_masses = design.masses(cells.size)
        masses = sum_by_cell(cells, row_masses, 8)
        total = masses.sum()
        parts = row_masses / total
        clusters = None
        part_of_one_case = (1 if design.weights is None else design.weights) / total
        squares = np.bincount(cells, parts * part_of_one_case, 8)
        products = np.diag(squares)
        if design.clusters is not None:
            clusters = int(design.clusters.max()) + 1
            by_cluster = np.bincount(8 * design.clusters + cells, parts, 8 * clusters).reshape(-1, 8)
            products = by_cluster.T @ by_cluster
        shares = masses / total
        return cls(
            masses,
            shares,
            np.asarray(products, np.float64),
            divide(squares.reshape(2, 4).sum(axis=1), shares.reshape(2, 4).sum(axis=1)).repeat(4),
            clusters,
            design.weights is None and clusters is None,
        )

    def share(self, cells: Flags) -> float:
        return float(self.shares[cells].sum())

    def rate(self, proportion: Proportion) -> float:
        whole = self.share(proportion.among)
        return self.share(proportion.counted) / whole if whole else np.nan

    def influence(self, proportion: Proportion, rate: float) -> Floats:
        """How a case in each cell moves the proportion, were `rate` its true value."""
        return (proportion.counted - rate * proportion.among) / self.share(proportion.among)

    def variance(self, influence: Floats) -> float:
        """Exactly 0 where the cases of each cluster cancel to rounding."""
        variance = float(influence @ self.products @ influence)
        return variance if variance > 1e-13 * float(abs(influence) @ self.products @ abs(influence)) else 0.0

    def _reference_variance(self, influence: Floats) -> float:
        """Were the rows independent, and their weights unrelated to the decisions within each class."""
        return float((self.shares * self.case_shares) @ influence**2)

    def effective_rows(self, cells: Flags) -> float:
        """As `effective_cases`, were every row independent."""
        squares = self._reference_variance(cells.astype(np.float64))
        return round(self.share(cells) ** 2 / squares, 6) if squares else 0.0

    def cluster_correction(self, cells: Flags) -> tuple[float, float | None]:
        """Bessel's factor and Student's degrees of freedom, from midway between these cells' clusters and all."""
        if self.clusters is None:
            return 1.0, None
        clusters, rows = (
            (count(cells) + count(_EVERYONE)) / 2 for count in (self.effective_cases, self.effective_rows)
        )
        return cluster_correction(clusters, rows)

    def cautious_variance(self, influence: Floats, among: Flags) -> float:
        """`variance`, allowing for how few clusters or heavy rows it may rest on."""
        if self.is_plain:
            return self.variance(influence)
        variance = self.cluster_correction(among)[0] * self.variance(influence)
        return cautious_variance(
            variance, self._reference_variance(influence), self.effective_cases(among & DISCORDANT)
        )

    def effective_size(self, influence: Floats, among: Flags) -> float:
        """How many plain rows would give this influence's mean the variance that the design gives it."""
        if variance := self.cautious_variance(influence, among):
            return float(self.shares @ influence**2) / variance
        # Nothing then says how alike a cluster's rows are, so they count as one.
        return min(self.effective_cases(among), self.effective_rows(among)) / self.share(among)

    def padded(self) -> "PairedCells":
        """As plain rows, with an independent case of its class added to each cell on which the tests disagree."""
        rows = np.repeat([self._rows_per_case(members) for members in (IS_POSITIVE, ~IS_POSITIVE)], 4)
        added = self.case_shares * rows * DISCORDANT
        products = np.diag(self.shares * self.case_shares + added**2)
        return replace(self, shares=self.shares + added, products=products, clusters=None)

    def _rows_per_case(self, members: Flags) -> float:
        """How many of a class's rows go together in a decision: a whole cluster's, until the sample shows fewer."""
        if self.clusters is None:
            return 1.0
        rows = self.effective_rows(members)
        whole_cluster = max(rows / self.effective_cases(members), 1.0)
        proportions = [Proportion(members & flagged, members) for flagged in FLAGGED_BY]
        rates = [self.rate(each) for each in proportions]
        scatter = sum(rate * (1 - rate) for rate in rates) / 2
        if not scatter:
            return whole_cluster
        variance = sum(map(self.variance, map(self.influence, proportions, rates))) / 2
        design_effect = min(max(variance * rows / scatter, 1.0), whole_cluster)
        return whole_cluster * scale_of(design_effect / whole_cluster, evidence=rows * scatter)

    def effective_cases(self, cells: Flags) -> float:
        """How many independent cases these cells are worth. Plain rows give a whole number."""
        squares = float(self.products[np.ix_(cells, cells)].sum())
        return round(self.share(cells) ** 2 / squares, 6) if squares else 0.0
