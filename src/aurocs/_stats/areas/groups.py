"""The AUC within each of any number of groups, with no curve for any."""

from typing import NamedTuple

import numpy as np

from aurocs._base.errors import InputError
from aurocs._base.types import Array, Flags, Floats, Ints
from aurocs._inputs.sample import Design
from aurocs._inputs.scores import Scores
from aurocs._kernel import kernel_for
from aurocs._stats.tally.build import sum_by_cell, weighted_counts


class WithinGroups(NamedTuple):
    positives: Array  # whole numbers, unless there are weights
    negatives: Array
    aucs: Floats  # NaN where a class is absent


def within_groups(positive: Flags, scores: Scores, design: Design, groups: Ints, count: int) -> WithinGroups:
    def measure(masses: Floats | None) -> tuple[Floats, Floats, Floats]:
        kernel = kernel_for(scores.values)
        return kernel.group_aucs(scores.values, positive, masses, groups, count, scores.direction == "higher")

    if design.weights is not None:
        with np.errstate(over="ignore"):
            masses = weighted_counts(design.weights, design.counts)
            if np.isinf(masses.sum()):
                raise InputError("The weights add up to more than a float holds. Scale them all down.")
        return WithinGroups(*measure(masses))
    if design.counts is not None:
        # Floats would round totals past 2^53.
        totals = sum_by_cell(2 * groups + positive, design.counts, 2 * count)
        return WithinGroups(totals[1::2], totals[::2], measure(design.counts.astype(np.float64))[2])
    positives, negatives, aucs = measure(None)
    return WithinGroups(positives.astype(np.int64), negatives.astype(np.int64), aucs)
