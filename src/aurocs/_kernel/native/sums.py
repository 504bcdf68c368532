"""Sums over the cells of a tally."""

from aurocs._base.types import Floats, Ints
from aurocs._kernel import _native
from aurocs._kernel.native.arrays import widened


def count_cell_pairs(positives: Ints, negatives: Ints) -> tuple[int, int]:
    return _native.count_cell_pairs(widened(positives), widened(negatives))


def weigh_cell_pairs(positives: Floats, negatives: Floats) -> tuple[float, float, float]:
    return _native.weigh_cell_pairs(widened(positives), widened(negatives))


def weigh_placements(masses: tuple[Floats, Floats], squares: tuple[Floats, Floats], auc: float) -> tuple[float, float]:
    return _native.weigh_placements(
        widened(masses[0]), widened(masses[1]), widened(squares[0]), widened(squares[1]), auc
    )


def scatter(own: Ints, other: Ints, centre: float) -> float:
    return _native.scatter(widened(own), widened(other), centre)


def largest_gap(positives: Ints, negatives: Ints, totals: tuple[float, float]) -> float:
    return _native.largest_gap(widened(positives), widened(negatives), *totals)
