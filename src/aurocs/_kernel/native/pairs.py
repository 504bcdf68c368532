"""The pairs of a positive and a negative, by their order.

In each range only the smaller class is sorted, and the larger is looked up in it.
"""

import math

import numpy as np

from aurocs._base.types import Array, Flags, Floats
from aurocs._kernel import _native
from aurocs._kernel.native.arrays import as_bytes, widened
from aurocs._kernel.native.ranges import FEWEST_ROWS_TO_SPLIT, split_classes, split_weighted
from aurocs._kernel.native.sums import count_cell_pairs
from aurocs._kernel.native.tallies import count_few


def count_pairs(scores: Array, positive: Flags) -> tuple[int, int]:
    scores = widened(scores)
    if scores.size < FEWEST_ROWS_TO_SPLIT:
        return _native.count_small(scores, as_bytes(positive))
    if few := count_few(scores, positive, descending=True):
        _, positives, negatives = few
        concordant, tied = count_cell_pairs(positives, negatives)
        won = 2 * concordant + tied
    else:
        ranges = split_classes(scores, positive, descending=False)
        keys = ranges.keys
        within = ranges.map(lambda index: _twice_won(keys[ranges.positives(index)], keys[ranges.negatives(index)]))
        positives, negatives = ranges.class_sizes()
        across, _ = count_cell_pairs(positives[::-1], negatives[::-1])
        won = sum(within) + 2 * across
    return won, 2 * int(positives.sum()) * int(negatives.sum()) - won


def _twice_won(positives: Array, negatives: Array) -> int:
    if not positives.size or not negatives.size:
        return 0
    if positives.size <= negatives.size:
        _native.sort(positives)
        return _native.count_pairs(positives, negatives)[1]
    _native.sort(negatives)
    return _native.count_pairs(negatives, positives)[0]


def weigh_pairs(scores: Array, positive: Flags, weights: Floats) -> tuple[float, float]:
    ranges, moved = split_weighted(widened(scores), positive, weights)
    keys = ranges.keys

    def look_up(many: slice, few: slice) -> tuple[float, float]:
        if few.start == few.stop:
            return 0.0, 0.0
        _native.sort_with(keys[few], moved[few])
        return _native.weigh_pairs(keys[few], moved[few], keys[many], moved[many])

    def within(index: int) -> tuple[float, float, float, float]:
        positives, negatives = ranges.positives(index), ranges.negatives(index)
        if keys[positives].size <= keys[negatives].size:
            lost, won = look_up(negatives, positives)
        else:
            won, lost = look_up(positives, negatives)
        return won, lost, moved[positives].sum(), moved[negatives].sum()

    won, lost, positives, negatives = np.array(ranges.map(within)).T
    return (
        math.fsum([*won, *(2 * positives[1:] * negatives.cumsum()[:-1])]),
        math.fsum([*lost, *(2 * negatives[1:] * positives.cumsum()[:-1])]),
    )
