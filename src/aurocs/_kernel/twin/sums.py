"""Sums over the cells of a tally."""

import numpy as np

from aurocs._base.types import Array, Floats, Ints


def twice_ahead(counts: Ints) -> Ints:
    """Twice the count ahead of each cell, where the cell's own is half ahead."""
    return 2 * np.cumsum(counts) - counts


def count_cell_pairs(positives: Array, negatives: Array) -> tuple[int, int]:
    """The concordant and the tied pairs of a tally. Their sum must fit the arrays' type."""
    return int(np.dot(np.cumsum(positives) - positives, negatives)), int(np.dot(positives, negatives))


def weigh_cell_pairs(positives: Floats, negatives: Floats) -> tuple[float, float, float]:
    """The concordant, tied and discordant pairs. Each is summed by itself, so that one with no pairs is exactly 0."""
    concordant = (np.cumsum(positives[:-1]) * negatives[1:]).sum()
    discordant = (np.cumsum(negatives[:-1]) * positives[1:]).sum()
    return float(concordant), float((positives * negatives).sum()), float(discordant)


def share_ahead(masses: Array) -> Floats:
    """The share of the mass that is ahead of each cell, where the cell's own is half ahead."""
    through = np.cumsum(masses)
    shares: Floats = (through - 0.5 * masses) / through[-1]
    return shares


def weigh_placements(masses: tuple[Floats, Floats], squares: tuple[Floats, Floats], auc: float) -> tuple[float, float]:
    """For the positives and the negatives, the sum of squared weights times squared placements, centred on the AUC."""
    of_positives = (1 - share_ahead(masses[1])) - auc
    of_negatives = share_ahead(masses[0]) - auc
    return float((squares[0] * of_positives**2).sum()), float((squares[1] * of_negatives**2).sum())


def scatter(own: Ints, other: Ints, centre: float) -> float:
    """Over one class's cases, the squared distances from `centre` of twice the other's count ahead."""
    return float((own * (twice_ahead(other) - centre) ** 2).sum())


def largest_gap(positives: Ints, negatives: Ints, totals: tuple[float, float]) -> float:
    """The largest gap between TPR and FPR, times both totals."""
    return float(np.abs(np.cumsum(positives) * totals[1] - np.cumsum(negatives) * totals[0]).max())
