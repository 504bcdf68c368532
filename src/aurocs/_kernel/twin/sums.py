"""Sums over the cells of a tally."""

import numpy as np

from aurocs._base.types import Array, Ints


def twice_ahead(counts: Ints) -> Ints:
    """Twice the count ahead of each cell, where the cell's own is half ahead."""
    return 2 * np.cumsum(counts) - counts


def count_cell_pairs(positives: Array, negatives: Array) -> tuple[int, int]:
    """The concordant and the tied pairs of a tally. Their sum must fit the arrays' type."""
    return int(np.dot(np.cumsum(positives) - positives, negatives)), int(np.dot(positives, negatives))


def scatter(own: Ints, other: Ints, centre: float) -> float:
    """Over one class's cases, the squared distances from `centre` of twice the other's count ahead."""
    return float((own * (twice_ahead(other) - centre) ** 2).sum())


def largest_gap(positives: Ints, negatives: Ints, totals: tuple[float, float]) -> float:
    """The largest gap between TPR and FPR, times both totals."""
    return float(np.abs(np.cumsum(positives) * totals[1] - np.cumsum(negatives) * totals[0]).max())
