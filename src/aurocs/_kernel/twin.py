"""The kernel's operations in plain array code.

This is the native kernel's oracle and its fallback. The functions that take a `DeviceArray` keep to the
array API standard, so they run wherever the arrays live.
"""

from typing import Any

import numpy as np

from aurocs._base.types import Array, DeviceArray, Flags, Floats, Ints


def namespace(values: DeviceArray) -> Any:
    if isinstance(values, np.ndarray):
        return np
    from array_api_compat import array_namespace

    return array_namespace(values)


def is_finite(values: Array) -> bool:
    return bool(np.isfinite(values).all())


def mark_ones(labels: DeviceArray) -> DeviceArray | None:
    """Where the labels are 1, or None unless each is 0 or 1."""
    ones = labels == 1
    return ones if bool(namespace(labels).all(ones | (labels == 0))) else None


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


def by_class(positive: DeviceArray, masses: DeviceArray) -> tuple[DeviceArray, DeviceArray]:
    xp = namespace(masses)
    zeros = xp.zeros_like(masses)
    return xp.where(positive, masses, zeros), xp.where(positive, zeros, masses)


def _sort(scores: DeviceArray, descending: bool) -> tuple[DeviceArray, DeviceArray, DeviceArray]:
    """The sorting order, the distinct scores, and where in that order each first appears."""
    xp = namespace(scores)
    order = xp.argsort(scores, stable=False)
    if descending:
        order = xp.flip(order)
    ordered = xp.take(scores, order)
    opens = xp.ones(ordered.shape, dtype=xp.bool, device=ordered.device)
    if ordered.shape[0]:
        opens[1:] = ordered[1:] != ordered[:-1]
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


def place_rows(scores: Array, positive: Flags, descending: bool, ahead: Floats) -> tuple[Array, Ints, Ints]:
    """`count_scores`, which also fills `ahead` with twice the other class's count ahead of each row.

    A tie is half ahead.
    """
    distinct, cells = rank_scores(scores, descending)
    positives, negatives = (np.bincount(cells[rows], minlength=distinct.size) for rows in (positive, ~positive))
    ahead[:] = np.where(positive, _twice_ahead(negatives)[cells], _twice_ahead(positives)[cells])
    return distinct, positives, negatives


def _twice_ahead(counts: Ints) -> Ints:
    return 2 * np.cumsum(counts) - counts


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


def count_cell_pairs(positives: Array, negatives: Array) -> tuple[int, int]:
    """The concordant and the tied pairs of a tally. Their sum must fit the arrays' type."""
    return int(np.dot(np.cumsum(positives) - positives, negatives)), int(np.dot(positives, negatives))


def scatter(own: Ints, other: Ints, centre: float) -> float:
    """Over one class's cases, the squared distances from `centre` of twice the other's count ahead."""
    return float((own * (_twice_ahead(other) - centre) ** 2).sum())


def largest_gap(positives: Ints, negatives: Ints, totals: tuple[float, float]) -> float:
    """The largest gap between TPR and FPR, times both totals."""
    return float(np.abs(np.cumsum(positives) * totals[1] - np.cumsum(negatives) * totals[0]).max())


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
