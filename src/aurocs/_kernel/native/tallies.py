"""From rows to the cells of a tally."""

from collections.abc import Callable
from dataclasses import replace
from itertools import accumulate
from typing import TypeVar

import numpy as np

from aurocs._base.types import Array, Flags, Floats, Ints
from aurocs._kernel import _native
from aurocs._kernel.native.arrays import as_bytes, widened
from aurocs._kernel.native.ranges import Ranges, split_groups, split_ranges, split_rows
from aurocs._kernel.threads import thread_count

Summary = TypeVar("Summary")

_FEW_SCORES = 1024
_FEWEST_ROWS_TO_COUNT = 50_000


def count_few(scores: Array, positive: Flags, descending: bool) -> tuple[Array, Ints, Ints] | None:
    """The tally from a hash table, if there are few distinct scores."""
    if scores.size < _FEWEST_ROWS_TO_COUNT:
        return None
    distinct = np.empty(_FEW_SCORES, scores.dtype)
    positives, negatives = np.empty((2, _FEW_SCORES), np.int64)
    threads = thread_count(scores.size)
    cells = _native.fill_few(scores, as_bytes(positive), descending, threads, distinct, positives, negatives)
    return (distinct[:cells], positives[:cells], negatives[:cells]) if cells else None


def _merge_classes(ranges: Ranges, dtype: np.dtype, descending: bool) -> tuple[Array, Ints, Ints, list[int]]:
    """Sort each range's keys in place. Gives the cells, and where each range's cells start."""

    def classes(index: int) -> tuple[Array, Array]:
        return ranges.keys[ranges.positives(index)], ranges.keys[ranges.negatives(index)]

    def sort(index: int) -> int:
        positive_keys, negative_keys = classes(index)
        _native.sort(positive_keys)
        _native.sort(negative_keys)
        return _native.count_cells(positive_keys, negative_keys)

    edges = list(accumulate(ranges.map(sort), initial=0))
    distinct = np.empty(edges[-1], dtype)
    positives, negatives = np.empty(edges[-1], np.int64), np.empty(edges[-1], np.int64)

    def fill(index: int) -> None:
        cells = slice(edges[index], edges[index + 1])
        _native.fill_cells(*classes(index), descending, distinct[cells], positives[cells], negatives[cells])

    ranges.map(fill)
    return distinct, positives, negatives, edges


def count_scores(scores: Array, positive: Flags, descending: bool) -> tuple[Array, Ints, Ints]:
    wide = widened(scores)
    if few := count_few(wide, positive, descending):
        distinct, positives, negatives = few
    else:
        ranges = split_ranges(wide, positive, descending)
        distinct, positives, negatives, _ = _merge_classes(ranges, wide.dtype, descending)
    return distinct.astype(scores.dtype, copy=False), positives, negatives


def summarise_ranges(
    scores: Array, positive: Flags, descending: bool, summarise: Callable[[Ints, Ints], Summary]
) -> list[Summary]:
    wide = widened(scores)
    if few := count_few(wide, positive, descending):
        return [summarise(*few[1:])]
    ranges = split_ranges(wide, positive, descending)

    def summarise_range(index: int) -> Summary:
        keys = ranges.keys[ranges.positives(index)], ranges.keys[ranges.negatives(index)]
        for class_keys in keys:
            _native.sort(class_keys)
        cells = _native.count_cells(*keys)
        positives, negatives = np.empty((2, cells), np.int64)
        _native.fill_cells(*keys, descending, np.empty(cells, wide.dtype), positives, negatives)
        return summarise(positives, negatives)

    return ranges.map(summarise_range)


def count_groups(
    scores: Array, positive: Flags, groups: Ints, group_count: int, descending: bool
) -> tuple[Array, Ints, Ints, Ints]:
    wide = widened(scores)
    ranges = split_groups(wide, positive, groups, group_count, descending)
    distinct, positives, negatives, edges = _merge_classes(ranges, wide.dtype, descending)
    return distinct.astype(scores.dtype, copy=False), positives, negatives, np.array(edges)


def place_rows(scores: Array, positive: Flags, descending: bool, ahead: Floats) -> tuple[Array, Ints, Ints]:
    wide = widened(scores)
    ranges, rows = split_rows(wide, positive, descending)
    ordered = ranges.keys.copy()
    distinct, positives, negatives, _ = _merge_classes(replace(ranges, keys=ordered), wide.dtype, descending)
    _place(ranges, rows, ordered, ahead)
    return distinct.astype(scores.dtype, copy=False), positives, negatives


def count_ahead(scores: Array, positive: Flags, descending: bool, ahead: Floats) -> None:
    ranges, rows = split_rows(widened(scores), positive, descending)
    ordered = ranges.keys.copy()

    def sort(index: int) -> None:
        _native.sort(ordered[ranges.positives(index)])
        _native.sort(ordered[ranges.negatives(index)])

    ranges.map(sort)
    _place(ranges, rows, ordered, ahead)


def _place(ranges: Ranges, rows: Array, ordered: Array, ahead: Floats) -> None:
    """`ordered` is the ranges' keys with each class of each range sorted."""
    positives_before, negatives_before = ((sizes.cumsum() - sizes).tolist() for sizes in ranges.class_sizes())

    def place(index: int) -> None:
        own, other = ranges.positives(index), ranges.negatives(index)
        _native.place_rows(ordered[other], ranges.keys[own], rows[own], negatives_before[index], ahead)
        _native.place_rows(ordered[own], ranges.keys[other], rows[other], positives_before[index], ahead)

    ranges.map(place)


def rank_scores(scores: Array, descending: bool) -> tuple[Array, Ints]:
    wide = widened(scores)
    ranges, rows = split_rows(wide, None, descending)
    keys = ranges.keys

    def sort(index: int) -> int:
        span = ranges.negatives(index)
        _native.sort_with(keys[span], rows[span])
        return _native.count_cells(keys[span], keys[:0])

    edges = list(accumulate(ranges.map(sort), initial=0))
    distinct = np.empty(edges[-1], wide.dtype)
    cells = np.empty(keys.size, np.int64)

    def number(index: int) -> None:
        span = ranges.negatives(index)
        _native.number_rows(keys[span], rows[span], descending, edges[index], distinct, cells)

    ranges.map(number)
    return distinct.astype(scores.dtype, copy=False), cells


def weigh_scores(
    scores: Array, positive: Flags, weights: Floats, counts: Ints | None, descending: bool
) -> tuple[Array, Ints, list[Floats]]:
    wide = widened(scores)
    ranges = split_ranges(wide, positive, descending, weights=weights, tagged=True)
    keys, rows, moved = ranges.keys, ranges.tags, ranges.weights
    assert rows is not None
    assert moved is not None

    def dealt(index: int) -> tuple[Array, Array, Floats]:
        span = ranges.rows(index)
        return keys[span], rows[span], moved[span]

    def sort(index: int) -> int:
        return _native.sort_weighted(*dealt(index), ranges.negative_count(index))

    edges = list(accumulate(ranges.map(sort), initial=0))
    distinct = np.empty(edges[-1], wide.dtype)
    sums = [np.empty(edges[-1]) for _ in range(4)]
    cells = np.empty(keys.size, np.int64)
    wide_counts = None if counts is None else widened(counts)

    def fill(index: int) -> None:
        own = slice(edges[index], edges[index + 1])
        own_sums = [column[own] for column in sums]
        _native.weigh_cells(*dealt(index), wide_counts, descending, own.start, distinct[own], own_sums, cells)

    ranges.map(fill)
    return distinct.astype(scores.dtype, copy=False), cells, sums
