"""The kernel's operations in plain array code.

This is the native kernel's oracle and its fallback. The functions that take a `DeviceArray` keep to the
array API standard, so they run wherever the arrays live.
"""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from aurocs._base.types import Array, DeviceArray, Flags, Floats, Ints

Summary = TypeVar("Summary")


def namespace(values: DeviceArray) -> Any:
    if isinstance(values, np.ndarray):
        return np
    from array_api_compat import array_namespace

    return array_namespace(values)


def by_class(positive: DeviceArray, masses: DeviceArray) -> tuple[DeviceArray, DeviceArray]:
    """The positives' masses and the negatives', each with 0 in the other's rows."""
    xp = namespace(masses)
    zeros = xp.zeros_like(masses)
    return xp.where(positive, masses, zeros), xp.where(positive, zeros, masses)


# Checks that read every row once.


def is_finite(values: Array) -> bool:
    return bool(np.isfinite(values).all())


def mark_ones(labels: DeviceArray) -> DeviceArray | None:
    """Where the labels are 1, or None unless each is 0 or 1."""
    ones = labels == 1
    return ones if bool(namespace(labels).all(ones | (labels == 0))) else None


# From rows to the cells of a tally.


def _sort(scores: DeviceArray, descending: bool) -> tuple[DeviceArray, DeviceArray, DeviceArray]:
    """The sorting order, the distinct scores, and where in that order each first appears."""
    xp = namespace(scores)
    order = xp.argsort(scores, stable=False)
    if descending:
        order = xp.flip(order)
    ordered = xp.take(scores, order)
    opens = xp.ones(min(ordered.shape[0], 1), dtype=xp.bool, device=ordered.device)
    if ordered.shape[0] > 1:
        opens = xp.concat([opens, ordered[1:] != ordered[:-1]])  # JAX's arrays cannot be written to
    distinct = ordered[opens]
    if xp.isdtype(distinct.dtype, "real floating"):
        distinct = distinct + 0.0  # -0.0 becomes 0.0
    return order, distinct, opens


def _sum_runs(values: DeviceArray, opens: DeviceArray) -> DeviceArray:
    xp = namespace(values)
    if xp is np:
        return np.add.reduceat(values, np.flatnonzero(opens))
    if xp.isdtype(values.dtype, "integral"):
        running = xp.cumulative_sum(values, include_initial=True)
        edges = xp.concat([running[:-1][opens], running[-1:]])
        return edges[1:] - edges[:-1]
    # Differences of a running sum would lose light cells after heavy ones, so add up by doubling.
    run = xp.cumulative_sum(xp.astype(opens, xp.int64))
    step = 1
    while step < values.shape[0] and bool(xp.any(same := run[step:] == run[:-step])):
        values = xp.concat([values[:-step] + by_class(same, values[step:])[0], values[-step:]])
        step *= 2
    return values[opens]


def sum_scores(scores: DeviceArray, descending: bool, *columns: DeviceArray) -> tuple[DeviceArray, list[DeviceArray]]:
    """The distinct scores in order, and each column's sum at each of them."""
    order, distinct, opens = _sort(scores, descending)
    return distinct, [_sum_runs(namespace(scores).take(column, order), opens) for column in columns]


def count_scores(
    scores: DeviceArray, positive: DeviceArray, descending: bool
) -> tuple[DeviceArray, DeviceArray, DeviceArray]:
    """The distinct scores in order, with the positives and the negatives at each."""
    xp = namespace(scores)
    flags = (xp.astype(flag, xp.int64) for flag in (positive, ~positive))
    distinct, (positives, negatives) = sum_scores(scores, descending, *flags)
    return distinct, positives, negatives


def summarise_ranges(
    scores: Array, positive: Flags, descending: bool, summarise: Callable[[Ints, Ints, tuple[int, int]], Summary]
) -> list[Summary]:
    """Cut the cells of `count_scores` into runs, anywhere, and summarise each run's positives and negatives in order.

    With them come the numbers of each that are before the run. A run may be empty.
    The native kernel never holds the whole tally, which saves most of the memory.
    """
    _, positives, negatives = count_scores(scores, positive, descending)
    return [summarise(positives, negatives, (0, 0))]


