"""The pairs of a positive and a negative, by their order."""

import math

import numpy as np

from aurocs._base.types import Array, Flags, Floats
from aurocs._kernel import _native
from aurocs._kernel.native.arrays import as_bytes, widened
from aurocs._kernel.native.ranges import FEWEST_ROWS_TO_SPLIT, empty_keys, split_ranges
from aurocs._kernel.native.sums import count_cell_pairs
from aurocs._kernel.native.tallies import count_few
from aurocs._kernel.threads import thread_count

_FLOATS = {np.dtype(np.float64), np.dtype(np.float32)}
_LABEL_TYPES = {*_FLOATS, np.dtype(np.int64), np.dtype(np.int32), np.dtype(np.bool_)}
_MOST_UNCHECKED_ROWS = 2048


def count_unchecked_pairs(labels: Array, scores: Array) -> tuple[int, int]:
    if scores.ndim != 1 or labels.shape != scores.shape or scores.size > _MOST_UNCHECKED_ROWS:
        return 0, 0
    if labels.dtype not in _LABEL_TYPES or scores.dtype not in _FLOATS:
        return 0, 0
    # A field of a record array may have a stride that is no whole number of items.
    if labels.strides[0] % labels.itemsize or scores.strides[0] % scores.itemsize:
        return 0, 0
    return _native.count_unchecked(labels, scores)


def count_pairs(scores: Array, positive: Flags) -> tuple[int, int]:
    scores = widened(scores)
    if scores.size < FEWEST_ROWS_TO_SPLIT:
        return _native.count_small(scores, as_bytes(positive))
    if few := count_few(scores, positive, descending=True):
        _, positives, negatives = few
        concordant, tied = count_cell_pairs(positives, negatives)
        won = 2 * concordant + tied
        return won, 2 * int(positives.sum()) * int(negatives.sum()) - won
    # The outermost ranges are too uneven for bins and are sorted instead, so even a short column gets many.
    ranges = max(min(scores.size // 2048, 64), min(scores.size // 32_768, 1024))
    threads = thread_count(scores.size)
    pool = empty_keys(scores, _native.room_for_chunks(scores.size, 2 * ranges, threads))
    return _native.count_large(scores, as_bytes(positive), ranges, threads, pool)


def weigh_pairs(scores: Array, positive: Flags, weights: Floats) -> tuple[float, float]:
    """In each range only the smaller class is sorted, and the larger is looked up in it."""
    ranges = split_ranges(widened(scores), positive, descending=False, weights=weights)
    keys, moved = ranges.keys, ranges.weights
    assert moved is not None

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
