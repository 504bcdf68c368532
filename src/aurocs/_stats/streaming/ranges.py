"""The headline numbers of many rows, one range of scores at a time. Their tally would take three times their memory."""

import numpy as np

from aurocs._base.types import Flags, Ints
from aurocs._inputs.sample import Design
from aurocs._inputs.scores import Scores
from aurocs._kernel import kernel_for
from aurocs._stats.streaming import headlines
from aurocs._stats.streaming.slices import Headline, SideSums, Slice, combine_slices
from aurocs._stats.tally.build import tally_rows

_FEWEST_ROWS = 10**6  # under which the whole tally is as quick


def headline_of_rows(positive: Flags, scores: Scores) -> Headline:
    """For rows of both classes, with no weights or counts."""
    if positive.size < _FEWEST_ROWS:
        return headlines.summarise(tally_rows(positive, scores, Design()))
    all_positives = int(np.count_nonzero(positive))
    all_negatives = positive.size - all_positives

    def summarise(positives: Ints, negatives: Ints) -> Slice:
        concordant, tied = kernel_for(positives).count_cell_pairs(positives, negatives)
        p, n = int(positives.sum()), int(negatives.sum())
        discordant = p * n - concordant - tied
        gaps = np.cumsum(positives * all_negatives - negatives * all_positives)
        pairs = all_positives * all_negatives
        return Slice(
            concordant,
            tied,
            discordant,
            highest_gap=int(gaps.max(initial=0)) / pairs,
            lowest_gap=int(gaps.min(initial=0)) / pairs,
            positives=_side(positives, negatives, p, discordant + tied / 2),
            negatives=_side(negatives, positives, n, concordant + tied / 2),
        )

    kernel = kernel_for(scores.values)
    return combine_slices(kernel.summarise_ranges(scores.values, positive, scores.direction == "higher", summarise))


def _side(own: Ints, other: Ints, cases: int, sum_ahead: float) -> SideSums:
    mean = sum_ahead / (cases or 1)
    return SideSums(cases, cases, cases, mean, kernel_for(own).scatter(own, other, 2 * mean) / 4)
