"""From rows to the cells of a tally."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np

from aurocs._base.types import Array, DeviceArray, Flags, Floats, Ints
from aurocs._kernel.twin.arrays import by_class, namespace
from aurocs._kernel.twin.sums import twice_ahead

Summary = TypeVar("Summary")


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
    scores: Array, positive: Flags, descending: bool, summarise: Callable[[Ints, Ints], Summary]
) -> list[Summary]:
    """Cut the cells of `count_scores` into runs, anywhere, and summarise each run's positives and negatives in order.

    A run may be empty. The native kernel never holds the whole tally, which saves most of the memory.
    """
    _, positives, negatives = count_scores(scores, positive, descending)
    return [summarise(positives, negatives)]


def place_rows(scores: Array, positive: Flags, descending: bool, ahead: Floats) -> tuple[Array, Ints, Ints]:
    """`count_scores`, which also fills `ahead` with twice the other class's count ahead of each row.

    A tie is half ahead.
    """
    distinct, cells = rank_scores(scores, descending)
    positives, negatives = (np.bincount(cells[rows], minlength=distinct.size) for rows in (positive, ~positive))
    ahead[:] = np.where(positive, twice_ahead(negatives)[cells], twice_ahead(positives)[cells])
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