def place_rows(scores: Array, positive: Flags, descending: bool, ahead: Floats) -> tuple[Array, Ints, Ints]:
    """`count_scores`, which also fills `ahead` with twice the other class's count ahead of each row.

    A tie is half ahead.
    """
    distinct, cells = rank_scores(scores, descending)
    positives, negatives = (np.bincount(cells[rows], minlength=distinct.size) for rows in (positive, ~positive))
    ahead[:] = np.where(positive, _twice_ahead(negatives)[cells], _twice_ahead(positives)[cells])
    return distinct, positives, negatives


def count_ahead(scores: Array, positive: Flags, descending: bool, ahead: Floats) -> None:
    """`place_rows` without the tally."""
    place_rows(scores, positive, descending, ahead)


def count_groups(
    scores: Array, positive: Flags, groups: Ints, group_count: int, descending: bool
) -> tuple[Array, Ints, Ints, Ints]:
    """`count_scores` for each group, laid end to end, and the edges between the groups."""
    distinct, cells = rank_scores(scores, descending)
    keys, positives, negatives = count_scores(groups * distinct.size + cells, positive, False)
    edges = np.searchsorted(keys, np.arange(group_count + 1) * distinct.size)
    return distinct[keys % distinct.size], positives, negatives, edges


def rank_scores(scores: Array, descending: bool) -> tuple[Array, Ints]:
    """The distinct scores in order, and each row's index among them."""
    order, distinct, opens = _sort(scores, descending)
    cells = np.empty(scores.size, np.int64)
    cells[order] = np.cumsum(opens) - 1
    return distinct, cells


def weigh_scores(
    scores: Array, positive: Flags, weights: Floats, counts: Ints | None, descending: bool
) -> tuple[Array, Ints, list[Floats]]:
    """`rank_scores`, and at each score both classes' masses and then both classes' sums of squared weights."""
    distinct, cells = rank_scores(scores, descending)
    masses = weights if counts is None else weights * counts
    sums = [
        np.bincount(cells[members], column[members], distinct.size).astype(np.float64, copy=False)
        for column in (masses, masses * weights)
        for members in (positive, ~positive)
    ]
    return distinct, cells, sums


# Sums over the cells of a tally.


def _twice_ahead(counts: Ints) -> Ints:
    """Twice the count ahead of each cell, where the cell's own is half ahead."""
    return 2 * np.cumsum(counts) - counts


def count_cell_pairs(positives: Array, negatives: Array) -> tuple[int, int]:
    """The concordant and the tied pairs of a tally. Their sum must fit the arrays' type."""
    return int(np.dot(np.cumsum(positives) - positives, negatives)), int(np.dot(positives, negatives))


def weigh_cell_pairs(positives: Floats, negatives: Floats) -> tuple[float, float, float]:
    """The concordant, tied and discordant pairs. Each is summed by itself, so that one with no pairs is exactly 0."""
    concordant = (np.cumsum(positives[:-1]) * negatives[1:]).sum()
    discordant = (np.cumsum(negatives[:-1]) * positives[1:]).sum()
    return float(concordant), float((positives * negatives).sum()), float(discordant)


def share_ahead(masses: Array) -> Floats:
    """The share of the mass that is ahead of each cell, where the cell's own is half ahead."""
    through = np.cumsum(masses)
    shares: Floats = (through - 0.5 * masses) / through[-1]
    return shares


def weigh_placements(masses: tuple[Floats, Floats], squares: tuple[Floats, Floats], auc: float) -> tuple[float, float]:
    """For the positives and the negatives, the sum of squared weights times squared placements, centred on the AUC."""
    of_positives = (1 - share_ahead(masses[1])) - auc
    of_negatives = share_ahead(masses[0]) - auc
    return float((squares[0] * of_positives**2).sum()), float((squares[1] * of_negatives**2).sum())


def scatter(own: Ints, other: Ints, centre: float) -> float:
    """A class's sum of squares in DeLong's variance, with placements in half cases and centred on `centre`."""
    return float((own * (_twice_ahead(other) - centre) ** 2).sum())


def gap_range(positives: Ints, negatives: Ints, totals: tuple[float, float]) -> tuple[float, float]:
    """The lowest and the highest TPR - FPR from the origin on, times both totals."""
    gaps = np.cumsum(positives) * totals[1] - np.cumsum(negatives) * totals[0]
    return float(gaps.min(initial=0)), float(gaps.max(initial=0))


