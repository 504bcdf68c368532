"""The pairs of a positive and a negative, by their order."""

from aurocs._base.types import DeviceArray
from aurocs._kernel.twin.arrays import by_class, namespace
from aurocs._kernel.twin.tallies import sum_scores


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
