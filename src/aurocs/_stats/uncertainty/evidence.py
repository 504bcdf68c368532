"""What a sample says about the four cells of a confusion matrix, under its study design."""

from dataclasses import dataclass, replace

import numpy as np

from aurocs._base.types import Array, Floats, Ints
from aurocs._stats.tally.censoring import Censoring
from aurocs._stats.tally.rates import Counts
from aurocs._stats.tally.tally import Rows, Tally
from aurocs._stats.tally.units import sum_of_products

# In the order of `Counts`: tp, fp, fn, tn.
IS_POSITIVE = np.array([True, False, True, False])


@dataclass(frozen=True, eq=False)
class Evidence:
    shares: Floats  # each cell's share of its class
    sizes: Floats  # the mass of each cell's class
    products: Floats  # over independent units, the sums of products of their parts of the shares
    case_shares: Floats  # the share of each cell's class that one typical row is, whatever its cluster
    is_plain: bool
    is_clustered: bool = False
    is_censored: bool = False
    lost_clusters: bool = False

    @classmethod
    def of_counts(cls, counts: Counts) -> "Evidence":
        cells = np.array(counts, np.float64)
        sizes = _class_sums(cells)
        divisors = np.where(sizes > 0, sizes, 1)
        return cls(cells / divisors, sizes, np.diag(cells / divisors / divisors), 1 / divisors, is_plain=True)

    @classmethod
    def of_point(cls, tally: Tally, point: int) -> "Evidence":
        return cls.of_range(tally, 0, point)

    @classmethod
    def of_range(cls, tally: Tally, start: int, end: int) -> "Evidence":
        """For the matrix that flags these cells alone."""

        def by_decision(positives: Array, negatives: Array) -> Counts:
            inside = (side[start:end].sum().item() for side in (positives, negatives))
            outside = ((side[:start].sum() + side[end:].sum()).item() for side in (positives, negatives))
            return Counts(*inside, *outside)

        plain = cls.of_counts(by_decision(tally.positives.masses, tally.negatives.masses))
        if tally.lost_clusters:
            return replace(plain, lost_clusters=True)
        divisors = np.where(plain.sizes > 0, plain.sizes, 1)

        def matrix_cells(rows: Rows) -> Ints:
            is_outside = (rows.cells < start) | (rows.cells >= end)
            return np.asarray(2 * is_outside + ~rows.positive)

        if tally.rows is not None and tally.censoring is not None:
            cells = matrix_cells(tally.rows)
            shares = tally.rows.masses() / divisors[cells]
            parts = np.array([tally.censoring.influence_of_known(shares * (cells == cell)) for cell in range(4)])
            products = parts @ parts.T
        elif tally.rows is not None and (clusters := tally.clusters) is not None:
            slots = 4 * clusters + matrix_cells(tally.rows)
            parts = np.bincount(slots, tally.rows.masses(), 4 * (clusters.max() + 1)).reshape(-1, 4) / divisors
            products = parts.T @ parts
        elif tally.positives.squares is not None and tally.negatives.squares is not None:
            products = np.diag(np.divide(by_decision(tally.positives.squares, tally.negatives.squares), divisors**2))
        else:
            return plain
        sizes = plain.sizes * [side.unit for side in 2 * tally.sides]
        squares = [side.total if side.squares is None else side.squares.sum() for side in 2 * tally.sides]
        return cls(
            plain.shares,
            sizes,
            products,
            squares / divisors**2,
            is_plain=False,
            is_clustered=tally.clusters is not None,
            is_censored=tally.censoring is not None,
        )

    @classmethod
    def of_own_censoring(cls, censoring: Censoring) -> "Evidence":
        """For the matrix of the rows that `Censoring.within` kept, all of which it flags."""
        design = censoring.design
        shares, sizes, case_shares = np.zeros((3, 4))
        parts = []
        for cell, members in enumerate((censoring.cases, censoring.controls)):
            masses = censoring.weights() * censoring.masses * members
            sizes[cell::2] = size = masses.sum()
            shares[cell] = size > 0
            masses /= size or 1
            case_shares[cell::2] = sum_of_products(masses, masses / design.cases(masses.size))
            parts.append(censoring.influence(masses))
        products = np.zeros((4, 4))
        products[:2, :2] = [[sum_of_products(first, second) for second in parts] for first in parts]
        is_clustered = design.clusters is not None
        return cls(shares, sizes, products, case_shares, is_plain=False, is_clustered=is_clustered, is_censored=True)

    @property
    def counts(self) -> Counts:
        return Counts(*(self.shares * self.sizes))

    def covariance(self, first: Floats, second: Floats) -> float:
        """Of two functions of the shares, given their gradients."""
        return float(first @ self.products @ second)

    def variance(self, gradient: Floats) -> float:
        """Exactly 0 where clusters cancel to rounding."""
        variance, scale = self.covariance(gradient, gradient), np.abs(gradient)
        return variance if variance > 1e-13 * self.covariance(scale, scale) else 0.0

    def reference_variance(self, gradient: Floats) -> float:
        """Were the rows independent, and their weights unrelated to the decision within each class."""
        parts = gradient * np.sqrt(self.shares * self.case_shares)  # an empty cell's gradient can be vast
        return float(parts @ parts)

    def padded(self) -> "Evidence":
        """With half an effective case added to each cell, for intervals that a zero would break."""
        cases = np.where(
            IS_POSITIVE, *(1 / self.covariance(1.0 * side, 1.0 * side) for side in (IS_POSITIVE, ~IS_POSITIVE))
        )
        plain = Evidence.of_counts(Counts(*(self.shares * cases + 0.5)))
        return replace(plain, sizes=self.sizes, is_plain=self.is_plain)


def _class_sums(cells: Floats) -> Floats:
    return np.tile(cells[:2] + cells[2:], 2)
