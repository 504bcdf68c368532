"""Drawing replicates, and measuring them."""

import numpy as np

from aurocs._base.types import Array, Flags, Floats, Ints
from aurocs._kernel import _native
from aurocs._kernel.native.arrays import as_bytes
from aurocs._kernel.recipes import Recipe

Statistic = _native.Statistic


def draw_rows(slot_of_row: Array, slots: int, key: int) -> Ints:
    hits = np.empty(slots, np.int64)
    _native.draw_rows(slot_of_row, key, hits)
    return hits


def permuted_distance(labels: Flags, cases: Array, swapped: Flags, reversed_ranks: Flags) -> int:
    return _native.permuted_distance(
        as_bytes(labels).ravel(), cases.ravel(), as_bytes(swapped), as_bytes(reversed_ranks)
    )


def measure_masses(statistic: Statistic, masses: Array) -> Floats | None:
    values = np.empty(statistic.width)
    slots = np.ascontiguousarray(masses, np.float64 if masses.dtype.kind == "f" else np.uint32).ravel()
    return values if _native.measure_masses(statistic, slots, values) else None


def measure_draws(statistic: Statistic, recipe: Recipe, batch: slice, values: Floats) -> Flags:
    urns = [(urn.unit_of_case, urn.units, urn.keys[batch]) for urn in recipe.urns]
    settled = np.empty(len(values), np.bool_)
    flat = values.reshape(-1, copy=False)
    if recipe.rows is None:
        _native.measure_cell_draws(statistic, urns, flat, settled)
    else:
        _native.measure_row_draws(statistic, urns, *recipe.rows, flat, settled)
    return settled