def precisions(
    positives: Array, negatives: Array, scales: tuple[float, float], before: tuple[int, int] = (0, 0)
) -> Floats:
    """The precision once each cell is flagged, with the cases of each class that were flagged `before` the first.

    A scale is a class's share of the cases over its mass.
    """
    right = scales[0] * (before[0] + np.cumsum(positives)) + np.finfo(float).tiny  # which makes 0 of 0 a precision of 1
    shares: Floats = right / (right + scales[1] * (before[1] + np.cumsum(negatives)))
    return shares


def sum_precisions(
    positives: Array, negatives: Array, scales: tuple[float, float], before: tuple[int, int] = (0, 0)
) -> float:
    """The sum of `precisions` over the positives."""
    return float((positives * precisions(positives, negatives, scales, before)).sum())


def range_sums(masses: Array, starts: Ints) -> Array:
    """The mass from each start up to the next, or to the end. The starts rise, and a range may be empty."""
    is_held = np.diff(starts, append=masses.size) > 0
    sums = np.zeros(starts.size, masses.dtype)
    sums[is_held] = np.add.reduceat(masses, starts[is_held])
    return sums


def sum_products(masses: Array, values: Floats, starts: Ints) -> Floats:
    """`range_sums` of each mass times its value."""
    return range_sums(masses * values, starts)


# Pairs of a positive and a negative.


def count_pairs(scores: DeviceArray, positive: DeviceArray) -> tuple[int, int]:
    """Twice the pairs in which the positive has the higher score, and twice the rest. Ties go half to each."""
    xp = namespace(scores)
    positives, negatives = xp.sort(scores[positive], stable=False), xp.sort(scores[~positive], stable=False)
    pairs = positives.shape[0] * negatives.shape[0]
    step = 2**62 // max(1, negatives.shape[0])  # so that no sum overflows
    won = sum(
        int(xp.sum(xp.searchsorted(negatives, positives[first : min(first + step, positives.shape[0])], side=side)))
        for first in range(0, positives.shape[0] if pairs else 0, step)
        for side in ("left", "right")
    )
    return won, 2 * pairs - won


def weigh_pairs(scores: DeviceArray, positive: DeviceArray, weights: DeviceArray) -> tuple[float, float]:
    """As `count_pairs`, where a pair counts the product of its two weights."""
    xp = namespace(scores)
    _, (positives, negatives) = sum_scores(scores, False, *by_class(positive, weights))
    ties = float(xp.sum(positives * negatives))

    def twice_higher(masses: DeviceArray, others: DeviceArray) -> float:
        return 2 * float(xp.sum(masses * xp.cumulative_sum(others, include_initial=True)[:-1])) + ties

    return twice_higher(positives, negatives), twice_higher(negatives, positives)


# AUCs within and across groups.


def group_aucs(
    scores: Array, positive: Flags, masses: Floats | None, groups: Ints, group_count: int, descending: bool
) -> tuple[Floats, Floats, Floats]:
    """Each group's mass of positives and of negatives, and its AUC, which is NaN without both.

    With `descending`, as in a tally, higher scores point to a positive.
    """
    distinct, cells = rank_scores(scores, descending)
    columns = by_class(positive, np.ones(scores.size) if masses is None else masses)
    keys, sums = sum_scores(groups * distinct.size + cells, False, *columns)
    owners = keys // max(distinct.size, 1)
    totals = [np.bincount(owners, column, group_count).astype(np.float64) for column in sums]
    # Dividing by a power of two near the total is exact, and keeps the products finite.
    positives, negatives = (
        np.ldexp(column, -np.frexp(total)[1][owners]) for column, total in zip(sums, totals, strict=True)
    )
    won = np.bincount(owners, negatives * (_running_sums(positives, owners) - positives / 2), group_count)
    lost = np.bincount(owners, positives * (_running_sums(negatives, owners) - negatives / 2), group_count)
    with np.errstate(invalid="ignore"):
        return totals[0], totals[1], won / (won + lost)


def _running_sums(values: Floats, owners: Ints) -> Floats:
    """Within each owner's stretch. Differences of one running sum would round worse with each group."""
    sums = values.copy()
    step = 1
    while step < sums.size and (same := owners[step:] == owners[:-step]).any():
        sums[step:] += np.where(same, sums[:-step], 0)
        step *= 2
    return sums


