"""The kernel's operations on the C++ module. The twin documents each of them."""

import math
from collections.abc import Callable
from dataclasses import replace
from itertools import accumulate
from typing import TypeVar

import numpy as np

from aurocs._base.threads import parallel_map, thread_count
from aurocs._base.types import Array, Flags, Floats, Ints
from aurocs._kernel import _native
from aurocs._kernel.ranges import (
    FEWEST_ROWS_TO_SPLIT,
    WIDENED_TYPES,
    Ranges,
    as_bytes,
    empty_keys,
    groups_per_range,
    split_groups,
    split_ranges,
    split_rows,
    widened,
)
from aurocs._kernel.recipes import Recipe

_WIDE_LABELS = {np.dtype(np.int64), np.dtype(np.int32)}

Summary = TypeVar("Summary")

_FEW_SCORES = 1024
_FEWEST_ROWS_TO_COUNT = 50_000
_ROWS_TO_TRY = 64

_FLOATS = {np.dtype(np.float64), np.dtype(np.float32)}
_LABEL_TYPES = {*_FLOATS, np.dtype(np.int64), np.dtype(np.int32), np.dtype(np.bool_)}
_MOST_UNCHECKED_ROWS = 2048

# So many rows of the matrix stay in the cache while all the cells pass.
_MATRIX_ROWS_PER_PASS = 64

Statistic = _native.Statistic


def accepts(values: object) -> bool:
    # Under 2^32 rows, places and rows fit 32 bits, and pair counts 64.
    return isinstance(values, np.ndarray) and values.dtype in WIDENED_TYPES and values.size < 2**32


def _bits_of(values: Array) -> Array:
    return np.require(values, requirements=["C_CONTIGUOUS", "ALIGNED"]).view(f"u{values.itemsize}")


# Checks that read every row once.


def is_finite(values: Array) -> bool:
    taken = _bits_of(values) if values.dtype == np.float16 else widened(values)
    return _native.is_finite(taken, thread_count(values.size))


def mark_ones(labels: Array) -> Flags | None:
    if labels.dtype not in _WIDE_LABELS:
        ones = labels == 1
        return ones if np.count_nonzero(ones) == np.count_nonzero(labels) else None
    marks = np.empty(labels.size, np.uint8)
    is_binary = _native.mark_ones(widened(labels), thread_count(marks.size), marks)
    return marks.view(np.bool_) if is_binary else None


# From rows to the cells of a tally.


def _count_without_sorting(scores: Array, positive: Flags, descending: bool) -> tuple[Array, Ints, Ints] | None:
    """The tally, if the scores have few bits or few distinct values."""
    if scores.size < _FEWEST_ROWS_TO_COUNT:
        return None
    return _count_patterns(scores, positive, descending) or _count_by_hashing(scores, positive, descending)


def _count_patterns(scores: Array, positive: Flags, descending: bool) -> tuple[Array, Ints, Ints] | None:
    """For scores of at most 16 bits, which bfloat16 still has once it is held as float32."""
    may_be_bfloat16 = scores.dtype == np.float32 and not (_bits_of(scores[:_ROWS_TO_TRY]) & 0xFFFF).any()
    if scores.dtype == np.bool_ or not (scores.itemsize <= 2 or may_be_bfloat16):
        return None
    bits, width, threads = _bits_of(scores), min(8 * scores.itemsize, 16), thread_count(scores.size)
    by_thread = np.zeros((threads, 2**width, 2), np.uint32)
    if not _native.count_patterns(bits, as_bytes(positive), threads, by_thread.reshape(-1)):
        return None
    counts = by_thread[0]
    for others in by_thread[1:]:
        counts += others
    if scores.dtype.kind == "f":  # -0.0 ties with 0.0
        counts[0] += counts[0x8000]
        counts[0x8000] = 0
    patterns = np.flatnonzero(counts.view(np.uint64) != 0)
    distinct = (patterns << (8 * scores.itemsize - width)).astype(bits.dtype).view(scores.dtype)
    order = np.argsort(widened(distinct), kind="stable")  # each sign's scores are in order already
    if descending:
        order = order[::-1]
    negatives, positives = counts.take(patterns[order], axis=0).T.astype(np.int64, order="C")
    return distinct[order], positives, negatives


def _count_by_hashing(scores: Array, positive: Flags, descending: bool) -> tuple[Array, Ints, Ints] | None:
    distinct = np.empty(_FEW_SCORES, WIDENED_TYPES[scores.dtype])
    positives, negatives = np.empty((2, _FEW_SCORES), np.int64)
    threads = thread_count(scores.size)
    cells = _native.fill_few(widened(scores), as_bytes(positive), descending, threads, distinct, positives, negatives)
    return (distinct[:cells].astype(scores.dtype), positives[:cells], negatives[:cells]) if cells else None


