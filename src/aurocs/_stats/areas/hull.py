"""The convex hull (Provost and Fawcett 2001), which is also the isotonic regression of labels on scores."""

from dataclasses import replace

import numpy as np

from aurocs._base.types import Ints
from aurocs._stats.areas.points import ROUNDING
from aurocs._stats.tally.tally import Tally

_FEW_SCORES = 2000  # the loop takes a millisecond on these, and importing SciPy's optimisers takes hundreds


def hull(tally: Tally) -> Tally:
    if tally.clusters is None and tally.censoring is None:  # only these need the rows for a point's intervals
        tally = replace(tally, rows=None)
    rough = tally
    for starts_of in (_possible_corners, _rough_starts):
        if rough.scores.size > _FEW_SCORES:
            rough = rough.pooled(starts_of(rough))
    # SciPy compared rounded shares. Cross products settle the blocks that it left apart.
    slack = 1 + ROUNDING if tally.weighted else 1
    blocks: list[tuple[int, float, float]] = []
    for start, (p, n) in enumerate(zip(*(side.masses.tolist() for side in rough.sides), strict=True)):
        while blocks and blocks[-1][1] * n <= p * blocks[-1][2] * slack:
            start, earlier_p, earlier_n = blocks.pop()
            p, n = p + earlier_p, n + earlier_n
        blocks.append((start, p, n))
    return replace(rough.pooled(np.array([block[0] for block in blocks])), form="hull")


def _possible_corners(tally: Tally) -> Ints:
    """The hull cannot turn before a cell of positives alone, or after one of negatives alone."""
    has_positives, has_negatives = (side.masses > 0 for side in tally.sides)
    may_turn = (has_negatives[1:] | ~has_positives[1:]) & (has_positives[:-1] | ~has_negatives[:-1])
    return np.append(0, np.flatnonzero(may_turn) + 1)


def _rough_starts(tally: Tally) -> Ints:
    from scipy.optimize import isotonic_regression

    positives, negatives = (side.masses / side.total for side in tally.sides)
    sizes = np.maximum(positives + negatives, np.finfo(float).tiny)
    return np.asarray(isotonic_regression(positives / sizes, weights=sizes, increasing=False).blocks[:-1], np.int64)
