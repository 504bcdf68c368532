"""AUCs within each of many groups, and across them."""

import numpy as np

from aurocs._base.types import Array, Flags, Floats, Ints
from aurocs._kernel.twin.arrays import by_class
from aurocs._kernel.twin.tallies import rank_scores, sum_scores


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
