"""Rows put in a sequence, and sums along it."""

import numpy as np

from aurocs._base.types import Array, Flags, Floats, Ints
from aurocs._kernel import _native
from aurocs._kernel.native.arrays import as_bytes, widened
from aurocs._kernel.native.ranges import split_rows


def sort_rows(values: Array, descending: bool) -> tuple[Ints, Flags]:
    ranges, rows = split_rows(widened(values), None, descending)
    order = np.empty(rows.size, np.int64)
    opens = np.ones(rows.size, bool)

    def sort(index: int) -> None:
        span = ranges.negatives(index)
        keys = ranges.keys[span]
        _native.sort_with(keys, rows[span])
        order[span] = rows[span]
        np.not_equal(keys[1:], keys[:-1], out=opens[span][1:])

    ranges.map(sort)
    return order, opens


def weigh_earlier(
    opens: Flags, ranks: Ints, rank_count: int, weights: Floats, backwards: bool
) -> tuple[Floats, Floats]:
    ahead = np.empty(ranks.size)
    level = np.empty(ranks.size)
    scratch = np.empty(2 * ranks.size)
    _native.weigh_earlier(
        as_bytes(opens), widened(ranks), rank_count, widened(weights), backwards, scratch, ahead, level
    )
    return ahead, level
