"""The kernel's operations on the C++ module. The twin documents each of them.

The rows are dealt into score ranges that fit a cache, and each range is then sorted and counted.
Ranges are independent, so threads share them out.
"""

import math
from itertools import accumulate

import numpy as np

from aurocs._base.types import Array, Flags, Floats, Ints
from aurocs._kernel import _native
from aurocs._kernel.threads import parallel_map, thread_count

# The narrowest type that C++ takes and that holds each score type exactly.
_WIDENED = {
    np.dtype(narrow): np.dtype(wide)
    for wide, narrows in {"f8": "f8", "f4": "f4 f2", "i8": "i8 u4", "u8": "u8", "i4": "i4 i2 i1 u2 u1 ?"}.items()
    for narrow in narrows.split()
}
_KEY_TYPES: dict[int, np.dtype] = {4: np.dtype(np.uint32), 8: np.dtype(np.uint64)}
_WIDE_LABELS = {np.dtype(np.int64), np.dtype(np.int32)}
_FEW_SCORES, _FEWEST_ROWS_TO_COUNT = 1024, 50_000
_FEWEST_ROWS_TO_SPLIT = 8192


def accepts(values: object) -> bool:
    # Under 2^32 rows, places and rows fit 32 bits, and pair counts 64.
    return isinstance(values, np.ndarray) and values.dtype in _WIDENED and values.size < 2**32


def _plain(values: Array) -> Array:
    wide = _WIDENED[values.dtype]
    if values.dtype == wide and values.flags.c_contiguous and values.flags.aligned:
        return values
    return values.astype(wide)


def _bytes(flags: Flags) -> Array:
    return np.ascontiguousarray(flags).view(np.uint8)


