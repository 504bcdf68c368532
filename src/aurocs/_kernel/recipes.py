"""How to draw replicates, in the plain arrays that let the native kernel do so by itself."""

from typing import NamedTuple

from aurocs._base.types import Array


class UrnRecipe(NamedTuple):
    """Cases to draw from, each of which belongs to a unit: a cell, a row or a cluster."""

    unit_of_case: Array | None  # uint32; None where each unit has one case
    units: int
    keys: Array  # uint64, one for each replicate


class RowsRecipe(NamedTuple):
    """The rows through which the units' hits reach each model's cells."""

    unit_of_row: Array | None  # uint32; None where the rows are the units
    mass_of_row: Array  # float64 under weights, else uint32
    models: list[tuple[Array, int]]  # each row's slot as uint32, and the number of cells


class Recipe(NamedTuple):
    """The urns' units lie end to end. A model's slots are its cells for the positives, and again for the negatives."""

    urns: list[UrnRecipe]
    rows: RowsRecipe | None  # None where the units are the slots of one model
