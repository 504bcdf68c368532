"""AUCs within each of many groups, and across them."""

import numpy as np

from aurocs._base.types import Array, Flags, Floats, Ints
from aurocs._kernel import _native
from aurocs._kernel.native.arrays import as_bytes, widened
from aurocs._kernel.native.ranges import groups_per_range, split_groups
from aurocs._kernel.native.sequences import sort_rows
from aurocs._kernel.threads import parallel_map

# So many rows of the matrix stay in the cache while all the cells pass.
_MATRIX_ROWS_PER_PASS = 64


def group_aucs(
    scores: Array, positive: Flags, masses: Floats | None, groups: Ints, group_count: int, descending: bool
) -> tuple[Floats, Floats, Floats]:
    run = groups_per_range(scores.size, group_count)
    # The kernel counts the pairs in which the positive's key is the higher.
    ranges = split_groups(
        widened(scores), positive, groups, group_count, not descending, run=run, weights=masses, tagged=True
    )
    positives, negatives, aucs = (np.empty(group_count) for _ in range(3))

    def fill(index: int) -> None:
        assert ranges.tags is not None
        span, own = ranges.rows(index), slice(index * run, (index + 1) * run)
        moved = None if ranges.weights is None else ranges.weights[span]
        dealt = (ranges.keys[span], ranges.tags[span], moved, ranges.negative_count(index))
        _native.fill_group_aucs(*dealt, own.start, positives[own], negatives[own], aucs[own])

    ranges.map(fill)
    return positives, negatives, aucs


def cross_aucs(
    scores: Array, groups: Ints, group_count: int, positives: Floats, negatives: Floats, descending: bool
) -> Floats:
    order, opens = sort_rows(scores, descending)
    cells = (as_bytes(opens), groups[order], positives[order], negatives[order])
    by_negatives = np.zeros((group_count, group_count))
    firsts = range(0, group_count, _MATRIX_ROWS_PER_PASS)

    def fill(index: int) -> None:
        rows = by_negatives[firsts[index] : firsts[index] + _MATRIX_ROWS_PER_PASS]
        _native.add_cross_aucs(*cells, group_count, firsts[index], rows.reshape(-1))

    parallel_map(fill, len(firsts), scores.size * len(firsts))
    return np.ascontiguousarray(by_negatives.T)
