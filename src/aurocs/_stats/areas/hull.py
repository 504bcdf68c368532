"""The convex hull (Provost and Fawcett 2001), which is also the isotonic regression of labels on scores."""

from dataclasses import replace

import numpy as np

from aurocs._stats.areas.points import ROUNDING, points, tpr_at
from aurocs._stats.tally.stretches import has_stretches, opened, stretch_points
from aurocs._stats.tally.tally import Side, Tally

_FEW_SCORES = 2000  # the loop takes a millisecond on these, and importing SciPy's optimisers takes hundreds
_SLOW_SHRINKING = 0.8


def hull(tally: Tally) -> Tally:
    if tally.clusters is None and tally.censoring is None:  # only these need the rows for a point's intervals
        tally = replace(tally, rows=None)
        if has_stretches(tally):
            tally = _near_hull(tally)
    return _pooled_to_hull(tally)


def _near_hull(tally: Tally) -> Tally:
    """A stretch holds no corner of the hull if all of it lies under the hull of the stretches' ends."""
    fpr, tpr = stretch_points(tally)
    positives, negatives = (Side.counted(side.stretch_masses) for side in tally.sides)
    ends = Tally(np.arange(fpr.size - 1), positives, negatives)
    under = tpr_at(*points(_pooled_to_hull(ends)), fpr[:-1])
    return opened(tally, tpr[1:] >= under - 1e-9)[0]


def _pooled_to_hull(tally: Tally) -> Tally:
    rough = tally if tally.scores.size <= _FEW_SCORES else _roughly_pooled(tally)
    # That compared rounded shares. Cross products settle the blocks that it left apart.
    slack = 1 + ROUNDING if tally.weighted else 1
    blocks: list[tuple[int, float, float]] = []
    for start, (p, n) in enumerate(zip(*(side.masses.tolist() for side in rough.sides), strict=True)):
        while blocks and blocks[-1][1] * n <= p * blocks[-1][2] * slack:
            start, earlier_p, earlier_n = blocks.pop()
            p, n = p + earlier_p, n + earlier_n
        blocks.append((start, p, n))
    return replace(rough.pooled(np.array([block[0] for block in blocks])), form="hull")


def _roughly_pooled(tally: Tally) -> Tally:
    """Neighbours that are out of order are joined, all at once, for as long as that soon shortens the curve."""
    has_positives, has_negatives = (side.masses > 0 for side in tally.sides)
    # The hull cannot turn before a cell of positives alone, or after one of negatives alone.
    may_turn = (has_negatives[1:] | ~has_positives[1:]) & (has_positives[:-1] | ~has_negatives[:-1])
    tally = tally.pooled(np.append(0, np.flatnonzero(may_turn) + 1))
    while tally.scores.size > _FEW_SCORES:
        positives, negatives = (side.masses / side.total for side in tally.sides)
        sizes = np.maximum(positives + negatives, np.finfo(float).tiny)
        rates = positives / sizes
        starts = np.append(0, np.flatnonzero(rates[1:] < rates[:-1]) + 1)
        if starts.size > _SLOW_SHRINKING * rates.size:
            from scipy.optimize import isotonic_regression

            return tally.pooled(
                isotonic_regression(rates, weights=sizes, increasing=False).blocks[:-1].astype(np.int64)
            )
        tally = tally.pooled(starts)
    return tally