def cross_aucs(
    scores: Array, groups: Ints, group_count: int, positives: Floats, negatives: Floats, descending: bool
) -> Floats:
    """The AUC of each group's positives (rows) against each group's negatives (columns).

    The arrays hold the cells of all the groups' tallies, with each class's masses as shares of its group's.
    """
    distinct, cells = rank_scores(scores, descending)
    aucs = np.empty((group_count, group_count))
    for group in range(group_count):
        own = groups == group
        shares = np.bincount(cells[own], positives[own], distinct.size)
        aucs[group] = np.bincount(groups, negatives * (np.cumsum(shares) - shares / 2)[cells], group_count)
    return aucs


# Sorted rows, and sums along them.


def sort_rows(values: Array, descending: bool) -> tuple[Ints, Flags]:
    """The rows in the order of their values, and which places in that order open a run of equal ones."""
    order = np.argsort(values)
    if descending:
        order = order[::-1]
    return order, _changes(values[order])


def weigh_earlier(
    opens: Flags, ranks: Ints, rank_count: int, weights: Floats, backwards: bool
) -> tuple[Floats, Floats]:
    """For each row, the weight in earlier runs that has a lower rank, and that has the same rank.

    With `backwards`, the last run is the earliest. A pair is counted at the highest bit in which its ranks
    differ, so each bit takes one pass.
    """
    runs = np.cumsum(opens, dtype=np.int64)
    order = np.arange(ranks.size)
    if backwards:
        order = order[::-1]
    ahead = np.zeros(ranks.size)
    for bit in reversed(range(rank_count.bit_length())):
        # Rows that share the higher bits lie together here, each set in its first order.
        leading = ranks[order] >> bit
        is_behind = (leading & 1).astype(bool)
        earlier = _earlier_in_set(leading >> 1, runs[order], np.where(is_behind, 0.0, weights[order]))
        ahead[order[is_behind]] += earlier[is_behind]
        order = np.concatenate([order[~is_behind], order[is_behind]])
    level = np.empty(ranks.size)
    level[order] = _earlier_in_set(ranks[order], runs[order], weights[order])
    return ahead, level


def _earlier_in_set(sets: Ints, runs: Ints, weights: Floats) -> Floats:
    before = np.cumulative_sum(weights, include_initial=True)[:-1]
    opens_set = _changes(sets)
    opens_run = opens_set | _changes(runs)
    at_run, at_set = (np.maximum.accumulate(np.where(opens, before, 0.0)) for opens in (opens_run, opens_set))
    earlier: Floats = at_run - at_set
    return earlier


def _changes(values: Array) -> Flags:
    opens = np.ones(values.size, bool)
    opens[1:] = values[1:] != values[:-1]
    return opens


# Resampling.


def draw_rows(slot_of_row: Array, slots: int, key: int) -> Ints:
    """Draw as many rows as there are, with replacement, and count those in each slot.

    The draws are the halves of the SplitMix64 words that `key` and a counter give.
    """
    rows = slot_of_row.size
    words = key + np.arange((rows + 1) // 2, dtype=np.uint64) * 0x9E3779B97F4A7C15
    words = (words ^ (words >> 30)) * 0xBF58476D1CE4E5B9
    words = (words ^ (words >> 27)) * 0x94D049BB133111EB
    words ^= words >> 31
    halves = np.stack([words >> 32, words & 0xFFFFFFFF], axis=1).ravel()[:rows]
    return np.bincount(slot_of_row[halves * rows >> 32], minlength=slots)


def permuted_distance(labels: Flags, cases: Array, swapped: Flags, reversed_ranks: Flags) -> int:
    """Venkatraman and Begg's distance between two paired curves, once some cases have swapped their two ranks.

    `labels` and `cases` (uint32) have a row for each rank and a column for each model. Where both holders of a
    rank land in one list, `reversed_ranks` orders them.
    """
    goes_first = swapped[cases] == [False, True]
    turn = reversed_ranks[:, None]
    pooled = np.where(turn, labels[:, ::-1], labels).astype(np.int8)
    goes_first = np.where(turn, goes_first[:, ::-1], goes_first)
    return 2 * int(np.abs(np.cumsum(pooled[goes_first] - pooled[~goes_first], dtype=np.int64)).sum())