def _count_ranges(ranges: Ranges, dtype: np.dtype, descending: bool) -> tuple[Array, Ints, Ints, list[int]]:
    """Gives the cells, and where each range's cells start. It spoils the keys."""
    sorts = ranges.map(lambda index: _native.sort_mixed(ranges.keys[ranges.rows(index)], ranges.negative_count(index)))
    edges = list(accumulate((cells for cells, _ in sorts), initial=0))
    distinct = np.empty(edges[-1], WIDENED_TYPES[dtype])
    positives, negatives = np.empty(edges[-1], np.int64), np.empty(edges[-1], np.int64)

    def fill(index: int) -> None:
        keys, (_, lower), cells = ranges.keys[ranges.rows(index)], sorts[index], slice(edges[index], edges[index + 1])
        _native.fill_mixed(keys, lower, descending, distinct[cells], positives[cells], negatives[cells])

    ranges.map(fill)
    return distinct.astype(dtype, copy=False), positives, negatives, edges


def count_scores(scores: Array, positive: Flags, descending: bool) -> tuple[Array, Ints, Ints]:
    if counted := _count_without_sorting(scores, positive, descending):
        return counted
    return _count_ranges(split_ranges(widened(scores), positive, descending), scores.dtype, descending)[:3]


def summarise_ranges(
    scores: Array, positive: Flags, descending: bool, summarise: Callable[[Ints, Ints, tuple[int, int]], Summary]
) -> list[Summary]:
    if counted := _count_without_sorting(scores, positive, descending):
        return [summarise(*counted[1:], (0, 0))]
    wide = widened(scores)
    ranges = split_ranges(wide, positive, descending)
    before = list(zip(*ranges.class_sizes_before(), strict=True))

    def summarise_range(index: int) -> Summary:
        keys = ranges.keys[ranges.rows(index)]
        cells, lower = _native.sort_mixed(keys, ranges.negative_count(index))
        positives, negatives = np.empty((2, cells), np.int64)
        _native.fill_mixed(keys, lower, descending, np.empty(cells, wide.dtype), positives, negatives)
        return summarise(positives, negatives, before[index])

    return ranges.map(summarise_range)


def count_groups(
    scores: Array, positive: Flags, groups: Ints, group_count: int, descending: bool
) -> tuple[Array, Ints, Ints, Ints]:
    ranges = split_groups(widened(scores), positive, groups, group_count, descending)
    distinct, positives, negatives, edges = _count_ranges(ranges, scores.dtype, descending)
    return distinct, positives, negatives, np.array(edges)


def place_rows(scores: Array, positive: Flags, descending: bool, ahead: Floats) -> tuple[Array, Ints, Ints]:
    wide = widened(scores)
    ranges = _placed(wide, positive, descending, ahead)

    def classes(index: int) -> tuple[Array, Array]:
        return ranges.keys[ranges.positives(index)], ranges.keys[ranges.negatives(index)]

    edges = list(accumulate(ranges.map(lambda index: _native.count_cells(*classes(index))), initial=0))
    distinct = np.empty(edges[-1], wide.dtype)
    positives, negatives = np.empty(edges[-1], np.int64), np.empty(edges[-1], np.int64)

    def fill(index: int) -> None:
        cells = slice(edges[index], edges[index + 1])
        _native.fill_cells(*classes(index), descending, distinct[cells], positives[cells], negatives[cells])

    ranges.map(fill)
    return distinct.astype(scores.dtype, copy=False), positives, negatives


def count_ahead(scores: Array, positive: Flags, descending: bool, ahead: Floats) -> None:
    _placed(widened(scores), positive, descending, ahead)


def _placed(scores: Array, positive: Flags, descending: bool, ahead: Floats) -> Ranges:
    """Fill `ahead`, and give the ranges with each class of each sorted, and without their rows."""
    ranges, rows = split_rows(scores, positive, descending)
    keys, (positives_before, negatives_before) = ranges.keys, ranges.class_sizes_before()

    def place(index: int) -> None:
        own, other = ranges.positives(index), ranges.negatives(index)
        own_as_dealt, other_as_dealt = keys[own].copy(), keys[other].copy()
        _native.sort(keys[own])
        _native.sort(keys[other])
        _native.place_rows(keys[other], own_as_dealt, rows[own], negatives_before[index], ahead)
        _native.place_rows(keys[own], other_as_dealt, rows[other], positives_before[index], ahead)

    ranges.map(place)
    return replace(ranges, tags=None)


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


# Sums over the cells of a tally.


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


def gap_range(positives: Ints, negatives: Ints, totals: tuple[float, float]) -> tuple[float, float]:
    return _native.gap_range(widened(positives), widened(negatives), *totals)


def sum_precisions(
    positives: Array, negatives: Array, scales: tuple[float, float], before: tuple[int, int] = (0, 0)
) -> float:
    return _native.sum_precisions(widened(positives), widened(negatives), *scales, *before)


def sum_products(masses: Array, values: Floats, starts: Ints) -> Floats:
    sums = np.empty(starts.size)
    _native.sum_products(widened(masses), widened(values), widened(starts), sums)
    return sums


# Pairs of a positive and a negative.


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
    if scores.size < FEWEST_ROWS_TO_SPLIT:
        return _native.count_small(widened(scores), as_bytes(positive))
    if counted := _count_without_sorting(scores, positive, descending=True):
        _, positives, negatives = counted
        concordant, tied = count_cell_pairs(positives, negatives)
        won = 2 * concordant + tied
        return won, 2 * int(positives.sum()) * int(negatives.sum()) - won
    scores = widened(scores)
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


# AUCs within and across groups.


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


# Sorted rows, and sums along them.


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


# Resampling.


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