def _room(scores: Array, ranges: int | None = None) -> tuple[Array, Ints]:
    """Empty keys, and empty starts for the two classes of each range."""
    rows = scores.size
    if ranges is None:
        ranges = 1 if rows < _FEWEST_ROWS_TO_SPLIT else max(min(rows // 4096, 32), min(rows // 24_576, 1024))
    return np.empty(rows, _KEY_TYPES[scores.itemsize]), np.empty(2 * ranges + 1, np.int64)


def _classes(values: Array, starts: list[int], index: int) -> tuple[Array, Array]:
    """The positives' and the negatives' share of one range."""
    first, middle, end = starts[2 * index : 2 * index + 3]
    return values[middle:end], values[first:middle]


def is_finite(values: Array) -> bool:
    return _native.is_finite(_plain(values), thread_count(values.size))


def mark_ones(labels: Array) -> Flags | None:
    if labels.dtype not in _WIDE_LABELS:
        ones = labels == 1
        return ones if np.count_nonzero(ones) == np.count_nonzero(labels) else None
    marks = np.empty(labels.size, np.uint8)
    return marks.view(np.bool_) if _native.mark_ones(_plain(labels), thread_count(marks.size), marks) else None


def _count_few(scores: Array, flags: Array, descending: bool) -> tuple[Array, Ints, Ints] | None:
    """The tally by counting, if there are few distinct scores."""
    if scores.size < _FEWEST_ROWS_TO_COUNT:
        return None
    distinct, (positives, negatives) = np.empty(_FEW_SCORES, scores.dtype), np.empty((2, _FEW_SCORES), np.int64)
    cells = _native.fill_few(scores, flags, descending, thread_count(scores.size), distinct, positives, negatives)
    return (distinct[:cells], positives[:cells], negatives[:cells]) if cells else None


def _twice_won(positives: Array, negatives: Array) -> int:
    """Only the smaller class is sorted. The larger is looked up in it."""
    if positives.size <= negatives.size:
        _native.sort(positives)
        return _native.count_pairs(positives, negatives)[1] if positives.size else 0
    _native.sort(negatives)
    return _native.count_pairs(negatives, positives)[0] if negatives.size else 0


def count_pairs(scores: Array, positive: Flags) -> tuple[int, int]:
    scores, flags = _plain(scores), _bytes(positive)
    if scores.size < _FEWEST_ROWS_TO_SPLIT:
        return _native.count_small(scores, flags)
    if few := _count_few(scores, flags, True):
        concordant, tied = count_cell_pairs(*few[1:])
        return (won := 2 * concordant + tied), 2 * int(few[1].sum()) * int(few[2].sum()) - won
    keys, places = _room(scores)
    _native.split_classes(scores, flags, False, thread_count(keys.size), keys, places)
    starts = places.tolist()
    won = sum(parallel_map(lambda index: _twice_won(*_classes(keys, starts, index)), len(starts) // 2, keys.size))
    negatives = 0
    for first, middle, end in zip(starts[::2], starts[1::2], starts[2::2], strict=False):
        won, negatives = won + 2 * (end - middle) * negatives, negatives + middle - first
    return won, 2 * (keys.size - negatives) * negatives - won


def weigh_pairs(scores: Array, positive: Flags, weights: Floats) -> tuple[float, float]:
    scores = _plain(scores)
    keys, places = _room(scores)
    moved = np.empty(keys.size)
    threads = thread_count(keys.size)
    _native.split_weighted(scores, _bytes(positive), _plain(weights), threads, keys, places, moved)
    starts = places.tolist()

    def within(index: int) -> tuple[float, float, float, float]:
        classes = list(zip(_classes(keys, starts, index), _classes(moved, starts, index), strict=True))
        fewer_positives = classes[0][0].size <= classes[1][0].size
        (few, few_weights), many = classes if fewer_positives else classes[::-1]
        higher = lower = 0.0
        if few.size:
            _native.sort_with(few, few_weights)
            higher, lower = _native.weigh_pairs(few, few_weights, *many)
        won, lost = (lower, higher) if fewer_positives else (higher, lower)
        return won, lost, classes[0][1].sum(), classes[1][1].sum()

    won, lost, positives, negatives = np.array(parallel_map(within, len(starts) // 2, keys.size)).T
    return (
        math.fsum([*won, *(2 * positives[1:] * negatives.cumsum()[:-1])]),
        math.fsum([*lost, *(2 * negatives[1:] * positives.cumsum()[:-1])]),
    )


def _merge_ranges(keys: Array, places: Ints, dtype: np.dtype, descending: bool) -> tuple[Array, Ints, Ints, Ints]:
    starts, ranges = places.tolist(), places.size // 2

    def sort(index: int) -> int:
        positives, negatives = _classes(keys, starts, index)
        _native.sort(positives)
        _native.sort(negatives)
        return _native.count_cells(positives, negatives)

    edges = list(accumulate(parallel_map(sort, ranges, keys.size), initial=0))
    scores = np.empty(edges[-1], _WIDENED[dtype])
    positives, negatives = np.empty(edges[-1], np.int64), np.empty(edges[-1], np.int64)

    def fill(index: int) -> None:
        cells = slice(edges[index], edges[index + 1])
        classes = _classes(keys, starts, index)
        _native.fill_cells(*classes, descending, scores[cells], positives[cells], negatives[cells])

    parallel_map(fill, ranges, keys.size)
    return scores.astype(dtype, copy=False), positives, negatives, np.array(edges)


def count_scores(scores: Array, positive: Flags, descending: bool) -> tuple[Array, Ints, Ints]:
    plain, flags = _plain(scores), _bytes(positive)
    if few := _count_few(plain, flags, descending):
        return few[0].astype(scores.dtype), few[1], few[2]
    keys, places = _room(plain)
    _native.split_classes(plain, flags, descending, thread_count(keys.size), keys, places)
    return _merge_ranges(keys, places, scores.dtype, descending)[:3]


def place_rows(scores: Array, positive: Flags, descending: bool, ahead: Floats) -> tuple[Array, Ints, Ints]:
    plain = _plain(scores)
    keys, places = _room(plain)
    rows = np.empty(keys.size, np.uint32)
    _native.split_rows(plain, _bytes(positive), descending, thread_count(keys.size), keys, places, rows)
    ordered, starts = keys.copy(), places.tolist()
    cells = _merge_ranges(ordered, places, scores.dtype, descending)[:3]
    sizes = np.diff(places).reshape(-1, 2)
    before = (sizes.cumsum(axis=0) - sizes).tolist()

    def place(index: int) -> None:
        others = _classes(ordered, starts, index)[::-1]
        for part in zip(
            others, _classes(keys, starts, index), _classes(rows, starts, index), before[index], strict=True
        ):
            _native.place_rows(*part, ahead)

    parallel_map(place, len(before), keys.size)
    return cells


def count_groups(
    scores: Array, positive: Flags, groups: Ints, group_count: int, descending: bool
) -> tuple[Array, Ints, Ints, Ints]:
    plain = _plain(scores)
    keys, places = _room(plain, group_count)
    threads = thread_count(keys.size)
    _native.split_groups(plain, _bytes(positive), _plain(groups), descending, threads, keys, places)
    return _merge_ranges(keys, places, scores.dtype, descending)


def rank_scores(scores: Array, descending: bool) -> tuple[Array, Ints]:
    plain = _plain(scores)
    keys, places = _room(plain)
    rows = np.empty(keys.size, np.uint32)
    _native.split_rows(plain, np.empty(0, np.uint8), descending, thread_count(keys.size), keys, places, rows)
    starts = places[::2].tolist()
    spans = [slice(starts[index], starts[index + 1]) for index in range(len(starts) - 1)]

    def sort(index: int) -> int:
        range_keys = keys[spans[index]]
        _native.sort_with(range_keys, rows[spans[index]])
        return _native.count_cells(range_keys, range_keys[:0])

    edges = list(accumulate(parallel_map(sort, len(spans), keys.size), initial=0))
    distinct, cells = np.empty(edges[-1], plain.dtype), np.empty(keys.size, np.int64)

    def number(index: int) -> None:
        _native.number_rows(keys[spans[index]], rows[spans[index]], descending, edges[index], distinct, cells)

    parallel_map(number, len(spans), keys.size)
    return distinct.astype(scores.dtype, copy=False), cells


def count_cell_pairs(positives: Ints, negatives: Ints) -> tuple[int, int]:
    return _native.count_cell_pairs(_plain(positives), _plain(negatives))


def scatter(own: Ints, other: Ints, centre: float) -> float:
    return _native.scatter(_plain(own), _plain(other), centre)


def largest_gap(positives: Ints, negatives: Ints, totals: tuple[float, float]) -> float:
    return _native.largest_gap(_plain(positives), _plain(negatives), *totals)


def draw_rows(slot_of_row: Array, slots: int, key: int) -> Ints:
    hits = np.zeros(slots, np.int64)
    _native.draw_rows(slot_of_row, key, hits)
    return hits
